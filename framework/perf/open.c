// SPDX-License-Identifier: GPL-2.0-only
/* Opening and closing events. Nothing here depends on what is running. */
#include <linux/delay.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/sched/signal.h>

#include "compat/perf-bugs.h"
#include "perf.h"

/* Covers the open events of all PMUs. */
DEFINE_MUTEX(mpmu_open_lock);
/* Held for writing while PMUs move between CPUs, so that no event is sent to the old one. */
DECLARE_RWSEM(mpmu_move_lock);

bool mpmu_strict_groups;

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
	list_del(&event->active_entry);
	if (!--pmu->nr_events)
		pmu->last_close(pmu, event);
	mutex_unlock(&mpmu_open_lock);
}

static int admit(struct mpmu *pmu, struct perf_event *event, const struct mpmu_setting *setting)
{
	unsigned int halted = READ_ONCE(pmu->halted);
	struct mpmu_user *user;
	const char *why;
	int ret;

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
	if (why)
		ret = refuse(pmu, -EINVAL, why);
	else
		ret = pmu->nr_events ? 0 : pmu->first_open(pmu);
	if (ret) {
		free_user(pmu, user);
		return ret;
	}

	pmu->nr_events++;
	list_add(&event->active_entry, &pmu->events);
	event->cpu = pmu->cpu;
	event->destroy = destroy;
	if (pmu->read_in_package)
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

	if (event->group_leader == event) {
		down_read(&mpmu_move_lock);
	} else if (!down_read_trylock(&mpmu_move_lock)) {
		/* The move needs the leader's context mutex, which perf holds around this call. */
		usleep_range(500, 1000);
		return restart_syscall();
	}
	mutex_lock(&mpmu_open_lock);
	ret = admit(pmu, event, &setting);
	mutex_unlock(&mpmu_open_lock);
	up_read(&mpmu_move_lock);
	return ret;
}

/* True if an event has been given its CPU, but perf has yet to install it there. */
bool mpmu_is_opening(struct mpmu *pmu)
{
	struct perf_event *event;
	bool opening = false;

	mutex_lock(&mpmu_open_lock);
	list_for_each_entry(event, &pmu->events, active_entry)
		opening |= !READ_ONCE(event->ctx);
	mutex_unlock(&mpmu_open_lock);
	return opening;
}
