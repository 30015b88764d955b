// SPDX-License-Identifier: GPL-2.0-only
/* Opening and closing events. Nothing here depends on what is running. */
#include <linux/delay.h>
#include <linux/mutex.h>
#include <linux/rwsem.h>
#include <linux/sched/signal.h>

#include "perf.h"
#include "trace.h"

/* Covers the open events of all PMUs. */
DEFINE_MUTEX(mpmu_open_lock);
/* Held for writing while PMUs move between CPUs, so that no event is sent to the old one. */
DECLARE_RWSEM(mpmu_move_lock);

static int refuse(struct mpmu *pmu, int error, const char *why)
{
	trace_mmio_pmu_refused(pmu, error, why);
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

static void destroy(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);

	mutex_lock(&mpmu_open_lock);
	mpmu_detach(pmu, event);
	list_del(&event->active_entry);
	if (!--pmu->nr_events)
		pmu->last_close(pmu, event);
	mutex_unlock(&mpmu_open_lock);
}

static int admit(struct mpmu *pmu, struct perf_event *event)
{
	unsigned int halted = READ_ONCE(pmu->halted);
	const char *why;
	int ret;

	if (halted & MPMU_GONE)
		return refuse(pmu, -ENODEV, "the device has been removed");
	if (halted & MPMU_UNPOWERED)
		return refuse(pmu, -ENODEV, "all of the device's CPUs are offline");
	if (halted & MPMU_DEAD)
		return refuse(pmu, -ENODEV, "the device has failed; see the kernel log");
	if (pmu->borrowed)
		return refuse(pmu, -EBUSY, "mmio-pmu check is using the device");
	ret = mpmu_attach(pmu, event, &why);
	if (ret)
		return why ? refuse(pmu, ret, why) : ret;
	ret = pmu->nr_events ? 0 : pmu->first_open(pmu);
	if (ret) {
		mpmu_detach(pmu, event);
		return refuse(pmu, ret, "the device cannot be set up");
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
	const char *why;
	int ret;

	if (event->attr.type != pmu->pmu.type)
		return -ENOENT;
	if (is_sampling_event(event))
		return refuse(pmu, -EOPNOTSUPP, "the device cannot sample");
	why = check_attr(event);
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
	ret = admit(pmu, event);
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
