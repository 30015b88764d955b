// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>
#include <sys/utsname.h>

#include "cmn/flaws.h"

/*
 * Linux 6.1.y has the first half of a rework of the global counters, which 6.7 completed. An event
 * takes its counter's number from DTC 0, and so gets none if it has no node there.
 */
static bool needs_first_dtc(const struct pmu *pmu)
{
	const struct field *group = pmu_field(pmu, "wp_grp");
	struct utsname kernel;

	/* An old kernel can have a newer driver, which has widened this field. */
	if (!group || __builtin_popcountll(group->mask) > 1)
		return false;
	uname(&kernel);
	return strverscmp(kernel.release, "6.7") < 0;
}

bool driver_counts_alone(struct mesh *mesh, const struct slices *ids)
{
	if (!ids->len || !needs_first_dtc(mesh->pmu))
		return true;
	if (mesh->map_fault)
		return !mesh_has_several_dtcs(mesh);
	for (size_t i = 0; i < ids->len; i++) {
		const struct crosspoint *xp = grid_find(&mesh->grid, ids->at[i]);

		if (!xp || xp->dtc)
			return false;
	}
	return true;
}

static void bar_event(struct pmu *pmu, const char *name, const char *why)
{
	const struct event *event = pmu_event(pmu, name);
	struct event barred;

	if (!event)
		return;
	barred = *event;
	barred.fault = format("this kernel miscounts %s: %s", name, why);
	pmu_define_event(pmu, &barred);
}

static void bar_distant_devices(struct pmu *pmu)
{
	static const char why[] =
		"before Linux 6.7, arm-cmn miscounts devices unless one is under the first DTC";
	struct mesh *mesh = mesh_of(pmu);
	const struct port *port;
	bool has_any = false;

	if (!needs_first_dtc(pmu))
		return;
	vec_for_each(port, &mesh->ports) {
		if (port->kind != PORT_DEVICE)
			continue;
		if (!grid_find(&mesh->grid, port->xp_id)->dtc)
			return;
		has_any = true;
	}
	if (!has_any)
		return;
	bar_event(pmu, "rnid_rxdat_flits", why);
	bar_event(pmu, "rnid_txdat_flits", why);
	pmu->handicap = why;
}

static bool has_moved_selector(const char *event)
{
	static const char *const endings[] = {
		"_sn", "_home", "_hbt", "_lbt", "_class1", "_class2", "_class3",
	};

	for (size_t i = 0; i < ARRAY_LEN(endings); i++)
		if (starts_with(event, "hns_") && ends_with(event, endings[i]))
			return true;
	return false;
}

/* S3 r2 moved some selectors of an HN-S. A driver that knows so also has the retries by target. */
static void bar_moved_selectors(struct pmu *pmu)
{
	struct vec names;
	const char *name;

	if (!pmu_is_s3_r2(pmu) || pmu_event(pmu, "hns_mc_retries_local_sn"))
		return;
	names = list_dir(format("%s/events", pmu->dir));
	vec_for_each(name, &names)
		if (has_moved_selector(name))
			bar_event(pmu, name, "CMN S3 r2 needs Linux 7.3");
}

void bar_wrong_events(struct pmu *pmu)
{
	bar_moved_selectors(pmu);
	bar_distant_devices(pmu);
}
