// SPDX-License-Identifier: GPL-2.0-only
/* One page with no scripts and no links, so that it can be mailed and opened anywhere. */
#include <string.h>

#include "lib/text.h"
#include "render/quantity.h"
#include "report/pages.h"
#include "report/summary.h"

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
	"body { font: 15px/1.5 system-ui, sans-serif; color: var(--ink);\n"
	"  background: var(--paper); max-width: 1000px; margin: 2em auto; padding: 0 1em }\n"
	"h1 { font-size: 1.6em } h3 { font-size: 1em; margin: 1.4em 0 .2em }\n"
	"h2 { font-size: 1.2em; margin-top: 2em; border-bottom: 1px solid var(--rule) }\n"
	"dl { display: grid; grid-template-columns: max-content 1fr; gap: .1em 1.5em }\n"
	"dt, thead, .hint { color: var(--soft) } dd { margin: 0; overflow-wrap: anywhere }\n"
	".note { border-left: 4px solid #d98e04; padding-left: .7em }\n"
	"table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }\n"
	"td, th { text-align: right; padding: .1em .6em }\n"
	"td:first-child { text-align: left; padding-left: 1.5em }\n"
	"thead { position: sticky; top: 0; background: var(--paper); font-size: .85em }\n"
	"tbody th { text-align: left; padding: .9em 0 .1em; border-bottom: 1px solid var(--rule) }\n"
	".total { font-weight: 600 }\n"
	"svg { display: block; width: 100% } text { font-size: 12px; fill: var(--soft) }\n"
	".grid { stroke: var(--rule) } .hatch { stroke: var(--soft); opacity: .5 }\n"
	".line { fill: none; stroke-width: 1.8; stroke-linejoin: round }\n"
	".partial { stroke: var(--soft); stroke-width: 4 }\n"
	".cells { shape-rendering: crispEdges }\n"
	"</style>\n";

void print_escaped(FILE *out, const char *text)
{
	for (text = printable(text); *text; text++)
		fprintf(out, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
}

static void print_element(FILE *out, const char *tag, const char *text)
{
	fprintf(out, "<%s>", tag);
	print_escaped(out, text);
	fprintf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}

static void print_facts(FILE *out, const struct vec *facts)
{
	const struct fact *fact;

	fputs("<dl>\n", out);
	vec_for_each(fact, facts) {
		print_element(out, "dt", fact->name);
		print_element(out, "dd", fact->text);
	}
	fputs("</dl>\n", out);
}

static void print_table(FILE *out, const struct vec *runs)
{
	struct vec table = summary_table(runs);
	const struct table_line *line;

	fprintf(out, "<h2>%s</h2>\n<table>\n", runs->len == 1 ? "Statistics" : "Change");
	vec_for_each(line, &table) {
		const char *tag = line->kind == LINE_HEADINGS ? "th" :
				  line->kind == LINE_METRIC ? "th colspan=7" : "td";

		fputs(line->kind == LINE_HEADINGS ? "<thead><tr>" :
		      line->kind == LINE_TOTAL ? "<tr class=total>" : "<tr>", out);
		for (int i = 0; i < SUMMARY_COLUMNS && line->cells[i]; i++)
			print_element(out, tag, line->cells[i]);
		fputs(line->kind == LINE_HEADINGS ? "</tr></thead>\n" : "</tr>\n", out);
	}
	fputs("</table>\n", out);
}

/* Prints a section's heading before its first chart, so that an empty section has none. */
static void print_headings(FILE *out, const char **section, const char *prefix,
			   const struct recorded_metric *metric)
{
	if (*section)
		fprintf(out, "<h2>%s%s</h2>\n", prefix, *section);
	*section = NULL;
	print_element(out, "h3",
		      format("%s%s", metric->label, metric->assumptions.len ? " *" : ""));
}

static void print_line_charts(FILE *out, const struct recording *run, const char *prefix,
			      bool bandwidths)
{
	const char *section = bandwidths ? "Bandwidth over time" : "Other metrics over time";
	const struct recorded_metric *metric;

	vec_for_each(metric, &run->metrics) {
		const struct vec *sockets = &metric->tracks[SCOPE_SOCKET];

		if (is_bandwidth(metric->unit) != bandwidths)
			continue;
		print_headings(out, &section, prefix, metric);
		print_line_chart(out, sockets->len > 1 ? sockets : &metric->tracks[SCOPE_TOTAL],
				 metric->unit, run->seconds);
	}
}

static void print_charts(FILE *out, const struct recording *run, const char *prefix)
{
	const char *section = "Channels, ports and slices over time";
	const struct recorded_metric *metric;

	print_line_charts(out, run, prefix, true);
	vec_for_each(metric, &run->metrics) {
		for (enum scope scope = SCOPE_PMU; scope <= SCOPE_SLICE; scope++) {
			if (metric->tracks[scope].len < 2)
				continue;
			print_headings(out, &section, prefix, metric);
			print_heat_map(out, &metric->tracks[scope], metric->unit, run->seconds);
		}
	}
	print_line_charts(out, run, prefix, false);
}

static const char *run_prefix(const struct vec *runs, size_t i)
{
	return runs->len == 1 ? "" : i ? "Run 2: " : "Run 1: ";
}

void print_html_page(FILE *out, const struct vec *runs)
{
	struct vec assumptions = summary_assumptions(runs);
	const struct recording *run = runs->at[0];
	const char *note;

	fputs(head, out);
	print_element(out, "title", format("mmio-pmu: %s", run->path));
	for (size_t i = 0; i < runs->len; i++) {
		struct vec facts = summary_facts(runs->at[i]);

		run = runs->at[i];
		print_element(out, "h1", format("%s%s", run_prefix(runs, i), run->path));
		print_facts(out, &facts);
		vec_for_each(note, &run->notes)
			print_element(out, "p class=note", note);
	}
	if (runs->len == 2)
		print_table(out, runs);
	fputs("<p class=hint>Where a line breaks off or a map is hatched, there is no value. Grey\n"
	      "marks on the time axis show such gaps however short they are. A star marks a\n"
	      "formula that rests on an assumption.</p>\n", out);
	for (size_t i = 0; i < runs->len; i++)
		print_charts(out, runs->at[i], run_prefix(runs, i));
	fputs("<h2>Assumptions</h2>\n", out);
	if (assumptions.len)
		print_facts(out, &assumptions);
	else
		fputs("<p>None of these formulas rests on one.</p>\n", out);
	if (runs->len == 1)
		print_table(out, runs);
	fputs("</html>\n", out);
}
