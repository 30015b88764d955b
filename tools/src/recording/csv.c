// SPDX-License-Identifier: GPL-2.0-only
/* Parses the lines of "stat --csv". Columns are found by name, and others are passed over. */
#include <csv.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "recording/reader.h"

#define MAX_CELLS	256
#define MAX_ROW_BYTES	(256 << 10)
#define MAX_ENTRY_BYTES	(64 << 20)
#define MAX_ROW_LINES	16

/* In the order that stat writes them. */
enum column {
	TIME, METRIC, FILTER, PMU, VALUE, UNIT, MEASURED, SECONDS,
	NEEDED_COLUMNS,
	ASSUMPTION = NEEDED_COLUMNS,
	FORMAT_1_COLUMNS,
	SOCKET = FORMAT_1_COLUMNS, NODE, ADDRESS, LABEL, SLICE, ROOT_PORTS, PCI_DEVICES, IMPOSSIBLE,
	FORMAT_2_COLUMNS,
	ID = FORMAT_2_COLUMNS, DEVICE, SCOPE, REASON, DETAIL, PARTIAL, PEAK, PEAK_IS_BOUND, KIND,
	COLUMNS
};

static const char * const column_names[COLUMNS] = {
	"time", "metric", "filter", "pmu", "value", "unit", "measured", "seconds", "assumption",
	"socket", "node", "address", "label", "slice", "root_ports", "pci_devices", "impossible",
	"id", "device", "scope", "reason", "detail", "partial", "peak", "peak_is_bound", "kind",
};

struct csv {
	struct csv_parser parser;
	size_t place[COLUMNS];	/* of each column among the cells; MAX_CELLS if it is absent */
	size_t header_cells;	/* 0 until a header is seen */
	void *entry_mark;	/* in the scratch space */
	size_t entry_bytes;
	unsigned long entry_line;

	/* The current row: */
	char text[MAX_ROW_BYTES];
	const char *cells[MAX_CELLS];
	size_t len, bytes, lines;
	bool too_large;
};

static const char *cell(const struct csv *csv, enum column column)
{
	const char *text = csv->place[column] < csv->len ? csv->cells[csv->place[column]] : "";

	/* stat's guard against a spreadsheet that would run the cell as a formula. */
	if (text[0] == '\'' && text[1] && strchr("=+-@", text[1]))
		return text + 1;
	return text;
}

/* NAN unless all of @text is a finite number. */
static double to_number(const char *text)
{
	char *end;
	double number = strtod(text, &end);

	return end == text || *end || !isfinite(number) ? NAN : number;
}

/* NAN if the cell is empty. */
static double number_in(struct reader *reader, enum column column)
{
	const char *text = cell(reader->csv, column);
	double value = *text ? to_number(text) : NAN;

	if (*text && isnan(value))
		lines_refuse(&reader->lines, "the column '%s' has '%.40s'; write it as in 1234.5",
			     column_names[column], text);
	return value;
}

static int index_in(struct reader *reader, enum column column)
{
	double value = number_in(reader, column);

	return value >= 0 && value <= INT_MAX ? value : -1;
}

static bool flag(const struct csv *csv, enum column column)
{
	return to_number(cell(csv, column)) == 1 || !strcasecmp(cell(csv, column), "true");
}

/* Before the first name there may be a byte order mark, which keeps a quote from being one. */
static bool is_named(const char *heading, const char *name)
{
	heading += strspn(heading, "\xef\xbb\xbf\"");
	return !strncasecmp(heading, name, strlen(name)) &&
	       (!heading[strlen(name)] || heading[strlen(name)] == '"');
}

static bool is_header(const struct csv *csv)
{
	unsigned int known = 0;

	for (size_t i = 0; i < csv->len; i++)
		for (enum column column = TIME; column < NEEDED_COLUMNS; column++)
			known += is_named(csv->cells[i], column_names[column]);
	return known >= 3;
}

static void take_header(struct reader *reader)
{
	struct csv *csv = reader->csv;

	csv_end_entry(reader);
	/* A single header may be anywhere in a sorted file. */
	if (csv->header_cells)
		clock_end_run(&reader->clock);
	csv->header_cells = csv->len;
	for (enum column column = TIME; column < COLUMNS; column++) {
		const char *name = column_names[column];

		csv->place[column] = MAX_CELLS;
		for (size_t i = 0; i < csv->len; i++) {
			if (!is_named(csv->cells[i], name))
				continue;
			if (csv->place[column] != MAX_CELLS)
				lines_refuse(&reader->lines, "two columns are named '%s'", name);
			csv->place[column] = i;
		}
		if (column < NEEDED_COLUMNS && csv->place[column] == MAX_CELLS)
			lines_refuse(&reader->lines, "there is no column '%s'", name);
	}
}

/* As in "socket1", or "socket?" for the PMUs whose place is not known. */
static bool names_sum(const char *name, const char *kind)
{
	if (!starts_with(name, kind))
		return false;
	name += strlen(kind);
	return streq(name, "?") || (*name && !name[strspn(name, "0123456789")]);
}

static enum scope scope_of(const struct csv *csv)
{
	const char *name = cell(csv, PMU);

	if (streq(name, "total"))
		return SCOPE_TOTAL;
	if (names_sum(name, "socket"))
		return SCOPE_SOCKET;
	if (names_sum(name, "node"))
		return SCOPE_NODE;
	return *cell(csv, SLICE) ? SCOPE_SLICE : SCOPE_PMU;
}

/* A copy that lasts as long as the entry. */
static const char *text_in(struct reader *reader, enum column column)
{
	const char *text = cell(reader->csv, column);

	return *text ? obstack_copy0(&reader->scratch, text, strlen(text)) : "";
}

static const char *text_or_null(struct reader *reader, enum column column)
{
	return *cell(reader->csv, column) ? text_in(reader, column) : NULL;
}

void csv_end_entry(struct reader *reader)
{
	unsigned long line = reader->lines.number;

	if (!reader->entry.len)
		return;
	/* A refusal is about the entry's last line, not the one that follows it. */
	reader->lines.number = reader->csv->entry_line;
	entry_add(reader);
	reader->lines.number = line;
	obstack_free(&reader->scratch, reader->csv->entry_mark);
}

static bool continues_entry(const struct reader *reader, double time)
{
	const struct recorded_entry *entry = &reader->entry;
	const struct csv *csv = reader->csv;

	return entry->len && entry->time == time && streq(entry->name, cell(csv, METRIC)) &&
	       streq(entry->filter, cell(csv, FILTER)) && streq(entry->unit, cell(csv, UNIT));
}

static void begin_entry(struct reader *reader, double time)
{
	struct recorded_entry *entry = &reader->entry;

	csv_end_entry(reader);
	reader->csv->entry_mark = obstack_alloc(&reader->scratch, 0);
	reader->csv->entry_bytes = 0;
	entry->time = time;
	entry->name = text_in(reader, METRIC);
	entry->filter = text_in(reader, FILTER);
	entry->unit = text_in(reader, UNIT);
	entry->kind = text_in(reader, KIND);
}

static void read_subject(struct reader *reader, struct row_subject *subject)
{
	subject->socket = index_in(reader, SOCKET);
	subject->node = index_in(reader, NODE);
	if (subject->scope > SCOPE_SLICE)
		return;
	subject->slice = index_in(reader, SLICE);
	subject->pmu = text_in(reader, PMU);
	subject->label = text_in(reader, LABEL);
	subject->id = text_in(reader, ID);
	subject->address = text_in(reader, ADDRESS);
	subject->device = text_in(reader, DEVICE);
	subject->device_scope = text_in(reader, SCOPE);
}

static void read_result(struct reader *reader, struct result *result)
{
	result->value = number_in(reader, VALUE);
	result->seconds = number_in(reader, SECONDS);
	result->share = number_in(reader, MEASURED);
	result->impossible = flag(reader->csv, IMPOSSIBLE);
	result->reason = reason_of_keyword(cell(reader->csv, REASON));
	result->detail = text_or_null(reader, DETAIL);
	result->omission = text_or_null(reader, PARTIAL);
	result->peak.bytes_per_second = number_in(reader, PEAK);
	result->peak.upper_bound = flag(reader->csv, PEAK_IS_BOUND);
}

static void take_record(struct reader *reader, double time)
{
	struct record *record;

	if (!continues_entry(reader, time))
		begin_entry(reader, time);
	reader->csv->entry_line = reader->lines.number;
	reader->csv->entry_bytes += reader->csv->bytes;
	if (reader->csv->entry_bytes > MAX_ENTRY_BYTES)
		lines_refuse(&reader->lines, "one metric's rows of one time take more than %d MiB",
			     MAX_ENTRY_BYTES >> 20);
	record = entry_new_record(reader, scope_of(reader->csv));
	read_subject(reader, &record->subject);
	read_result(reader, &record->result);
	record->assumption = text_in(reader, ASSUMPTION);
	if (record->subject.scope == SCOPE_TOTAL)
		csv_end_entry(reader);
}

static bool is_empty_from(const struct csv *csv, size_t first)
{
	for (size_t i = first; i < csv->len; i++)
		if (*csv->cells[i])
			return false;
	return true;
}

/* Without a header, as after grep or tail, a row must be just as some release wrote it. */
static bool fits_columns(const struct csv *csv)
{
	if (csv->header_cells)
		return csv->len >= csv->header_cells && is_empty_from(csv, csv->header_cells);
	if (csv->len != FORMAT_1_COLUMNS && csv->len != FORMAT_2_COLUMNS && csv->len != COLUMNS)
		return false;
	return isnan(to_number(cell(csv, METRIC))) && !isnan(to_number(cell(csv, SECONDS)));
}

static void skip_row(struct reader *reader)
{
	const struct csv *csv = reader->csv;
	struct lines *lines = &reader->lines;

	if (csv->len < NEEDED_COLUMNS)
		lines_skip(lines, "is not a report");
	else if (!csv->header_cells)
		lines_skip(lines, "has other columns than stat's, with no header to name them");
	else if (!fits_columns(csv))
		lines_skip(lines, "has %zu cells for %zu columns", csv->len, csv->header_cells);
	else
		lines_skip(lines, "has '%.40s' for a time such as 1.5", cell(csv, TIME));
}

static void take_row(struct reader *reader)
{
	struct csv *csv = reader->csv;
	double time = to_number(cell(csv, TIME));

	if (csv->too_large && !isnan(time))
		lines_refuse(&reader->lines, "the row has more than %d cells or %d KiB",
			     MAX_CELLS, MAX_ROW_BYTES >> 10);
	if (time >= 0 && time <= MAX_SECONDS && fits_columns(csv))
		take_record(reader, time);
	else if (is_header(csv))
		take_header(reader);
	else if (!is_empty_from(csv, 0))
		skip_row(reader);
}

static void forget_row(struct csv *csv)
{
	csv->len = 0;
	csv->bytes = 0;
	csv->lines = 0;
	csv->too_large = false;
}

static void end_cell(void *text, size_t len, void *context)
{
	struct csv *csv = ((struct reader *)context)->csv;
	char *copy = csv->text + csv->bytes;

	if (csv->len == MAX_CELLS || csv->bytes + len >= MAX_ROW_BYTES) {
		csv->too_large = true;
		return;
	}
	memcpy(copy, text, len + 1);
	csv->bytes += len + 1;
	csv->cells[csv->len++] = copy;
}

static void end_row(int terminator __attribute__((unused)), void *context)
{
	struct reader *reader = context;

	take_row(reader);
	forget_row(reader->csv);
}

static struct csv *new_csv(void)
{
	struct csv *csv = zalloc(sizeof(*csv));

	csv_init(&csv->parser, CSV_APPEND_NULL);
	csv_set_blk_size(&csv->parser, MAX_ROW_BYTES);
	for (enum column column = TIME; column < COLUMNS; column++)
		csv->place[column] = column;
	return csv;
}

bool csv_is_within_row(const struct reader *reader)
{
	return reader->csv && reader->csv->lines;
}

static void abandon_row(struct reader *reader)
{
	csv_fini(&reader->csv->parser, NULL, NULL, NULL);
	forget_row(reader->csv);
	lines_skip(&reader->lines, "is not a report");
}

/* A spreadsheet may have saved the file with semicolons or tabs. The header shows which. */
static void take_separator(struct csv *csv, const struct lines *lines)
{
	char *line = must(strndup(lines->text, lines->len));
	const char *after = strcasestr(line, column_names[MEASURED]);

	if (after) {
		after += strlen(column_names[MEASURED]);
		after += strspn(after, "\"");
		if (*after && strchr(",;\t", *after))
			csv_set_delim(&csv->parser, *after);
	}
	free(line);
}

void csv_read_line(struct reader *reader)
{
	struct lines *lines = &reader->lines;
	struct csv *csv;
	size_t parsed;

	if (!reader->csv)
		reader->csv = new_csv();
	csv = reader->csv;
	if (!csv->header_cells)
		take_separator(csv, lines);
	parsed = csv_parse(&csv->parser, lines->text, lines->len, end_cell, end_row, reader);
	if (parsed != lines->len)
		lines_refuse(lines, "%s", csv_strerror(csv_error(&csv->parser)));
	if (lines->text[lines->len - 1] != '\n') {
		/* The end of the file: a row that was cut has too few cells, or an open quote. */
		csv_set_opts(&csv->parser, CSV_APPEND_NULL | CSV_STRICT | CSV_STRICT_FINI);
		if (csv_fini(&csv->parser, end_cell, end_row, reader))
			abandon_row(reader);
		return;
	}

	/* A cell may go on in the next line, but a quote in a command's output must not. */
	if (!csv->len && !csv->parser.quoted)
		return;
	if (isnan(to_number(cell(csv, TIME))) || ++csv->lines > MAX_ROW_LINES)
		abandon_row(reader);
}

void csv_finish(struct reader *reader)
{
	if (!reader->csv)
		return;
	if (csv_is_within_row(reader))
		abandon_row(reader);
	csv_end_entry(reader);
	csv_free(&reader->csv->parser);
	free(reader->csv);
}
