// SPDX-License-Identifier: GPL-2.0-only
/* Choosing the CPU that owns a PMU's events, interrupt and timer, and CPU hotplug. */
#include <linux/sched/isolation.h>

#include "device.h"

/* What makes a CPU a good owner. Each merit outweighs all those before it. */
enum merit {
	SAME_NODE	= BIT(0),
	NEAR		= BIT(1),
	HOUSEKEEPING	= BIT(2),
	POWERS_DEVICE	= BIT(3),
};

static unsigned int merits_of(const struct mpmu_device *device, int cpu)
{
	unsigned int merits = 0;

	if (cpu_to_node(cpu) == device->node)
		merits |= SAME_NODE;
	if (cpumask_test_cpu(cpu, &device->near))
		merits |= NEAR;
	if (cpumask_test_cpu(cpu, &device->affinity))
		merits |= POWERS_DEVICE;

	rcu_read_lock();
	if (housekeeping_cpu(cpu, HK_TYPE_DOMAIN) && housekeeping_cpu(cpu, HK_TYPE_TIMER))
		merits |= HOUSEKEEPING;
	rcu_read_unlock();
	return merits;
}

/* Runs on each CPU, at probe or when the CPU comes online. */
void mpmu_note_if_near(void *data)
{
	struct mpmu_device *device = data;

	if (device->probe.is_near && device->probe.is_near(device->probe.location))
		cpumask_set_cpu(smp_processor_id(), &device->near);
}

/* If all the CPUs that power the device are offline, this is where its events wait. */
int mpmu_best_cpu(const struct mpmu_device *device, int excluded)
{
	unsigned int best_merits = 0;
	int cpu, best = -1;

	for_each_online_cpu(cpu) {
		unsigned int merits = merits_of(device, cpu);

		if (cpu != excluded && (best < 0 || merits > best_merits)) {
			best = cpu;
			best_merits = merits;
		}
	}
	return best;
}

/* This runs on the CPU that goes offline or has come online, which has power for the device. */
static int move_group(struct mpmu_irq_group *group, int cpu)
{
	const struct cpumask *affinity = &mpmu_irq_group_first(group)->affinity;
	bool had_power = cpumask_test_cpu(group->cpu, affinity);
	bool has_power = cpumask_test_cpu(cpu, affinity);
	bool loses_power = had_power && !has_power;
	bool gains_power = has_power && !had_power;
	struct mpmu_device *device;
	int ret;

	list_for_each_entry(device, &group->devices, group_node) {
		ret = mpmu_wait_for_opens(&device->pmu);
		if (ret)
			return ret;
	}

	/* The device may come back with its interrupt raised. */
	if (group->irq && loses_power)
		disable_irq(group->irq);

	group->cpu = cpu;
	list_for_each_entry(device, &group->devices, group_node) {
		if (loses_power)
			mpmu_halt(&device->pmu, MPMU_UNPOWERED);
		mpmu_migrate(&device->pmu, cpu);
		if (gains_power)
			mpmu_resume(&device->pmu, MPMU_UNPOWERED);
	}

	if (group->irq) {
		irq_set_affinity(group->irq, cpumask_of(cpu));
		if (gains_power)
			enable_irq(group->irq);
	}
	return 0;
}

static bool has_events(struct mpmu_irq_group *group)
{
	struct mpmu_device *device;

	list_for_each_entry(device, &group->devices, group_node) {
		if (READ_ONCE(device->pmu.nr_events))
			return true;
	}
	return false;
}

static bool should_move(struct mpmu_irq_group *group, int cpu)
{
	const struct mpmu_device *device = mpmu_irq_group_first(group);
	unsigned int old = merits_of(device, group->cpu);
	unsigned int new = merits_of(device, cpu);

	/* A migration waits for RCU and changes the cpumask file, which locality is not worth. */
	if (has_events(group)) {
		old &= HOUSEKEEPING | POWERS_DEVICE;
		new &= HOUSEKEEPING | POWERS_DEVICE;
	}
	return new > old;
}

int mpmu_cpu_online(unsigned int cpu)
{
	struct mpmu_irq_group *group;
	struct mpmu_device *device;

	down_write(&mpmu_migrate_lock);
	list_for_each_entry(group, &mpmu_irq_groups, node) {
		list_for_each_entry(device, &group->devices, group_node)
			mpmu_note_if_near(device);
		/* If this fails, the group keeps the owner that it has. */
		if (should_move(group, cpu))
			move_group(group, cpu);
	}
	up_write(&mpmu_migrate_lock);

	mpmu_retry_probes();
	return 0;
}

int mpmu_cpu_offline(unsigned int cpu)
{
	struct mpmu_irq_group *group;
	int ret = 0;

	down_write(&mpmu_migrate_lock);
	list_for_each_entry(group, &mpmu_irq_groups, node) {
		if (group->cpu != cpu)
			continue;
		ret = move_group(group, mpmu_best_cpu(mpmu_irq_group_first(group), cpu));
		if (ret)
			break;
	}
	up_write(&mpmu_migrate_lock);

	/* The CPU stays online, so the PMUs that have already lost power with it get it back. */
	if (ret)
		mpmu_cpu_online(cpu);
	return ret;
}
