// SPDX-License-Identifier: GPL-2.0-only
/* The CPU that owns a PMU's events, interrupt and timer, and CPU hotplug. */
#include <linux/iopoll.h>
#include <linux/sched/isolation.h>

#include "device.h"

/* An open may itself be waiting for the hotplug lock, so it cannot be awaited for ever. */
#define OPEN_TIMEOUT_US		(5 * USEC_PER_SEC)

/* What makes a CPU a good owner. Each outweighs all those before it. */
enum merit {
	SAME_NODE	= BIT(0),
	NEAR		= BIT(1),
	HOUSEKEEPING	= BIT(2),
	POWERS_DEVICE	= BIT(3),
};

/* Changed under mpmu_devices_lock and cpus_read_lock(); hotplug excludes both. */
static LIST_HEAD(groups);
static DEFINE_XARRAY(groups_by_irq);

/* The PMUs of a group have the same affinity, so the first stands for all. */
#define first_of(group)	mpmu_member_after((group)->devices)

static unsigned int merits(const struct mpmu_device *device, int cpu)
{
	bool isolated;

	rcu_read_lock();
	isolated = !housekeeping_cpu(cpu, HK_TYPE_DOMAIN) || !housekeeping_cpu(cpu, HK_TYPE_TIMER);
	rcu_read_unlock();
	return (cpu_to_node(cpu) == device->node ? SAME_NODE : 0) | (isolated ? 0 : HOUSEKEEPING) |
	       (cpumask_test_cpu(cpu, &device->near) ? NEAR : 0) |
	       (cpumask_test_cpu(cpu, &device->affinity) ? POWERS_DEVICE : 0);
}

void mpmu_note_if_near(void *data)
{
	struct mpmu_device *device = data;

	if (device->probe.is_near && device->probe.is_near(device->probe.location))
		cpumask_set_cpu(smp_processor_id(), &device->near);
}

/* If none of a PMU's own CPUs is left, this is where its events wait. */
static int best_cpu(const struct mpmu_device *device, int excluded)
{
	int cpu, best = -1;

	for_each_online_cpu(cpu)
		if (cpu != excluded && (best < 0 || merits(device, cpu) > merits(device, best)))
			best = cpu;
	return best;
}

static int move(struct mpmu_irq_group *group, int to)
{
	bool had_power = merits(first_of(group), group->cpu) & POWERS_DEVICE;
	bool has_power = merits(first_of(group), to) & POWERS_DEVICE;
	int from = group->cpu;
	bool opening;

	/* perf would install such an event on the old CPU, where it would never count. */
	mpmu_for_each_member(device, group)
		if (read_poll_timeout(mpmu_is_opening, opening, !opening, USEC_PER_MSEC,
				      OPEN_TIMEOUT_US, false, &device->pmu))
			return -EBUSY;

	group->cpu = to;
	/* The device may come back with its interrupt raised. */
	if (group->irq && had_power && !has_power)
		disable_irq(group->irq);
	mpmu_for_each_member(device, group) {
		struct mpmu *pmu = &device->pmu;

		WRITE_ONCE(pmu->cpu, to);
		if (had_power && !has_power)
			mpmu_halt(pmu, MPMU_UNPOWERED);
		if (!had_power && has_power)
			mpmu_resume(pmu, MPMU_UNPOWERED);
		/* This stops every counter, and with them the poll timer. It waits for RCU. */
		if (READ_ONCE(pmu->nr_events))
			perf_pmu_migrate_context(&pmu->pmu, from, to);
	}
	if (group->irq)
		irq_set_affinity(group->irq, cpumask_of(to));
	if (group->irq && !had_power && has_power)
		enable_irq(group->irq);
	return 0;
}

/* Migration loses counts and enables disabled events, which locality alone is not worth. */
static bool should_move(struct mpmu_irq_group *group, int to)
{
	unsigned int now = merits(first_of(group), group->cpu), then = merits(first_of(group), to);

	mpmu_for_each_member(device, group)
		if (READ_ONCE(device->pmu.nr_events) && (now ^ then) < HOUSEKEEPING)
			return false;
	return then > now;
}

int mpmu_cpu_comes(unsigned int cpu)
{
	struct mpmu_irq_group *group;

	down_write(&mpmu_move_lock);
	list_for_each_entry(group, &groups, node) {
		mpmu_for_each_member(device, group)
			mpmu_note_if_near(device);
		if (should_move(group, cpu))
			move(group, cpu);
	}
	up_write(&mpmu_move_lock);
	queue_work(system_freezable_wq, &mpmu_retry_work);
	return 0;
}

int mpmu_cpu_goes(unsigned int cpu)
{
	struct mpmu_irq_group *group;
	int ret = 0;

	down_write(&mpmu_move_lock);
	list_for_each_entry(group, &groups, node)
		if (!ret && group->cpu == cpu)
			ret = move(group, best_cpu(first_of(group), cpu));
	up_write(&mpmu_move_lock);
	/* The CPU stays, so the PMUs that have lost power with it get it back. */
	if (ret)
		mpmu_cpu_comes(cpu);
	return ret;
}

/* @irq is 0 for none. If it proves unusable, the PMU's group has none either. */
int mpmu_irq_group_join(struct mpmu_device *device, int irq)
{
	struct mpmu_irq_group *sharers = xa_load(&groups_by_irq, irq), *group = sharers;

	if (!sharers || sharers->stuck ||
	    !cpumask_equal(&first_of(sharers)->affinity, &device->affinity)) {
		group = kzalloc(sizeof(*group), GFP_KERNEL);
		if (!group)
			return -ENOMEM;
		INIT_LIST_HEAD(&group->devices);
		list_add_tail(&group->node, &groups);
		group->cpu = best_cpu(device, -1);
		if (irq && !sharers)
			mpmu_irq_request(group, irq);
		/* If this fails, other PMUs on the line find it taken, and are polled. */
		if (group->irq)
			xa_store(&groups_by_irq, irq, group, GFP_KERNEL);
	}
	device->group = group;
	device->pmu.cpu = group->cpu;
	list_add_tail_rcu(&device->group_node, &group->devices);
	return 0;
}

void mpmu_irq_group_leave(struct mpmu_device *device)
{
	struct mpmu_irq_group *group = xchg(&device->group, NULL);

	list_del_rcu(&device->group_node);
	synchronize_irq(group->irq);
	if (!list_empty(&group->devices))
		return;
	xa_erase(&groups_by_irq, group->irq);
	if (group->irq)
		free_irq(group->irq, group);
	list_del(&group->node);
	kfree(group);
}
