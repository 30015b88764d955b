// SPDX-License-Identifier: GPL-2.0-only
/* The sums of a series: which rows each has, what it lacks, and its peak. */
#include <math.h>
#include <stdlib.h>

#include "machine/inventory.h"
#include "measure/plan.h"

static struct peak peak_of_rows(const struct series *series, const struct vec *rows)
{
	const struct row *row, *first = *vec_begin(rows), *previous = NULL;
	enum traffic traffic = traffic_of(series->metric->name);
	struct peak peak = {};
	struct vec pmus = {};
	int socket;

	if (!first || traffic == TRAFFIC_OTHER || series->unit.kind == UNIT_OTHER ||
	    first->slice >= 0)
		return peak;
	if (first->device)
		return rows->len == 1 && traffic == TRAFFIC_PCIE ? first->device->peak : peak;

	socket = first->pmu->spans_sockets ? first->socket : -1;
	vec_for_each(row, rows) {
		if (row->socket != socket)
			socket = -1;
		if (!previous || row->pmu != previous->pmu)
			vec_add(&pmus, row->pmu);
		previous = row;
	}
	peak = peak_of(traffic, &pmus, socket);
	free(pmus.at);
	return peak;
}

/* Rows of two devices may count the same port. */
static bool overlaps(const struct row *row, const struct vec *rows)
{
	const struct row *other;

	vec_for_each(other, rows)
		if (other != row && other->source == row->source && other->view &&
		    (*row->view->scope || *other->view->scope) &&
		    (streq(row->view->filter, other->view->filter) || !*row->view->filter))
			return true;
	return false;
}

static const char *why_no_total(const struct vec *rows)
{
	const struct row *row, *first = *vec_begin(rows);

	vec_for_each(row, rows) {
		if (row->pmu->driver->no_total && row->pmu != first->pmu)
			return row->pmu->driver->no_total;
		if (row->view && overlaps(row, rows))
			return "Several of the devices are counted as one port.";
	}
	return NULL;
}

static struct bounds bounds_of(const struct series *series, const struct vec *rows)
{
	const struct row *first = *vec_begin(rows);

	return (struct bounds){
		.unit = unit_parse(first ? first->metric->unit : ""),
		.peak = peak_of_rows(series, rows),
		.as_utilization = series->is_utilization,
		.no_total = why_no_total(rows),
	};
}

struct result series_result(const struct series *series, const struct vec *rows)
{
	struct bounds bounds = bounds_of(series, rows);
	struct vec tallies = {};
	const struct row *row;
	struct result result;

	vec_for_each(row, rows)
		vec_add(&tallies, &row->tally);
	result = tallies_evaluate(&tallies, &bounds);
	free(tallies.at);
	return result;
}

static void add_row(struct subtotal *subtotal, const struct row *row)
{
	vec_add(&subtotal->rows, row);
	vec_add(&subtotal->tallies, &row->tally);
}

static int compare_subtotals(const void *a, const void *b)
{
	return (*(struct subtotal * const *)a)->id - (*(struct subtotal * const *)b)->id;
}

static struct subtotal *subtotal_of(struct vec *subtotals, int id)
{
	struct subtotal *subtotal;

	vec_for_each(subtotal, subtotals)
		if (subtotal->id == id)
			return subtotal;
	subtotal = zalloc(sizeof(*subtotal));
	subtotal->id = id;
	vec_add(subtotals, subtotal);
	qsort(subtotals->at, subtotals->len, sizeof(*subtotals->at), compare_subtotals);
	return subtotal;
}

static void find_absent(struct series *series)
{
	const struct absent_device *device, *known;
	const struct row *row;

	vec_for_each(row, &series->rows) {
		vec_for_each(device, pmu_absent_peers(row->pmu)) {
			vec_for_each(known, &series->absent)
				if (streq(known->name, device->name))
					break;
			if (!known)
				vec_add(&series->absent, device);
		}
	}
}

enum place { PLACE_MACHINE, PLACE_SOCKET, PLACE_NODE };

/* A device whose place is unknown may be lacking anywhere. */
static void set_bounds(const struct series *series, struct subtotal *subtotal, enum place place)
{
	const struct absent_device *device;
	struct vec names = {};

	vec_for_each(device, &series->absent) {
		int id = place == PLACE_SOCKET ? device->socket : device->node;

		if (place == PLACE_MACHINE || id < 0 || id == subtotal->id)
			vec_add(&names, device->name);
	}
	subtotal->bounds = bounds_of(series, &subtotal->rows);
	if (names.len)
		subtotal->bounds.lacks = vec_join(&names, ", ");
	subtotal->result.value = NAN;
	free(names.at);
}

void series_add_totals(struct series *series)
{
	struct subtotal *subtotal;
	struct row *row, *slice;

	if (series->of_whole_kinds)
		find_absent(series);
	vec_for_each(row, &series->rows) {
		row->bounds = bounds_of(series, &(struct vec){ (void *[]){ row, NULL }, 1 });
		vec_for_each(slice, &row->slices) {
			slice->bounds = row->bounds;
			slice->bounds.peak = (struct peak){};
		}
		add_row(&series->all, row);
		add_row(subtotal_of(&series->sockets, row->socket), row);
		add_row(subtotal_of(&series->nodes, row->node), row);
	}
	set_bounds(series, &series->all, PLACE_MACHINE);
	vec_for_each(subtotal, &series->sockets)
		set_bounds(series, subtotal, PLACE_SOCKET);
	vec_for_each(subtotal, &series->nodes)
		set_bounds(series, subtotal, PLACE_NODE);
	series->total = series->all.result;
}

static void release_subtotal(struct subtotal *subtotal)
{
	free(subtotal->rows.at);
	free(subtotal->tallies.at);
	free((char *)subtotal->bounds.lacks);
}

void series_free_totals(struct series *series)
{
	struct subtotal *subtotal;

	release_subtotal(&series->all);
	vec_for_each(subtotal, &series->sockets)
		release_subtotal(subtotal);
	vec_for_each(subtotal, &series->nodes)
		release_subtotal(subtotal);
	vec_free_items(&series->sockets);
	vec_free_items(&series->nodes);
	free(series->absent.at);
}
