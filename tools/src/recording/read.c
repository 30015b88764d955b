// SPDX-License-Identifier: GPL-2.0-only
/* Reads a file line by line. Each is JSON or CSV, or else a command's output that is mixed in. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "recording/reader.h"

static bool is_json(const struct lines *lines)
{
	const char *first = lines->text, *end = lines->text + lines->len;

	while (first < end && !isgraph((unsigned char)*first))
		first++;
	if (first < end && *first == '{')
		return true;
	return memmem(lines->text, lines->len, "{\"time\"", strlen("{\"time\""));
}

static void read_line_of_either_format(struct reader *reader)
{
	if (csv_is_within_row(reader) || !is_json(&reader->lines)) {
		csv_read_line(reader);
		return;
	}
	csv_end_entry(reader);
	json_read_line(reader);
}

static void __attribute__((noreturn)) refuse_file(const struct lines *lines)
{
	if (lines->skipped)
		fail("%s: line %lu %s, and no line is as %s writes it", lines->name,
		     lines->first_skipped, lines->first_cause, "'mmio-pmu stat --json' or --csv");
	if (lines->cut)
		fail("%s: its only report is cut short", lines->name);
	fail("%s: the file has no reports", lines->name);
}

struct recording *recording_read(const char *path, const struct vec *corrections, bool timelines)
{
	struct recording *recording = zalloc(sizeof(*recording));
	struct reader reader = {
		.recording = recording, .corrections = corrections, .timelines = timelines,
	};
	const char *note;

	obstack_begin(&reader.scratch, 1 << 20);
	lines_open(&reader.lines, path);
	*recording = (struct recording){
		.path = reader.lines.name, .date = "", .machine = "", .program = "",
	};
	while (lines_next(&reader.lines))
		read_line_of_either_format(&reader);
	csv_finish(&reader);
	lines_close(&reader.lines, &recording->notes);
	repeat_forget(&reader.repeat);
	obstack_free(&reader.scratch, NULL);
	if (!recording->metrics.len)
		refuse_file(&reader.lines);

	recording_finish(&reader);
	if (reader.clock.runs > 1)
		vec_add(&recording->notes, format("it holds %lu runs, which are joined end to end",
						  reader.clock.runs));
	if (corrections->len && !recording->corrected)
		vec_add(&recording->notes, "--metrics names no metric of its PMUs");
	vec_for_each(note, &recording->notes)
		complain("%s: %s", recording->path, note);
	return recording;
}
