// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "recording/source.h"

#define MAX_LINE_BYTES	(64 << 20)
#define MAX_SECONDS	1e10

void source_open(struct source *source, const char *path)
{
	*source = (struct source){
		.name = streq(path, "-") ? "standard input" : path,
		.file = streq(path, "-") ? stdin : fopen(path, "re"),
		.line = must(malloc(MAX_LINE_BYTES)),
		.why_no_reports = "the file is empty",
	};
	if (!source->file)
		err(EXIT_FAILURE, "%s", path);
}

/* Unlike getline(), it has a limit. A NUL, as a crash leaves in a file, is passed over. */
static bool read_record(struct source *source)
{
	size_t len = 0, taken = 0;
	int byte;

	while ((byte = getc_unlocked(source->file)) != EOF) {
		if (++taken == MAX_LINE_BYTES)
			errx(EXIT_FAILURE, "%s:%lu: the line is longer than %d MiB",
			     source->name, source->line_number + 1, MAX_LINE_BYTES >> 20);
		source->line[len] = byte;
		len += byte != '\0';
		if (byte != '\n')
			continue;
		source->line[len] = '\0';
		source->line_number++;
		if (taken > BUFSIZ || !csv_is_unfinished(&source->csv, source->line))
			return true;
	}
	if (ferror(source->file))
		err(EXIT_FAILURE, "%s", source->name);
	source->line[len] = '\0';
	source->line_number += len > 0;
	return len;
}

/* What a file is, judged by its first line, should it turn out to have no report. */
static const char *wrong_format(const struct source *source)
{
	const char *line = source->line;

	if (starts_with(line, "\xff\xfe") || starts_with(line, "\xfe\xff"))
		errx(EXIT_FAILURE, "%s: the file is in UTF-16; save it as UTF-8", source->name);
	if (starts_with(line, "\x1f\x8b"))
		return "the file is compressed; pipe it from zcat, and name it '-'";
	if (strstr(line, "time;metric;") || strstr(line, "time\tmetric\t"))
		return "its columns are not separated by commas; save it so, with decimal points";
	if (starts_with(line, "{\"time\"") && !strchr(line, '\n'))
		return "its only report is cut short";
	return "no reports: expected the output of 'mmio-pmu stat --json' or --csv, line by line";
}

static bool is_report(const json_t *report)
{
	const json_t *time = json_object_get(report, "time");

	return json_is_number(time) && json_number_value(time) >= 0 &&
	       json_number_value(time) < MAX_SECONDS &&
	       json_is_array(json_object_get(report, "metrics"));
}

/* Returns false if the line is of no use. A command's own output may precede a report in it. */
static bool take_line(struct source *source, json_t **report)
{
	const char *line = source->line;

	if (!line[strspn(line, " \t\r\n,")] || csv_take_header(&source->csv, line))
		return true;
	if (source->csv.columns.len)
		return csv_take_record(&source->csv, line, report);
	*report = json_loads(strstr(line, "{\"time\"") ?: strchrnul(line, '{'), 0, NULL);
	return is_report(*report);
}

static void note_useless_line(struct source *source)
{
	if (feof(source->file))
		vec_add(&source->notes,
			format("line %lu is cut short, and is left out", source->line_number));
	else if (!source->other_lines++)
		source->first_other_line = source->line_number;
}

static void finish(struct source *source)
{
	if (!source->reports)
		errx(EXIT_FAILURE, "%s: %s", source->name, source->why_no_reports);
	if (source->other_lines)
		vec_add(&source->notes,
			format("line %lu is not a report, and is left out (%lu in all)",
			       source->first_other_line, source->other_lines));
	fclose(source->file);
	free(source->line);
}

json_t *source_next(struct source *source)
{
	json_t *report = NULL;

	while (!is_report(report)) {
		json_decref(report);
		report = NULL;
		if (read_record(source)) {
			if (source->line_number == 1)
				source->why_no_reports = wrong_format(source);
			if (!take_line(source, &report))
				note_useless_line(source);
		} else if (source->csv.report) {
			report = source->csv.report;
			source->csv.report = NULL;
		} else {
			finish(source);
			return NULL;
		}
	}
	source->reports++;
	return report;
}
