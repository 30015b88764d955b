// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "render/quantity.h"
#include "render/text.h"
#include "report/sheet.h"

struct line *sheet_add_line(struct sheet *sheet, enum line_kind kind, const char *name)
{
	struct line *line = zalloc(sizeof(*line));

	line->kind = kind;
	line_add_text(line, name);
	vec_add(&sheet->lines, line);
	return line;
}

void line_add_text(struct line *line, const char *text)
{
	line->cells[line->len++].text = text;
}

const char *value_text(double value, const char *unit)
{
	return format("%s", quantity(value, unit).text);
}

void line_add_result(struct line *line, const struct result *result, const char *unit,
		     bool show_scaled)
{
	struct cell *cell = &line->cells[line->len++];

	cell->text = value_text(result->value, unit);
	if (result->at_least && !isnan(result->value))
		cell->text = format("at least %s", cell->text);
	cell->marks = result_marks(result, show_scaled);
}

/* A percentage changes by points, since a share of a share misleads. */
const char *change_text(const struct result *before, const struct result *after, const char *unit)
{
	double change = after->value - before->value;
	const char *suffix = " pt";

	if (unit_parse(unit).kind != UNIT_PERCENT) {
		change = change ? change / fabs(before->value) * 100 : 0;
		suffix = "%";
	}
	if (!isfinite(change) || before->impossible || after->impossible)
		return "-";
	if (fabs(change) < 0.05)
		change = 0;
	if (fabs(change) >= 1e6)
		return format("%+.1e%s", change, suffix);
	return format("%+.1f%s", change, suffix);
}

static const char *share_text(const struct track *track)
{
	return track ? format("%d%%", percent_measured(track->mean.share)) : "-";
}

const char *measured_text(size_t runs, const struct paired_row *row)
{
	if (runs == 1)
		return share_text(row->in[0]);
	return format("%s, %s", share_text(row->in[0]), share_text(row->in[1]));
}

/* @track may be NULL, here and below. */
struct result mean_of(const struct track *track)
{
	return track ? track->mean : (struct result){ .value = NAN };
}

/* The value of one interval. An impossible one is the highest, unless it is below zero. */
struct result extreme_of(const struct track *track, double value)
{
	struct result result = mean_of(track);

	result.value = value;
	result.reason = isnan(value) ? result.reason : REASON_NONE;
	result.impossible = false;
	if (!track || !track->impossible.reason)
		return result;
	if (value < 0 || (value == track->spread.max && track->spread.min >= 0)) {
		result.impossible = true;
		result.reason = track->impossible.reason;
	}
	return result;
}
