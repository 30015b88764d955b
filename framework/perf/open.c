// SPDX-License-Identifier: GPL-2.0-only
/* Opening and closing events. Nothing here depends on what is running. */
#include <linux/mutex.h>

#include "perf.h"

/* Covers the open events of all PMUs, and the choice of their CPUs. */
DEFINE_MUTEX(mpmu_open_lock);

static int refuse(struct mpmu *pmu, int error, const char *why)
{
	pr_debug("%s: event refused: %s\n", pmu->pmu.name, why);
	return error;
}

static const char *check_attr(const struct perf_event *event)
{
	const struct perf_event_attr *attr = &event->attr;

	if (event->cpu < 0 || event->attach_state & PERF_ATTACH_TASK)
		return "the device cannot count for one task";
	if (attr->exclude_user || attr->exclude_kernel || attr->exclude_hv ||
	    attr->exclude_idle || attr->exclude_host || attr->exclude_guest)
		return "the device cannot exclude a privilege level";
	if (mpmu_has_later_config(attr))
		return "config3 and later words must be zero";
	return NULL;
}

static const char *encode(struct mpmu *pmu, const struct perf_event *event,
			  struct mpmu_setting *setting)
{
	const struct perf_event *leader = event->group_leader;
	const struct perf_event_attr *own = &event->attr, *first = &leader->attr;
	u64 leader_config[] = { first->config, first->config1, first->config2 };
	u64 config[] = { own->config, own->config1, own->config2 };
	bool is_led = leader != event && leader->pmu == event->pmu;

	return mpmu_setting_init(setting, &pmu->layout, config, is_led ? leader_config : NULL);
}

static int compare(struct rb_node *a, const struct rb_node *b)
{
	return memcmp(&rb_entry(a, struct mpmu_request, node)->setting,
		      &rb_entry(b, struct mpmu_request, node)->setting,
		      sizeof(struct mpmu_setting));
}

/* Return a user of the request for @setting, which is made if it is the first. */
static struct mpmu_user *new_user(struct mpmu *pmu, const struct mpmu_setting *setting)
{
	struct mpmu_request *fresh = kzalloc(sizeof(*fresh), GFP_KERNEL);
	struct mpmu_user *user = fresh ? kzalloc(sizeof(*user), GFP_KERNEL) : NULL;

	if (user) {
		fresh->setting = *setting;
		user->request = rb_entry(rb_find_add(&fresh->node, &pmu->requests, compare) ?:
					 &fresh->node, struct mpmu_request, node);
		user->request->events++;
	}
	if (!user || user->request != fresh)
		kfree(fresh);
	return user;
}

static void free_user(struct mpmu *pmu, struct mpmu_user *user)
{
	if (!--user->request->events) {
		rb_erase(&user->request->node, &pmu->requests);
		kfree(user->request);
	}
	kfree(user);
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
	if (trial->members++ && !pmu->desc.global.size && READ_ONCE(mpmu_strict_groups))
		return "strict_groups is set, and the device cannot start counters together";
	if (user->request->validated == trial->serial)
		return NULL;
	user->request->validated = trial->serial;
	return mpmu_plan_add(&trial->plan, &pmu->layout, &user->request->setting);
}

static const char *check_group(struct mpmu *pmu, struct perf_event *event)
{
	struct trial trial = { .pmu = pmu, .serial = mpmu_next_serial(pmu) };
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

static void destroy(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);

	mutex_lock(&mpmu_open_lock);
	free_user(pmu, event->pmu_private);
	if (!--pmu->nr_events && pmu->parked)
		mpmu_reap_soon();
	mutex_unlock(&mpmu_open_lock);
}

static int admit(struct mpmu *pmu, struct perf_event *event, const struct mpmu_setting *setting)
{
	unsigned int halted = READ_ONCE(pmu->halted);
	struct mpmu_user *user;
	const char *why;

	if (halted & MPMU_GONE)
		return refuse(pmu, -ENODEV, "the device has been removed");
	if (halted & MPMU_UNPOWERED)
		return refuse(pmu, -ENODEV, "all of the device's CPUs are offline");
	user = new_user(pmu, setting);
	if (!user)
		return -ENOMEM;
	user->event = event;
	event->pmu_private = user;
	why = check_group(pmu, event);
	if (why) {
		free_user(pmu, user);
		return refuse(pmu, -EINVAL, why);
	}

	pmu->nr_events++;
	pmu->was_opened = true;
	mpmu_irq_unmask(pmu->irq_group);
	event->cpu = pmu->cpu;
	event->destroy = destroy;
	/* A device that is tied to some CPUs may be out of the others' reach. */
	if (!pmu->firmware.has_affinity)
		event->event_caps |= PERF_EV_CAP_READ_ACTIVE_PKG;
	return 0;
}

int mpmu_event_init(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);
	struct mpmu_setting setting;
	const char *why;
	int ret;

	if (event->attr.type != pmu->pmu.type)
		return -ENOENT;
	if (is_sampling_event(event))
		return refuse(pmu, -EOPNOTSUPP, "the device cannot sample");
	why = check_attr(event) ?: encode(pmu, event, &setting);
	if (why)
		return refuse(pmu, -EINVAL, why);

	mutex_lock(&mpmu_open_lock);
	ret = admit(pmu, event, &setting);
	mutex_unlock(&mpmu_open_lock);
	return ret;
}
