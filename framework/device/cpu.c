// SPDX-License-Identifier: GPL-2.0-only
/* The CPU that owns a PMU's events, interrupt and timer, and CPU hotplug. */
#include <linux/interrupt.h>
#include <linux/sched/isolation.h>
#include <linux/topology.h>

#include "device.h"

/* Changed under mpmu_devices_lock and cpus_read_lock(); hotplug excludes both. */
static LIST_HEAD(homes);

/* PMUs share a home only if they have the same CPUs, so the first speaks for all. */
static const struct mpmu_firmware *firmware_of(struct mpmu_home *home)
{
	return &list_first_entry(&home->pmus, struct mpmu, home_node)->firmware;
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

static bool has_power(struct mpmu_home *home, int cpu)
{
	return cpumask_test_cpu(cpu, &firmware_of(home)->cpus);
}

/* Send new events to @cpu. With @only_if_idle, do nothing where there are old ones. */
static bool publish(struct mpmu_home *home, int cpu, bool only_if_idle)
{
	bool allowed = true;
	struct mpmu *pmu;

	mutex_lock(&mpmu_open_lock);
	list_for_each_entry(pmu, &home->pmus, home_node)
		allowed &= !(only_if_idle && pmu->nr_events);
	if (allowed) {
		home->cpu = cpu;
		list_for_each_entry(pmu, &home->pmus, home_node)
			WRITE_ONCE(pmu->cpu, cpu);
	}
	mutex_unlock(&mpmu_open_lock);
	return allowed;
}

static void move(struct mpmu_home *home, int to, bool only_if_idle)
{
	int from = home->cpu;
	bool loses_power = has_power(home, from) && !has_power(home, to);
	bool gains_power = !has_power(home, from) && has_power(home, to);
	struct mpmu *pmu;

	if (!publish(home, to, only_if_idle))
		return;
	/* The device may come back with its interrupt raised. */
	if (home->irq && loses_power)
		disable_irq(home->irq);
	list_for_each_entry(pmu, &home->pmus, home_node) {
		if (loses_power)
			mpmu_halt(pmu, MPMU_UNPOWERED);
		if (gains_power)
			mpmu_resume(pmu, MPMU_UNPOWERED);
		/* Migration waits for RCU, so spare idle PMUs. */
		if (!only_if_idle && READ_ONCE(pmu->nr_events))
			perf_pmu_migrate_context(&pmu->pmu, from, to);
	}
	if (home->irq)
		irq_set_affinity(home->irq, cpumask_of(to));
	if (home->irq && gains_power)
		enable_irq(home->irq);
}

int mpmu_cpu_comes(unsigned int cpu)
{
	struct mpmu_home *home;

	/* Migration loses counts and enables disabled events: too dear for mere locality. */
	list_for_each_entry(home, &homes, node)
		if (rank(firmware_of(home), cpu) > rank(firmware_of(home), home->cpu))
			move(home, cpu, has_power(home, home->cpu) || !has_power(home, cpu));
	mpmu_retry_soon();
	return 0;
}

int mpmu_cpu_goes(unsigned int cpu)
{
	struct mpmu_home *home;

	list_for_each_entry(home, &homes, node)
		if (home->cpu == cpu)
			move(home, best_cpu(firmware_of(home), cpu), false);
	return 0;
}

static struct mpmu_home *home_for(struct mpmu *pmu, int irq)
{
	struct mpmu_home *home;

	list_for_each_entry(home, &homes, node) {
		if (!irq)
			break;
		if (home->irq != irq)
			continue;
		if (!home->stuck && cpumask_equal(&firmware_of(home)->cpus, &pmu->firmware.cpus))
			return home;
		irq = 0;
	}

	home = kzalloc(sizeof(*home), GFP_KERNEL);
	if (!home)
		return NULL;
	INIT_LIST_HEAD(&home->pmus);
	home->cpu = best_cpu(&pmu->firmware, -1);
	if (irq)
		mpmu_irq_request(home, irq);
	list_add_tail(&home->node, &homes);
	return home;
}

/* The handler walks the list of PMUs without a lock, so it is kept out meanwhile. */
static void set_member(struct mpmu_home *home, struct mpmu *pmu, bool member)
{
	if (home->irq)
		disable_irq(home->irq);
	if (member)
		list_add_tail(&pmu->home_node, &home->pmus);
	else
		list_del(&pmu->home_node);
	if (home->irq)
		enable_irq(home->irq);
}

/* @irq is 0 for none. If it proves unusable, the PMU's home has none either. */
int mpmu_home_join(struct mpmu *pmu, int irq)
{
	pmu->home = home_for(pmu, irq);
	if (!pmu->home)
		return -ENOMEM;
	pmu->cpu = pmu->home->cpu;
	set_member(pmu->home, pmu, true);
	return 0;
}

void mpmu_home_leave(struct mpmu *pmu)
{
	struct mpmu_home *home = pmu->home;

	set_member(home, pmu, false);
	if (!list_empty(&home->pmus))
		return;
	if (home->irq)
		free_irq(home->irq, home);
	list_del(&home->node);
	kfree(home);
}
