// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whether an event may join a group. The group must fit on an empty device: what other
 * users are counting does not matter, as perf multiplexes groups that do not fit together.
 */
#include "perf.h"

bool mpmu_strict_groups;

static bool is_in_group(const struct mpmu_hw_event *ev, const struct perf_event *leader)
{
	return ev->event->group_leader == leader;
}

static bool group_has_config(struct mpmu *pmu, const struct perf_event *leader,
			     const struct mpmu_config *config)
{
	struct mpmu_hw_event *ev;

	list_for_each_entry(ev, &pmu->events, node) {
		if (ev->config == config && is_in_group(ev, leader))
			return true;
	}
	return false;
}

/* Check @ev's config against the distinct configs of the members so far. */
static const char *check_fit(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	const struct perf_event *leader = ev->event->group_leader;
	const struct mpmu_settings *settings = &ev->config->settings;
	struct mpmu_plan plan = { };
	struct mpmu_config *config;
	bool fits = mpmu_plan_add(&plan, settings->pool);

	list_for_each_entry(config, &pmu->configs, node) {
		if (config == ev->config || !group_has_config(pmu, leader, config))
			continue;
		if (!mpmu_settings_agree(pmu->table, settings, &config->settings))
			return "members of the group differ in a device-wide filter";
		if (!mpmu_plan_add(&plan, config->settings.pool))
			fits = false;
	}
	return fits ? NULL : "the group needs more counters than there are";
}

/*
 * @ev is about to join its leader's group, whose context mutex perf holds. Return NULL,
 * or why @ev is refused.
 */
const char *mpmu_check_group(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	struct perf_event *leader = ev->event->group_leader, *sibling;
	bool has_hardware_member = leader->pmu == &pmu->pmu;

	if (!has_hardware_member && !is_software_event(leader))
		return "the group has an event of another PMU";

	for_each_sibling_event(sibling, leader) {
		if (sibling->pmu == &pmu->pmu)
			has_hardware_member = true;
		else if (!is_software_event(sibling))
			return "the group has an event of another PMU";
	}

	if (has_hardware_member && !pmu->table->has_global_gate && READ_ONCE(mpmu_strict_groups))
		return "strict_groups is set, and the device cannot start counters together";

	return check_fit(pmu, ev);
}
