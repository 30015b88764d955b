// SPDX-License-Identifier: GPL-2.0-only
/* "mmio-pmu serve": an exporter for Prometheus. One thread both counts and answers. */
#include <err.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "serve/export.h"
#include "serve/http.h"
#include "serve/textfile.h"

/* Events that take turns may get none in less. */
#define MIN_INTERVAL_MS 100

struct exporter {
	struct session *session;
	struct samples samples;
	struct textfile textfile;
	double interval;
	double last_read, last_rescan;
};

static const char help[] =
	"Usage: mmio-pmu serve [OPTION...] [NAME[/TERM,.../]...]\n"
	"\n"
	"Exports counters for Prometheus at /metrics: memory and PCIe bytes, and cache\n"
	"hits and lookups. With NAMEs, as for stat, it exports those instead.\n"
	"\n"
	"      --listen ADDRESS  PORT on loopback, HOST:PORT, or :PORT for all hosts;\n"
	"                        the default is " DEFAULT_HOST ":" DEFAULT_PORT "\n"
	"      --textfile FILE   keep FILE up to date for node_exporter instead, and\n"
	"                        remove it at the end\n"
	"  -I, --interval MS     look for new PMUs, and write FILE, every MS\n"
	"                        milliseconds; the default is 1000\n"
	"      --per-slice       export each slice of a PMU that has several\n"
	"      --metrics PATH    also read this metric file or folder\n"
	"      --labels FILE     also read this file of labels and nodes for PMUs\n"
	"  -h, --help            show this help\n";

static const struct option long_options[] = {
	{ "listen", required_argument, NULL, 'L' },
	{ "textfile", required_argument, NULL, 't' },
	{ "interval", required_argument, NULL, 'I' },
	{ "per-slice", no_argument, NULL, 's' },
	{ "metrics", required_argument, NULL, 'm' },
	{ "labels", required_argument, NULL, 'l' },
	{ "help", no_argument, NULL, 'h' },
	{}
};

static void read_counters(struct exporter *exporter)
{
	session_read(exporter->session);
	exporter->last_read = monotonic_seconds();
	export_interval(&exporter->samples, exporter->session);
}

/* A scrape reads afresh: rate() takes the time of the scrape for that of the value. */
static const char *scrape(void *context)
{
	static char *text;
	struct exporter *exporter = context;

	if (monotonic_seconds() >= exporter->last_read + MIN_INTERVAL_MS / 1e3)
		read_counters(exporter);
	free(text);
	text = samples_text(&exporter->samples);
	return text;
}

static double next_tick(const struct exporter *exporter)
{
	return fmax(exporter->last_rescan + exporter->interval,
		    exporter->last_read + MIN_INTERVAL_MS / 1e3);
}

static void tick(struct exporter *exporter)
{
	char *text;

	read_counters(exporter);
	session_rescan(exporter->session);
	exporter->last_rescan = exporter->last_read;
	if (!exporter->textfile.path)
		return;
	text = samples_text(&exporter->samples);
	textfile_replace(&exporter->textfile, text);
	free(text);
}

/* Returns a file that is readable once the exporter is told to stop. */
static int catch_signals(void)
{
	sigset_t endings;
	int fd;

	sigemptyset(&endings);
	sigaddset(&endings, SIGINT);
	sigaddset(&endings, SIGQUIT);
	sigaddset(&endings, SIGTERM);
	/* Respect nohup. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN) {
		signal(SIGHUP, SIG_DFL);
		sigaddset(&endings, SIGHUP);
	}
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	sigprocmask(SIG_BLOCK, &endings, NULL);
	fd = signalfd(-1, &endings, SFD_CLOEXEC);
	if (fd < 0)
		err(EXIT_FAILURE, "signalfd");
	return fd;
}

static void run(struct exporter *exporter, const char *address)
{
	struct pollfd waits[] = { { catch_signals(), POLLIN, 0 }, { -1, POLLIN, 0 } };
	struct http *http = address ? http_open(address, scrape, exporter) : NULL;

	if (http)
		waits[1].fd = http_fd(http);
	usleep(MIN_INTERVAL_MS * 1000);
	while (!waits[0].revents) {
		double deadline, left;

		if (monotonic_seconds() >= next_tick(exporter) || !exporter->samples.round)
			tick(exporter);
		deadline = http ? http_run(http) : INFINITY;
		left = fmin(deadline, next_tick(exporter)) - monotonic_seconds();
		poll(waits, ARRAY_LEN(waits), fmax(ceil(left * 1e3), 0));
	}
	if (exporter->textfile.path)
		textfile_remove(&exporter->textfile);
}

static void ask_for_common_names(struct session_options *options)
{
	static const char * const names[] = {
		MEMORY_READ_BANDWIDTH, MEMORY_WRITE_BANDWIDTH, MEMORY_BANDWIDTH,
		LLC_HIT_RATE, LLC_LOOKUP_RATE, PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH,
	};

	for (size_t i = 0; i < ARRAY_LEN(names); i++)
		vec_add(&options->requests, names[i]);
	/* A service may start before the drivers. */
	options->if_present = true;
}

int serve_main(int argc, char **argv)
{
	struct session_options options = {};
	struct exporter exporter = { .interval = 1 };
	const char *address = NULL;
	int option;

	while ((option = next_option(argc, argv, "I:h", long_options, &options.requests)) != -1) {
		if (option == 'L') {
			address = optarg;
		} else if (option == 't') {
			exporter.textfile.path = optarg;
		} else if (option == 'I') {
			exporter.interval = option_number("--interval", MIN_INTERVAL_MS) / 1e3;
		} else if (option == 's') {
			options.per_slice = true;
		} else if (option == 'm') {
			vec_add(&options.metric_paths, optarg);
		} else if (option == 'l') {
			vec_add(&options.label_paths, optarg);
		} else {
			fputs(help, stdout);
			return EXIT_SUCCESS;
		}
	}
	if (exporter.textfile.path)
		textfile_check(exporter.textfile.path);
	else if (!address)
		address = DEFAULT_HOST ":" DEFAULT_PORT;
	if (!options.requests.len)
		ask_for_common_names(&options);

	exporter.session = session_open(&options);
	if (!exporter.session->plan.len)
		warnx("nothing to count yet; 'mmio-pmu list' shows what is here");
	run(&exporter, address);
	return EXIT_SUCCESS;
}
