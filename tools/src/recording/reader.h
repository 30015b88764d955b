/* SPDX-License-Identifier: GPL-2.0-only */
/* What the parts of recording/ share. Both formats are parsed into entries. */
#ifndef RECORDING_READER_H
#define RECORDING_READER_H

#include <obstack.h>

#include "lib/json.h"
#include "recording/lines.h"
#include "recording/recording.h"
#include "recording/repeat.h"

#define obstack_chunk_alloc	malloc
#define obstack_chunk_free	free

#define MAX_ROWS	65536
#define MAX_SECONDS	1e10

/* One row of one report. Its texts last until its entry has been added. */
struct record {
	struct row_subject subject;
	struct result result;
	const char *assumption;
	const char *identifier;	/* of its PMU */
	const json_t *json;	/* with its counts; NULL in CSV */
	const json_t *formula;	/* the object with its formula */
	struct track *track;
};

/* Rows of one metric in one report: all of them, unless the file was filtered or sorted. */
struct recorded_entry {
	double time;
	const char *name, *filter, *unit;
	const char *kind;	/* "" before format 3 */
	struct record *records;	/* a PMU before its slices, and both before the sums */
	size_t len, size;
};

struct reader {
	struct lines lines;
	struct recording *recording;
	const struct vec *corrections;
	bool timelines;
	struct clock clock;
	struct recorded_entry entry;
	struct obstack scratch;	/* what the entry's texts are in */
	struct csv *csv;
	struct repeat repeat;
	void *json_mark;	/* where the latest JSON begins in the scratch space */
	void *texts, *metrics, *tracks;	/* tsearch() trees */
	size_t kept_bytes, rows;
	struct vec socket_ids;	/* firmware's, in decimal, if the file lists them */
};

/* json.c */
void json_read_line(struct reader *reader);

/* csv.c */
void csv_read_line(struct reader *reader);
bool csv_is_within_row(const struct reader *reader);
void csv_end_entry(struct reader *reader);
void csv_finish(struct reader *reader);

/* entry.c */
struct record *entry_new_record(struct reader *reader, enum scope scope);
struct record *entry_sums(const struct recorded_entry *entry);
void entry_add(struct reader *reader);
double additive_value(const struct recorded_metric *metric, const struct result *result);
bool subject_is_part_of(const struct row_subject *row, const struct row_subject *sum);

/* index.c */
void reader_charge(struct reader *reader, size_t bytes);
const char *reader_keep(struct reader *reader, const char *text);
struct recorded_metric *index_find_tracks(struct reader *reader);

/* recipe.c */
struct recipe {
	json_t *description;	/* what the file says of the formula */
	struct vec corrections;	/* those that apply to the rows of this recipe */
	struct equation recorded, corrected;
	bool recorded_is_whole;	/* the file has all that the recorded formula needs */
	bool is_corrected;
	const char *corrected_unit;	/* NULL if only inner formulas are */
};

const struct recipe *recipe_of(struct reader *reader, const struct record *record);
const struct equation *recipe_equation(const struct recipe *recipe);

/* counts.c */
struct row_counts {
	const struct recipe *recipe;
	struct tally interval, run;
};

void counts_add(struct reader *reader, struct recorded_metric *metric);
bool counts_evaluate_run(const struct track *track, struct result *result);

/* finish.c */
void recording_finish(struct reader *reader);

#endif
