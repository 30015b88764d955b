// SPDX-License-Identifier: GPL-2.0-only
/* What a machine's owner can do about a PMU's finding. The module's text has the author's part. */
#include <string.h>

#include "check/check.h"

#define MOST_RANGES 4

static const char *addresses_of(const struct vec *pmus)
{
	const struct checked_pmu *checked;
	struct vec shown = {};

	vec_for_each(checked, pmus) {
		struct vec ranges = firmware_ranges(checked->pmu);

		for (size_t i = 0; i < ranges.len && i < MOST_RANGES; i++)
			vec_add(&shown, ranges.at[i]);
		if (ranges.len > MOST_RANGES)
			vec_add(&shown, "...");
	}
	return shown.len ? vec_join(&shown, ", ") : "an address that sysfs does not show";
}

static const char *remedy_for_failure(const char *check, const struct vec *pmus)
{
	if (streq(check, "device") || streq(check, "clock"))
		return format("firmware gives %s; if that is wrong or not powered, update it",
			      addresses_of(pmus));
	if (streq(check, "banks"))
		return format("check again under a load; firmware gives %s, which may be wrong",
			      addresses_of(pmus));
	if (streq(check, "slices"))
		return "firmware may list a slice that is absent or off; update the firmware";
	if (streq(check, "interrupt"))
		return "firmware may give the wrong interrupt; update the firmware";
	if (streq(check, "retention"))
		return "firmware or an idle state may reset the device; look for such a setting";
	return "do not trust these counts; send us the file that --report writes";
}

static const char *remedy_for_gap(const struct finding *finding)
{
	if (starts_with(finding->check, "filter "))
		return "count traffic that you know with each filter, through 'mmio-pmu stat'";
	if (strstr(finding->text, "would be full"))
		return "give a longer --wait, or --write-counts if the hardware allows it";
	if (strstr(finding->text, "full within"))
		return "give --write-counts, if the hardware allows it";
	if (streq(finding->check, "device") || streq(finding->check, "unnamed bits"))
		return NULL;
	return "check again beside a load on the device";
}

/* @pmus, of struct checked_pmu, all have such a finding. Returns NULL if there is nothing to do. */
const char *remedy_for(const struct finding *finding, const struct vec *pmus)
{
	if (finding->remedy || finding->verdict == VERIFIED)
		return finding->remedy;
	if (finding->verdict == FAILED)
		return remedy_for_failure(finding->check, pmus);
	return remedy_for_gap(finding);
}
