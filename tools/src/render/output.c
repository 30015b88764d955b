// SPDX-License-Identifier: GPL-2.0-only
/*
 * A run of days must outlive a full disk. Once a file has taken one report, a
 * failed write costs only that report, and leaves no part of it behind.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "lib/text.h"
#include "render/output.h"

#define GZIP_WINDOW_BITS	(MAX_WBITS + 16)
#define GZIP_MEMORY_LEVEL	8

struct output {
	const char *path;
	int fd;
	enum output_format format;
	z_stream *gzip;		/* or NULL */
	struct obstack text;
	struct template template;
	unsigned long plan;	/* that the template is of */
	struct screen screen;
	unsigned long reports, lost;
	bool failing;
};

static bool is_file(int fd, off_t least_size)
{
	struct stat status;

	return !fstat(fd, &status) && S_ISREG(status.st_mode) && status.st_size >= least_size;
}

static bool is_named_as_recording(const char *path)
{
	static const char * const endings[] = { ".json", ".csv", ".json.gz", ".csv.gz" };

	for (size_t i = 0; i < ARRAY_LEN(endings); i++)
		if (ends_with(path, endings[i]))
			return true;
	return false;
}

static void open_file(struct output *output)
{
	output->fd = open(output->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (output->fd < 0)
		err(EXIT_FAILURE, "cannot write %s", output->path);
	if (output->format != FORMAT_CSV && output->format != FORMAT_JSON &&
	    is_named_as_recording(output->path) && is_file(output->fd, 1))
		fail("a table would replace %s; give --json or --csv, or remove it", output->path);

	if (!ends_with(output->path, ".gz"))
		return;
	output->gzip = zalloc(sizeof(*output->gzip));
	if (deflateInit2(output->gzip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
			 GZIP_MEMORY_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)
		fail("out of memory");
}

struct output *output_open(const char *path, int fd, enum output_format format)
{
	struct output *output = zalloc(sizeof(*output));

	*output = (struct output){ .path = path, .fd = fd, .format = format };
	obstack_init(&output->text);
	template_init(&output->template);
	if (path)
		open_file(output);
	return output;
}

int output_fd(const struct output *output)
{
	return output->fd;
}

static void measure_screen(struct output *output)
{
	struct winsize window = {};

	if (ioctl(output->fd, TIOCGWINSZ, &window))
		return;
	output->screen.rows = window.ws_row ?: 24;
	output->screen.columns = window.ws_col;
}

static void print_table(FILE *out, const struct report *report, int columns)
{
	const struct session_options *options = &report->session->options;
	bool of_devices = options->per_device || options->devices.len;

	if (report->of_defaults && of_devices && report_devices(out, report, columns))
		return;
	if (report->of_defaults && !of_devices && !options->per_slice &&
	    report_sockets(out, report, columns))
		return;
	report_table(out, report, columns);
}

static void render_for_people(struct output *output, const struct report *report)
{
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	measure_screen(output);
	if (output->format == FORMAT_LINE)
		report_line(out, report, &output->screen);
	else
		print_table(out, report, output->screen.columns);
	fclose(out);
	obstack_grow(&output->text, text, size);
	free(text);
}

static void render_for_programs(struct output *output, const struct report *report)
{
	if (output->plan != report->session->plans) {
		output->plan = report->session->plans;
		template_release(&output->template);
		template_init(&output->template);
		if (output->format == FORMAT_CSV)
			report_csv(&output->template, report);
		else
			report_json(&output->template, report);
	}
	if (output->format == FORMAT_CSV && !output->reports)
		report_csv_header(&output->text);
	template_print(&output->template, &output->text);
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
	const char *name = output->path ?: "the report";
	int error = errno;
	bool mended = is_file(output->fd, 0);

	if (mended && written && ftruncate(output->fd, lseek(output->fd, -written, SEEK_CUR)))
		mended = false;
	errno = error;
	if (!mended || !output->reports)
		err(EXIT_FAILURE, "cannot write %s", name);
	if (!output->failing)
		warn("cannot write %s, and will keep trying", name);
	output->lost++;
}

static void write_report(struct output *output, const char *text, size_t size)
{
	size_t written = write_all(output->fd, text, size);

	if (written < size)
		lose_report(output, written);
	output->failing = written < size;
}

/* Each report is a gzip member of its own, so the file is whole whenever the run is cut off. */
static void write_compressed(struct output *output, char *text, size_t size)
{
	z_stream *gzip = output->gzip;
	size_t room = deflateBound(gzip, size);
	char *packed = must(malloc(room));

	gzip->next_in = (Bytef *)text;
	gzip->avail_in = size;
	gzip->next_out = (Bytef *)packed;
	gzip->avail_out = room;
	deflate(gzip, Z_FINISH);
	write_report(output, packed, gzip->total_out);
	deflateReset(gzip);
	free(packed);
}

static void begin_writing(struct output *output)
{
	/* Not earlier: the command would inherit it. */
	signal(SIGXFSZ, SIG_IGN);
	if (output->path && is_file(output->fd, 1) && ftruncate(output->fd, 0))
		err(EXIT_FAILURE, "cannot write %s", output->path);
}

void output_report(struct output *output, const struct report *report)
{
	size_t size;
	char *text;

	if (output->format == FORMAT_CSV || output->format == FORMAT_JSON)
		render_for_programs(output, report);
	else
		render_for_people(output, report);
	size = obstack_object_size(&output->text);
	text = obstack_finish(&output->text);

	if (!output->reports)
		begin_writing(output);
	if (output->gzip)
		write_compressed(output, text, size);
	else
		write_report(output, text, size);
	obstack_free(&output->text, text);
	output->reports++;
}

bool output_close(struct output *output)
{
	if (output->lost)
		warnx("%lu of %lu reports could not be written to %s",
		      output->lost, output->reports, output->path ?: "the output");
	if (output->path && close(output->fd))
		err(EXIT_FAILURE, "cannot write %s", output->path);
	return !output->lost;
}
