// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>

#include "lib/text.h"
#include "render/entries.h"

const struct series *plan_find(const struct vec *plan, const char *label)
{
	const struct series *series;

	vec_for_each(series, plan)
		if (streq(series->label, label))
			break;
	return series;
}

char *row_name(const struct row *row)
{
	char *name = printable(*row->pmu->label ? row->pmu->label : row->pmu->name), *longer;

	if (row->slice >= 0)
		longer = format("%s:slice%d", name, row->slice);
	else if (row->socket != row->pmu->socket)
		longer = format("%s:socket%d", name, row->socket);
	else
		return name;
	free(name);
	return longer;
}

static void add_entry(struct vec *entries, struct entry entry)
{
	struct entry *copy = zalloc(sizeof(*copy));

	*copy = entry;
	vec_add(entries, copy);
}

static void add_rows(struct vec *entries, const struct vec *rows)
{
	const struct row *row;

	vec_for_each(row, rows) {
		add_entry(entries, (struct entry){
			row_name(row), row, row->socket, row->node, &row->result,
		});
		add_rows(entries, &row->slices);
	}
}

static void add_subtotals(struct vec *entries, const struct vec *subtotals, bool are_sockets)
{
	const char *kind = are_sockets ? "socket" : "node";
	const struct subtotal *sum;

	vec_for_each(sum, subtotals)
		add_entry(entries, (struct entry){
			.name = sum->id < 0 ? format("%s?", kind) : format("%s%d", kind, sum->id),
			.socket = are_sockets ? sum->id : -1,
			.node = are_sockets ? -1 : sum->id,
			.result = &sum->result,
		});
}

struct vec entries_of(const struct series *series, const struct options *options)
{
	struct vec entries = {};

	if (options->session.per_slice || !(options->per_socket || options->per_node))
		add_rows(&entries, &series->rows);
	if (options->per_socket)
		add_subtotals(&entries, &series->sockets, true);
	if (options->per_node)
		add_subtotals(&entries, &series->nodes, false);
	return entries;
}

void entries_free(struct vec *entries)
{
	struct entry *entry;

	vec_for_each(entry, entries) {
		free(entry->name);
		free(entry);
	}
	free(entries->at);
}

const char *marks_of(const char *assumption, const struct result *result)
{
	if (result->impossible)
		return *assumption ? "*!" : "!";
	return *assumption ? "*" : "";
}

/* Rounded down, so that 100% means all of the time. */
int percent_measured(double share)
{
	return floor(share * 100);
}

static bool has_impossible(const struct vec *rows)
{
	const struct row *row;

	vec_for_each(row, rows)
		if (row->result.impossible || has_impossible(&row->slices))
			return true;
	return false;
}

static bool share_footnote(const struct series *a, const struct series *b)
{
	const struct row *one = a->rows.at[0], *other = b->rows.at[0];

	return streq(a->metric->name, b->metric->name) && streq(a->assumption, b->assumption) &&
	       (!a->assumptions_differ || one->pmu == other->pmu);
}

static void print_footnote(FILE *out, const char *subject, const char *assumption)
{
	char *text = format("* %s: %s", subject, assumption), *shown = printable(text);

	fprintf(out, "%s\n", shown);
	free(shown);
	free(text);
}

/* Each assumption with the first PMU that it is for, and the number of further ones. */
static void print_footnotes_by_pmu(FILE *out, const char *name, const struct series *series)
{
	const struct row *row, *other;
	struct vec printed = {};

	vec_for_each(row, &series->rows) {
		const char *assumption = assumption_of(series, row);
		char *pmu, *subject;
		int more = -1;

		if (!*assumption || vec_has_string(&printed, assumption))
			continue;
		vec_add(&printed, assumption);
		vec_for_each(other, &series->rows)
			more += streq(assumption_of(series, other), assumption);
		pmu = row_name(row);
		subject = format(more ? "%s on %s and %d more" : "%s on %s", name, pmu, more);
		print_footnote(out, subject, assumption);
		free(subject);
		free(pmu);
	}
	free(printed.at);
}

/* The series of a sweep follow each other, and have one footnote. */
void print_footnotes(FILE *out, const struct vec *plan)
{
	const struct series *series, *before = NULL;
	bool impossible = false;

	for (size_t i = 0; i < plan->len; i++, before = series) {
		const struct series *next = plan->at[i + 1];
		const char *name;

		series = plan->at[i];
		impossible |= series->total.impossible || has_impossible(&series->rows);
		if (!*series->assumption || (before && share_footnote(before, series)))
			continue;
		name = next && share_footnote(series, next) ? series->metric->name : series->label;
		if (series->assumptions_differ)
			print_footnotes_by_pmu(out, name, series);
		else
			print_footnote(out, name, series->assumption);
	}
	if (impossible)
		fputs("! An impossible value: the formula does not hold for this traffic.\n", out);
}
