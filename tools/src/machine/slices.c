// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "cmn/cmn.h"
#include "machine/slices.h"

void slices_add(struct slices *slices, int number)
{
	slices->at = must(reallocarray(slices->at, slices->len + 1, sizeof(*slices->at)));
	slices->at[slices->len++] = number;
}

static bool names_field(const struct pmu *pmu, const char *filter, const char *name)
{
	const struct field *field = pmu_field(pmu, name);
	struct encoding encoding;

	if (!field || encode_terms(pmu, filter, &encoding))
		return false;
	return encoding.given[field->word] & field->mask;
}

struct slices slices_of(const struct formula *formula, const char *filter)
{
	const struct pmu *pmu = formula->pmu;
	struct slices slices = {};
	long count;

	if (pmu_is_mesh(pmu))
		return names_field(pmu, filter, "bynodeid") ? slices : cmn_slices(formula);
	if (!pmu_field(pmu, "slice_en") || names_field(pmu, filter, "slice_en") ||
	    names_field(pmu, filter, "slice"))
		return slices;
	count = pmu_cap(pmu, "slices");
	for (int i = 0; count > 1 && i < count; i++)
		slices_add(&slices, i);
	return slices;
}

struct vec slice_parts(const struct pmu *pmu, const char *terms, int slice)
{
	struct vec parts = {};

	if (pmu_is_mesh(pmu))
		return cmn_parts(pmu, terms, slice);
	if (slice == WHOLE_PMU)
		vec_add(&parts, format("%s", ""));
	else
		vec_add(&parts, format("slice=%d,slice_en=1", slice));
	return parts;
}

const struct formula *formula_by_channel(const struct formula *formula)
{
	return pmu_is_mesh(formula->pmu) ? cmn_by_channel(formula) : NULL;
}
