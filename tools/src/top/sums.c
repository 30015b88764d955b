// SPDX-License-Identifier: GPL-2.0-only
/* The table at the top of the first screen: a line for each socket or node, and the total. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "render/quantity.h"
#include "render/table.h"
#include "top/terminal.h"
#include "top/view.h"

/* Room for any usual value, so that columns do not move as values change. */
#define VALUE_WIDTH	11	/* "117.60 GB/s" */
#define PERCENT_WIDTH	8	/* "100.00 %" */
#define WIDEST_GAP	4

struct layout {
	int value, marks;
};

static bool has_values(const struct model *model, const struct subject *sum)
{
	const struct column *column;

	vec_for_each(column, &model->columns)
		if (model_item(model, sum, column->series))
			return true;
	return false;
}

/* With one socket, the total says it all. */
static struct vec lines_of(const struct model *model)
{
	const struct vec *sums = &model->sums[model->grouping];
	const struct subject *sum;
	struct vec lines = {};

	vec_for_each(sum, sums)
		if (sums->len > 1 && has_values(model, sum) && (int)lines.len < LINES / 3)
			vec_add(&lines, sum);
	vec_add(&lines, &model->total);
	return lines;
}

/* Its width is 0 if no PMU has the column's series. */
static struct layout layout_of(const struct model *model, const struct column *column,
			       const struct vec *lines)
{
	struct layout layout = {};
	const struct subject *line;

	vec_for_each(line, lines) {
		const struct item *item = model_item(model, line, column->series);
		int marks;

		if (!item)
			continue;
		layout.value = MAX(layout.value, item->is_percent ? PERCENT_WIDTH : VALUE_WIDTH);
		layout.value = MAX(layout.value, text_width(column->heading) - 1);
		layout.value = MAX(layout.value,
				   text_width(quantity(item->result.value, item->unit).text));
		marks = strlen(result_marks(&item->result, true).text);
		layout.marks = MAX(layout.marks, MAX(marks, 1));
	}
	return layout;
}

static void draw_column(struct view *view, const struct column *column, const struct vec *lines,
			int y, int x)
{
	struct layout layout = layout_of(&view->model, column, lines);
	const struct subject *line;

	go_to(y, x + layout.value + 1 - text_width(column->heading));
	put(tint(COLOUR_HEADING) | A_BOLD, "%s", column->heading);
	vec_for_each(line, lines) {
		const struct item *item = model_item(&view->model, line, column->series);
		struct quantity value;

		y++;
		if (!item)
			continue;
		value = quantity(item->result.value, item->unit);
		go_to(y, x + layout.value - text_width(value.text));
		put(line == &view->model.total ? A_BOLD : A_NORMAL, "%s", value.text);
		put(tint(COLOUR_WARNING), "%s", result_marks(&item->result, true).text);
		legend_add(&view->legend, &item->result);
	}
}

/* Returns the first free column. */
static int draw_places(const struct model *model, const struct vec *lines, int y)
{
	const struct subject *line;
	int end;

	go_to(y, 1);
	put(tint(COLOUR_HEADING) | A_BOLD, "%-6s", grouping_heading(model->grouping));
	end = column_now();
	vec_for_each(line, lines) {
		char *place = place_text(model->grouping, line->places[model->grouping]);

		go_to(++y, 1);
		if (line == &model->total)
			put(A_BOLD, "%s", line->name);
		else
			put(A_NORMAL, "%s", place);
		end = MAX(end, column_now());
		free(place);
	}
	return end;
}

static int width_of(const struct model *model, const struct column *column, const struct vec *lines)
{
	struct layout layout = layout_of(model, column, lines);

	return layout.value + layout.marks;
}

int draw_sums(struct view *view, int y)
{
	const struct model *model = &view->model;
	struct vec lines = lines_of(model);
	const struct column *column;
	int x, gap, needed = 0, count = 0;

	vec_for_each(column, &model->columns) {
		int width = width_of(model, column, &lines);

		needed += width;
		count += width > 0;
	}
	if (!count) {
		free(lines.at);
		return y;
	}

	x = draw_places(model, &lines, y);
	gap = MAX(MIN((COLS - x - needed) / count, WIDEST_GAP), 1);
	vec_for_each(column, &model->columns) {
		int width = width_of(model, column, &lines);

		if (!width || x + gap + width > COLS)
			continue;
		draw_column(view, column, &lines, y, x + gap);
		x += gap + width;
	}
	free(lines.at);
	return y + 1 + lines.len;
}
