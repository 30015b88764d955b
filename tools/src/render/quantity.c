// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "lib/util.h"
#include "machine/topology.h"
#include "metric/unit.h"
#include "render/quantity.h"
#include "render/table.h"

bool is_bandwidth(const char *text)
{
	struct unit unit = unit_parse(text);

	return unit.kind == UNIT_BYTES && unit.is_rate && unit.factor == 1;
}

static bool takes_prefix(const char *text)
{
	struct unit unit = unit_parse(text);

	if (unit.factor != 1 || unit.kind == UNIT_OTHER)
		return false;
	return unit.is_rate || unit.kind == UNIT_BYTES;
}

static struct quantity joined(struct quantity shown)
{
	snprintf(shown.text, sizeof(shown.text), "%s%s%s",
		 shown.number, *shown.unit ? " " : "", shown.unit);
	return shown;
}

/* Returns the prefix by which it has brought @value below @limit. */
static const char *take_prefix(double *value, const char *unit, double limit)
{
	static const char * const prefixes[] = { "", "k", "M", "G", "T", "P" };
	size_t power = 0;

	if (!takes_prefix(unit))
		return "";
	while (fabs(*value) >= limit && power + 1 < ARRAY_LEN(prefixes)) {
		*value /= 1000;
		power++;
	}
	return prefixes[power];
}

static struct quantity with_decimals(double value, int decimals, const char *prefix,
				     const char *unit)
{
	struct quantity shown;

	/* A small value must not be rounded to nothing. */
	if ((value && fabs(value) < 0.1) || fabs(value) >= 1e21)
		snprintf(shown.number, sizeof(shown.number), "%.3g", value);
	else
		snprintf(shown.number, sizeof(shown.number), "%.*f", decimals, value);
	/* As sysfs spells it. */
	if (streq(unit, "Bytes"))
		unit = "B";
	snprintf(shown.unit, sizeof(shown.unit), "%s%s", prefix, unit);
	return joined(shown);
}

struct quantity quantity(double value, const char *unit)
{
	const char *prefix = take_prefix(&value, unit, 999.995);
	/* A latency that happens to be whole keeps its decimals; duration_time has none. */
	bool is_count = value == floor(value) && (!*unit || value >= 1e6);

	if (isnan(value))
		return joined((struct quantity){ .number = "-" });
	return with_decimals(value, is_count ? 0 : 2, prefix, unit);
}

struct quantity brief_quantity(double value, const char *unit, bool with_unit)
{
	const char *prefix = take_prefix(&value, unit, 999.5);
	bool is_percent = unit_parse(unit).kind == UNIT_PERCENT;
	struct quantity shown;
	int decimals = 2;

	if (isnan(value))
		return quantity(value, unit);
	if (is_percent)
		value = round(value * 10) / 10;
	if (fabs(value) >= 99.95 || !value)
		decimals = 0;
	else if (fabs(value) >= 9.995 || is_percent)
		decimals = 1;
	shown = with_decimals(value, decimals, prefix, with_unit || is_percent ? unit : "");
	if (is_percent || !with_unit)
		snprintf(shown.text, sizeof(shown.text), "%s%s", shown.number, shown.unit);
	return shown;
}

struct quantity socket_text_of(int index, int id)
{
	struct quantity shown = {};

	snprintf(shown.number, sizeof(shown.number), "%d", index);
	if (index != id)
		snprintf(shown.unit, sizeof(shown.unit), "(%d)", id);
	return joined(shown);
}

struct quantity socket_text(int socket)
{
	return socket_text_of(socket_index(socket), socket);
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
	const char *tail = character_start(name + MIN(strlen(name), (size_t)width / 3));
	int head = tail - name;
	char *text = format("%s", name);

	while (text_width(text) > width && *tail) {
		free(text);
		tail = character_start(tail + 1);
		text = format("%.*s~%s", head, name, tail);
	}
	return text;
}
