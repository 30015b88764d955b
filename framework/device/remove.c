// SPDX-License-Identifier: GPL-2.0-only
/*
 * Removing a PMU, but never from under perf. While perf has events in its
 * contexts that it will not detach, the PMU is "parked": halted, but registered.
 */
#include <linux/cpu.h>
#include <linux/kmemleak.h>
#include <linux/rcupdate.h>
#include <linux/workqueue.h>

#include "compat/perf-bugs.h"
#include "device.h"

/* perf tells a PMU nothing when a software event leaves its context. */
#define LEFTOVER_POLL	(HZ / 5)

/* Serializes probes and removals. */
DEFINE_MUTEX(mpmu_devices_lock);

/* The PMUs that are parked or pin their module; under mpmu_open_lock */
static LIST_HEAD(to_reap);

static void reap(struct work_struct *work);
static DECLARE_DELAYED_WORK(reap_work, reap);

bool mpmu_is_parked(phys_addr_t address)
{
	struct mpmu_device *device;
	bool found = false;

	mutex_lock(&mpmu_open_lock);
	list_for_each_entry(device, &to_reap, reap_node)
		found |= device->parked && device->address == address;
	mutex_unlock(&mpmu_open_lock);
	return found;
}

/* After this, no register is touched and no event is opened. */
void mpmu_take_down(struct mpmu_device *device)
{
	struct mpmu_child *child = device->child;
	bool in_use;

	cpus_read_lock();
	mutex_lock(&mpmu_open_lock);
	mpmu_on_owner(&device->pmu, mpmu_halt, MPMU_GONE);
	in_use = device->pmu.nr_events;
	device->child = NULL;
	mutex_unlock(&mpmu_open_lock);
	mpmu_irq_group_leave(device);
	cpus_read_unlock();
	hrtimer_cancel(&device->pmu.timer);

	if (in_use)
		mpmu_set_in_use(child, false);
	if (child) {
		RCU_INIT_POINTER(child->pmu, NULL);
		synchronize_rcu();
	}
}

/*
 * A perf core that does not detach events reads their PMU for a moment after
 * destroy(), without sleeping. Return whether all such readers have finished.
 */
static bool await_closers(struct mpmu_device *device)
{
	struct module *owner = device->pmu.pmu.module;

	/* The last of those reads drops the module, so one that unloads has none left. */
	if (MPMU_PERF_DETACHES_EVENTS || !device->was_opened || (owner && !module_is_live(owner)))
		return true;
	synchronize_rcu_tasks();
	/* Without Tasks RCU that was plain RCU, which does not wait for preemptible code. */
	return IS_ENABLED(CONFIG_TASKS_RCU) || !IS_ENABLED(CONFIG_PREEMPT_COUNT);
}

void mpmu_device_free(struct mpmu_device *device)
{
	mpmu_name_drop(device);
	mpmu_kind_put(device->kind);
	kfree(device->device_name);
	kfree(device->firmware_path);
	kfree(device->affinity);
	kfree(device->near);
	if (await_closers(device))
		kfree(device);
	else
		kmemleak_ignore(device);
}

static void pin(struct mpmu_device *device)
{
	if (!device->pins_module)
		__module_get(device->pmu.pmu.module);
	device->pins_module = true;
	list_move(&device->reap_node, &to_reap);
}

/* Return the module to put. */
static struct module *unpin(struct mpmu_device *device)
{
	struct module *pinned = device->pins_module ? device->pmu.pmu.module : NULL;

	device->pins_module = false;
	list_del_init(&device->reap_node);
	return pinned;
}

static void unregister_pmu(struct mpmu_device *device)
{
	struct module *pinned;

	mpmu_end_rotation(&device->pmu.pmu);
	perf_pmu_unregister(&device->pmu.pmu);
	mutex_lock(&mpmu_open_lock);
	pinned = unpin(device);
	mutex_unlock(&mpmu_open_lock);
	mpmu_device_free(device);
	module_put(pinned);
}

static void reap(struct work_struct *work)
{
	struct mpmu_device *device, *next;
	LIST_HEAD(unused);

	mutex_lock(&mpmu_devices_lock);
	down_read(&mpmu_move_lock);
	mutex_lock(&mpmu_open_lock);
	list_for_each_entry_safe(device, next, &to_reap, reap_node) {
		if (device->pmu.nr_events)
			continue;
		if (mpmu_perf_users(&device->pmu.pmu))
			queue_delayed_work(system_freezable_wq, &reap_work, LEFTOVER_POLL);
		else if (device->parked)
			list_move(&device->reap_node, &unused);
		else
			module_put(unpin(device));
	}
	mutex_unlock(&mpmu_open_lock);
	up_read(&mpmu_move_lock);

	list_for_each_entry_safe(device, next, &unused, reap_node) {
		unregister_pmu(device);
		mpmu_retry_soon();
	}
	mutex_unlock(&mpmu_devices_lock);
}

/* A module whose tables parked PMUs point into is about to go. */
void mpmu_reap_now(void)
{
	flush_delayed_work(&reap_work);
}

/*
 * @closing is the PMU's last event, and still pins the table's module. Take that
 * over if software events remain, or if a move prevents counting them.
 */
void mpmu_watch_leftovers(struct mpmu_device *device, const struct perf_event *closing)
{
	bool leftovers = true;

	if (down_read_trylock(&mpmu_move_lock)) {
		leftovers = mpmu_perf_users(&device->pmu.pmu) > !!closing->ctx;
		up_read(&mpmu_move_lock);
	}
	if (leftovers)
		pin(device);
	if (!list_empty(&device->reap_node))
		mod_delayed_work(system_freezable_wq, &reap_work, 0);
}

/* True if perf_pmu_unregister() will leave no event behind. The caller has locked @context. */
static bool prepare_to_unregister(struct mpmu *pmu, struct perf_event_context *context)
{
	struct perf_event *event;

	if (mpmu_perf_users(&pmu->pmu) != pmu->nr_events)
		return false;
	list_for_each_entry(event, &pmu->events, active_entry) {
		if (!MPMU_PERF_DETACHES_EVENTS || !context || event->ctx != context)
			return false;
		mpmu_prepare_detach(event);
	}
	return true;
}

static bool park(struct mpmu_device *device)
{
	struct perf_event_context *context;
	struct perf_event *event;

	/* A CPU's context outlives its events. */
	mutex_lock(&mpmu_open_lock);
	event = list_first_entry_or_null(&device->pmu.events, struct perf_event, active_entry);
	context = event ? READ_ONCE(event->ctx) : NULL;
	mutex_unlock(&mpmu_open_lock);

	if (context)
		mutex_lock(&context->mutex);
	mutex_lock(&mpmu_open_lock);
	device->parked = device->was_opened && !prepare_to_unregister(&device->pmu, context);
	/* A parent's module would unload without calling mpmu_reap_now(). */
	if (device->parked && device->has_parent)
		pin(device);
	else if (device->parked)
		list_move(&device->reap_node, &to_reap);
	mutex_unlock(&mpmu_open_lock);
	if (context)
		mutex_unlock(&context->mutex);
	return device->parked;
}

void mpmu_remove(void *data)
{
	struct mpmu_device *device = data;
	struct device *in_sysfs = device->pmu.pmu.dev;

	mutex_lock(&mpmu_devices_lock);
	mpmu_take_down(device);
	if (park(device)) {
		if (in_sysfs->parent)
			device_move(in_sysfs, NULL, DPM_ORDER_NONE);
		/* Its last event may be closing, too late to see it parked. */
		mod_delayed_work(system_freezable_wq, &reap_work, 0);
	} else {
		unregister_pmu(device);
	}
	mutex_unlock(&mpmu_devices_lock);
}
