// SPDX-License-Identifier: GPL-2.0-only
/* The CPU that owns a PMU's events, interrupt and timer, and CPU hotplug. */
#include <linux/interrupt.h>
#include <linux/iopoll.h>
#include <linux/sched/isolation.h>
#include <linux/topology.h>
#include <linux/xarray.h>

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
static struct mpmu_device *first_of(struct mpmu_irq_group *group)
{
	return list_first_entry(&group->devices, struct mpmu_device, irq_group_node);
}

static unsigned int merits(const struct mpmu_device *device, int cpu)
{
	unsigned int sum = cpu_to_node(cpu) == device->node ? SAME_NODE : 0;

	if (device->near && cpumask_test_cpu(cpu, device->near))
		sum |= NEAR;
	rcu_read_lock();
	if (housekeeping_cpu(cpu, HK_TYPE_DOMAIN) && housekeeping_cpu(cpu, HK_TYPE_TIMER))
		sum |= HOUSEKEEPING;
	rcu_read_unlock();
	return cpumask_test_cpu(cpu, mpmu_affinity(device)) ? sum | POWERS_DEVICE : sum;
}

static void note_if_near(void *data)
{
	struct mpmu_device *device = data;

	if (device->near && device->is_near(device->location))
		cpumask_set_cpu(smp_processor_id(), device->near);
}

int mpmu_find_near_cpus(struct mpmu_device *device, const struct mpmu_probe *probe)
{
	if (!probe->is_near)
		return 0;
	device->is_near = probe->is_near;
	device->location = probe->location;
	device->near = kzalloc(cpumask_size(), GFP_KERNEL);
	if (!device->near)
		return -ENOMEM;
	on_each_cpu(note_if_near, device, true);
	if (device->node == NUMA_NO_NODE && !cpumask_empty(device->near))
		device->node = cpu_to_node(cpumask_first(device->near));
	return 0;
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
	struct mpmu_device *device;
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
	struct mpmu_device *device;

	mpmu_for_each_member(device, group)
		if (READ_ONCE(device->pmu.nr_events) && (now ^ then) < HOUSEKEEPING)
			return false;
	return then > now;
}

int mpmu_cpu_comes(unsigned int cpu)
{
	struct mpmu_irq_group *group;
	struct mpmu_device *device;

	down_write(&mpmu_move_lock);
	list_for_each_entry(group, &groups, node) {
		mpmu_for_each_member(device, group)
			note_if_near(device);
		if (should_move(group, cpu))
			move(group, cpu);
	}
	up_write(&mpmu_move_lock);
	mpmu_retry_soon();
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

static struct mpmu_irq_group *group_for(struct mpmu_device *device, int irq)
{
	struct mpmu_irq_group *sharers = xa_load(&groups_by_irq, irq), *group;

	if (sharers && !sharers->stuck &&
	    cpumask_equal(mpmu_affinity(first_of(sharers)), mpmu_affinity(device)))
		return sharers;

	group = kzalloc(sizeof(*group), GFP_KERNEL);
	if (!group)
		return NULL;
	INIT_LIST_HEAD(&group->devices);
	group->cpu = best_cpu(device, -1);
	if (irq && !sharers)
		mpmu_irq_request(group, irq);
	/* If this fails, other PMUs on the line find it taken, and are polled. */
	if (group->irq)
		xa_store(&groups_by_irq, irq, group, GFP_KERNEL);
	list_add_tail(&group->node, &groups);
	return group;
}

/* The handler walks the list of PMUs without a lock, so it is kept out meanwhile. */
static void set_member(struct mpmu_irq_group *group, struct mpmu_device *device, bool member)
{
	if (group->irq)
		disable_irq(group->irq);
	if (member)
		list_add_tail(&device->irq_group_node, &group->devices);
	else
		list_del(&device->irq_group_node);
	if (group->irq)
		enable_irq(group->irq);
}

/* @irq is 0 for none. If it proves unusable, the PMU's group has none either. */
int mpmu_irq_group_join(struct mpmu_device *device, int irq)
{
	device->irq_group = group_for(device, irq);
	if (!device->irq_group)
		return -ENOMEM;
	device->pmu.cpu = device->irq_group->cpu;
	set_member(device->irq_group, device, true);
	return 0;
}

void mpmu_irq_group_leave(struct mpmu_device *device)
{
	struct mpmu_irq_group *group = device->irq_group;

	set_member(group, device, false);
	if (!list_empty(&group->devices))
		return;
	if (group->irq) {
		xa_erase(&groups_by_irq, group->irq);
		free_irq(group->irq, group);
	}
	list_del(&group->node);
	kfree(group);
}
