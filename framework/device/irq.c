// SPDX-License-Identifier: GPL-2.0-only
/*
 * The overflow interrupt. A line is requested once for all the PMUs on it, as
 * IRQF_SHARED would let them disagree about its CPU.
 */
#include "device.h"

/* Far below genirq's own limit, at which it disables the line without telling the driver */
#define SPURIOUS_LIMIT	1000
/* A read may take a flag before the interrupt does, so one or two mean nothing. */
#define SUSPECT_UNUSED	8
#define MOST_ROUNDS	16

/* A child may have no clock while it is unused. */
static bool take_all_overflows(struct mpmu_irq_group *group)
{
	bool any = false, suspect = group->spurious + 1 == SUSPECT_UNUSED;

	mpmu_for_each_member(device, group)
		any |= mpmu_handle_overflow(&device->pmu, suspect && !device->child);
	return any;
}

/* A line that a dead PMU holds up needs no word of its own, and is tried again later. */
static void give_up(struct mpmu_irq_group *group)
{
	bool any_dead = false;

	disable_irq_nosync(group->irq);
	group->spurious = 0;
	mpmu_for_each_member(device, group)
		any_dead |= READ_ONCE(device->pmu.halted) & MPMU_DEAD;
	group->stuck = !any_dead;
	/* Pairs with mpmu_irq_unmask(). */
	smp_store_mb(group->unmasked, group->stuck);

	mpmu_for_each_member(device, group) {
		struct mpmu *pmu = &device->pmu;

		if (group->stuck || !(pmu->poll_ns || READ_ONCE(pmu->halted)))
			pr_warn("%s: interrupt %d is stuck; %s\n", pmu->pmu.name, group->irq,
				pmu->poll_ns ? "polling instead" : "counts may be short");
		WRITE_ONCE(pmu->polls, !!pmu->poll_ns);
		mpmu_poll_update(pmu);
	}
}

static irqreturn_t handle_overflow(int irq, void *data)
{
	struct mpmu_irq_group *group = data;
	int rounds = 0;

	/* An edge-triggered line fires again only after all flags were down at once. */
	while (rounds < MOST_ROUNDS && take_all_overflows(group))
		rounds++;

	/* Flags that never stay down are as useless as a line without any. */
	group->spurious = rounds && rounds < MOST_ROUNDS ? 0 : group->spurious + 1;
	if (group->spurious == SPURIOUS_LIMIT)
		give_up(group);
	return IRQ_RETVAL(rounds);
}

irqreturn_t mpmu_child_interrupt(struct mpmu_child *child)
{
	struct mpmu *pmu;
	int rounds = 0;

	rcu_read_lock();
	pmu = rcu_dereference(child->pmu);
	while (pmu && pmu->interrupts && rounds < MOST_ROUNDS && mpmu_handle_overflow(pmu, false))
		rounds++;
	rcu_read_unlock();
	return IRQ_RETVAL(rounds);
}
EXPORT_SYMBOL_GPL(mpmu_child_interrupt);

/* @group->irq stays 0 unless the line can be had, and bound to @group->cpu. */
void mpmu_irq_request(struct mpmu_irq_group *group, int irq)
{
	/* PROBE_SHARED keeps genirq quiet if another driver has the line. */
	if (request_irq(irq, handle_overflow, IRQF_NOBALANCING | IRQF_NO_THREAD | IRQF_NO_AUTOEN |
			IRQF_PROBE_SHARED, "mmio_pmu", group))
		return;
	if (irq_set_affinity(irq, cpumask_of(group->cpu)))
		free_irq(irq, group);
	else
		group->irq = irq;
}

/* Under mpmu_open_lock: the first event of @device is opening, and it has been silenced. */
void mpmu_irq_unmask(struct mpmu_device *device)
{
	struct mpmu_irq_group *group = device->group;

	if (!group->irq || READ_ONCE(group->stuck))
		return;
	/* Pairs with give_up(): either the PMU polls, or its line is on. */
	smp_store_mb(device->pmu.polls, false);
	if (READ_ONCE(group->stuck))
		WRITE_ONCE(device->pmu.polls, !!device->pmu.poll_ns);
	else if (!xchg(&group->unmasked, true))
		enable_irq(group->irq);
}
