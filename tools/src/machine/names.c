// SPDX-License-Identifier: GPL-2.0-only
/* Which PMUs a name stands for, on the command line and in a metric's Unit, by perf's rules. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "machine/pmu.h"

#define DIGITS		"0123456789"
#define HEX_DIGITS	DIGITS "abcdefABCDEF"

static const char *without_uncore(const char *name)
{
	return starts_with(name, "uncore_") ? name + strlen("uncore_") : name;
}

/* perf wants three digits of hex, lest the end of a word, as in cpum_cf, pass for a number. */
static bool is_number(const char *text)
{
	size_t len = strlen(text);

	return len && (strspn(text, DIGITS) == len || (strspn(text, HEX_DIGITS) == len && len > 2));
}

/* "0", "_0", "_87e1c0000000" or "0_2". Unlike in perf, also "_a0", which is no word. */
static bool is_suffix(const char *text)
{
	const char *last = strchr(text, '_');

	if (!last)
		return is_number(text);
	if (text + strspn(text, DIGITS) != last++)
		return false;
	return is_number(last) || (!last[strspn(last, HEX_DIGITS)] && strpbrk(last, DIGITS));
}

/* Each comma stands for a number, so "pcie_,rc_" matches pcie_0_rc_1. */
static bool matches_parts(const char *name, const char *pattern)
{
	while (*(pattern += strspn(pattern, ","))) {
		size_t len = strcspn(pattern, ",");

		if (strncasecmp(name, pattern, len))
			return false;
		name += len;
		pattern += len;
		if (*name == '_' && isdigit((unsigned char)name[1]))
			name++;
		name += strspn(name, DIGITS);
		name += *name == '_';
	}
	return !name[strspn(name, DIGITS)];
}

static bool matches(const char *name, const char *pattern)
{
	const char *rest, *last_part = strrchr(pattern, '_');
	size_t len;

	if (strpbrk(pattern, "*?["))
		return !fnmatch(pattern, name, 0) || !fnmatch(pattern, without_uncore(name), 0);
	name = without_uncore(name);
	pattern = without_uncore(pattern);
	if (strchr(pattern, ','))
		return matches_parts(name, pattern);

	len = strlen(pattern);
	if (!len || strncasecmp(name, pattern, len))
		return false;
	rest = name + len;
	/* Unlike in perf, pmu_1 is not short for pmu_10. */
	if (last_part && strspn(last_part + 1, DIGITS) && is_number(last_part + 1) && *rest != '_')
		return !*rest;
	return !*rest || is_suffix(rest);
}

/* A glob, or the PMU's name with or without its instance number. */
bool pmu_name_matches(const struct pmu *pmu, const char *pattern)
{
	return matches(pmu->name, pattern) || (*pmu->alias && matches(pmu->alias, pattern));
}

/* Adds the PMU's name, and the name that stands for all of its instances. */
void pmu_add_names(const struct pmu *pmu, struct vec *names)
{
	const char *suffix = strrchr(pmu->name, '_');

	vec_add(names, pmu->name);
	if (suffix && is_number(suffix + 1))
		vec_add(names, must(strndup(pmu->name, suffix - pmu->name)));
}
