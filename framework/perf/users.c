// SPDX-License-Identifier: GPL-2.0-only
/* What an open event asks of the device, whom it shares that with, and whether its group fits. */
#include "compat/perf-bugs.h"
#include "perf.h"

bool mpmu_strict_groups;

static const char *encode(struct mpmu *pmu, const struct perf_event *event,
			  struct mpmu_hw_config *hw, int *slice)
{
	const struct perf_event *leader = event->group_leader;
	const struct perf_event_attr *own = &event->attr, *first = &leader->attr;
	u64 leader_config[] = { first->config, first->config1, first->config2 };
	u64 config[] = { own->config, own->config1, own->config2 };
	bool is_led = leader != event && leader->pmu == event->pmu;
	const char *why;

	mpmu_take_slice(pmu->table, leader_config, slice);
	why = mpmu_take_slice(pmu->table, config, slice);
	if (!why && *slice >= (int)pmu->nr_slices)
		why = "slice is beyond the last; see caps/slices";
	return why ?: mpmu_encode(pmu->table, config, is_led ? leader_config : NULL, hw);
}

static int compare(struct rb_node *a, const struct rb_node *b)
{
	return memcmp(&rb_entry(a, struct mpmu_shared_config, node)->hw,
		      &rb_entry(b, struct mpmu_shared_config, node)->hw,
		      sizeof(struct mpmu_hw_config));
}

/* Return the config that equals @fresh, which is kept if it is the first and freed if not. */
static struct mpmu_shared_config *share(struct mpmu *pmu, struct mpmu_shared_config *fresh)
{
	struct rb_node *equal = rb_find_add(&fresh->node, &pmu->shared_configs, compare);

	if (equal) {
		kfree(fresh);
		fresh = rb_entry(equal, struct mpmu_shared_config, node);
	}
	fresh->events++;
	return fresh;
}

/* A trial of one group on an empty device */
struct trial {
	struct mpmu *pmu;
	struct mpmu_plan plan;
	unsigned int members;
	u64 serial;
};

static const char *try_member(struct trial *trial, struct perf_event *event)
{
	struct mpmu_user *user = event->pmu_private;
	struct mpmu *pmu = trial->pmu;

	if (event->pmu != &pmu->pmu)
		return is_software_event(event) ? NULL : "the group has an event of another PMU";
	if (trial->members++ && !pmu->table->has_global_gate && READ_ONCE(mpmu_strict_groups))
		return "strict_groups is set, and the device cannot start counters together";
	if (user->shared->trial == trial->serial)
		return NULL;
	user->shared->trial = trial->serial;
	return mpmu_plan_add(&trial->plan, pmu->table, &user->shared->hw);
}

static const char *check_group(struct mpmu *pmu, struct perf_event *event)
{
	static u64 trials;
	struct trial trial = { .pmu = pmu, .serial = ++trials };
	struct perf_event *leader = event->group_leader, *sibling;
	const char *why;

	/* A new leader has no context yet, so its siblings must not be walked. */
	if (leader == event)
		return NULL;
	mpmu_mend_leader(leader, event->pmu);
	why = try_member(&trial, leader);
	for_each_sibling_event(sibling, leader)
		why = why ?: try_member(&trial, sibling);
	return why ?: try_member(&trial, event);
}

static void mark_if_twins(struct mpmu_user *user, struct perf_event *member)
{
	struct mpmu_user *other = member->pmu_private;

	if (member->pmu != user->event->pmu || other->shared != user->shared || other->slice >= 0 ||
	    user->slice >= 0)
		return;
	user->has_twin = true;
	other->has_twin = true;
	mpmu_choose_read(other);
}

static void add_user(struct mpmu *pmu, struct mpmu_user *user)
{
	struct perf_event *leader = user->event->group_leader, *sibling;
	unsigned long flags;

	local_irq_save(flags);
	mpmu_lock(pmu);
	list_add_tail(&user->node, &pmu->users);
	if (leader != user->event) {
		mark_if_twins(user, leader);
		for_each_sibling_event(sibling, leader)
			mark_if_twins(user, sibling);
	}
	mpmu_unlock(pmu);
	local_irq_restore(flags);
}

void mpmu_detach(struct mpmu *pmu, struct perf_event *event)
{
	struct mpmu_user *user = event->pmu_private;
	unsigned long flags;

	local_irq_save(flags);
	mpmu_lock(pmu);
	list_del(&user->node);
	mpmu_unlock(pmu);
	local_irq_restore(flags);
	if (!--user->shared->events) {
		rb_erase(&user->shared->node, &pmu->shared_configs);
		kfree(user->shared);
	}
	kfree(user);
}

/* Nothing here depends on what is running. With -EINVAL, *@why is the reason. */
int mpmu_attach(struct mpmu *pmu, struct perf_event *event, const char **why)
{
	struct mpmu_shared_config *fresh = kzalloc(sizeof(*fresh), GFP_KERNEL);
	struct mpmu_user *user = fresh ? kzalloc(sizeof(*user), GFP_KERNEL) : NULL;

	*why = user ? encode(pmu, event, &fresh->hw, &user->slice) : NULL;
	if (!user || *why) {
		kfree(fresh);
		kfree(user);
		return *why ? -EINVAL : -ENOMEM;
	}
	fresh->planned = !fresh->hw.pools && !fresh->hw.shared;
	for (unsigned int word = 0; word < pmu->table->nr_words; word++)
		if (fresh->hw.value[word] || pmu->careful)
			WRITE_ONCE(pmu->used_words, pmu->used_words | BIT(word));
	user->event = event;
	user->shared = share(pmu, fresh);
	INIT_LIST_HEAD(&user->node);
	event->pmu_private = user;
	*why = check_group(pmu, event);
	if (*why)
		mpmu_detach(pmu, event);
	else
		add_user(pmu, user);
	return *why ? -EINVAL : 0;
}
