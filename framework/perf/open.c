// SPDX-License-Identifier: GPL-2.0-only
/* Opening and closing events. An open touches no register, and ignores what is running. */
#include <linux/delay.h>
#include <linux/sched/signal.h>

#include "lock.h"
#include "trace.h"

/* Covers the open events of all PMUs. */
DEFINE_MUTEX(mpmu_open_lock);

static int refuse(struct mpmu *pmu, int error, const char *why)
{
	trace_mmio_pmu_refused(pmu, error, why);
	return error;
}

/* Take the terms "slice" and "slice_en", which are the core's own, out of @config. */
static const char *take_slice_terms(struct mpmu *pmu, u64 *config, int *slice)
{
	const struct mpmu_table *table = pmu->table;
	bool enabled = mpmu_field_get(&table->slice_enable_field, config);
	unsigned int number = mpmu_field_get(&table->slice_field, config);

	mpmu_field_set(&table->slice_enable_field, config, 0);
	mpmu_field_set(&table->slice_field, config, 0);

	if (number && !enabled)
		return "slice is given without slice_en";
	if (number >= pmu->regions[0].nr_copies)
		return "slice is beyond the last; see caps/slices";
	*slice = enabled ? number : MPMU_ALL_SLICES;
	return NULL;
}

static const struct mpmu_counter *count_of(const struct mpmu_table *table,
					   const struct mpmu_settings *settings)
{
	if (settings->pool)
		return &table->desc.counter;
	return table->layouts[settings->fixed].count;
}

/* Work out the event's @settings. Return NULL, or why the event is refused. */
static const char *encode_event(struct mpmu *pmu, struct mpmu_hw_event *ev,
				struct mpmu_settings *settings)
{
	struct perf_event *leader = ev->event->group_leader;
	const struct mpmu_table *table = pmu->table;
	struct mpmu_encoding encoding = { };
	u64 leader_config[MPMU_CONFIG_WORDS];
	const struct mpmu_counter *count;
	const char *why;
	int unused;

	if (leader != ev->event && leader->pmu == &pmu->pmu) {
		mpmu_get_config(&leader->attr, leader_config);
		take_slice_terms(pmu, leader_config, &unused);
		encoding.leader = leader_config;
	}

	mpmu_get_config(&ev->event->attr, encoding.config);
	why = take_slice_terms(pmu, encoding.config, &ev->slice);
	if (why)
		return why;
	why = mpmu_encode(table, &encoding);
	if (why)
		return why;

	/* A count in a common region has no slices. */
	count = count_of(table, &encoding.settings);
	if (count->value.page)
		ev->slice = MPMU_ALL_SLICES;
	else if (ev->slice == MPMU_ALL_SLICES && encoding.one_slice)
		ev->slice = 0;

	ev->takes_total = ev->slice == MPMU_ALL_SLICES && !count->weights;
	ev->multiplier = encoding.multiplier;
	memcpy(settings, &encoding.settings, sizeof(*settings));
	return NULL;
}

static bool same_config_words(const struct perf_event *a, const struct perf_event *b)
{
	u64 a_config[MPMU_CONFIG_WORDS], b_config[MPMU_CONFIG_WORDS];

	mpmu_get_config(&a->attr, a_config);
	mpmu_get_config(&b->attr, b_config);
	return !memcmp(a_config, b_config, sizeof(a_config));
}

/*
 * perf stat -C opens an event once for each CPU of its list, enables them all, and adds
 * the counts up. Each of them would count the whole device, so refuse all but the first.
 * A program that follows the cpumask file may reopen an event after the owner has changed.
 */
static bool is_duplicate(struct mpmu *pmu, const struct mpmu_hw_event *ev)
{
	const struct mpmu_hw_event *other;

	list_for_each_entry(other, &pmu->events, node) {
		if (other->opener != ev->opener || other->requested_cpu == ev->requested_cpu)
			continue;
		if (other->requested_owner && ev->requested_owner)
			continue;
		if (!READ_ONCE(other->was_scheduled) && same_config_words(other->event, ev->event))
			return true;
	}
	return false;
}

static struct mpmu_config *find_config(struct mpmu *pmu, const struct mpmu_settings *settings)
{
	struct mpmu_config *config;

	list_for_each_entry(config, &pmu->configs, node) {
		if (!memcmp(&config->settings, settings, sizeof(*settings)))
			return config;
	}
	return NULL;
}

/* Only a config that has a rival needs its filters compared each time that it is scheduled. */
static void find_rivals(struct mpmu *pmu, struct mpmu_config *config)
{
	struct mpmu_config *other;

	list_for_each_entry(other, &pmu->configs, node) {
		if (mpmu_settings_agree(pmu->table, &config->settings, &other->settings))
			continue;
		config->has_rival = true;
		WRITE_ONCE(other->has_rival, true);
	}
}

/* Put the event on the PMU's list. @new is used if no config is equal to it, or else freed. */
static void attach_event(struct mpmu *pmu, struct mpmu_hw_event *ev, struct mpmu_config *new)
{
	unsigned long flags;

	ev->config = find_config(pmu, &new->settings);
	if (ev->config) {
		kfree(new);
	} else {
		ev->config = new;
		find_rivals(pmu, new);
	}

	flags = mpmu_lock_irqsave(pmu);
	if (!ev->config->nr_open++)
		list_add_tail(&ev->config->node, &pmu->configs);
	list_add_tail(&ev->node, &pmu->events);
	mpmu_unlock_irqrestore(pmu, flags);
}

/* Take the event off the PMU's list, and free it. */
static void detach_event(struct mpmu *pmu, struct mpmu_hw_event *ev)
{
	struct mpmu_config *config = ev->config;
	unsigned long flags;

	/* Only an event that is closed just as a migration begins still has its counter. */
	if (READ_ONCE(ev->counter))
		mpmu_call_on_owner(pmu, mpmu_stop_migrating);

	flags = mpmu_lock_irqsave(pmu);
	list_del(&ev->node);
	if (!--config->nr_open)
		list_del(&config->node);
	mpmu_unlock_irqrestore(pmu, flags);

	if (!config->nr_open)
		kfree(config);
	kfree(ev);
}

static void mpmu_event_destroy(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);

	mutex_lock(&mpmu_open_lock);
	detach_event(pmu, event->pmu_private);
	if (!--pmu->nr_events)
		mpmu_end_use(pmu, event);
	mutex_unlock(&mpmu_open_lock);
}

/* Return the event's state, attached to the PMU, or an ERR_PTR(). */
static struct mpmu_hw_event *create_event(struct mpmu *pmu, struct perf_event *event)
{
	struct mpmu_hw_event *ev = kzalloc(sizeof(*ev), GFP_KERNEL);
	struct mpmu_config *config = kzalloc(sizeof(*config), GFP_KERNEL);
	const char *why;
	int ret;

	if (!ev || !config) {
		ret = refuse(pmu, -ENOMEM, "out of memory");
		goto err_free;
	}
	ev->event = event;
	ev->opener = task_tgid_nr(current);
	ev->requested_cpu = event->cpu;
	ev->requested_owner = event->cpu == pmu->cpu;

	why = encode_event(pmu, ev, &config->settings);
	if (!why && is_duplicate(pmu, ev))
		why = "this process has opened the same event for another CPU";
	if (why) {
		ret = refuse(pmu, -EINVAL, why);
		goto err_free;
	}

	attach_event(pmu, ev, config);
	return ev;

err_free:
	kfree(config);
	kfree(ev);
	return ERR_PTR(ret);
}

/* Under mpmu_migrate_lock and mpmu_open_lock */
static int open_event(struct mpmu *pmu, struct perf_event *event)
{
	unsigned int down = READ_ONCE(pmu->down);
	struct mpmu_hw_event *ev;
	int ret;

	if (down & MPMU_REMOVED)
		return refuse(pmu, -ENODEV, "the device has been removed");
	if (down & MPMU_UNPOWERED)
		return refuse(pmu, -ENODEV, "all of the device's CPUs are offline");
	/* BEGIN not in mainline */
	if (pmu->in_selftest)
		return refuse(pmu, -EBUSY, "mmio-pmu check is using the device");
	/* END not in mainline */

	ev = create_event(pmu, event);
	if (IS_ERR(ev))
		return PTR_ERR(ev);

	/* A new leader has no context yet, so its siblings must not be walked. */
	if (event->group_leader != event) {
		const char *why = mpmu_check_group(pmu, ev);

		if (why) {
			detach_event(pmu, ev);
			return refuse(pmu, -EINVAL, why);
		}
		mpmu_mend_leader(event->group_leader, &pmu->pmu); /* not in mainline */
	}

	if (!pmu->nr_events) {
		ret = mpmu_begin_use(pmu);
		if (ret) {
			detach_event(pmu, ev);
			return refuse(pmu, ret, "the device cannot be set up");
		}
	}
	pmu->nr_events++;

	event->pmu_private = ev;
	event->cpu = pmu->cpu;
	event->destroy = mpmu_event_destroy;
	if (pmu->read_in_package)
		event->event_caps |= PERF_EV_CAP_READ_ACTIVE_PKG;
	return 0;
}

int mpmu_event_init(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);
	int ret;

	if (event->attr.type != pmu->pmu.type)
		return -ENOENT;
	if (is_sampling_event(event))
		return refuse(pmu, -EOPNOTSUPP, "the device cannot sample");
	if (event->cpu < 0 || event->attach_state & PERF_ATTACH_TASK)
		return refuse(pmu, -EINVAL, "the device cannot count for one task");
	if (event_has_any_exclude_flag(event))
		return refuse(pmu, -EINVAL, "the device cannot exclude a privilege level");
	if (mpmu_has_later_config(&event->attr))
		return refuse(pmu, -EINVAL, "config4 and later words must be zero");

	/*
	 * For a member of a group, perf holds the leader's context mutex here. A migration
	 * needs that mutex, so back out of the system call instead of waiting for one.
	 */
	if (event->group_leader == event) {
		down_read(&mpmu_migrate_lock);
	} else if (!down_read_trylock(&mpmu_migrate_lock)) {
		usleep_range(500, 1000);
		return restart_syscall();
	}

	mutex_lock(&mpmu_open_lock);
	ret = open_event(pmu, event);
	mutex_unlock(&mpmu_open_lock);
	up_read(&mpmu_migrate_lock);
	return ret;
}
