// SPDX-License-Identifier: GPL-2.0-only
/* One JSON object a line, one line an interval. Each line stands alone, so a file can be split. */
#include <math.h>
#include <string.h>
#include <sys/utsname.h>

#include "lib/json.h"
#include "machine/inventory.h"
#include "render/columns.h"

#define FORMAT	3
#define DIGITS	15

static int append(const char *text, size_t len, void *out)
{
	obstack_grow((struct obstack *)out, text, len);
	return 0;
}

/* Takes the value over. */
static void put_json(struct obstack *out, json_t *value)
{
	json_dump_callback(value, append, out, JSON_ENCODE_ANY | JSON_COMPACT);
	json_decref(value);
}

static void put_key(struct obstack *out, const char *key)
{
	put_text(out, ",\"");
	put_text(out, key);
	put_text(out, "\":");
}

static void put_member(struct obstack *out, const char *key, json_t *value)
{
	put_key(out, key);
	put_json(out, value);
}

static void put_text_member(struct obstack *out, const char *key, const char *text)
{
	if (text && *text)
		put_member(out, key, json_text_or_null(text));
}

/* Some readers take a number without a point for another type. */
static void put_real(struct obstack *out, double number)
{
	if (number == floor(number) && fabs(number) < 1e17)
		put_fixed(out, number, 1);
	else
		put_general(out, number, DIGITS);
}

static void put_cell(struct obstack *out, const void *entry, const void *of_column)
{
	const struct report_column *column = of_column;
	struct cell cell = column->get(entry);

	if (cell.type != CELL_EMPTY && !(column->flags & NULL_IF_EMPTY))
		put_key(out, column->name);
	switch (cell.type) {
	case CELL_EMPTY:
		if (column->flags & NULL_IF_EMPTY)
			put_text(out, "null");
		break;
	case CELL_TEXT:
		put_json(out, json_text_or_null(cell.text));
		break;
	case CELL_NEW_TEXT:
		put_json(out, json_text_or_null(cell.new_text));
		free(cell.new_text);
		break;
	case CELL_LIST:
		put_json(out, json_texts(cell.list));
		break;
	case CELL_INDEX:
		put_integer(out, cell.index);
		break;
	case CELL_NUMBER:
		put_real(out, cell.number);
		break;
	case CELL_TRUE:
		put_text(out, "true");
	}
}

/* The members that vary and can be absent all tell of a reason, and most values have none. */
static bool is_of_reason(const struct report_column *column)
{
	return (column->flags & (IN_JSON_VALUE | VARIES | NULL_IF_EMPTY)) ==
	       (IN_JSON_VALUE | VARIES);
}

static void put_reason(struct obstack *out, const void *of_entry,
		       const void *unused __attribute__((unused)))
{
	const struct entry *entry = of_entry;

	if (!entry->result->reason)
		return;
	for (const struct report_column *column = report_columns; column->name; column++)
		if (is_of_reason(column))
			put_cell(out, entry, column);
}

/* @opens says that no member comes before these. */
static void add_members(struct template *template, struct entry of, unsigned int where, bool opens)
{
	const struct entry *entry = obstack_copy(&template->store, &of, sizeof(of));

	for (const struct report_column *column = report_columns; column->name; column++) {
		if (!(column->flags & where) || is_of_reason(column))
			continue;
		if (opens)
			obstack_printf(&template->text, "\"%s\":", column->name);
		else if (column->flags & NULL_IF_EMPTY)
			put_key(&template->text, column->name);
		opens = false;
		if (column->flags & VARIES)
			template_add_hole(template, put_cell, entry, column);
		else
			put_cell(&template->text, entry, column);
	}
	template_add_hole(template, put_reason, entry, NULL);
}

static void put_equation(struct obstack *out, const struct equation *equation)
{
	json_t *formulas = json_object(), *constants = json_object();
	const struct inner_formula *inner;
	const struct constant *constant;

	vec_for_each(inner, &equation->inner)
		json_object_set_new(formulas, inner->name, json_string(inner->formula));
	vec_for_each(constant, &equation->constants)
		json_object_set_new(constants, constant->name, json_real(constant->value));
	put_member(out, "formula", json_text_or_null(equation->formula));
	put_member(out, "scale", json_real(equation->scale));
	put_member(out, "formulas", formulas);
	if (equation->constants.len)
		put_member(out, "constants", json_incref(constants));
	json_decref(constants);
	put_text_member(out, "omission", equation->omission);
	put_text_member(out, "withheld", equation->withheld);
}

static void put_reading(struct obstack *out, const void *of_reading,
			const void *unused __attribute__((unused)))
{
	const struct reading *reading = of_reading;

	put_integer(out, reading->count);
	put_text(out, ",\"enabled\":");
	put_integer(out, reading->enabled);
	put_text(out, ",\"running\":");
	put_integer(out, reading->running);
}

static void add_counts(struct template *template, const struct row *row)
{
	const struct vec *names = &row->tally.equation->caps;
	struct obstack *out = &template->text;
	const struct counter *counter;
	json_t *caps;

	put_text(out, ",\"counts\":{");
	vec_for_each(counter, &row->counters) {
		if (counter != row->counters.at[0])
			obstack_1grow(out, ',');
		put_json(out, json_string(counter->name) ?: json_string("?"));
		put_text(out, ":{\"count\":");
		template_add_hole(template, put_reading, &counter->raw, NULL);
		put_text(out, counter->snapshot ? ",\"snapshot\":true}" : "}");
	}
	obstack_1grow(out, '}');
	if (row->tally.sources != 1)
		put_member(out, "sources", json_integer(row->tally.sources));
	if (!names->len)
		return;
	caps = json_object();
	for (size_t i = 0; i < names->len; i++)
		json_object_set_new(caps, names->at[i], json_real(row->tally.caps[i]));
	put_member(out, "caps", caps);
}

static void add_slices(struct template *template, const struct report *report,
		       const struct row *row)
{
	const struct row *slice;

	put_text(&template->text, ",\"slices\":[");
	vec_for_each(slice, &row->slices) {
		obstack_printf(&template->text, "%s{\"slice\":%d",
			       slice == row->slices.at[0] ? "" : ",", slice->slice);
		add_members(template, entry_of_row(report, slice), IN_JSON_VALUE, false);
		add_counts(template, slice);
		obstack_1grow(&template->text, '}');
	}
	obstack_1grow(&template->text, ']');
}

static void add_row(struct template *template, const struct report *report, const struct row *row)
{
	const struct row *first = row->series->rows.at[0];
	const char *assumption = assumption_of(row->series, row);
	struct obstack *out = &template->text;

	put_text(out, row == first ? "{\"name\":" : ",{\"name\":");
	put_json(out, json_text_or_null(row->pmu->name));
	add_members(template, entry_of_row(report, row), IN_JSON_ROW | IN_JSON_VALUE, false);
	if (row->device)
		put_member(out, "device",
			   json_pack("{so,so,so,so}", "name", json_text_or_null(row->device->name),
				     "address", json_text_or_null(row->device->address),
				     "filter", json_text_or_null(row->view->filter),
				     "scope", json_text_or_null(row->view->scope)));
	add_counts(template, row);
	if (row->tally.equation != first->tally.equation)
		put_equation(out, row->tally.equation);
	if (!streq(assumption, row->series->assumption))
		put_member(out, "assumption", json_text_or_null(assumption));
	if (row->slices.len)
		add_slices(template, report, row);
	obstack_1grow(out, '}');
}

static void add_subtotals(struct template *template, const struct report *report,
			  const struct series *series, enum entry_kind kind)
{
	const struct vec *sums = kind == ENTRY_SOCKET ? &series->sockets : &series->nodes;
	const char *name = kind == ENTRY_SOCKET ? "socket" : "node";
	struct obstack *out = &template->text;
	const struct subtotal *sum;

	obstack_printf(out, ",\"%ss\":[", name);
	vec_for_each(sum, sums) {
		obstack_printf(out, "%s{\"%s\":", sum == sums->at[0] ? "" : ",", name);
		put_json(out, json_index_or_null(sum->id));
		add_members(template, entry_of_sum(report, series, kind, sum), IN_JSON_VALUE,
			    false);
		obstack_1grow(out, '}');
	}
	obstack_1grow(out, ']');
}

static json_t *describe_absent(const struct vec *devices)
{
	const struct absent_device *device;
	json_t *list = json_array();

	vec_for_each(device, devices)
		json_array_append_new(list,
				      json_pack("{so,so,so}",
						"name", json_text_or_null(device->name),
						"socket", json_index_or_null(device->socket),
						"node", json_index_or_null(device->node)));
	return list;
}

static void add_series(struct template *template, const struct report *report,
		       const struct series *series)
{
	const struct row *row, *first = series->rows.at[0];
	struct obstack *out = &template->text;

	put_text(out, "{\"name\":");
	put_json(out, json_text_or_null(series->name));
	put_member(out, "filter", json_text_or_null(series->filter));
	put_member(out, "unit", json_text_or_null(series->unit_text));
	put_member(out, "assumption", json_text_or_null(series->assumption));
	put_text(out, ",\"pmus\":[");
	vec_for_each(row, &series->rows)
		add_row(template, report, row);
	put_text(out, "],\"total\":{");
	add_members(template, entry_of_sum(report, series, ENTRY_TOTAL, &series->all),
		    IN_JSON_VALUE, true);
	obstack_1grow(out, '}');
	add_subtotals(template, report, series, ENTRY_SOCKET);
	add_subtotals(template, report, series, ENTRY_NODE);

	put_equation(out, first->tally.equation);
	put_text_member(out, "kind", value_kind_keyword(series->kind));
	put_text_member(out, "no_total", series->all.bounds.no_total);
	if (series->is_utilization)
		put_member(out, "utilization", json_true());
	if (series->absent.len)
		put_member(out, "absent", describe_absent(&series->absent));
	obstack_1grow(out, '}');
}

static json_t *describe_machine(void)
{
	char *sysfs = sysfs_path("");
	char *model = read_line(sysfs, "class/dmi/id/product_name") ?:
		      read_line(sysfs, "firmware/devicetree/base/model");
	struct utsname names;
	json_t *machine;

	uname(&names);
	machine = json_pack("{so,so,so,so}", "hostname", json_text_or_null(names.nodename),
			    "model", json_text_or_null(model),
			    "architecture", json_text_or_null(names.machine),
			    "kernel", json_text_or_null(names.release));
	free(sysfs);
	free(model);
	return machine;
}

/* Only where firmware's numbers are not 0, 1 and so on. */
static void put_socket_ids(struct obstack *out)
{
	int count = socket_count();
	json_t *ids;

	if (!count || socket_at(count - 1) == count - 1)
		return;
	ids = json_array();
	for (int i = 0; i < count; i++)
		json_array_append_new(ids, json_integer(socket_at(i)));
	put_member(out, "socket_ids", ids);
}

static void put_time(struct obstack *out, const void *of_report,
		     const void *unused __attribute__((unused)))
{
	const struct report *report = of_report;

	put_real(out, report->time);
}

/* As in RFC 3339. */
static void put_date(struct obstack *out, const void *of_date,
		     const void *unused __attribute__((unused)))
{
	const struct timespec *date = of_date;
	char text[32];

	strftime(text, sizeof(text), "%FT%T", gmtime(&date->tv_sec));
	obstack_printf(out, "\"%s.%03ldZ\"", text, date->tv_nsec / 1000000);
}

void report_json(struct template *template, const struct report *report)
{
	const struct vec *plan = &report->session->plan;
	struct obstack *out = &template->text;
	const struct series *series;

	put_text(out, "{\"time\":");
	template_add_hole(template, put_time, report, NULL);
	put_text(out, ",\"metrics\":[");
	vec_for_each(series, plan) {
		if (series != plan->at[0])
			obstack_1grow(out, ',');
		add_series(template, report, series);
	}
	put_text(out, "],\"date\":");
	template_add_hole(template, put_date, &report->date, NULL);
	put_member(out, "machine", describe_machine());
	put_socket_ids(out);
	/* Its arguments may hold secrets. */
	if (report->program)
		put_member(out, "command", json_pack("[o]", json_text_or_null(report->program)));
	else
		put_member(out, "command", json_null());
	obstack_printf(out, ",\"tool_version\":\"%s\",\"format\":%d}\n", VERSION, FORMAT);
}
