// SPDX-License-Identifier: GPL-2.0-only
/*
 * Removing a PMU, but never from under perf. While perf has events in its
 * contexts that it will not detach, the PMU is "parked": halted, but registered.
 */
#include <linux/kmemleak.h>

#include "device.h"

/* perf tells a PMU nothing when a software event leaves its context. */
#define LEFTOVER_POLL	(HZ / 5)

/* Serializes probes and removals. */
DEFINE_MUTEX(mpmu_devices_lock);

/* The PMUs that are parked or pin their module; under mpmu_open_lock */
static LIST_HEAD(to_reap);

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

void mpmu_halt_for_good(void *pmu)
{
	mpmu_halt(pmu, MPMU_GONE);
}

/* After this, no register is touched and no event is opened. */
static void take_down(struct mpmu_device *device)
{
	struct mpmu_child *child = device->child;

	cpus_read_lock();
	mutex_lock(&mpmu_open_lock);
	smp_call_function_single(device->pmu.cpu, mpmu_halt_for_good, &device->pmu, true);
	if (device->pmu.nr_events)
		mpmu_set_in_use(child, false);
	device->child = NULL;
	mutex_unlock(&mpmu_open_lock);
	mpmu_irq_group_leave(device);
	cpus_read_unlock();
	hrtimer_cancel(&device->pmu.timer);

	if (child) {
		RCU_INIT_POINTER(child->pmu, NULL);
		synchronize_rcu();
	}
}

/* For a device that perf does not know, at any stage of its probe */
void mpmu_device_free(struct mpmu_device *device)
{
	if (device->group)
		take_down(device);
	xa_destroy(&mpmu_next_numbers);
	mpmu_kind_put(device->kind);
	kfree(device->pmu.plan);
	kfree(device->name);
	kfree(device->device_name);
	kfree(device->firmware_path);
	/*
	 * A perf core that does not detach events reads their PMU for a moment after destroy(),
	 * without sleeping. The last read drops the module, so one that unloads has none left.
	 */
	if (!MPMU_PERF_DETACHES_EVENTS && device->was_opened &&
	    (!device->probe.owner || module_is_live(device->probe.owner))) {
		synchronize_rcu_tasks();
		/* Without Tasks RCU that was plain RCU, which ignores preemptible code. */
		if (!IS_ENABLED(CONFIG_TASKS_RCU) && IS_ENABLED(CONFIG_PREEMPT_COUNT))
			return kmemleak_ignore(device);
	}
	kfree(device);
}

static void unregister_pmu(struct mpmu_device *device)
{
	struct module *pinned;

	mpmu_end_rotation(&device->pmu.pmu);
	perf_pmu_unregister(&device->pmu.pmu);
	mutex_lock(&mpmu_open_lock);
	list_del(&device->reap_node);
	pinned = device->pinned;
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
		if (mpmu_perf_users(&device->pmu.pmu)) {
			queue_delayed_work(system_freezable_wq, &mpmu_reap_work, LEFTOVER_POLL);
		} else if (device->parked) {
			list_move(&device->reap_node, &unused);
		} else {
			list_del_init(&device->reap_node);
			module_put(xchg(&device->pinned, NULL));
		}
	}
	mutex_unlock(&mpmu_open_lock);
	up_read(&mpmu_move_lock);

	list_for_each_entry_safe(device, next, &unused, reap_node)
		unregister_pmu(device);
	mutex_unlock(&mpmu_devices_lock);
	queue_work(system_freezable_wq, &mpmu_retry_work);
}

/* Flush it before a module goes whose tables parked PMUs point into. */
DECLARE_DELAYED_WORK(mpmu_reap_work, reap);

static void reap_when_unused(struct mpmu_device *device, bool pin)
{
	if (pin && !device->pinned) {
		device->pinned = device->probe.owner;
		__module_get(device->pinned);
	}
	list_move(&device->reap_node, &to_reap);
	mod_delayed_work(system_freezable_wq, &mpmu_reap_work, 0);
}

/*
 * @closing, unless it is NULL, was the PMU's last event and still pins the table's module.
 * Take that over if software events remain, or if a move prevents counting them.
 */
void mpmu_last_close(struct mpmu *pmu, const struct perf_event *closing)
{
	struct mpmu_device *device = to_mpmu_device(pmu);
	bool leftovers = closing;

	mpmu_halt(pmu, MPMU_UNUSED);
	mpmu_set_in_use(device->child, false);
	if (closing && down_read_trylock(&mpmu_move_lock)) {
		leftovers = mpmu_perf_users(&pmu->pmu) > !!closing->ctx;
		up_read(&mpmu_move_lock);
	}
	if (leftovers || !list_empty(&device->reap_node))
		reap_when_unused(device, leftovers);
}

/* True if perf_pmu_unregister() will leave no event behind. The caller has locked @context. */
static bool prepare_to_unregister(struct mpmu *pmu, struct perf_event_context *context)
{
	if (mpmu_perf_users(&pmu->pmu) != pmu->nr_events)
		return false;
	mpmu_for_each_user(user, pmu) {
		if (!MPMU_PERF_DETACHES_EVENTS || !context || user->event->ctx != context)
			return false;
		mpmu_prepare_detach(user->event);
	}
	return true;
}

void mpmu_remove(void *data)
{
	struct mpmu_device *device = data;
	/* A parent's module would unload without flushing mpmu_reap_work. */
	bool pin = device->child;
	struct perf_event_context *context;
	struct mpmu_user *user;

	mutex_lock(&mpmu_devices_lock);
	take_down(device);
	/* A CPU's context outlives its events. */
	mutex_lock(&mpmu_open_lock);
	user = list_first_entry_or_null(&device->pmu.users, struct mpmu_user, node);
	context = user ? READ_ONCE(user->event->ctx) : NULL;
	mutex_unlock(&mpmu_open_lock);

	if (context)
		mutex_lock(&context->mutex);
	mutex_lock(&mpmu_open_lock);
	device->parked = device->was_opened && !prepare_to_unregister(&device->pmu, context);
	if (device->parked)
		reap_when_unused(device, pin);
	mutex_unlock(&mpmu_open_lock);
	if (context)
		mutex_unlock(&context->mutex);

	if (!device->parked)
		unregister_pmu(device);
	else if (device->pmu.pmu.dev->parent)
		device_move(device->pmu.pmu.dev, NULL, DPM_ORDER_NONE);
	mutex_unlock(&mpmu_devices_lock);
}
