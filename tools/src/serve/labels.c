// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/text.h"
#include "serve/labels.h"

/* Shorter numbers in a PMU's name may be ordinals that happen to occur in its address. */
#define LEAST_ADDRESS_DIGITS 4

void add_label(char **labels, const char *name, const char *value)
{
	size_t len = strlen(*labels);
	char *plain, *end;

	if (!*value)
		return;
	plain = printable(value);
	*labels = must(realloc(*labels, len + strlen(name) + 2 * strlen(plain) + sizeof(",=\"\"")));
	end = *labels + len;
	if (len)
		*end++ = ',';
	end = stpcpy(stpcpy(end, name), "=\"");
	for (const char *at = plain; *at; at++) {
		if (*at == '\\' || *at == '"')
			*end++ = '\\';
		*end++ = *at;
	}
	stpcpy(end, "\"");
	free(plain);
}

void add_id_label(char **labels, const char *name, int id)
{
	char digits[16];

	if (id < 0)
		return;
	snprintf(digits, sizeof(digits), "%d", id);
	add_label(labels, name, digits);
}

/* The length of @name without a number such as _12 at its end. */
static int stem_length(const char *name)
{
	const char *end = strrchr(name, '_');

	if (end && strspn(end + 1, "0123456789") == strlen(end + 1))
		return end - name;
	return strlen(name);
}

static bool name_has_address(const struct pmu *pmu)
{
	const char *end = strrchr(pmu->name, '_');

	return end && strlen(end + 1) >= LEAST_ADDRESS_DIGITS && strstr(pmu->address, end + 1);
}

/* Many drivers number their PMUs in the order of probing, so the identity replaces that number. */
static char *stable_name(const struct pmu *pmu)
{
	int stem = stem_length(pmu->name);

	if (streq(pmu->id, pmu->address) && starts_with(pmu->id, "0x") && !name_has_address(pmu))
		return format("%.*s@%s", stem, pmu->name, pmu->id + strlen("0x"));
	if (streq(pmu->id, pmu->firmware_path) && pmu->name[stem])
		return format("%.*s@%s", stem, pmu->name, pmu->id + strspn(pmu->id, "\\"));
	return format("%s", pmu->name);
}

char *place_labels(const char *pmu, int node, int socket)
{
	char *labels = must(strdup(""));

	add_label(&labels, "pmu", pmu);
	add_id_label(&labels, "node", node);
	add_id_label(&labels, "socket", socket);
	return labels;
}

char *pmu_labels(const struct row *row)
{
	char *name = stable_name(row->pmu);
	char *labels = place_labels(name, row->node, row->socket);

	free(name);
	return labels;
}

char *row_labels(const struct row *row)
{
	char *labels = pmu_labels(row);

	add_id_label(&labels, "slice", row->slice);
	if (row->device)
		add_label(&labels, "device", row->device->address);
	add_label(&labels, "filter", row->series->filter);
	return labels;
}

static bool strip_end(char *text, const char *end)
{
	if (!ends_with(text, end))
		return false;
	text[strlen(text) - strlen(end)] = '\0';
	return true;
}

/* memory_read_bandwidth gives mmio_pmu_memory_read_bytes_total. */
char *rate_family_name(const struct series *series)
{
	char *stem = must(strdup(series->name)), *name;
	const char *suffix = "";

	if (series->unit.kind == UNIT_BYTES)
		suffix = "_bytes";
	else if (series->unit.kind == UNIT_CYCLES)
		suffix = "_cycles";
	for (char *at = stem; *at; at++)
		*at = isascii(*at) && isalnum(*at) ? tolower(*at) : '_';
	if (!strip_end(stem, "_bandwidth") && strip_end(stem, "_rate") && !*suffix)
		suffix = "s";
	strip_end(stem, suffix);
	name = format("mmio_pmu_%s%s_total", stem, suffix);
	free(stem);
	return name;
}
