// SPDX-License-Identifier: GPL-2.0-only
/*
 * A run of days must outlive a full disk. Once a file has taken one report, a
 * failed write costs only that report, and leaves no part of it behind.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "render/output.h"
#include "render/report.h"
#include "serve/textfile.h"

struct output {
	const struct options *options;
	const char *name;
	int fd;
	struct textfile prometheus;
	struct screen screen;
	unsigned long reports, lost;
	bool failing;
};

struct output *output_open(const struct options *options)
{
	struct output *output = zalloc(sizeof(*output));

	output->options = options;
	output->name = options->output ?: "the report";
	output->fd = STDOUT_FILENO;
	if (options->output)
		output->fd = open(options->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	if (output->fd < 0)
		err(EXIT_FAILURE, "cannot write %s", output->name);
	output->prometheus.path = options->prometheus;
	return output;
}

static void measure_screen(struct output *output)
{
	struct winsize window = {};

	if (ioctl(output->fd, TIOCGWINSZ, &window))
		return;
	output->screen.rows = window.ws_row ?: 24;
	output->screen.columns = window.ws_col;
}

/* A command shares the terminal, and redrawing would erase what it prints. */
static bool redraws(const struct output *output)
{
	return !output->options->command && output->options->count != 1 && output->screen.rows &&
	       !streq(getenv("TERM") ?: "", "dumb");
}

static void render(struct output *output, FILE *out, const struct report *report)
{
	measure_screen(output);
	if (output->options->style == STYLE_JSON)
		report_json(out, report);
	else if (output->options->style == STYLE_CSV)
		report_csv(out, report, !output->reports);
	else if (output->options->style == STYLE_LINE)
		report_line(out, report, &output->screen);
	else if (redraws(output))
		report_live(out, report, &output->screen);
	else if (!report_table(out, report, output->screen.columns))
		report_narrow_table(out, report, output->screen.columns);
}

/* Returns how much was written; if that is not all, errno says why. */
static size_t write_all(int fd, const char *text, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t written = write(fd, text + done, size - done);

		if (written < 0)
			break;
		done += written;
	}
	return done;
}

static void lose_report(struct output *output, size_t written)
{
	int error = errno;
	struct stat status;
	bool is_file = !fstat(output->fd, &status) && S_ISREG(status.st_mode);

	if (is_file && written && ftruncate(output->fd, lseek(output->fd, -written, SEEK_CUR)))
		is_file = false;
	errno = error;
	if (!is_file || !output->reports)
		err(EXIT_FAILURE, "cannot write %s", output->name);
	if (!output->failing)
		warn("cannot write %s, and will keep trying", output->name);
	output->lost++;
}

static void write_report(struct output *output, const struct report *report)
{
	size_t size, written;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	render(output, out, report);
	fclose(out);
	written = write_all(output->fd, text, size);
	if (written < size)
		lose_report(output, written);
	output->failing = written < size;
	free(text);
}

static void write_prometheus(struct output *output, const struct report *report)
{
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	report_prometheus(out, report);
	fclose(out);
	textfile_replace(&output->prometheus, text);
	free(text);
}

void output_report(struct output *output, const struct session *session, double time)
{
	const struct options *options = output->options;
	struct report report = { .options = options, .plan = &session->plan, .time = time };

	/* Not earlier: the command would inherit it. */
	signal(SIGXFSZ, SIG_IGN);
	clock_gettime(CLOCK_REALTIME, &report.date);
	if (options->prometheus)
		write_prometheus(output, &report);
	if (!options->prometheus || options->output || options->style != STYLE_TEXT)
		write_report(output, &report);
	output->reports++;
}

bool output_close(struct output *output)
{
	if (output->lost)
		warnx("%lu of %lu reports could not be written to %s",
		      output->lost, output->reports, output->options->output ?: "the output");
	if (output->options->output && close(output->fd))
		err(EXIT_FAILURE, "cannot write %s", output->name);
	return !output->lost && !output->prometheus.failing;
}
