// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "lib/util.h"
#include "render/quantity.h"

bool is_bandwidth(const char *unit)
{
	return streq(unit, "B/s");
}

static bool takes_prefix(const char *unit)
{
	static const char * const units[] = { "B", "B/s", "Hz", "/s" };

	for (size_t i = 0; i < ARRAY_LEN(units); i++)
		if (streq(unit, units[i]))
			return true;
	return false;
}

static struct quantity joined(struct quantity shown)
{
	snprintf(shown.text, sizeof(shown.text), "%s%s%s",
		 shown.number, *shown.unit ? " " : "", shown.unit);
	return shown;
}

struct quantity quantity(double value, const char *unit)
{
	static const char * const prefixes[] = { "", "k", "M", "G", "T", "P" };
	struct quantity shown = { .number = "-" };
	size_t power = 0;

	if (isnan(value))
		return joined(shown);
	/* As sysfs spells it. */
	if (streq(unit, "Bytes"))
		unit = "B";
	while (takes_prefix(unit) && fabs(value) >= 999.995 && power + 1 < ARRAY_LEN(prefixes)) {
		value /= 1000;
		power++;
	}
	/* A small value must not be rounded to nothing. */
	if ((value && fabs(value) < 0.1) || fabs(value) >= 1e21)
		snprintf(shown.number, sizeof(shown.number), "%.3g", value);
	else
		snprintf(shown.number, sizeof(shown.number), "%.*f",
			 !*unit && value == floor(value) ? 0 : 2, value);
	snprintf(shown.unit, sizeof(shown.unit), "%s%s", prefixes[power], unit);
	return joined(shown);
}

struct quantity duration(double seconds)
{
	struct quantity shown = { .unit = "s" };

	if (seconds >= 7200)
		shown = (struct quantity){ .unit = "h" };
	else if (seconds >= 120)
		shown = (struct quantity){ .unit = "min" };
	snprintf(shown.number, sizeof(shown.number), "%.4g",
		 seconds / (seconds >= 7200 ? 3600 : seconds >= 120 ? 60 : 1));
	return joined(shown);
}

static const char *character_start(const char *at)
{
	while ((*at & 0xc0) == 0x80)
		at++;
	return at;
}

/* PMUs' names differ at their ends, so the middle gives way. */
char *elided(const char *name, int width)
{
	int len = strlen(name), head = width / 3;

	if (len <= width)
		return format("%s", name);
	return format("%.*s~%s", (int)(character_start(name + head) - name), name,
		      character_start(name + len - (width - head - 1)));
}
