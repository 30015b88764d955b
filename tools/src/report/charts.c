// SPDX-License-Identifier: GPL-2.0-only
/* Line charts and heat maps, in SVG. All share one time axis. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "render/quantity.h"
#include "report/pages.h"

#define WIDTH		1000
#define LEFT		170	/* of the plot */
#define RIGHT		980
#define TOP		28	/* the legend is above */
#define AXIS_HEIGHT	26
#define LINE_CHART_ROOM	150
#define LABEL_CHARS	22
#define HEAT_LEVELS	24
#define ROUNDING	0.000001

struct chart {
	FILE *out;
	const struct vec *tracks;
	const char *unit;
	double seconds;
	double bin_seconds;
	unsigned int bins;
	double low, high;	/* of the values, and of zero */
	double bottom;
};

static double x_of(const struct chart *chart, double time)
{
	return LEFT + (RIGHT - LEFT) * fmin(time / chart->seconds, 1);
}

static double bin_x(const struct chart *chart, unsigned int bin)
{
	return x_of(chart, bin * chart->bin_seconds);
}

static double value_at(const struct chart *chart, const struct track *track, unsigned int bin)
{
	return bin < chart->bins ? timeline_value(track->timeline, bin, chart->seconds) : NAN;
}

/* From 0 to 1. */
static double position(const struct chart *chart, double value)
{
	return (value - chart->low) / (chart->high - chart->low);
}

/* The least of 1, 2 and 5 times a power of ten that is at least @least. */
static double round_step(double least)
{
	double power = pow(10, floor(log10(least)));

	return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static void print_label(const struct chart *chart, double x, double y, const char *anchor,
			const char *text)
{
	fprintf(chart->out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y + 4, anchor);
	print_escaped(chart->out, text);
	fputs("</text>\n", chart->out);
}

/* Without the zeroes that line up a table's column. */
static const char *scale_text(const struct chart *chart, double value)
{
	struct quantity shown = quantity(value, chart->unit);

	return format("%.10g %s", strtod(shown.number, NULL), shown.unit);
}

static struct chart begin_chart(FILE *out, const struct vec *tracks, const char *unit,
				double seconds, double height)
{
	struct chart chart = { out, tracks, unit, seconds + !seconds, .bottom = TOP + height };
	const struct track *track;

	vec_for_each(track, tracks) {
		timeline_widen(track->timeline, chart.seconds);
		chart.bin_seconds = timeline_bin_seconds(track->timeline);
		chart.bins = ceil(chart.seconds / chart.bin_seconds);
		for (unsigned int bin = 0; bin < chart.bins; bin++) {
			double value = value_at(&chart, track, bin);

			if (isfinite(value)) {
				chart.low = fmin(chart.low, value);
				chart.high = fmax(chart.high, value);
			}
		}
	}
	if (!isnormal(chart.high - chart.low))
		chart.high = 1;
	fprintf(out, "<svg viewBox=\"0 0 %d %.0f\" role=\"img\">\n", WIDTH,
		chart.bottom + AXIS_HEIGHT);
	return chart;
}

/* A gap that is shorter than half a bin would not show otherwise. */
static void mark_gaps(const struct chart *chart)
{
	const struct track *track;

	fputs("<path class=\"partial\" d=\"", chart->out);
	for (unsigned int bin = 0; bin < chart->bins; bin++) {
		vec_for_each(track, chart->tracks)
			if (timeline_coverage(track->timeline, bin, chart->seconds) < 1 - ROUNDING)
				break;
		if (track)
			fprintf(chart->out, "M%.1f %.0fh2", bin_x(chart, bin), chart->bottom + 4);
	}
	fputs("\"/>\n", chart->out);
}

static void end_chart(const struct chart *chart)
{
	double scale = chart->seconds > 4 * 3600 ? 3600 : chart->seconds > 4 * 60 ? 60 : 1;
	const char *unit = scale == 3600 ? "h" : scale == 60 ? "min" : "s";
	double step = round_step(chart->seconds / scale / 12);

	mark_gaps(chart);
	for (int i = 0; i * step * scale <= chart->seconds; i++) {
		double x = x_of(chart, i * step * scale);

		fprintf(chart->out, "<path class=\"grid\" d=\"M%.1f %.0fv7\"/>", x, chart->bottom);
		print_label(chart, x, chart->bottom + 16, "middle",
			    format("%g %s", i * step, unit));
	}
	fputs("</svg>\n", chart->out);
}

static double y_of(const struct chart *chart, double value)
{
	return chart->bottom - LINE_CHART_ROOM * position(chart, value);
}

static void print_value_axis(struct chart *chart)
{
	double step = round_step((chart->high - chart->low) / 5);
	double first = floor(chart->low / step + ROUNDING);
	double last = ceil(chart->high / step - ROUNDING);

	chart->low = first * step;
	chart->high = last * step;
	for (int i = 0; i <= last - first; i++) {
		double value = (first + i) * step, y = y_of(chart, value);

		fprintf(chart->out, "<path class=\"grid\" d=\"M%d %.1fH%d\"/>", LEFT, y, RIGHT);
		print_label(chart, LEFT - 8, y, "end", scale_text(chart, value));
	}
}

/* In steps, since a value is the mean of an interval. */
static void print_line(const struct chart *chart, const struct track *track, const char *colour)
{
	double before = NAN;

	fprintf(chart->out, "<path class=\"line\" stroke=\"%s\" d=\"", colour);
	for (unsigned int bin = 0; bin <= chart->bins; bin++) {
		double y = round(y_of(chart, value_at(chart, track, bin)) * 10) / 10;

		if (isnan(before) && !isnan(y))
			fprintf(chart->out, "M%.1f %.1f", bin_x(chart, bin), y);
		else if (!isnan(before) && y != before)
			fprintf(chart->out, isnan(y) ? "H%.1f" : "H%.1fV%.1f",
				bin_x(chart, bin), y);
		before = y;
	}
	fputs("\"><title>", chart->out);
	print_escaped(chart->out, track->name);
	fputs("</title></path>\n", chart->out);
}

void print_line_chart(FILE *out, const struct vec *tracks, const char *unit, double seconds)
{
	/* They stay apart for the colour-blind. */
	static const char * const colours[] = { "#1f77c4", "#e0621b", "#0a9e78", "#c266a7" };
	struct chart chart = begin_chart(out, tracks, unit, seconds, LINE_CHART_ROOM);

	print_value_axis(&chart);
	for (size_t i = 0; i < tracks->len; i++) {
		const char *colour = colours[i % ARRAY_LEN(colours)];
		const struct track *track = tracks->at[i];
		double x = LEFT + i * 100;

		fprintf(out, "<path stroke=\"%s\" stroke-width=\"3\" d=\"M%.0f 12h16\"/>",
			colour, x);
		print_label(&chart, x + 22, 12, "start", track->name);
		print_line(&chart, track, colour);
	}
	end_chart(&chart);
}

/* From pale yellow through green to dark blue, always darker. */
static const char *heat_colour(int level)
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
	return format("#%06x", colour);
}

static int heat_level(const struct chart *chart, const struct track *track, unsigned int bin)
{
	double value = value_at(chart, track, bin);

	return isfinite(value) ? lround(position(chart, value) * (HEAT_LEVELS - 1)) : -1;
}

/* One path for each colour that the row has; a gap lets the hatching through. */
static void print_heat_row(const struct chart *chart, const struct track *track, double y)
{
	int levels[TIMELINE_BINS + 1];

	for (unsigned int bin = 0; bin <= chart->bins; bin++)
		levels[bin] = heat_level(chart, track, bin);
	fputs("<g class=\"row\"><title>", chart->out);
	print_escaped(chart->out, track->name);
	fputs("</title>", chart->out);
	for (int level = 0; level < HEAT_LEVELS; level++) {
		bool begun = false;

		for (unsigned int bin = 0; bin < chart->bins; bin++) {
			if (levels[bin] != level)
				continue;
			if (!begun)
				fprintf(chart->out, "<path stroke=\"%s\" d=\"", heat_colour(level));
			begun = true;
			if (!bin || levels[bin - 1] != level)
				fprintf(chart->out, "M%.1f %.0f", bin_x(chart, bin), y);
			if (levels[bin + 1] != level)
				fprintf(chart->out, "H%.1f", bin_x(chart, bin + 1));
		}
		fputs(begun ? "\"/>" : "", chart->out);
	}
	fputs("</g>\n", chart->out);
}

static void print_heat_legend(const struct chart *chart)
{
	const int cell = 8, start = RIGHT - 90 - HEAT_LEVELS * cell;

	print_label(chart, start - 6, 12, "end", scale_text(chart, chart->low));
	for (int level = 0; level < HEAT_LEVELS; level++)
		fprintf(chart->out,
			"<path class=\"cells\" stroke=\"%s\" stroke-width=\"10\" d=\"M%d 12h%d\"/>",
			heat_colour(level), start + level * cell, cell);
	print_label(chart, RIGHT - 84, 12, "start", scale_text(chart, chart->high));
}

void print_heat_map(FILE *out, const struct vec *tracks, const char *unit, double seconds)
{
	int pitch = tracks->len > 16 ? 12 : 18;
	struct chart chart = begin_chart(out, tracks, unit, seconds, pitch * tracks->len);
	static unsigned int maps;

	print_heat_legend(&chart);
	fprintf(out, "<pattern id=\"gap%u\" width=\"6\" height=\"6\" %s>%s</pattern>\n", ++maps,
		"patternUnits=\"userSpaceOnUse\"", "<path class=\"hatch\" d=\"M0 6L6 0\"/>");
	fprintf(out, "<path fill=\"url(#gap%u)\" d=\"M%d %dH%dV%.0fH%dz\"/>\n",
		maps, LEFT + 1, TOP + 1, RIGHT - 1, chart.bottom - 1, LEFT + 1);
	fprintf(out, "<g class=\"cells\" stroke-width=\"%d\">\n", pitch);
	for (size_t i = 0; i < tracks->len; i++) {
		const struct track *track = tracks->at[i];
		double y = TOP + (i + .5) * pitch;

		print_label(&chart, LEFT - 8, y, "end", elided(track->name, LABEL_CHARS));
		print_heat_row(&chart, track, y);
	}
	fputs("</g>\n", out);
	end_chart(&chart);
}
