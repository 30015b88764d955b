// SPDX-License-Identifier: GPL-2.0-only
/* What an open event asks of the device, whom it shares that with, and whether its group fits. */
#include "perf.h"

bool mpmu_strict_groups;

static const char *encode(struct mpmu *pmu, struct mpmu_user *user)
{
	const struct mpmu_field *number = &pmu->table->slice[0], *enable = &pmu->table->slice[1];
	const struct perf_event *event = user->event, *leader = event->group_leader;
	u64 leader_config[] = { leader->attr.config, leader->attr.config1, leader->attr.config2 };
	u64 config[] = { event->attr.config, event->attr.config1, event->attr.config2 };
	bool is_led = leader != event && leader->pmu == event->pmu;

	if (mpmu_field_get(number, config) && !mpmu_field_get(enable, config))
		return "slice is given without slice_en";
	if (mpmu_field_get(number, config) >= pmu->nr_slices)
		return "slice is beyond the last; see caps/slices";
	user->own.slice = mpmu_field_get(enable, config) ? mpmu_field_get(number, config) : -1;
	config[number->word] &= ~(number->bits | enable->bits);
	leader_config[number->word] &= ~(number->bits | enable->bits);
	return mpmu_encode(pmu->table, config, is_led ? leader_config : NULL, &user->shared->hw);
}

/* Join the list of users, and trade the new config for an equal one if there is any. */
static void share(struct mpmu *pmu, struct mpmu_user *user)
{
	struct mpmu_shared_config *fresh = user->shared;
	unsigned long flags;

	mpmu_for_each_user(other, pmu) {
		if (memcmp(&other->shared->hw, &fresh->hw, sizeof(fresh->hw)))
			continue;
		user->shared = other->shared;
		if (other->event->group_leader == user->event->group_leader) {
			user->has_twin = true;
			WRITE_ONCE(other->has_twin, true);
		}
	}
	if (user->shared != fresh)
		kfree(fresh);
	flags = mpmu_lock_irqsave(pmu);
	if (list_empty(&pmu->users))
		*pmu->plan = (struct mpmu_plan){ };
	if (!user->shared->events++)
		fresh->planned = !mpmu_plan_add(pmu->plan, pmu->table, &fresh->hw);
	list_add_tail(&user->node, &pmu->users);
	mpmu_unlock_irqrestore(pmu, flags);
}

/* Add @member of the group that @event is joining to a @plan for an empty device. */
static const char *try_member(struct mpmu_plan *plan, struct perf_event *event,
			      struct perf_event *member)
{
	const struct mpmu_table *table = to_mpmu(event->pmu)->table;
	struct mpmu_user *user = member->pmu_private;

	if (member->pmu != event->pmu)
		return is_software_event(member) ? NULL : "the group has an event of another PMU";
	if (member != event && !table->has_global_gate && READ_ONCE(mpmu_strict_groups))
		return "strict_groups is set, and the device cannot start counters together";
	if (user->shared->trial == event->id)
		return NULL;
	user->shared->trial = event->id;
	return mpmu_plan_add(plan, table, &user->shared->hw);
}

static const char *check_group(struct perf_event *event)
{
	struct perf_event *leader = event->group_leader, *sibling;
	struct mpmu_plan plan = { };
	const char *why = try_member(&plan, event, leader);

	mpmu_mend_leader(leader, event->pmu);
	for_each_sibling_event(sibling, leader)
		why = why ?: try_member(&plan, event, sibling);
	return why ?: try_member(&plan, event, event);
}

void mpmu_detach(struct mpmu *pmu, struct mpmu_user *user)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	list_del(&user->node);
	mpmu_unlock_irqrestore(pmu, flags);
	if (!--user->shared->events)
		kfree(user->shared);
	kfree(user);
}

/* Nothing here depends on what is running. With -EINVAL, *@why is the reason. */
int mpmu_attach(struct mpmu *pmu, struct perf_event *event, const char **why)
{
	struct mpmu_shared_config *fresh = kzalloc(sizeof(*fresh), GFP_KERNEL);
	struct mpmu_user *user = fresh ? kmalloc(sizeof(*user), GFP_KERNEL) : NULL;

	if (!user) {
		kfree(fresh);
		return -ENOMEM;
	}
	*user = (struct mpmu_user){ .event = event, .shared = fresh, .read_at_del = pmu->cautious };
	event->pmu_private = user;
	*why = encode(pmu, user);
	share(pmu, user);
	/* A new leader has no context yet, so its siblings must not be walked. */
	if (!*why && event->group_leader != event)
		*why = check_group(event);
	if (*why)
		mpmu_detach(pmu, user);
	return *why ? -EINVAL : 0;
}
