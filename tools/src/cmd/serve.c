// SPDX-License-Identifier: GPL-2.0-only
/*
 * "mmio-pmu serve": an exporter for Prometheus. One thread both counts and answers. It is a program
 * of its own, to which mmio-pmu hands its whole command line.
 */
#include <err.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "serve/export.h"
#include "serve/http.h"
#include "serve/textfile.h"

/* Events that take turns may get none in less. */
#define MIN_INTERVAL_MS	100
#define MIN_INTERVAL	(MIN_INTERVAL_MS / 1e3)
/* A scraper whose period is the interval comes a little early as often as a little late. */
#define EARLY_SHARE	0.1

enum { OPTION_LISTEN = OPTION_OWN, OPTION_TEXTFILE };

struct exporter {
	struct session_options options;
	struct pace pace;
	const char *address;
	struct textfile textfile;

	struct session *session;
	struct export export;
	double interval;
	double read_at, read_due;
	char *page;		/* what scrapes get until @page_due */
	double page_due;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct exporter *exporter = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &exporter->pace;
		state->child_inputs[1] = &exporter->options;
		state->child_inputs[2] = &exporter->options;
		state->child_inputs[3] = &exporter->options;
		return 0;
	case OPTION_LISTEN:
		exporter->address = arg;
		return 0;
	case OPTION_TEXTFILE:
		exporter->textfile.path = arg;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp serve_argp = {
	.options = (const struct argp_option[]){
		{ "listen", OPTION_LISTEN, "ADDRESS", 0,
		  "PORT on loopback, HOST:PORT, or :PORT for all hosts; the default is "
		  DEFAULT_HOST ":" DEFAULT_PORT, 0 },
		{ "textfile", OPTION_TEXTFILE, "FILE", 0,
		  "keep FILE up to date for node_exporter instead", 0 },
		{}
	},
	.parser = parse_option,
	.args_doc = "[NAME[/TERM,.../]...]",
	.doc = "Exports counters for Prometheus at /metrics: memory and PCIe bytes, and cache\n"
	       "hits and lookups. With NAMEs, as for stat, it exports those instead. It\n"
	       "refreshes them at most once an interval, which is a second by default.",
	.children = (const struct argp_child[]){
		{ .argp = &pace_argp }, { .argp = &requests_argp }, { .argp = &per_slice_argp },
		{ .argp = &per_device_argp }, {}
	},
};

static void read_counters(struct exporter *exporter)
{
	session_read(exporter->session);
	exporter->read_at = monotonic_seconds();
	exporter->read_due = exporter->read_at + exporter->interval;
	export_interval(&exporter->export, exporter->session);
	session_rescan(exporter->session);
	if (exporter->textfile.path) {
		char *text = samples_text(&exporter->export.samples);

		textfile_replace(&exporter->textfile, text);
		free(text);
	}
}

/*
 * A scrape reads afresh, since rate() takes the time of the scrape for that of the value. But
 * only once an interval: finer counts would tell any client much of what the machine is doing.
 */
static const char *scrape(void *context)
{
	struct exporter *exporter = context;
	double now = monotonic_seconds();

	if (now < exporter->page_due)
		return exporter->page;
	if (now >= exporter->read_at + MIN_INTERVAL)
		read_counters(exporter);
	free(exporter->page);
	exporter->page = samples_text(&exporter->export.samples);
	exporter->page_due = fmax(exporter->page_due, now - EARLY_SHARE * exporter->interval) +
			     exporter->interval;
	return exporter->page;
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

static bool has_counted_enough(const struct exporter *exporter)
{
	return exporter->pace.count && (long)exporter->session->intervals >= exporter->pace.count;
}

static void run(struct exporter *exporter)
{
	struct pollfd waits[] = { { catch_signals(), POLLIN, 0 }, { -1, POLLIN, 0 } };
	struct http *http = NULL;

	if (exporter->address) {
		http = http_open(exporter->address, scrape, exporter);
		waits[1].fd = http_fd(http);
	}
	/* The first interval is short, so that there is soon something to export. */
	usleep(MIN_INTERVAL_MS * 1000);
	if (exporter->pace.count)
		exporter->read_due = monotonic_seconds() + exporter->interval - MIN_INTERVAL;

	while (!waits[0].revents) {
		double deadline = INFINITY, left;

		if (monotonic_seconds() >= exporter->read_due)
			read_counters(exporter);
		if (has_counted_enough(exporter))
			return;
		if (http)
			deadline = http_run(http);
		left = fmin(deadline, exporter->read_due) - monotonic_seconds();
		poll(waits, ARRAY_LEN(waits), fmax(ceil(left * 1e3), 0));
	}
	if (exporter->textfile.path && exporter->session->intervals)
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

static int serve_main(int argc, char **argv)
{
	/* Static, since samples and the server point into it until the exit. */
	static struct exporter exporter = {
		.pace = { .least_ms = MIN_INTERVAL_MS, .interval_ms = 1000 },
	};
	struct session_options *options = &exporter.options;

	options_parse(&serve_argp, argc, argv, &exporter);
	exporter.interval = exporter.pace.interval_ms / 1e3;
	if (exporter.textfile.path)
		textfile_check(exporter.textfile.path);
	else if (!exporter.address)
		exporter.address = DEFAULT_HOST ":" DEFAULT_PORT;
	if (!options->requests.len && !options->devices.len && !options->per_device)
		ask_for_common_names(options);

	exporter.session = session_open(options);
	if (!exporter.session->plan.len)
		warnx("nothing to count yet; 'mmio-pmu list' shows what is here");
	run(&exporter);
	return exporter.textfile.failing && exporter.pace.count ? EXIT_FAILURE : EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	if (argc < 2 || !streq(argv[1], "serve"))
		usage_error("run 'mmio-pmu serve' instead");
	return run_command(serve_main, argc, argv);
}
