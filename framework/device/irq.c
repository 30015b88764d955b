// SPDX-License-Identifier: GPL-2.0-only
/*
 * The overflow interrupt. A line is requested once for all the PMUs on it, as
 * IRQF_SHARED would let them disagree about its CPU.
 */
#include <linux/interrupt.h>

#include "device.h"

/* Far below genirq's own limit, at which it disables the line without telling the driver */
#define SPURIOUS_LIMIT	1000
#define MOST_ROUNDS	16

static bool take_overflows(struct mpmu *pmu)
{
	bool any;

	mpmu_lock(pmu);
	any = !pmu->halted && mpmu_take_overflows(pmu);
	mpmu_unlock(pmu);
	return any;
}

static bool take_all_overflows(struct mpmu_irq_group *group)
{
	struct mpmu_device *device;
	bool any = false;

	mpmu_for_each_member(device, group)
		any |= take_overflows(&device->pmu);
	return any;
}

static void give_up(struct mpmu_irq_group *group)
{
	struct mpmu_device *device;

	disable_irq_nosync(group->irq);
	group->stuck = true;
	mpmu_for_each_member(device, group) {
		struct mpmu *pmu = &device->pmu;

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

	if (rounds)
		group->spurious = 0;
	else if (++group->spurious == SPURIOUS_LIMIT)
		give_up(group);
	return IRQ_RETVAL(rounds);
}

irqreturn_t mpmu_child_interrupt(struct mpmu_child *child)
{
	unsigned long flags;
	struct mpmu *pmu;
	int rounds = 0;

	local_irq_save(flags);
	pmu = rcu_dereference_sched(child->pmu);
	while (pmu && pmu->interrupts && rounds < MOST_ROUNDS && take_overflows(pmu))
		rounds++;
	local_irq_restore(flags);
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

/*
 * Firmware may have left another PMU on the line asserting it. By the time of
 * the first event, that one has been probed and silenced too.
 */
void mpmu_irq_unmask(struct mpmu_irq_group *group)
{
	lockdep_assert_held(&mpmu_open_lock);
	if (group->irq && !group->unmasked)
		enable_irq(group->irq);
	group->unmasked = true;
}
