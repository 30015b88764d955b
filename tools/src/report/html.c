// SPDX-License-Identifier: GPL-2.0-only
/* One page with no scripts and no links, so that it can be mailed and opened anywhere. */
#include <math.h>
#include <string.h>

#include "measure/session.h"
#include "report/charts.h"
#include "report/sheet.h"

#define PAGE_WIDTH	1100
#define LEAD_WIDTH	520
#define CONSTANT	0.02	/* of the highest value */

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
	"<meta http-equiv=\"Content-Security-Policy\"\n"
	" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\">\n"
	"<style>\n"
	":root { color-scheme: light dark; --ink: #1c2330; --soft: #5d6879; --rule: #dde2ea;\n"
	"  --paper: #fff }\n"
	"@media (prefers-color-scheme: dark) {\n"
	"  :root { --ink: #e4e8ef; --soft: #9aa5b5; --rule: #343c49; --paper: #151920 } }\n"
	"body { font: 14px/1.45 system-ui, sans-serif; color: var(--ink);\n"
	"  background: var(--paper); max-width: 1200px; margin: 1.2em auto; padding: 0 1em }\n"
	"h1 { font-size: 1.4em; margin: 0 0 .5em; overflow-wrap: anywhere }\n"
	"h2 { font-size: 1.15em; margin: 1.4em 0 .3em } h3 { font-size: 1em; margin: .3em 0 }\n"
	"dl { display: grid; grid-template-columns: max-content 1fr; gap: .1em 1.5em }\n"
	"dd { margin: 0; overflow-wrap: anywhere } p { margin: .4em 0; overflow-wrap: anywhere }\n"
	"dt, thead, .hint { color: var(--soft) }\n"
	".warning { border-left: 4px solid #d98e04; padding-left: .7em }\n"
	".lead { display: flex; flex-wrap: wrap; gap: 1em 2em }\n"
	"p.hint { white-space: pre-wrap }\n"
	".lead > * { flex: 1 1 420px; max-width: 720px }\n"
	".lead > :first-child { flex-basis: 600px; overflow-x: auto }\n"
	"table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
	"td, th { text-align: right; padding: .1em .4em; white-space: nowrap }\n"
	"td:first-child, td.hint { text-align: left } td.hint { white-space: normal }\n"
	"thead, td.hint { font-size: .85em } .sum td:not(.hint) { font-weight: 600 }\n"
	".marks { display: inline-block; width: 1.5em; text-align: left; padding-left: .15em;\n"
	"  font-weight: 400; color: var(--soft) }\n"
	".metric { border-top: 1px solid var(--rule); overflow-x: auto }\n"
	".metric > summary, .headings { display: flex; gap: .6em; padding: .2em 0 }\n"
	".metric > summary::before, .headings::before { content: '\\25b8'; flex: 0 0 1em }\n"
	".metric[open] > summary::before { content: '\\25be' } .headings::before { content: '' }\n"
	"summary { cursor: pointer }\n"
	".metric > details, .metric > p { margin: .2em 0 .4em 1.6em }\n"
	".name { flex: 0 1 19em; overflow-wrap: anywhere } .remark { flex: 1 1 0 }\n"
	".value { flex: 0 0 9.5em; text-align: right }\n"
	"svg { display: block; width: 100% } text { font-size: 11px; fill: var(--soft) }\n"
	".map text { font-size: 10px } .cells { shape-rendering: crispEdges }\n"
	".grid { stroke: var(--rule) } .hatch { stroke: var(--soft); opacity: .5 }\n"
	".line { fill: none; stroke-width: 1.8; stroke-linejoin: round }\n"
	".peak { stroke: var(--soft); stroke-dasharray: 5 3 }\n"
	".gap { stroke: var(--soft); stroke-width: 4 }\n"
	/* They stay apart for the colour-blind. */
	".c0 { stroke: #1f77c4 } .c1 { stroke: #e0621b } .c2 { stroke: #0a9e78 }\n"
	".c3 { stroke: #c266a7 }\n"
	"</style>\n";

static const char hatching[] =
	"<svg height=\"0\"><pattern id=\"hatch\" width=\"6\" height=\"6\"\n"
	" patternUnits=\"userSpaceOnUse\"><path class=\"hatch\" d=\"M0 6L6 0\"/></pattern></svg>\n";

static void print_element(FILE *out, const char *tag, const char *text)
{
	fprintf(out, "<%s>", tag);
	print_escaped(out, text);
	fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static void print_cell(FILE *out, const char *tag, const struct cell *cell)
{
	fprintf(out, "<%s>", tag);
	print_escaped(out, cell->text);
	fprintf(out, "<span class=marks>%s</span></%.*s>", cell->marks.text,
		(int)strcspn(tag, " "), tag);
}

static void print_sheet(FILE *out, const struct sheet *sheet)
{
	const struct line *line;

	fputs("<table><thead><tr>", out);
	for (size_t i = 0; i < sheet->headings.len; i++)
		print_cell(out, "th", &sheet->headings.cells[i]);
	fputs("</thead>\n", out);
	vec_for_each(line, &sheet->lines) {
		if (line->kind == LINE_TITLE)
			continue;
		fputs(line->kind == LINE_SUM ? "<tr class=sum>" : "<tr>", out);
		print_element(out, "td", line->cells[0].text);
		for (size_t i = 1; i < line->len; i++)
			print_cell(out, "td", &line->cells[i]);
		print_element(out, "td class=hint", line->note ?: "");
		fputc('\n', out);
	}
	fputs("</table>\n", out);
}

static bool row_is_constant(const struct paired_row *row)
{
	for (size_t run = 0; run < MAX_RUNS; run++) {
		struct spread spread = row->in[run] ? row->in[run]->spread : (struct spread){};

		if (spread.max - spread.min > CONSTANT * fabs(spread.max))
			return false;
	}
	return true;
}

static bool is_constant(const struct paired_metric *metric)
{
	const struct paired_row *row;

	for (enum scope scope = SCOPE_PMU; scope < SCOPES; scope++)
		vec_for_each(row, &metric->rows[scope])
			if (!row_is_constant(row))
				return false;
	return true;
}

static bool rows_differ(const struct comparison *comparison, const struct vec *rows)
{
	return rows->len > 1 && !rows_are_alike(comparison, rows);
}

static const char *range_of_means(const struct paired_metric *metric)
{
	const struct paired_row *row;
	double low = NAN, high = NAN;

	vec_for_each(row, &metric->rows[SCOPE_PMU]) {
		for (size_t run = 0; run < MAX_RUNS; run++) {
			low = fmin(low, mean_of(row->in[run]).value);
			high = fmax(high, mean_of(row->in[run]).value);
		}
	}
	return format("%s to %s a PMU", value_text(low, metric->unit),
		      value_text(high, metric->unit));
}

/* What stands in for the charts that a metric does not get. */
static const char *remark_on(const struct paired_metric *metric, bool constant, bool pmus_differ,
			     const char *note)
{
	size_t pmus = metric->rows[SCOPE_PMU].len;
	struct vec parts = {};

	if (constant)
		vec_add(&parts, "constant");
	if (pmus > 1 && !pmus_differ)
		vec_add(&parts, "the same on all PMUs");
	else if (pmus > 1 && constant)
		vec_add(&parts, range_of_means(metric));
	if (note)
		vec_add(&parts, note);
	return vec_join(&parts, "; ");
}

static void print_figures(FILE *out, const struct line *line, const char *remark)
{
	print_element(out, "span class=name", line->cells[0].text);
	for (size_t i = 1; i < line->len; i++)
		print_cell(out, "span class=value", &line->cells[i]);
	print_element(out, "span class=\"remark hint\"", remark);
}

static void print_rows(FILE *out, size_t runs, const struct paired_metric *metric, bool open)
{
	struct vec alone = { (void *[]){ (void *)metric, NULL }, 1 }, notes = details_notes(metric);
	struct sheet sheet = details_sheet(runs, &alone, false);
	const struct note *note;

	vec_for_each(note, &notes)
		print_element(out, "p class=hint", note_text(note, metric->label));
	fprintf(out, "<details%s><summary class=hint>Table</summary>\n", open ? " open" : "");
	print_sheet(out, &sheet);
	fputs("</details>\n", out);
}

struct page {
	FILE *out;
	const struct comparison *comparison;
	const struct paired_metric *lead;	/* its line chart is beside the summary */
	bool has_open_map;	/* the other metrics start as one line each */
	struct sheet means;
};

/* One line, which opens to the charts that say something, and to the table. */
static void print_metric(struct page *page, const struct paired_metric *metric)
{
	const struct comparison *comparison = page->comparison;
	bool pmus_differ = rows_differ(comparison, &metric->rows[SCOPE_PMU]);
	bool slices_differ = rows_differ(comparison, &metric->rows[SCOPE_SLICE]);
	bool constant = is_constant(metric);
	bool open = !constant && (pmus_differ || slices_differ) && !page->has_open_map;
	const struct line *line;
	FILE *out = page->out;

	summary_add_mean(&page->means, comparison->runs, metric);
	line = page->means.lines.at[page->means.lines.len - 1];
	page->has_open_map |= open;
	fprintf(out, "<details class=metric%s><summary>", open ? " open" : "");
	print_figures(out, line, remark_on(metric, constant, pmus_differ, line->note));
	fputs("</summary>\n", out);
	if (!constant && metric != page->lead)
		print_line_chart(out, comparison, metric, PAGE_WIDTH, 110);
	if (!constant && pmus_differ)
		print_heat_map(out, comparison, &metric->rows[SCOPE_PMU], metric->unit, PAGE_WIDTH);
	if (!constant && slices_differ)
		print_heat_map(out, comparison, &metric->rows[SCOPE_SLICE], metric->unit,
			       PAGE_WIDTH);
	print_rows(out, comparison->runs, metric, constant);
	fputs("</details>\n", out);
}

static const struct paired_metric *choose_lead(const struct vec *metrics)
{
	const struct paired_metric *metric, *first = NULL;

	vec_for_each(metric, metrics) {
		if (row_is_constant(&metric->overall))
			continue;
		if (streq(metric->label, MEMORY_BANDWIDTH))
			return metric;
		first = first ?: metric;
	}
	return first;
}

static void print_legend(FILE *out, const struct legend *legend)
{
	const char *line = legend_line(legend, PAGE_WIDTH);

	if (line)
		print_element(out, "p class=hint", line);
}

static void print_lead(const struct page *page)
{
	struct sheet summary = summary_sheet(page->comparison);
	FILE *out = page->out;

	fputs("<div class=lead><div id=summary>\n", out);
	print_sheet(out, &summary);
	print_legend(out, &summary.legend);
	fputs("</div>\n", out);
	if (page->lead) {
		fputs("<div>", out);
		print_element(out, "h3", page->lead->label);
		print_line_chart(out, page->comparison, page->lead, LEAD_WIDTH, 220);
		fputs("</div>\n", out);
	}
	fputs("</div>\n", out);
}

static void print_metrics(struct page *page, const struct vec *metrics)
{
	const struct paired_metric *metric;
	struct line headings = {};

	line_add_text(&headings, "");
	line_add_text(&headings, page->comparison->runs == 2 ? "RUN 1" : "MEAN");
	if (page->comparison->runs == 2) {
		line_add_text(&headings, "RUN 2");
		line_add_text(&headings, "CHANGE");
	}
	fputs("<h2>Metrics</h2>\n<div class=\"headings hint\">", page->out);
	print_figures(page->out, &headings, "");
	fputs("</div>\n", page->out);
	if (page->lead)
		print_metric(page, page->lead);
	vec_for_each(metric, metrics)
		if (metric != page->lead)
			print_metric(page, metric);
	print_legend(page->out, &page->means.legend);
	fputs("<p class=hint>Where a line breaks off or a map is hatched, there is no value.\n"
	      "Grey marks on the time axis show such gaps however short they are.</p>\n",
	      page->out);
}

static void print_run(FILE *out, const struct comparison *comparison, size_t run)
{
	struct vec facts = run_facts(comparison->run[run]);
	const struct fact *fact;

	print_element(out, "h2", comparison->runs == 2 ? format("Run %zu", run + 1) : "Run");
	fputs("<dl>\n", out);
	vec_for_each(fact, &facts) {
		print_element(out, "dt", fact->name);
		print_element(out, "dd", fact->text);
	}
	fputs("</dl>\n", out);
}

void print_page(FILE *out, const struct comparison *comparison, const struct vec *named)
{
	const struct vec *metrics = named ?: &comparison->metrics;
	struct page page = { .out = out, .comparison = comparison, .lead = choose_lead(metrics) };
	const char *title = comparison->run[0]->path, *note;

	if (comparison->runs == 2)
		title = format("From %s (run 1) to %s (run 2)", title, comparison->run[1]->path);
	fputs(head, out);
	print_element(out, "title", format("mmio-pmu: %s", title));
	print_element(out, "h1", title);
	for (size_t run = 0; run < comparison->runs; run++)
		vec_for_each(note, &comparison->run[run]->notes)
			print_element(out, "p class=warning",
				      format("%s: %s", comparison->run[run]->path, note));
	print_lead(&page);
	print_metrics(&page, metrics);
	for (size_t run = 0; run < comparison->runs; run++)
		print_run(out, comparison, run);
	fputs(hatching, out);
	fputs("</html>\n", out);
}
