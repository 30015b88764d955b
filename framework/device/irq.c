// SPDX-License-Identifier: GPL-2.0-only
/*
 * The overflow interrupt. A line is requested once for the group of all PMUs on it, as
 * IRQF_SHARED would let them disagree about its CPU.
 *
 * A line is enabled whenever one of its PMUs has been set up, and is disabled while it
 * is stuck. So a stuck line gets a new chance with each use.
 */
#include "device.h"

/* Far below genirq's own limit, at which it disables a line without telling the driver */
#define STUCK_AFTER		1000
/* A read may take a flag before the interrupt does, so a few spurious ones are normal. */
#define SILENCE_EVERY		8
/* Flags that are up again after this many rounds of clearing are stuck too. */
#define MAX_ROUNDS		16

/* Changed under mpmu_devices_lock and cpus_read_lock(); the hotplug callbacks need neither. */
LIST_HEAD(mpmu_irq_groups);

struct mpmu_device *mpmu_irq_group_first(struct mpmu_irq_group *group)
{
	return list_first_entry(&group->devices, struct mpmu_device, group_node);
}

static bool handle_overflows(struct mpmu_irq_group *group)
{
	struct mpmu_device *device;
	bool handled = false;

	list_for_each_entry(device, &group->devices, group_node) {
		if (mpmu_handle_overflow(&device->pmu))
			handled = true;
	}
	return handled;
}

static void silence_idle_devices(struct mpmu_irq_group *group)
{
	struct mpmu_device *device;

	list_for_each_entry(device, &group->devices, group_node) {
		/* Do not touch an idle device whose clock may be off. */
		if (!mpmu_is_power_managed(device))
			mpmu_silence(&device->pmu);
	}
}

static void disable_stuck_line(struct mpmu_irq_group *group)
{
	struct mpmu_device *device;

	disable_irq_nosync(group->irq);
	group->enabled = false;
	group->spurious = 0;

	/* A failed device that holds the line up has been logged already. */
	list_for_each_entry(device, &group->devices, group_node) {
		if (READ_ONCE(device->pmu.down) & MPMU_FAILED)
			group->logged_stuck = true;
	}

	list_for_each_entry(device, &group->devices, group_node) {
		if (!group->logged_stuck)
			pr_warn("mmio_pmu: %s: interrupt %d is stuck\n", device->name, group->irq);
		mpmu_set_irq_works(&device->pmu, false);
	}
	group->logged_stuck = true;
}

static irqreturn_t mpmu_irq_handler(int irq, void *data)
{
	struct mpmu_irq_group *group = data;
	unsigned int rounds = 0;

	raw_spin_lock(&group->lock);

	/* An edge-triggered line fires again only after all flags were down at once. */
	while (rounds < MAX_ROUNDS && handle_overflows(group))
		rounds++;

	if (rounds > 0 && rounds < MAX_ROUNDS) {
		group->spurious = 0;
		group->logged_stuck = false;
	} else if (++group->spurious == STUCK_AFTER) {
		disable_stuck_line(group);
	} else if (group->spurious % SILENCE_EVERY == 0) {
		silence_idle_devices(group);
	}

	raw_spin_unlock(&group->lock);
	return IRQ_RETVAL(rounds);
}

/* BEGIN not in mainline */
irqreturn_t mpmu_child_interrupt(struct mpmu_child *child)
{
	unsigned int rounds = 0;
	struct mpmu *pmu;

	rcu_read_lock();
	pmu = rcu_dereference(child->pmu);
	if (pmu && pmu->has_irq) {
		while (rounds < MAX_ROUNDS && mpmu_handle_overflow(pmu))
			rounds++;
	}
	rcu_read_unlock();
	return IRQ_RETVAL(rounds);
}
EXPORT_SYMBOL_GPL(mpmu_child_interrupt);
/* END not in mainline */

/* @pmu has been set up, so it no longer holds the line up. */
void mpmu_irq_enable(struct mpmu *pmu)
{
	struct mpmu_irq_group *group = to_mpmu_device(pmu)->group;
	struct mpmu_device *device;
	unsigned long flags;

	raw_spin_lock_irqsave(&group->lock, flags);
	if (group->irq && !group->enabled) {
		group->enabled = true;
		list_for_each_entry(device, &group->devices, group_node)
			mpmu_set_irq_works(&device->pmu, true);
		enable_irq(group->irq);
	}
	raw_spin_unlock_irqrestore(&group->lock, flags);
}

/* @group->irq stays 0 unless the line can be had, and bound to @group->cpu. */
static void request_line(struct mpmu_irq_group *group, int irq)
{
	/* IRQF_PROBE_SHARED keeps genirq quiet if another driver has the line. */
	unsigned long flags = IRQF_NOBALANCING | IRQF_NO_THREAD | IRQF_NO_AUTOEN |
			      IRQF_PROBE_SHARED;

	if (request_irq(irq, mpmu_irq_handler, flags, "mmio_pmu", group))
		return;
	if (irq_set_affinity(irq, cpumask_of(group->cpu))) {
		free_irq(irq, group);
		return;
	}
	group->irq = irq;
}

static struct mpmu_irq_group *find_group(int irq)
{
	struct mpmu_irq_group *group;

	if (!irq)
		return NULL;

	list_for_each_entry(group, &mpmu_irq_groups, node) {
		if (group->irq == irq)
			return group;
	}
	return NULL;
}

static struct mpmu_irq_group *create_group(struct mpmu_device *device, int irq)
{
	struct mpmu_irq_group *group = kzalloc(sizeof(*group), GFP_KERNEL);

	if (!group)
		return NULL;

	INIT_LIST_HEAD(&group->devices);
	raw_spin_lock_init(&group->lock);
	group->cpu = mpmu_best_cpu(device, -1);
	if (irq)
		request_line(group, irq);
	list_add_tail(&group->node, &mpmu_irq_groups);
	return group;
}

/* Give the PMU its owner CPU, and @irq if that is not 0 and proves usable. */
int mpmu_irq_group_join(struct mpmu_device *device, int irq)
{
	struct mpmu_irq_group *group = find_group(irq);
	unsigned long flags;

	/* A line has one CPU, so a PMU that is tied to other CPUs has to do without it. */
	if (group && !cpumask_equal(&mpmu_irq_group_first(group)->affinity, &device->affinity))
		group = create_group(device, 0);
	else if (!group)
		group = create_group(device, irq);
	if (!group)
		return -ENOMEM;

	device->group = group;
	device->pmu.cpu = group->cpu;

	raw_spin_lock_irqsave(&group->lock, flags);
	list_add_tail(&device->group_node, &group->devices);
	raw_spin_unlock_irqrestore(&group->lock, flags);
	return 0;
}

void mpmu_irq_group_leave(struct mpmu_device *device)
{
	struct mpmu_irq_group *group = device->group;
	unsigned long flags;

	raw_spin_lock_irqsave(&group->lock, flags);
	list_del(&device->group_node);
	raw_spin_unlock_irqrestore(&group->lock, flags);
	device->group = NULL;

	if (!list_empty(&group->devices))
		return;
	if (group->irq)
		free_irq(group->irq, group);
	list_del(&group->node);
	kfree(group);
}
