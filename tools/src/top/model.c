// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "render/marks.h"
#include "render/quantity.h"
#include "top/model.h"

static const char * const common_names[] = {
	MEMORY_READ_BANDWIDTH, MEMORY_WRITE_BANDWIDTH, MEMORY_BANDWIDTH, LLC_HIT_RATIO,
	LLC_LOOKUP_RATE, PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH,
};

static const struct column common_columns[] = {
	{ MEMORY_READ_BANDWIDTH, "MEMORY READ" },
	{ MEMORY_WRITE_BANDWIDTH, "MEMORY WRITE" },
	{ LLC_HIT_RATIO, "CACHE HITS" },
	{ PCIE_INBOUND_BANDWIDTH, "PCIE IN" },
	{ PCIE_OUTBOUND_BANDWIDTH, "PCIE OUT" },
};

static struct panel common_panels[] = {
	{ .title = "Memory", .series = { MEMORY_BANDWIDTH }, .split = MEMORY_READ_BANDWIDTH,
	  .legend = { "read", "write" }, .of_sums = true },
	{ .title = "Memory channels", .series = { MEMORY_BANDWIDTH },
	  .split = MEMORY_READ_BANDWIDTH },
	{ .title = "PCIe", .series = { PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH },
	  .legend = { "in", "out" } },
	{ .title = "Cache lookups", .series = { LLC_LOOKUP_RATE } },
};

/* Returns a printable copy that lasts, and is the same for equal texts. A machine has few. */
static const char *keep(const char *text)
{
	static struct map kept;
	char *copy;

	if (!text)
		return NULL;
	copy = map_get(&kept, text);
	if (!copy) {
		copy = printable(text);
		map_set(&kept, must(strdup(text)), copy);
	}
	return copy;
}

static const char *keep_and_free(char *text)
{
	const char *copy = keep(text);

	free(text);
	return copy;
}

const char *grouping_name(enum grouping grouping)
{
	return grouping == BY_SOCKET ? "socket" : "node";
}

const char *grouping_heading(enum grouping grouping)
{
	return grouping == BY_SOCKET ? "SOCKET" : "NODE";
}

char *place_text(enum grouping grouping, int id)
{
	if (id < 0)
		return format("?");
	if (grouping == BY_NODE)
		return format("%d", id);
	return format("%s", socket_text(id).text);
}

void model_init(struct model *model, struct session_options *options)
{
	model->total.name = "total";
	model->common = !options->requests.len && !options->devices.len && !options->per_device;
	if (!model->common)
		return;
	for (size_t i = 0; i < ARRAY_LEN(common_names); i++)
		vec_add(&options->requests, common_names[i]);
	for (size_t i = 0; i < ARRAY_LEN(common_columns); i++)
		vec_add(&model->columns, &common_columns[i]);
	for (size_t i = 0; i < ARRAY_LEN(common_panels); i++)
		vec_add(&model->panels, &common_panels[i]);
	options->if_present = true;
	options->overview = !options->per_slice;
	options->per_slice = true;
}

/* Two kinds of PMU can each have a metric of one name. */
static const char *label_of(const struct series *series)
{
	const struct row *first = series->rows.at[0];

	if (!series->namesake)
		return keep(series->label);
	return keep_and_free(format("%s of %s", series->label, first->name));
}

static void add_named(struct model *model, const char *label)
{
	struct column *column;
	struct panel *panel;

	vec_for_each(column, &model->columns)
		if (streq(column->series, label))
			return;
	column = zalloc(sizeof(*column));
	column->series = label;
	column->heading = label;
	vec_add(&model->columns, column);

	panel = zalloc(sizeof(*panel));
	panel->title = label;
	panel->series[0] = label;
	vec_add(&model->panels, panel);
}

/* Frees @key. */
static struct subject *find_subject(struct model *model, char *key)
{
	struct subject *subject = map_get(&model->subjects, key);

	if (subject) {
		free(key);
		return subject;
	}
	subject = zalloc(sizeof(*subject));
	map_set(&model->subjects, key, subject);
	return subject;
}

/* By identity, so a history stays with its device when names change or are shared. */
static struct subject *row_subject(struct model *model, const struct row *row)
{
	const char *device = row->device ? row->device->address : "";
	int socket = row->pmu->spans_sockets ? row->socket : -1;
	struct subject *subject;

	subject = find_subject(model, format("%d %d %s %s", socket, row->slice, device,
					     row->pmu->id));
	subject->name = keep(row->name);
	subject->pmu = row->pmu;
	subject->places[BY_SOCKET] = row->socket;
	subject->places[BY_NODE] = row->node;
	if (row->device) {
		subject->devices = keep(row->device->name);
		subject->scope = keep(row->view->scope);
	} else {
		subject->devices = keep_and_free(pmu_device_names(row->pmu));
		subject->scope = "";
	}
	return subject;
}

static int compare_sums(const void *a, const void *b, void *context)
{
	const struct subject * const *first = a, * const *second = b;
	const enum grouping *grouping = context;
	/* An unknown place comes last. */
	unsigned int one = (*first)->places[*grouping], other = (*second)->places[*grouping];

	return (one > other) - (one < other);
}

static struct subject *sum_subject(struct model *model, enum grouping grouping, int id)
{
	struct vec *sums = &model->sums[grouping];
	struct subject *subject;
	char *place;

	vec_for_each(subject, sums)
		if (subject->places[grouping] == id)
			return subject;
	place = place_text(grouping, id);
	subject = zalloc(sizeof(*subject));
	subject->name = format("%s %s", grouping_name(grouping), place);
	subject->places[grouping] = id;
	vec_add(sums, subject);
	qsort_r(sums->at, sums->len, sizeof(subject), compare_sums, &grouping);
	free(place);
	return subject;
}

static struct item *find_item(struct subject *subject, const struct series *series)
{
	const char *label = label_of(series);
	struct item *item;

	vec_for_each(item, &subject->items)
		if (item->label == label)
			return item;
	item = zalloc(sizeof(*item));
	item->subject = subject;
	item->label = label;
	item->name = subject->name;
	item->unit = keep(series->unit_text);
	item->is_percent = series->unit.kind == UNIT_PERCENT;
	for (int age = 0; age < HISTORY_LEN; age++)
		item->history[age] = NAN;
	vec_add(&subject->items, item);
	return item;
}

struct item *model_item(const struct model *model, const struct subject *subject,
			const char *label)
{
	struct item *item;

	vec_for_each(item, &subject->items)
		if (item->round == model->round && streq(item->label, label))
			return item;
	return NULL;
}

static void record(const struct model *model, struct item *item, const struct result *result)
{
	item->round = model->round;
	item->result = *result;
	item->result.culprit = keep(result->culprit);
	item->result.detail = keep(result->detail);
	item->result.lacks = keep(result->lacks);
	item->result.omission = keep(result->omission);
	memmove(item->history + 1, item->history, sizeof(item->history) - sizeof(double));
	item->history[0] = result->impossible ? NAN : result->value;
}

/* A PCIe port goes by the devices behind it, unless the user has named it. */
static const char *line_name(const struct subject *subject, const struct panel *panel, int part)
{
	const char *name = subject->name;

	if (*subject->devices && !*subject->pmu->label)
		name = subject->devices;
	if (*subject->scope)
		name = keep_and_free(format("%s (%s)", subject->devices, subject->scope));
	if (panel->series[1])
		name = keep_and_free(format("%s %s", name, panel->legend[part]));
	return name;
}

static void add_to_panels(struct model *model, struct item *item)
{
	struct panel *panel;

	vec_for_each(panel, &model->panels) {
		for (int part = 0; part < PANEL_PARTS && panel->series[part]; part++) {
			if (panel->of_sums || !streq(panel->series[part], item->label))
				continue;
			item->part = part;
			item->name = line_name(item->subject, panel, part);
			vec_add(&panel->items, item);
		}
	}
}

/* Slices take the place of their PMU. */
static void attach_rows(struct model *model, const struct vec *rows)
{
	struct row *row;

	vec_for_each(row, rows) {
		if (row->slices.len) {
			attach_rows(model, &row->slices);
			continue;
		}
		row->user = find_item(row_subject(model, row), row->series);
		add_to_panels(model, row->user);
	}
}

static void record_rows(const struct model *model, const struct vec *rows)
{
	const struct row *row;

	vec_for_each(row, rows) {
		if (row->slices.len)
			record_rows(model, &row->slices);
		else
			record(model, row->user, &row->result);
	}
}

static void record_sums(struct model *model, const struct series *series, enum grouping grouping)
{
	const struct vec *sums = grouping == BY_SOCKET ? &series->sockets : &series->nodes;
	const struct subtotal *sum;

	vec_for_each(sum, sums)
		record(model, find_item(sum_subject(model, grouping, sum->id), series),
		       &sum->result);
}

static void print_note(FILE *out, char mark, const struct series *series, const char *text)
{
	if (text && *text)
		fprintf(out, "%c %s: %s\n", mark, label_of(series), keep(text));
}

static void write_notes(struct model *model, const struct vec *plan)
{
	const struct series *series;
	size_t size;
	FILE *out;

	free(model->notes);
	out = must(open_memstream(&model->notes, &size));
	vec_for_each(series, plan) {
		print_note(out, series->total.impossible ? '!' : '-', series,
			   keep_and_free(result_explain(&series->total)));
		print_note(out, '+', series, keep_and_free(result_lack(&series->total)));
		print_note(out, '*', series, series->assumption);
	}
	fclose(out);
}

static size_t count_pmus(const struct vec *plan)
{
	const struct series *series;
	const struct row *row;
	struct map seen = {};
	size_t count = 0;

	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows) {
			count += !map_get(&seen, row->pmu->id);
			map_set(&seen, row->pmu->id, row);
		}
	}
	map_clear(&seen);
	return count;
}

static void empty_panel(struct panel *panel)
{
	free(panel->items.at);
	panel->items = (struct vec){};
}

static bool shows_channels(const struct session *session, const struct series *series)
{
	const struct row *row = series->rows.at[0];

	return session->options.overview && row->pmu->driver->few_counters && row->slices.len;
}

static void follow_plan(struct model *model, const struct session *session)
{
	const struct series *series;
	struct panel *panel;

	model->plan = session->plans;
	model->pmu_count = count_pmus(&session->plan);
	vec_for_each(panel, &model->panels)
		empty_panel(panel);
	vec_for_each(series, &session->plan) {
		/* A bandwidth's line has its share of the peak already. */
		bool repeats = series->is_utilization && !session->options.requests.len;

		if ((!model->common || series->namesake) && !repeats)
			add_named(model, label_of(series));
		attach_rows(model, &series->rows);
	}

	/* Away from the controllers, rows are the ways to the memory, and not its channels. */
	series = plan_find(&session->plan, MEMORY_BANDWIDTH);
	if (series && series->metric->distance && !shows_channels(session, series))
		common_panels[1].title = "Memory by PMU";
}

static void fill_with_sums(const struct model *model, struct panel *panel)
{
	const struct item *total = model_item(model, &model->total, panel->series[0]);
	const struct subject *sum;
	bool have_peaks = false;

	empty_panel(panel);
	vec_for_each(sum, &model->sums[model->grouping]) {
		const struct item *item = model_item(model, sum, panel->series[0]);

		if (!item)
			continue;
		vec_add(&panel->items, item);
		have_peaks |= item->result.peak.bytes_per_second > 0;
	}
	/* Firmware may give the machine's peak, but not how it is divided. */
	if (total && total->result.peak.bytes_per_second && !have_peaks)
		vec_add(&panel->items, total);
}

void model_group(struct model *model, enum grouping grouping)
{
	struct panel *panel;

	model->grouping = grouping;
	vec_for_each(panel, &model->panels)
		if (panel->of_sums)
			fill_with_sums(model, panel);
}

void model_update(struct model *model, const struct session *session)
{
	const struct series *series;

	model->round++;
	if (model->plan != session->plans)
		follow_plan(model, session);
	vec_for_each(series, &session->plan) {
		record_rows(model, &series->rows);
		record_sums(model, series, BY_SOCKET);
		record_sums(model, series, BY_NODE);
		record(model, find_item(&model->total, series), &series->total);
	}
	model_group(model, model->grouping);
	write_notes(model, &session->plan);
}
