// SPDX-License-Identifier: GPL-2.0-only
/* The CPU that owns a PMU's events, interrupt and timer, and CPU hotplug. */
#include <linux/interrupt.h>
#include <linux/sched/isolation.h>
#include <linux/topology.h>

#include "device.h"

/* Changed under mpmu_devices_lock and cpus_read_lock(); hotplug excludes both. */
static LIST_HEAD(groups);

/* PMUs share a group only if they have the same CPUs, so the first speaks for all. */
static const struct mpmu_firmware *firmware_of(struct mpmu_irq_group *group)
{
	return &list_first_entry(&group->pmus, struct mpmu, irq_group_node)->firmware;
}

static int rank(const struct mpmu_firmware *firmware, int cpu)
{
	bool housekeeping;

	rcu_read_lock();
	housekeeping = housekeeping_cpu(cpu, HK_TYPE_DOMAIN) &&
		       housekeeping_cpu(cpu, HK_TYPE_TIMER);
	rcu_read_unlock();
	return 4 * cpumask_test_cpu(cpu, &firmware->cpus) +
	       2 * (cpu_to_node(cpu) == firmware->node) + housekeeping;
}

/* If none of a PMU's own CPUs is left, this is where its events wait. */
static int best_cpu(const struct mpmu_firmware *firmware, int excluded)
{
	int cpu, best = -1;

	for_each_online_cpu(cpu)
		if (cpu != excluded && (best < 0 || rank(firmware, cpu) > rank(firmware, best)))
			best = cpu;
	return best;
}

static bool has_power(struct mpmu_irq_group *group, int cpu)
{
	return cpumask_test_cpu(cpu, &firmware_of(group)->cpus);
}

/* Send new events to @cpu. With @only_if_idle, do nothing where there are old ones. */
static bool publish(struct mpmu_irq_group *group, int cpu, bool only_if_idle)
{
	bool allowed = true;
	struct mpmu *pmu;

	mutex_lock(&mpmu_open_lock);
	list_for_each_entry(pmu, &group->pmus, irq_group_node)
		allowed &= !(only_if_idle && pmu->nr_events);
	if (allowed) {
		group->cpu = cpu;
		list_for_each_entry(pmu, &group->pmus, irq_group_node)
			WRITE_ONCE(pmu->cpu, cpu);
	}
	mutex_unlock(&mpmu_open_lock);
	return allowed;
}

static void move(struct mpmu_irq_group *group, int to, bool only_if_idle)
{
	int from = group->cpu;
	bool loses_power = has_power(group, from) && !has_power(group, to);
	bool gains_power = !has_power(group, from) && has_power(group, to);
	struct mpmu *pmu;

	if (!publish(group, to, only_if_idle))
		return;
	/* The device may come back with its interrupt raised. */
	if (group->irq && loses_power)
		disable_irq(group->irq);
	list_for_each_entry(pmu, &group->pmus, irq_group_node) {
		if (loses_power)
			mpmu_halt(pmu, MPMU_UNPOWERED);
		if (gains_power)
			mpmu_resume(pmu, MPMU_UNPOWERED);
		/* Migration waits for RCU, so spare idle PMUs. */
		if (!only_if_idle && READ_ONCE(pmu->nr_events))
			perf_pmu_migrate_context(&pmu->pmu, from, to);
	}
	if (group->irq)
		irq_set_affinity(group->irq, cpumask_of(to));
	if (group->irq && gains_power)
		enable_irq(group->irq);
}

int mpmu_cpu_comes(unsigned int cpu)
{
	struct mpmu_irq_group *group;

	/* Migration loses counts and enables disabled events: too dear for mere locality. */
	list_for_each_entry(group, &groups, node)
		if (rank(firmware_of(group), cpu) > rank(firmware_of(group), group->cpu))
			move(group, cpu, has_power(group, group->cpu) || !has_power(group, cpu));
	mpmu_retry_soon();
	return 0;
}

int mpmu_cpu_goes(unsigned int cpu)
{
	struct mpmu_irq_group *group;

	list_for_each_entry(group, &groups, node)
		if (group->cpu == cpu)
			move(group, best_cpu(firmware_of(group), cpu), false);
	return 0;
}

static struct mpmu_irq_group *group_for(struct mpmu *pmu, int irq)
{
	struct mpmu_irq_group *group;

	list_for_each_entry(group, &groups, node) {
		if (!irq)
			break;
		if (group->irq != irq)
			continue;
		if (!group->stuck && cpumask_equal(&firmware_of(group)->cpus, &pmu->firmware.cpus))
			return group;
		irq = 0;
	}

	group = kzalloc(sizeof(*group), GFP_KERNEL);
	if (!group)
		return NULL;
	INIT_LIST_HEAD(&group->pmus);
	group->cpu = best_cpu(&pmu->firmware, -1);
	if (irq)
		mpmu_irq_request(group, irq);
	list_add_tail(&group->node, &groups);
	return group;
}

/* The handler walks the list of PMUs without a lock, so it is kept out meanwhile. */
static void set_member(struct mpmu_irq_group *group, struct mpmu *pmu, bool member)
{
	if (group->irq)
		disable_irq(group->irq);
	if (member)
		list_add_tail(&pmu->irq_group_node, &group->pmus);
	else
		list_del(&pmu->irq_group_node);
	if (group->irq)
		enable_irq(group->irq);
}

/* @irq is 0 for none. If it proves unusable, the PMU's group has none either. */
int mpmu_irq_group_join(struct mpmu *pmu, int irq)
{
	pmu->irq_group = group_for(pmu, irq);
	if (!pmu->irq_group)
		return -ENOMEM;
	pmu->cpu = pmu->irq_group->cpu;
	set_member(pmu->irq_group, pmu, true);
	return 0;
}

void mpmu_irq_group_leave(struct mpmu *pmu)
{
	struct mpmu_irq_group *group = pmu->irq_group;

	set_member(group, pmu, false);
	if (!list_empty(&group->pmus))
		return;
	if (group->irq)
		free_irq(group->irq, group);
	list_del(&group->node);
	kfree(group);
}
