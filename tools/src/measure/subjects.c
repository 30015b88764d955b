// SPDX-License-Identifier: GPL-2.0-only
/* What requests are tried on: each PMU, or with --device and --per-device the devices on it. */
#include <stdlib.h>

#include "machine/inventory.h"
#include "measure/plan.h"

static void add_subject(struct planner *planner, struct subject subject)
{
	struct subject *copy = zalloc(sizeof(*copy));

	*copy = subject;
	vec_add(&planner->subjects, copy);
}

static bool has_device(const struct planner *planner, const struct device *device)
{
	const struct subject *subject;

	vec_for_each(subject, &planner->subjects)
		if (streq(subject->device->address, device->address))
			return true;
	return false;
}

static void add_named_device(struct planner *planner, const char *word)
{
	char *fault = NULL;
	const struct device *device = device_find(word, &fault);
	const struct device_view *view;

	if (!device)
		refusal(planner)("%s", fault);
	else if (!has_device(planner, device))
		vec_for_each(view, &device->views)
			add_subject(planner, (struct subject){ view->pmu, device, view });
	free(fault);
}

/* Returns false if it has none. */
static bool add_devices_of(struct planner *planner, const struct pmu *pmu,
			   const struct vec *devices)
{
	size_t before = planner->subjects.len;
	const struct device *device;

	vec_for_each(device, devices) {
		const struct device_view *view = device->views.at[0];

		if (view->pmu == pmu)
			add_subject(planner, (struct subject){ pmu, device, view });
	}
	return planner->subjects.len > before;
}

void find_subjects(struct planner *planner)
{
	const struct session_options *options = planner->options;
	const struct vec *devices = options->per_device ? device_list() : &(struct vec){};
	const struct pmu *pmu;
	const char *word;

	vec_for_each(word, &options->devices)
		add_named_device(planner, word);
	if (options->devices.len)
		return;
	if (options->per_device && !devices->len && planner->strictness == PLAN_STRICT)
		fail("no PMU here is known to see a PCI device; 'mmio-pmu list' shows root ports");
	vec_for_each(pmu, inventory_pmus())
		if (!add_devices_of(planner, pmu, devices))
			add_subject(planner, (struct subject){ .pmu = pmu });
}
