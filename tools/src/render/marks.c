// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "lib/util.h"
#include "render/marks.h"
#include "render/table.h"

struct marks result_marks(const struct result *result, bool show_scaled)
{
	struct marks marks = {};

	if (isnan(result->value))
		return marks;
	if (show_scaled && result->share < 1)
		strcat(marks.text, "~");
	if (result->assumed)
		strcat(marks.text, "*");
	if (result_is_partial(result))
		strcat(marks.text, "+");
	if (result->impossible)
		strcat(marks.text, "!");
	return marks;
}

char *result_explain(const struct result *result)
{
	struct vec parts = {};
	char *text;

	if (!result->reason)
		return NULL;
	if (result->culprit)
		vec_add(&parts, result->culprit);
	vec_add(&parts, reason_text(result->reason));
	if (result->detail)
		vec_add(&parts, result->detail);
	text = vec_join(&parts, ": ");
	free(parts.at);
	return text;
}

char *result_lack(const struct result *result)
{
	if (result->lacks && result->omission)
		return format("Lacks %s. %s", result->lacks, result->omission);
	if (result->lacks)
		return format("Lacks %s.", result->lacks);
	if (result->omission)
		return format("%s", result->omission);
	return NULL;
}

void legend_add(struct legend *legend, const struct result *result)
{
	if (isnan(result->value)) {
		/* A ratio of no traffic, or a share of no peak, is nothing to warn of. */
		if (result->reason == REASON_UNDEFINED || result->reason == REASON_NO_PEAK)
			return;
		if (!legend->missing.reason || (result->culprit && !legend->missing.culprit))
			legend->missing = *result;
		return;
	}
	legend->assumed |= result->assumed;
	legend->scaled |= result->share < 1;
	if (!legend->partial.lacks && result_is_partial(result))
		legend->partial = *result;
	if (!legend->impossible.impossible && result->impossible)
		legend->impossible = *result;
}

/* The more of a line the notes would take, the less each says. */
enum wording { WORDING_FULL, WORDING_SHORT, WORDING_LEAST };

static char *missing_note(const struct result *missing, enum wording wording)
{
	if (wording == WORDING_FULL && missing->culprit)
		return format("- %s: %s", missing->culprit, reason_text(missing->reason));
	if (wording != WORDING_LEAST)
		return format("- %s", reason_text(missing->reason));
	return format("- %s", reason_keyword(missing->reason));
}

static char *partial_note(const struct result *partial, enum wording wording)
{
	if (!partial->lacks)
		return format(wording == WORDING_LEAST ? "+ partial" : "+ leaves some traffic out");
	if (wording == WORDING_FULL)
		return format("+ lacks %s", partial->lacks);
	return format("+ lacks a device");
}

static char *join_notes(const struct legend *legend, enum wording wording)
{
	bool least = wording == WORDING_LEAST;
	struct vec notes = {};
	char *joined, *line;

	if (legend->missing.reason)
		vec_add(&notes, missing_note(&legend->missing, wording));
	if (legend->impossible.reason == REASON_ABOVE_PEAK && !least)
		vec_add(&notes, format("! impossible: above the peak"));
	else if (legend->impossible.impossible)
		vec_add(&notes, format("! impossible"));
	if (result_is_partial(&legend->partial))
		vec_add(&notes, partial_note(&legend->partial, wording));
	if (legend->assumed)
		vec_add(&notes, format(least ? "* assumed" : "* rests on an assumption"));
	if (legend->scaled)
		vec_add(&notes, format(least ? "~ scaled" : "~ counted part of the time"));
	if (!notes.len)
		return NULL;

	joined = vec_join(&notes, "  ");
	line = printable(joined);
	free(joined);
	vec_free_items(&notes);
	return line;
}

char *legend_line(const struct legend *legend, int width)
{
	for (enum wording wording = WORDING_FULL; ; wording++) {
		char *line = join_notes(legend, wording);

		if (!line || text_width(line) <= width || wording == WORDING_LEAST)
			return line;
		free(line);
	}
}
