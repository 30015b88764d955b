// SPDX-License-Identifier: GPL-2.0-only
/* Opening and closing events. Nothing here depends on what is running. */
#include <linux/delay.h>
#include <linux/sched/signal.h>

#include "trace.h"

/* Held for writing while PMUs move between CPUs, so that no event is sent to the old one. */
DECLARE_RWSEM(mpmu_move_lock);

/* Covers the open events of all PMUs. */
DEFINE_MUTEX(mpmu_open_lock);
EXPORT_SYMBOL_GPL(mpmu_open_lock);

static int refuse(struct mpmu *pmu, int error, const char *why)
{
	trace_mmio_pmu_refused(pmu, error, why);
	return error;
}

static void destroy(struct perf_event *event)
{
	struct mpmu *pmu = to_mpmu(event->pmu);

	mutex_lock(&mpmu_open_lock);
	mpmu_detach(pmu, event->pmu_private);
	if (!--pmu->nr_events)
		pmu->last_close(pmu, event);
	mutex_unlock(&mpmu_open_lock);
}

static int admit(struct mpmu *pmu, struct perf_event *event)
{
	const char *why = "out of memory";
	int ret;

	if (pmu->halted & MPMU_GONE)
		return refuse(pmu, -ENODEV, "the device has been removed");
	if (pmu->halted & MPMU_UNPOWERED)
		return refuse(pmu, -ENODEV, "all of the device's CPUs are offline");
	if (READ_ONCE(pmu->halted) & MPMU_DEAD)
		return refuse(pmu, -ENODEV, "the device has failed; see the kernel log");
	if (pmu->borrowed)
		return refuse(pmu, -EBUSY, "mmio-pmu check is using the device");
	ret = mpmu_attach(pmu, event, &why);
	if (ret)
		return refuse(pmu, ret, why);
	ret = pmu->nr_events ? 0 : pmu->first_open(pmu);
	if (ret) {
		mpmu_detach(pmu, event->pmu_private);
		return refuse(pmu, ret, "the device cannot be set up");
	}

	pmu->nr_events++;
	event->cpu = pmu->cpu;
	event->destroy = destroy;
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
		return refuse(pmu, -EINVAL, "config3 and later words must be zero");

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
	bool opening = false;

	mutex_lock(&mpmu_open_lock);
	mpmu_for_each_user(user, pmu)
		opening |= !READ_ONCE(user->event->ctx);
	mutex_unlock(&mpmu_open_lock);
	return opening;
}
