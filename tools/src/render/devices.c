// SPDX-License-Identifier: GPL-2.0-only
/* A line for each PCI device, with its traffic each way. */
#include <math.h>

#include "render/quantity.h"
#include "render/table.h"
#include "render/text.h"

static const struct {
	const char *heading, *series;
} figures[] = {
	{ "IN", PCIE_INBOUND_BANDWIDTH },
	{ "OF LINK", PCIE_INBOUND_UTILIZATION },
	{ "OUT", PCIE_OUTBOUND_BANDWIDTH },
	{ "OF LINK", PCIE_OUTBOUND_UTILIZATION },
};

static const struct row *row_of_view(const struct vec *rows, const struct device_view *view)
{
	const struct row *row;

	vec_for_each(row, rows)
		if (row->view == view)
			break;
	return row;
}

static void add_figure(struct text_table *table, const struct series *series,
		       const struct device_view *view, struct legend *legend)
{
	const struct row *row = series ? row_of_view(&series->rows, view) : NULL;
	const struct result *result;

	if (!row || row->result.reason == REASON_NO_PEAK) {
		table_add_cell(table, "%s", "");
		return;
	}
	result = &row->result;
	table_add_cell(table, " %s%s%s", result->at_least && !isnan(result->value) ? ">=" : "",
		       brief_quantity(result->value, series->unit_text, true).text,
		       result_marks(result, true).text);
	legend_add(legend, result);
}

/* One row for each view. Returns false if the plan has more than the figures. */
static bool find_views(const struct vec *plan, struct vec *views)
{
	const struct series *series;
	const struct row *row;

	vec_for_each(series, plan) {
		size_t i = 0;

		while (i < ARRAY_LEN(figures) && plan_find(plan, figures[i].series) != series)
			i++;
		if (i == ARRAY_LEN(figures))
			return false;
		vec_for_each(row, &series->rows)
			if (row->view && !row_of_view(views, row->view))
				vec_add(views, row);
	}
	return views->len;
}

bool report_devices(FILE *out, const struct report *report, int columns)
{
	const struct vec *plan = &report->session->plan;
	struct legend legend = {};
	struct text_table *table;
	struct vec views = {};
	const struct row *row;

	if (!find_views(plan, &views)) {
		free(views.at);
		return false;
	}
	table = table_new();
	table_add_column(table, "DEVICE", COLUMN_ELIDED);
	table_add_column(table, "ADDRESS", COLUMN_OPTIONAL | COLUMN_SPARE);
	table_add_column(table, "SOCKET", COLUMN_OPTIONAL | COLUMN_SPARE | COLUMN_RIGHT);
	for (size_t i = 0; i < ARRAY_LEN(figures); i++)
		table_add_column(table, figures[i].heading, COLUMN_OPTIONAL | COLUMN_RIGHT);
	table_add_column(table, "COUNTED AS", COLUMN_OPTIONAL);
	table_add_column(table, "PMU", COLUMN_SPARE);

	vec_for_each(row, &views) {
		const struct device *device = row->device;

		table_add_cell(table, "%s", device->name);
		table_add_cell(table, "%s",
			       streq(device->name, device->address) ? "" : device->address);
		table_add_cell(table, "%s", row->socket < 0 ? "" : socket_text(row->socket).text);
		for (size_t i = 0; i < ARRAY_LEN(figures); i++)
			add_figure(table, plan_find(plan, figures[i].series), row->view, &legend);
		table_add_cell(table, "%s", row->view->scope);
		table_add_cell(table, "%s", *row->pmu->label ? row->pmu->label : row->pmu->name);
	}
	table_print(table, out, columns);
	print_footer(out, report, &legend, columns, "");
	free(views.at);
	return true;
}
