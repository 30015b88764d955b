// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "machine/inventory.h"
#include "render/text.h"
#include "render/quantity.h"
#include "top/model.h"

static struct column common_columns[] = {
	{ .series = MEMORY_READ_BANDWIDTH, .heading = "MEMORY READ" },
	{ .series = MEMORY_WRITE_BANDWIDTH, .heading = "MEMORY WRITE" },
	{ .series = LLC_HIT_RATIO, .heading = "CACHE HITS" },
	{ .series = PCIE_INBOUND_BANDWIDTH, .heading = "PCIE IN" },
	{ .series = PCIE_OUTBOUND_BANDWIDTH, .heading = "PCIE OUT" },
};

static struct panel common_panels[] = {
	{ .title = "Memory channels", .unit = "B/s", .legend = { "read", "write" },
	  .series = { MEMORY_READ_BANDWIDTH, MEMORY_WRITE_BANDWIDTH } },
	{ .title = "PCIe ports", .unit = "B/s", .legend = { "in", "out" },
	  .series = { PCIE_INBOUND_BANDWIDTH, PCIE_OUTBOUND_BANDWIDTH } },
	{ .title = "Cache slices", .unit = "/s", .legend = { "lookups" },
	  .series = { LLC_LOOKUP_RATE } },
};

/* Two kinds of PMU can each have a metric of one name: they share a panel. */
static void add_named(struct model *model, const struct series *series)
{
	struct column *column;
	struct panel *panel;

	vec_for_each(column, &model->columns)
		if (streq(column->series, series->label))
			return;
	column = zalloc(sizeof(*column));
	column->series = must(strdup(series->label));
	column->heading = printable(series->label);
	vec_add(&model->columns, column);

	panel = zalloc(sizeof(*panel));
	panel->title = column->heading;
	panel->unit = printable(series->metric->unit);
	panel->series[0] = column->series;
	vec_add(&model->panels, panel);
}

static void ask_for_common_names(struct model *model, struct session_options *options)
{
	for (size_t i = 0; i < ARRAY_LEN(common_columns); i++) {
		vec_add(&model->columns, &common_columns[i]);
		vec_add(&options->requests, common_columns[i].series);
	}
	for (size_t i = 0; i < ARRAY_LEN(common_panels); i++)
		vec_add(&model->panels, &common_panels[i]);
	vec_add(&options->requests, MEMORY_BANDWIDTH);
	vec_add(&options->requests, LLC_LOOKUP_RATE);
	options->if_present = true;
	options->per_slice = true;
}

/* Some memory controllers cannot tell reads from writes. */
static void show_memory_undivided(struct model *model)
{
	common_columns[1] = (struct column){ .series = MEMORY_BANDWIDTH, .heading = "MEMORY" };
	model->columns.at++;
	model->columns.len--;
	common_panels[0] = (struct panel){
		.title = "Memory channels", .unit = "B/s", .legend = { "read and write" },
		.series = { MEMORY_BANDWIDTH },
	};
}

struct session *model_open(struct model *model, struct session_options *options)
{
	const struct series *series;
	struct session *session;

	if (!options->requests.len)
		ask_for_common_names(model, options);
	session = session_open(options);
	if (!options->if_present) {
		vec_for_each(series, &session->plan)
			add_named(model, series);
	} else if (plan_find(&session->plan, MEMORY_BANDWIDTH) &&
		   !plan_find(&session->plan, MEMORY_READ_BANDWIDTH)) {
		show_memory_undivided(model);
	}
	return session;
}

static int compare_ids(const void *a, const void *b)
{
	unsigned int first = *(const int *)a, second = *(const int *)b;

	return (first > second) - (first < second);
}

static int *find_socket(const struct model *model, int id)
{
	for (size_t i = 0; i < model->socket_count; i++)
		if (model->sockets[i] == id)
			return &model->sockets[i];
	return NULL;
}

static void find_sockets(struct model *model, const struct vec *plan)
{
	const struct subtotal *socket;
	const struct series *series;

	model->socket_count = 0;
	vec_for_each(series, plan) {
		vec_for_each(socket, &series->sockets) {
			if (find_socket(model, socket->id))
				continue;
			model->sockets = must(reallocarray(model->sockets, model->socket_count + 1,
							   sizeof(int)));
			model->sockets[model->socket_count++] = socket->id;
			qsort(model->sockets, model->socket_count, sizeof(int), compare_ids);
		}
	}
}

static void update_column(const struct model *model, struct column *column, const struct vec *plan)
{
	const struct series *series = plan_find(plan, column->series);
	const struct subtotal *socket;

	free(column->results);
	column->results = zalloc((model->socket_count + 1) * sizeof(*column->results));
	for (size_t i = 0; i <= model->socket_count; i++)
		column->results[i] = (struct result){ .value = NAN, .share = 1 };
	if (!series)
		return;
	column->unit = column->unit ?: printable(series->metric->unit);
	column->assumes = *series->assumption;
	vec_for_each(socket, &series->sockets)
		column->results[find_socket(model, socket->id) - model->sockets] = socket->result;
	column->results[model->socket_count] = series->total;
}

static void print_detail(FILE *out, const char *name, const char *text)
{
	char *plain = printable(text);

	if (*plain)
		fprintf(out, "%-12s%s\n", name, plain);
	free(plain);
}

static void print_place(FILE *out, const struct row *row)
{
	const struct pmu *pmu = row->pmu;
	char *ports = vec_join(&pmu->root_ports, " "), *devices = vec_join(&pmu->pci_devices, " ");

	print_detail(out, "PMU", pmu->name);
	print_detail(out, "Address", pmu->address);
	if (row->socket >= 0)
		fprintf(out, "%-12s%d\n", "Socket", row->socket);
	if (row->node >= 0)
		fprintf(out, "%-12s%d\n", "Node", row->node);
	print_detail(out, "Root ports", ports);
	print_detail(out, "Devices", devices);
	free(ports);
	free(devices);
}

static void print_value(FILE *out, const struct series *series, const struct row *row)
{
	char *label = printable(series->label), *unit = printable(series->metric->unit);
	struct quantity value = quantity(row->result.value, unit);

	fprintf(out, "%-26s %10s %-6s %3d%% measured %s\n", label, value.number, value.unit,
		percent_measured(row->result.share),
		result_marks(&row->result, false).text);
	free(label);
	free(unit);
}

/* Where the row is, and all that is measured there. */
static char *describe(const struct row *wanted, const struct vec *plan)
{
	const struct row *row, *slice;
	const struct series *series;
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows) {
			if (row->pmu != wanted->pmu || row->socket != wanted->socket)
				continue;
			vec_for_each(slice, &row->slices)
				if (slice->slice == wanted->slice)
					break;
			print_value(out, series, slice ?: row);
		}
	}
	print_place(out, wanted);
	fclose(out);
	return text;
}

static struct item *find_item(struct panel *panel, char *name)
{
	struct item *item;

	vec_for_each(item, &panel->items) {
		if (streq(item->name, name)) {
			free(name);
			return item;
		}
	}
	item = zalloc(sizeof(*item));
	item->name = name;
	for (int i = 0; i < HISTORY_LEN; i++)
		item->history[i] = NAN;
	vec_add(&panel->items, item);
	return item;
}

static void add_rows(struct panel *panel, int part, const struct vec *rows, const struct vec *plan)
{
	const struct row *row;

	vec_for_each(row, rows) {
		struct item *item;

		if (row->slices.len) {
			add_rows(panel, part, &row->slices, plan);
			continue;
		}
		item = find_item(panel, printable(row->name));
		if (!item->present) {
			free(item->details);
			item->details = describe(row, plan);
			memset(item->parts, 0, sizeof(item->parts));
			item->socket = row->socket;
			item->share = 1;
			item->present = true;
		}
		item->parts[part] = row->result.value;
		item->share = fmin(item->share, row->result.share);
	}
}

/* A PMU that has gone keeps its line, with no value, for as long as it has a history. */
static bool record(struct item *item)
{
	if (!item->present) {
		item->parts[0] = NAN;
		item->share = 0;
	}
	memmove(item->history + 1, item->history, sizeof(item->history) - sizeof(double));
	item->history[0] = item->parts[0] + item->parts[1];
	for (int i = 0; i < HISTORY_LEN; i++)
		if (item->present || !isnan(item->history[i]))
			return true;
	return false;
}

static void update_panel(struct panel *panel, const struct vec *plan)
{
	const struct series *series;
	struct vec kept = {};
	struct item *item;

	vec_for_each(item, &panel->items)
		item->present = false;
	vec_for_each(series, plan) {
		for (int part = 0; part < PANEL_PARTS && panel->series[part]; part++) {
			if (!streq(series->label, panel->series[part]))
				continue;
			add_rows(panel, part, &series->rows, plan);
			panel->assumes |= *series->assumption != '\0';
		}
	}
	vec_for_each(item, &panel->items) {
		if (record(item)) {
			vec_add(&kept, item);
			continue;
		}
		free(item->name);
		free(item->details);
		free(item);
	}
	free(panel->items.at);
	panel->items = kept;
}

void model_update(struct model *model, const struct session *session)
{
	struct column *column;
	struct panel *panel;
	size_t size;
	FILE *out;

	find_sockets(model, &session->plan);
	vec_for_each(column, &model->columns)
		update_column(model, column, &session->plan);
	vec_for_each(panel, &model->panels)
		update_panel(panel, &session->plan);
	model->pmu_count = inventory_pmus()->len;
	model->date = time(NULL);

	free(model->assumptions);
	out = must(open_memstream(&model->assumptions, &size));
	fclose(out);
}
