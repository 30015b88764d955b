// SPDX-License-Identifier: GPL-2.0-only
/*
 * The overflow interrupt. A line is requested once for all the PMUs on it, as
 * IRQF_SHARED would let them disagree about its CPU.
 */
#include <linux/interrupt.h>

#include "device.h"

/* Well before the kernel would disable the line, and tell nobody to poll */
#define SPURIOUS_LIMIT	1000
#define MOST_ROUNDS	16

static bool take_laps(struct mpmu_home *home)
{
	struct mpmu *pmu;
	bool any = false;

	list_for_each_entry(pmu, &home->pmus, home_node) {
		mpmu_lock(pmu);
		any |= !pmu->halted && mpmu_take_laps(pmu);
		mpmu_unlock(pmu);
	}
	return any;
}

static void give_up(struct mpmu_home *home)
{
	struct mpmu *pmu;

	disable_irq_nosync(home->irq);
	home->stuck = true;
	list_for_each_entry(pmu, &home->pmus, home_node) {
		pr_warn("%s: interrupt %d is stuck; %s\n", pmu->pmu.name, home->irq,
			pmu->poll_ns ? "polling instead" : "counts may be short");
		WRITE_ONCE(pmu->polls, !!pmu->poll_ns);
		mpmu_poll_update(pmu);
	}
}

static irqreturn_t handle_overflow(int irq, void *data)
{
	struct mpmu_home *home = data;
	int rounds = 0;

	/* An edge-triggered line fires again only after all flags were down at once. */
	while (rounds < MOST_ROUNDS && take_laps(home))
		rounds++;

	if (rounds)
		home->spurious = 0;
	else if (++home->spurious == SPURIOUS_LIMIT)
		give_up(home);
	return IRQ_RETVAL(rounds);
}

/* @home->irq stays 0 unless the line can be had, and bound to @home->cpu. */
void mpmu_irq_request(struct mpmu_home *home, int irq)
{
	/* PROBE_SHARED keeps genirq quiet if another driver has the line. */
	if (request_irq(irq, handle_overflow, IRQF_NOBALANCING | IRQF_NO_THREAD | IRQF_NO_AUTOEN |
			IRQF_PROBE_SHARED, "mmio_pmu", home))
		return;
	if (irq_set_affinity(irq, cpumask_of(home->cpu)))
		free_irq(irq, home);
	else
		home->irq = irq;
}

/*
 * Firmware may have left another PMU on the line asserting it. By the time of
 * the first event, that one has been probed and silenced too.
 */
void mpmu_irq_unmask(struct mpmu_home *home)
{
	lockdep_assert_held(&mpmu_open_lock);
	if (home->irq && !home->unmasked)
		enable_irq(home->irq);
	home->unmasked = true;
}
