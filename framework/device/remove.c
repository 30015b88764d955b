// SPDX-License-Identifier: GPL-2.0-only
/*
 * Removing a PMU, but never from under perf.
 *
 * Older kernels do not detach a PMU's events when it is unregistered. No kernel detaches
 * a "leftover": a software event that was once in a group with one of the PMU's, and has
 * stayed in its context. While either remains, a removed PMU is "parked": it is halted,
 * but stays registered. A work item "reaps" it once perf has let go.
 */
#include <linux/kmemleak.h>

#include "device.h"

/* BEGIN not in mainline */
/* perf tells a PMU nothing when a leftover closes. */
#define LEFTOVER_POLL	(HZ / 5)
/* END not in mainline */

/* Serializes probes and removals. */
DEFINE_MUTEX(mpmu_devices_lock);

/* BEGIN not in mainline */
/* The PMUs that are parked, or that pin their module for leftovers; under mpmu_open_lock */
static LIST_HEAD(to_reap);

static void reap(struct work_struct *work);
static DECLARE_DELAYED_WORK(reap_work, reap);

bool mpmu_is_parked(phys_addr_t address)
{
	struct mpmu_device *device;
	bool found = false;

	mutex_lock(&mpmu_open_lock);
	list_for_each_entry(device, &to_reap, reap_node) {
		if (device->parked && device->address == address)
			found = true;
	}
	mutex_unlock(&mpmu_open_lock);
	return found;
}

/* END not in mainline */

/* After this, no register is touched and no event is opened. */
static void detach_hardware(struct mpmu_device *device)
{
	struct mpmu_child *child = device->child; /* not in mainline */
	struct mpmu *pmu = &device->pmu;

	cpus_read_lock();
	mutex_lock(&mpmu_open_lock);
	mpmu_halt_for_good(pmu);
	mpmu_power_down(device);
	mutex_unlock(&mpmu_open_lock);

	/* The work may be enabling the group's interrupt. */
	irq_work_sync(&pmu->notify_work);
	mpmu_irq_group_leave(device);
	cpus_read_unlock();
	hrtimer_cancel(&pmu->timer);

	/* BEGIN not in mainline */
	if (child) {
		RCU_INIT_POINTER(child->pmu, NULL);
		synchronize_rcu();
	}
	/* END not in mainline */
}

/* BEGIN not in mainline */
/*
 * A perf core that does not detach events reads their struct pmu for a moment after
 * destroy(), without sleeping. Wait for that. Return false if there is no way to.
 */
static bool wait_for_last_close(struct mpmu_device *device)
{
	struct module *owner = device->probe.owner;

	if (MPMU_PERF_DETACHES_EVENTS || !device->was_opened)
		return true;
	/* perf's last read drops the module, so one that is being unloaded has none left. */
	if (owner && !module_is_live(owner))
		return true;

	synchronize_rcu_tasks();
	/* Without Tasks RCU that was plain RCU, which does not wait for preemptible code. */
	return IS_ENABLED(CONFIG_TASKS_RCU) || !IS_ENABLED(CONFIG_PREEMPT_COUNT);
}

/* END not in mainline */

/* Free a device that perf does not know, from any stage of its probe. */
void mpmu_device_free(struct mpmu_device *device)
{
	if (device->group)
		detach_hardware(device);

	mpmu_sysfs_free(device);
	mpmu_name_put(device);
	mpmu_table_free(device->table);
	kfree(device->pmu.regions);
	kfree(device->probe.storage);
	kfree(device->device_name);
	kfree(device->firmware_path);

	if (wait_for_last_close(device))
		kfree(device);
	else
		kmemleak_ignore(device);
}

/* BEGIN not in mainline */
static void unregister_pmu(struct mpmu_device *device)
{
	struct module *pinned;

	mpmu_end_rotation(&device->pmu.pmu);
	perf_pmu_unregister(&device->pmu.pmu);

	mutex_lock(&mpmu_open_lock);
	list_del(&device->reap_node);
	pinned = device->pinned_module;
	mutex_unlock(&mpmu_open_lock);

	mpmu_device_free(device);
	module_put(pinned);
}

static void reap(struct work_struct *work)
{
	struct mpmu_device *device, *next;
	LIST_HEAD(unused);

	mutex_lock(&mpmu_devices_lock);

	/* A migration would hide events from mpmu_perf_users(). */
	down_read(&mpmu_migrate_lock);
	mutex_lock(&mpmu_open_lock);
	list_for_each_entry_safe(device, next, &to_reap, reap_node) {
		/* The last close brings the work back. */
		if (device->pmu.nr_events)
			continue;

		if (mpmu_perf_users(&device->pmu.pmu)) {
			queue_delayed_work(system_freezable_wq, &reap_work, LEFTOVER_POLL);
		} else if (device->parked) {
			list_move(&device->reap_node, &unused);
		} else {
			list_del_init(&device->reap_node);
			module_put(device->pinned_module);
			device->pinned_module = NULL;
		}
	}
	mutex_unlock(&mpmu_open_lock);
	up_read(&mpmu_migrate_lock);

	list_for_each_entry_safe(device, next, &unused, reap_node)
		unregister_pmu(device);
	mutex_unlock(&mpmu_devices_lock);

	/* A device may be waiting for the name of its parked PMU. */
	mpmu_retry_probes();
}

/* Call this before a module goes whose tables a parked PMU may point into. */
void mpmu_reap_flush(void)
{
	flush_delayed_work(&reap_work);
}

static void pin_module(struct mpmu_device *device)
{
	if (device->pinned_module)
		return;

	device->pinned_module = device->probe.owner;
	__module_get(device->pinned_module);
}

static void queue_for_reaping(struct mpmu_device *device)
{
	list_move(&device->reap_node, &to_reap);
	mod_delayed_work(system_freezable_wq, &reap_work, 0);
}

static bool may_have_leftovers(struct mpmu *pmu, const struct perf_event *closing)
{
	/* An event that perf refused after event_init() never had a context. */
	unsigned int own = closing->ctx ? 1 : 0;
	unsigned int users;

	/* During a migration the users cannot be counted. */
	if (!down_read_trylock(&mpmu_migrate_lock))
		return true;
	users = mpmu_perf_users(&pmu->pmu);
	up_read(&mpmu_migrate_lock);
	return users > own;
}

/*
 * Under mpmu_open_lock, at the last close. @closing, unless it is NULL, still pins the
 * table's module. Leftovers do not, so the PMU takes a reference for them.
 */
void mpmu_reap_if_needed(struct mpmu_device *device, const struct perf_event *closing)
{
	if (closing && may_have_leftovers(&device->pmu, closing)) {
		pin_module(device);
		queue_for_reaping(device);
	} else if (!list_empty(&device->reap_node)) {
		queue_for_reaping(device);
	}
}

/* Return true if perf_pmu_unregister() will leave no event behind. @context is locked, or NULL. */
static bool prepare_to_unregister(struct mpmu *pmu, struct perf_event_context *context)
{
	struct mpmu_hw_event *ev;

	if (mpmu_perf_users(&pmu->pmu) != pmu->nr_events)
		return false;

	list_for_each_entry(ev, &pmu->events, node) {
		if (!MPMU_PERF_DETACHES_EVENTS || !context || ev->event->ctx != context)
			return false;
		mpmu_prepare_detach(ev->event);
	}
	return true;
}

static void park_if_in_use(struct mpmu_device *device)
{
	struct perf_event_context *context = mpmu_events_context(&device->pmu);

	if (context)
		mutex_lock(&context->mutex);
	mutex_lock(&mpmu_open_lock);

	if (device->was_opened && !prepare_to_unregister(&device->pmu, context)) {
		device->parked = true;
		/* A parent driver's module would unload without calling mpmu_reap_flush(). */
		if (device->child)
			pin_module(device);
		queue_for_reaping(device);
	}

	mutex_unlock(&mpmu_open_lock);
	if (context)
		mutex_unlock(&context->mutex);
}

/* END not in mainline */

/* The devm action that undoes mpmu_probe() */
void mpmu_remove(void *data)
{
	struct mpmu_device *device = data;
	struct device *pmu_dev = device->pmu.pmu.dev;

	mutex_lock(&mpmu_devices_lock);
	detach_hardware(device);
	park_if_in_use(device);

	/* In sysfs, a parked PMU must not stay below the device that is going. */
	if (!device->parked)
		unregister_pmu(device);
	else if (pmu_dev->parent)
		device_move(pmu_dev, NULL, DPM_ORDER_NONE);
	mutex_unlock(&mpmu_devices_lock);
}
