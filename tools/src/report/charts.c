// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/text.h"
#include "render/quantity.h"
#include "report/charts.h"

#define TOP		28	/* of a plot; the legend is above */
#define RIGHT_MARGIN	24
#define AXIS_HEIGHT	26
#define VALUE_AXIS_WIDTH 76
#define NAME_WIDTH	170
#define NAME_CHARS	24
#define MAP_GAP		40
#define MAX_COLUMNS	1024
#define MAP_COLUMNS	256
#define HEAT_LEVELS	24
#define LINE_COLOURS	4	/* that the page has classes for */
#define ALIKE		0.02	/* of the highest value */
#define ROUNDING	0.000001

/* A track in equal columns of time. */
struct trace {
	double values[MAX_COLUMNS + 1];	/* NAN where most of the column has none */
	bool has_gap[MAX_COLUMNS];
};

struct plot {
	FILE *out;
	const char *unit;
	double seconds;
	unsigned int columns;
	double low, high;	/* of the values, and of zero */
	double left, right, bottom;
	double keys_width;	/* of the legend so far */
};

void print_escaped(FILE *out, const char *text)
{
	char *safe = printable(text);

	for (const char *at = safe; *at; at++) {
		if (strchr("<>&\"'", *at))
			fprintf(out, "&#%d;", *at);
		else
			fputc(*at, out);
	}
	free(safe);
}

static struct plot new_plot(FILE *out, const struct comparison *comparison, const char *unit,
			    unsigned int columns)
{
	struct plot plot = { .out = out, .unit = unit, .columns = columns, .seconds = ROUNDING };

	for (size_t run = 0; run < comparison->runs; run++)
		plot.seconds = fmax(plot.seconds, comparison->run[run]->seconds);
	return plot;
}

/* @track may be NULL. */
static void make_trace(struct trace *trace, const struct plot *plot, const struct recording *run,
		       const struct track *track)
{
	double width = plot->seconds / plot->columns;
	double sums[MAX_COLUMNS] = {}, covered[MAX_COLUMNS] = {};

	for (size_t i = 0; track && i < track->timeline.len; i++) {
		const struct step *step = &track->timeline.steps[i];
		double start = fmax(step->start - run->start, 0) / width;
		double end = fmin((step->end - run->start) / width, plot->columns);
		double density = step->seconds / (step->end - step->start);

		for (unsigned int column = start; column < end; column++) {
			double overlap = (fmin(end, column + 1) - fmax(start, column)) * density;

			sums[column] += step->mean * overlap;
			covered[column] += overlap;
		}
	}
	for (unsigned int column = 0; column < plot->columns; column++) {
		double in_run = fmin(run->seconds / width - column, 1);
		double value = sums[column] / covered[column];

		trace->has_gap[column] = covered[column] < in_run - ROUNDING;
		if (covered[column] < in_run / 2 || !isfinite(value))
			value = NAN;
		trace->values[column] = value;
	}
	trace->values[plot->columns] = NAN;
}

static void widen_scale(struct plot *plot, const struct trace *trace)
{
	for (unsigned int column = 0; column < plot->columns; column++) {
		if (trace->values[column] < plot->low)
			plot->low = trace->values[column];
		if (trace->values[column] > plot->high)
			plot->high = trace->values[column];
	}
}

static void fit_scale(struct plot *plot, const struct comparison *comparison,
		      const struct vec *rows)
{
	const struct paired_row *row;
	struct trace trace;

	vec_for_each(row, rows) {
		for (size_t run = 0; run < comparison->runs; run++) {
			make_trace(&trace, plot, comparison->run[run], row->in[run]);
			widen_scale(plot, &trace);
		}
	}
	if (!isnormal(plot->high - plot->low)) {
		plot->low = 0;
		plot->high = 1;
	}
}

static bool traces_are_alike(const struct trace *one, const struct trace *other, double tolerance)
{
	for (unsigned int column = 0; column < MAP_COLUMNS; column++)
		if (isnan(one->values[column]) != isnan(other->values[column]) ||
		    fabs(one->values[column] - other->values[column]) > tolerance)
			return false;
	return true;
}

bool rows_are_alike(const struct comparison *comparison, const struct vec *rows)
{
	struct plot plot = new_plot(NULL, comparison, "", MAP_COLUMNS);
	const struct paired_row *row;
	struct trace first, trace;

	fit_scale(&plot, comparison, rows);
	for (size_t run = 0; run < comparison->runs; run++) {
		bool begun = false;

		vec_for_each(row, rows) {
			if (!row->in[run])
				continue;
			make_trace(&trace, &plot, comparison->run[run], row->in[run]);
			if (!begun)
				first = trace;
			else if (!traces_are_alike(&first, &trace, ALIKE * (plot.high - plot.low)))
				return false;
			begun = true;
		}
	}
	return true;
}

static double x_of(const struct plot *plot, double column)
{
	return plot->left + (plot->right - plot->left) * column / plot->columns;
}

/* From 0 to 1. */
static double position(const struct plot *plot, double value)
{
	return (value - plot->low) / (plot->high - plot->low);
}

static double y_of(const struct plot *plot, double value)
{
	return plot->bottom - (plot->bottom - TOP) * position(plot, value);
}

/* The least of 1, 2 and 5 times a power of ten that is at least @least. */
static double round_step(double least)
{
	double power = pow(10, floor(log10(least)));

	if (least <= power)
		return power;
	if (least <= 2 * power)
		return 2 * power;
	return least <= 5 * power ? 5 * power : 10 * power;
}

static void print_label(const struct plot *plot, double x, double y, const char *anchor,
			const char *text)
{
	fprintf(plot->out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y + 4, anchor);
	print_escaped(plot->out, text);
	fputs("</text>\n", plot->out);
}

/* Without the zeroes that line up a table's column. */
static const char *scale_text(const struct plot *plot, double value)
{
	struct quantity shown = quantity(value, plot->unit);

	return format("%.10g %s", strtod(shown.number, NULL), shown.unit);
}

static void begin_svg(const struct plot *plot, const char *class, int width)
{
	fprintf(plot->out, "<svg class=\"%s\" viewBox=\"0 0 %d %.0f\" role=\"img\">\n", class,
		width, plot->bottom + AXIS_HEIGHT);
}

static void print_time_axis(const struct plot *plot)
{
	const char *unit = "s";
	double length = plot->seconds, step;

	if (length > 4 * 3600) {
		unit = "h";
		length /= 3600;
	} else if (length > 4 * 60) {
		unit = "min";
		length /= 60;
	}
	step = round_step(length * 70 / (plot->right - plot->left));
	for (int i = 0; i * step <= length; i++) {
		double x = x_of(plot, i * step / length * plot->columns);

		fprintf(plot->out, "<path class=\"grid\" d=\"M%.1f %.0fv7\"/>", x, plot->bottom);
		print_label(plot, x, plot->bottom + 16, "middle", format("%g %s", i * step, unit));
	}
}

static void print_value_axis(struct plot *plot)
{
	double step = round_step((plot->high - plot->low) / 5);
	double first = floor(plot->low / step + ROUNDING);
	double last = ceil(plot->high / step - ROUNDING);

	plot->low = first * step;
	plot->high = last * step;
	for (int i = 0; i <= last - first; i++) {
		double value = (first + i) * step, y = y_of(plot, value);

		fprintf(plot->out, "<path class=\"grid\" d=\"M%.0f %.1fH%.0f\"/>", plot->left, y,
			plot->right);
		print_label(plot, plot->left - 8, y, "end", scale_text(plot, value));
	}
}

/* A gap that is shorter than half a column would not show otherwise. */
static void mark_gaps(const struct plot *plot, const struct trace *trace)
{
	fputs("<path class=\"gap\" d=\"", plot->out);
	for (unsigned int column = 0; column < plot->columns; column++)
		if (trace->has_gap[column])
			fprintf(plot->out, "M%.1f %.0fh2", x_of(plot, column), plot->bottom + 4);
	fputs("\"/>\n", plot->out);
}

/* In steps, since a value is the mean of an interval. */
static void print_line(const struct plot *plot, const struct trace *trace, size_t colour,
		       const char *name)
{
	double before = NAN;

	fprintf(plot->out, "<path class=\"line c%zu\" d=\"", colour);
	for (unsigned int column = 0; column <= plot->columns; column++) {
		double x = x_of(plot, column);
		double y = round(y_of(plot, trace->values[column]) * 10) / 10;

		if (isnan(before) && !isnan(y))
			fprintf(plot->out, "M%.1f %.1f", x, y);
		else if (!isnan(before) && isnan(y))
			fprintf(plot->out, "H%.1f", x);
		else if (!isnan(before) && y != before)
			fprintf(plot->out, "H%.1fV%.1f", x, y);
		before = y;
	}
	fputs("\"><title>", plot->out);
	print_escaped(plot->out, name);
	fputs("</title></path>\n", plot->out);
}

static void print_key(struct plot *plot, const char *class, const char *name)
{
	double x = plot->left + plot->keys_width;

	fprintf(plot->out, "<path class=\"%s\" d=\"M%.0f 10h16\"/>", class, x);
	print_label(plot, x + 22, 10, "start", name);
	plot->keys_width += 34 + 6.5 * strlen(name);
}

/* The peak that all the lines share, unless it is so far above them that it would flatten them. */
static double peak_to_show(const struct plot *plot, const struct vec *rows)
{
	const struct paired_row *row;
	double peak = NAN;

	vec_for_each(row, rows) {
		for (size_t run = 0; run < MAX_RUNS; run++) {
			double own = row->in[run] ? row->in[run]->mean.peak.bytes_per_second : peak;

			if (fabs(own - peak) > peak * ALIKE)
				return 0;
			peak = own;
		}
	}
	return streq(plot->unit, "B/s") && peak < 5 * plot->high ? peak : 0;
}

void print_line_chart(FILE *out, const struct comparison *comparison,
		      const struct paired_metric *metric, int width, int height)
{
	struct vec rows = { (void *[]){ (void *)&metric->overall, NULL }, 1 };
	struct plot plot = new_plot(out, comparison, metric->unit, MIN(width, MAX_COLUMNS));
	size_t sockets = metric->rows[SCOPE_SOCKET].len, lines = 0;
	const struct paired_row *row;
	struct trace trace;
	double peak;

	if (!metric->overall.in[0] && !metric->overall.in[1])
		return;
	if (comparison->runs == 1 && sockets > 1 && sockets <= LINE_COLOURS)
		rows = metric->rows[SCOPE_SOCKET];
	plot.left = VALUE_AXIS_WIDTH;
	plot.right = width - RIGHT_MARGIN;
	plot.bottom = TOP + height;
	fit_scale(&plot, comparison, &rows);
	peak = peak_to_show(&plot, &rows);
	plot.high = fmax(plot.high, peak);

	begin_svg(&plot, "lines", width);
	print_value_axis(&plot);
	print_time_axis(&plot);
	vec_for_each(row, &rows) {
		for (size_t run = 0; run < comparison->runs; run++, lines++) {
			const char *name = comparison->runs == 1 ? row->name :
					   format("run %zu", run + 1);

			if (!row->in[run])
				continue;
			make_trace(&trace, &plot, comparison->run[run], row->in[run]);
			print_key(&plot, format("line c%zu", lines), name);
			print_line(&plot, &trace, lines, name);
			mark_gaps(&plot, &trace);
		}
	}
	if (peak) {
		print_key(&plot, "peak", "peak");
		fprintf(out, "<path class=\"peak\" d=\"M%.0f %.1fH%.0f\"/>", plot.left,
			y_of(&plot, peak), plot.right);
	}
	fputs("</svg>\n", out);
}

/* From pale yellow through green to dark blue, always darker. */
static unsigned int heat_colour(int level)
{
	static const int stops[][3] = {
		{ 253, 248, 214 }, { 132, 204, 178 }, { 40, 126, 184 }, { 18, 28, 88 },
	};
	double heat = level * (ARRAY_LEN(stops) - 1.0) / (HEAT_LEVELS - 1);
	size_t from = MIN((size_t)heat, ARRAY_LEN(stops) - 2);
	unsigned int colour = 0;

	for (int i = 0; i < 3; i++)
		colour = colour << 8 | lround(stops[from][i] * (from + 1 - heat) +
					      stops[from + 1][i] * (heat - from));
	return colour;
}

/* One path for each colour that the row has; a gap lets the hatching through. */
static void print_heat_row(const struct plot *plot, const struct trace *trace, int y)
{
	int levels[MAP_COLUMNS + 1];
	FILE *out = plot->out;

	for (unsigned int column = 0; column <= MAP_COLUMNS; column++) {
		double heat = position(plot, trace->values[column]);

		levels[column] = isnan(heat) ? -1 : lround(heat * (HEAT_LEVELS - 1));
	}
	for (int level = 0; level < HEAT_LEVELS; level++) {
		bool begun = false;

		for (unsigned int column = 0; column < MAP_COLUMNS; column++) {
			if (levels[column] != level)
				continue;
			if (!begun)
				fprintf(out, "<path stroke=\"#%06x\" d=\"", heat_colour(level));
			begun = true;
			if (!column || levels[column - 1] != level)
				fprintf(out, "M%ld %d", lround(x_of(plot, column)), y);
			if (levels[column + 1] != level)
				fprintf(out, "H%ld", lround(x_of(plot, column + 1)));
		}
		if (begun)
			fputs("\"/>", out);
	}
}

static void print_heat_legend(const struct plot *plot, int width)
{
	const int cell = 6, start = width - 100 - HEAT_LEVELS * cell;

	print_label(plot, start - 6, 10, "end", scale_text(plot, plot->low));
	for (int level = 0; level < HEAT_LEVELS; level++)
		fprintf(plot->out, "<path class=\"cells\" fill=\"#%06x\" d=\"M%d 5h%dv10h-%dz\"/>",
			heat_colour(level), start + level * cell, cell, cell);
	print_label(plot, width - 94, 10, "start", scale_text(plot, plot->high));
}

static void print_run_map(const struct plot *plot, const struct comparison *comparison, size_t run,
			  const struct vec *rows, int pitch)
{
	const struct recording *recording = comparison->run[run];
	double end = x_of(plot, recording->seconds / plot->seconds * plot->columns);
	struct trace trace;

	if (comparison->runs == 2)
		print_label(plot, plot->left, TOP - 10, "start", format("run %zu", run + 1));
	fprintf(plot->out, "<path fill=\"url(#hatch)\" d=\"M%.0f %dH%.0fV%.0fH%.0fz\"/>\n",
		plot->left + 1, TOP + 1, end - 1, plot->bottom - 1, plot->left + 1);
	fprintf(plot->out, "<g class=\"cells run%zu\" stroke-width=\"%d\">\n", run + 1, pitch);
	for (size_t i = 0; i < rows->len; i++) {
		const struct paired_row *row = rows->at[i];

		fputs("<g><title>", plot->out);
		print_escaped(plot->out, row->name);
		fputs("</title>", plot->out);
		make_trace(&trace, plot, recording, row->in[run]);
		print_heat_row(plot, &trace, TOP + (i + .5) * pitch);
		fputs("</g>\n", plot->out);
	}
	fputs("</g>\n", plot->out);
	print_time_axis(plot);
}

void print_heat_map(FILE *out, const struct comparison *comparison, const struct vec *rows,
		    const char *unit, int width)
{
	struct plot plot = new_plot(out, comparison, unit, MAP_COLUMNS);
	int share = (width - NAME_WIDTH - RIGHT_MARGIN + MAP_GAP) / comparison->runs;
	int pitch = rows->len > 16 ? 10 : 16;

	plot.bottom = TOP + pitch * rows->len;
	fit_scale(&plot, comparison, rows);
	begin_svg(&plot, "map", width);
	print_heat_legend(&plot, width);
	for (size_t i = 0; i < rows->len; i++) {
		const struct paired_row *row = rows->at[i];

		print_label(&plot, NAME_WIDTH - 8, TOP + (i + .5) * pitch, "end",
			    elided(row->name, NAME_CHARS));
	}
	for (size_t run = 0; run < comparison->runs; run++) {
		plot.left = NAME_WIDTH + run * share;
		plot.right = plot.left + share - MAP_GAP;
		print_run_map(&plot, comparison, run, rows, pitch);
	}
	fputs("</svg>\n", out);
}
