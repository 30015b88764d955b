// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/util.h"
#include "metric/unit.h"

static bool strip_end(char *text, const char *end)
{
	size_t len = strlen(text), cut = strlen(end);

	if (len < cut || strcasecmp(text + len - cut, end))
		return false;
	text[len - cut] = '\0';
	return true;
}

/* Returns 0 if @text is no prefix. */
static double prefix_factor(const char *text)
{
	static const char prefixes[] = "KMGT";
	const char *prefix = strchr(prefixes, *text == 'k' ? 'K' : *text);

	if (!*text)
		return 1;
	if (!prefix || (text[1] && !streq(text + 1, "i")))
		return 0;
	return pow(text[1] ? 1024 : 1000, prefix - prefixes + 1);
}

struct unit unit_parse(const char *text)
{
	struct unit unit = { .kind = UNIT_EVENTS, .is_none = !*text, .factor = 1 };
	char rest[128];

	snprintf(rest, sizeof(rest), "%s", text + strspn(text, " "));
	if (*rest == '%' || starts_with(rest, "percent")) {
		unit.kind = UNIT_PERCENT;
		return unit;
	}

	unit.is_rate = strip_end(rest, "/s") || strip_end(rest, "/sec");
	/* A small b is for bits. */
	if (strip_end(rest, "bytes") || (ends_with(rest, "B") && strip_end(rest, "B"))) {
		unit.kind = UNIT_BYTES;
	} else if (!unit.is_rate && strip_end(rest, "Hz")) {
		unit.kind = UNIT_CYCLES;
		unit.is_rate = true;
	}

	if (prefix_factor(rest))
		unit.factor = prefix_factor(rest);
	else
		unit.kind = UNIT_OTHER;
	return unit;
}
