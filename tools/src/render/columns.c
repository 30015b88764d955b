// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "render/columns.h"
#include "render/marks.h"

struct entry entry_of_row(const struct report *report, const struct row *row)
{
	return (struct entry){
		ENTRY_ROW, report, row->series, row, row->socket, row->node, &row->result,
	};
}

struct entry entry_of_sum(const struct report *report, const struct series *series,
			  enum entry_kind kind, const struct subtotal *sum)
{
	return (struct entry){
		.kind = kind, .report = report, .series = series, .result = &sum->result,
		.socket = kind == ENTRY_SOCKET ? sum->id : -1,
		.node = kind == ENTRY_NODE ? sum->id : -1,
	};
}

static void add_entry(struct vec *entries, struct entry entry)
{
	struct entry *copy = zalloc(sizeof(*copy));

	*copy = entry;
	vec_add(entries, copy);
}

struct vec entries_of(const struct report *report, const struct series *series)
{
	const struct row *row, *slice;
	const struct subtotal *sum;
	struct vec entries = {};

	vec_for_each(row, &series->rows) {
		add_entry(&entries, entry_of_row(report, row));
		vec_for_each(slice, &row->slices)
			add_entry(&entries, entry_of_row(report, slice));
	}
	if (report->per_socket)
		vec_for_each(sum, &series->sockets)
			add_entry(&entries, entry_of_sum(report, series, ENTRY_SOCKET, sum));
	if (report->per_node)
		vec_for_each(sum, &series->nodes)
			add_entry(&entries, entry_of_sum(report, series, ENTRY_NODE, sum));
	add_entry(&entries, entry_of_sum(report, series, ENTRY_TOTAL, &series->all));
	return entries;
}

static char *sum_name(const struct entry *entry, int socket)
{
	const char *kind = entry->kind == ENTRY_SOCKET ? "socket" : "node";
	int id = entry->kind == ENTRY_SOCKET ? socket : entry->node;

	if (entry->kind == ENTRY_TOTAL)
		return format("total");
	if (id < 0)
		return format("%s?", kind);
	return format("%s%d", kind, id);
}

char *entry_name(const struct entry *entry)
{
	if (entry->row)
		return format("%s", entry->row->name);
	return sum_name(entry, entry->socket < 0 ? -1 : socket_index(entry->socket));
}

static struct cell text(const char *text)
{
	return (struct cell){ text && *text ? CELL_TEXT : CELL_EMPTY, .text = text };
}

static struct cell new_text(char *text)
{
	return (struct cell){ text ? CELL_NEW_TEXT : CELL_EMPTY, .new_text = text };
}

static struct cell index_cell(int index)
{
	return (struct cell){ index < 0 ? CELL_EMPTY : CELL_INDEX, .index = index };
}

static struct cell number(double number)
{
	return (struct cell){ isnan(number) ? CELL_EMPTY : CELL_NUMBER, .number = number };
}

static struct cell flag(bool set)
{
	return (struct cell){ .type = set ? CELL_TRUE : CELL_EMPTY };
}

static const struct pmu *pmu_of(const struct entry *entry)
{
	static const struct pmu none;

	return entry->row ? entry->row->pmu : &none;
}

/* A PCIe PMU has both lists, even if no device is below its ports. */
static struct cell pci_list(const struct pmu *pmu, const struct vec *list)
{
	return (struct cell){ pmu->root_ports.len ? CELL_LIST : CELL_EMPTY, .list = list };
}

static struct cell get_time(const struct entry *entry)
{
	return number(entry->report->time);
}

static struct cell get_metric(const struct entry *entry)
{
	return text(entry->series->name);
}

static struct cell get_filter(const struct entry *entry)
{
	return text(entry->series->filter);
}

static struct cell get_pmu(const struct entry *entry)
{
	if (entry->row)
		return text(entry->row->pmu->name);
	return new_text(sum_name(entry, entry->socket));
}

static struct cell get_value(const struct entry *entry)
{
	return number(entry->result->value);
}

static struct cell get_unit(const struct entry *entry)
{
	return text(entry->series->unit_text);
}

static struct cell get_measured(const struct entry *entry)
{
	return number(entry->result->share);
}

static struct cell get_seconds(const struct entry *entry)
{
	return number(entry->result->seconds);
}

static struct cell get_assumption(const struct entry *entry)
{
	return text(assumption_of(entry->series, entry->row));
}

static struct cell get_socket(const struct entry *entry)
{
	return index_cell(entry->socket);
}

static struct cell get_node(const struct entry *entry)
{
	return index_cell(entry->node);
}

static struct cell get_address(const struct entry *entry)
{
	return text(pmu_of(entry)->address);
}

static struct cell get_label(const struct entry *entry)
{
	return text(pmu_of(entry)->label);
}

static struct cell get_identifier(const struct entry *entry)
{
	return text(pmu_of(entry)->identifier);
}

static struct cell get_slice(const struct entry *entry)
{
	return index_cell(entry->row ? entry->row->slice : -1);
}

static struct cell get_root_ports(const struct entry *entry)
{
	return pci_list(pmu_of(entry), &pmu_of(entry)->root_ports);
}

static struct cell get_pci_devices(const struct entry *entry)
{
	return pci_list(pmu_of(entry), &pmu_of(entry)->pci_devices);
}

static struct cell get_impossible(const struct entry *entry)
{
	return flag(entry->result->impossible);
}

static struct cell get_id(const struct entry *entry)
{
	return text(pmu_of(entry)->id);
}

static struct cell get_device(const struct entry *entry)
{
	return text(entry->row && entry->row->device ? entry->row->device->name : NULL);
}

static struct cell get_scope(const struct entry *entry)
{
	return text(entry->row && entry->row->view ? entry->row->view->scope : NULL);
}

static struct cell get_reason(const struct entry *entry)
{
	return text(entry->result->reason ? reason_keyword(entry->result->reason) : NULL);
}

static struct cell get_detail(const struct entry *entry)
{
	const struct result *result = entry->result;

	if (result->culprit && result->detail)
		return new_text(format("%s: %s", result->culprit, result->detail));
	return text(result->culprit ?: result->detail);
}

static struct cell get_partial(const struct entry *entry)
{
	return new_text(result_lack(entry->result));
}

static struct cell get_lacks(const struct entry *entry)
{
	return text(entry->result->lacks);
}

static struct cell get_peak(const struct entry *entry)
{
	return number(entry->result->peak.bytes_per_second ?: NAN);
}

static struct cell get_peak_source(const struct entry *entry)
{
	const struct peak *peak = &entry->result->peak;

	return text(peak->bytes_per_second ? peak->source : NULL);
}

static struct cell get_peak_is_bound(const struct entry *entry)
{
	return flag(entry->result->peak.bytes_per_second && entry->result->peak.upper_bound);
}

static struct cell get_kind(const struct entry *entry)
{
	return text(value_kind_keyword(entry->series->kind));
}

/* Scripts count the CSV's columns, so new ones go to the right. */
const struct report_column report_columns[] = {
	{ "time", IN_CSV | VARIES, get_time, 6 },
	{ "metric", IN_CSV, get_metric, 0 },
	{ "filter", IN_CSV, get_filter, 0 },
	{ "pmu", IN_CSV, get_pmu, 0 },
	{ "value", IN_CSV | IN_JSON_VALUE | NULL_IF_EMPTY | VARIES, get_value, 0 },
	{ "unit", IN_CSV, get_unit, 0 },
	{ "measured", IN_CSV | IN_JSON_VALUE | NULL_IF_EMPTY | VARIES, get_measured, 0 },
	{ "seconds", IN_CSV | IN_JSON_VALUE | NULL_IF_EMPTY | VARIES, get_seconds, 9 },
	{ "assumption", IN_CSV, get_assumption, 0 },
	{ "socket", IN_CSV | IN_JSON_ROW | NULL_IF_EMPTY, get_socket, 0 },
	{ "node", IN_CSV | IN_JSON_ROW | NULL_IF_EMPTY, get_node, 0 },
	{ "address", IN_CSV | IN_JSON_ROW | NULL_IF_EMPTY, get_address, 0 },
	{ "label", IN_CSV | IN_JSON_ROW | NULL_IF_EMPTY, get_label, 0 },
	{ "identifier", IN_JSON_ROW | NULL_IF_EMPTY, get_identifier, 0 },
	{ "slice", IN_CSV, get_slice, 0 },
	{ "root_ports", IN_CSV | IN_JSON_ROW, get_root_ports, 0 },
	{ "pci_devices", IN_CSV | IN_JSON_ROW, get_pci_devices, 0 },
	{ "impossible", IN_CSV | IN_JSON_VALUE | VARIES, get_impossible, 0 },
	{ "id", IN_CSV | IN_JSON_ROW, get_id, 0 },
	{ "device", IN_CSV, get_device, 0 },
	{ "scope", IN_CSV, get_scope, 0 },
	{ "reason", IN_CSV | IN_JSON_VALUE | VARIES, get_reason, 0 },
	{ "detail", IN_CSV | IN_JSON_VALUE | VARIES, get_detail, 0 },
	{ "partial", IN_CSV | IN_JSON_VALUE, get_partial, 0 },
	{ "lacks", IN_JSON_VALUE, get_lacks, 0 },
	{ "peak", IN_CSV | IN_JSON_VALUE, get_peak, 0 },
	{ "peak_source", IN_JSON_VALUE, get_peak_source, 0 },
	{ "peak_is_bound", IN_CSV | IN_JSON_VALUE, get_peak_is_bound, 0 },
	{ "kind", IN_CSV, get_kind, 0 },
	{}
};
