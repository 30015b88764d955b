// SPDX-License-Identifier: GPL-2.0-only
/* The life of one PMU, from probe to removal. */
#include <linux/cpu.h>
#include <linux/rcupdate.h>
#include <linux/workqueue.h>

#include "device.h"

static DEFINE_MUTEX(mpmu_devices_lock);
static LIST_HEAD(parked);

/* Not devm: on Linux 6.1 and 6.12, open events outlive their device. */
static void free_pmu(struct mpmu *pmu)
{
	mpmu_name_drop(pmu);
	kvfree(pmu->sysfs);
	kfree(pmu->device_name);
	kfree(pmu->firmware.path);
	kfree(pmu->slots);
	kfree(pmu->storage);
	kfree(pmu);
}

/* Let the table's hook read the ID registers, and check what it makes of them. */
static int complete_table(struct mpmu *pmu, struct device *dev)
{
	struct mpmu_probe probe = {
		.dev = dev,
		.base = pmu->pages[0][0],
		.desc = &pmu->desc,
		.atomic64 = pmu->firmware.atomic64,
		.implementer = pmu->firmware.implementer,
		.from_apmt = pmu->firmware.from_apmt,
		.owner = dev->driver->owner,
	};
	char why[MPMU_WHY_SIZE];
	int ret;

	ret = pmu->desc.probe ? pmu->desc.probe(&probe) : 0;
	pmu->storage = probe.storage;
	pmu->pmu.module = probe.owner;
	if (ret)
		return ret;
	ret = mpmu_layout_check(&pmu->layout, &pmu->desc, why);
	return ret == -EINVAL ? mpmu_refuse(dev, "table refused: %s", why) : ret;
}

static bool wants_irq(const struct mpmu *pmu)
{
	return pmu->layout.width < 64 && pmu->desc.overflow.status.size;
}

/* Decide how wraps are caught, now that it is known whether there is an interrupt. */
static int choose_wraps(struct mpmu *pmu, struct device *dev)
{
	pmu->interrupts = pmu->irq_group->irq;
	mpmu_for_each_slot(slot, pmu)
		slot->flagged = pmu->interrupts && slot->max != U64_MAX;
	if (pmu->interrupts || pmu->layout.width == 64)
		return 0;

	if (!pmu->poll_ns)
		return mpmu_refuse(dev, "%u-bit counters need an interrupt: too fast to poll",
				   pmu->layout.width);
	pmu->polls = true;
	if (wants_irq(pmu))
		dev_info(dev, "no usable interrupt; polling every %llu ms\n",
			 div_u64(pmu->poll_ns, NSEC_PER_MSEC));
	return 0;
}

/* All that touches registers, under the hotplug lock: the device's power must stay on. */
static int bring_up(struct mpmu *pmu, struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	int irq, ret;

	if (!cpumask_intersects(&pmu->firmware.cpus, cpu_online_mask))
		return mpmu_retry_later(dev, "all of its CPUs are offline");
	ret = complete_table(pmu, dev) ?: mpmu_name_take(pmu, dev) ?:
	      mpmu_sysfs_init(pmu) ?: mpmu_init(pmu);
	if (ret)
		return ret;

	irq = wants_irq(pmu) ? platform_get_irq_optional(pdev, 0) : 0;
	if (irq == -EPROBE_DEFER)
		return irq;
	if (irq > 0) {
		mpmu_hw_silence(pmu);
		if (mpmu_hw_flags_stick(pmu))
			return mpmu_refuse(dev, "overflow flags do not clear; see zero_clears");
	}
	ret = mpmu_irq_group_join(pmu, max(irq, 0));
	if (ret)
		return ret;

	ret = choose_wraps(pmu, dev);
	if (ret)
		mpmu_irq_group_leave(pmu);
	else
		mpmu_resume(pmu, MPMU_SUSPENDED);
	return ret;
}

/* After this, no register is touched and no event is opened. */
static void take_down(struct mpmu *pmu)
{
	cpus_read_lock();
	mutex_lock(&mpmu_open_lock);
	mpmu_halt(pmu, MPMU_GONE);
	mutex_unlock(&mpmu_open_lock);
	mpmu_irq_group_leave(pmu);
	cpus_read_unlock();
	hrtimer_cancel(&pmu->timer);
}

/*
 * perf frees its rotation timer without stopping it. The timer outlasts the last
 * event, and one that is enabled during the removal would start it again; but
 * perf leaves alone a timer that it believes to be active.
 */
static void end_rotation(struct pmu *pmu, int cpu)
{
	typeof(mpmu_cpu_context(pmu, cpu)) context = mpmu_cpu_context(pmu, cpu);
	bool ended;

	do {
		hrtimer_cancel(&context->hrtimer);
		raw_spin_lock_irq(&context->hrtimer_lock);
		context->hrtimer_active = 1;
		ended = !hrtimer_active(&context->hrtimer);
		raw_spin_unlock_irq(&context->hrtimer_lock);
	} while (!ended);
}

static void unregister_pmu(struct mpmu *pmu)
{
	struct module *owner = pmu->pmu.module;
	int cpu;

	/*
	 * An older perf core uses the PMU for a moment after an event's
	 * destroy(), without sleeping. The last use drops the module.
	 */
	if (!MPMU_PERF_DETACHES_EVENTS && pmu->was_opened && (!owner || module_is_live(owner)))
		synchronize_rcu_tasks();
	for_each_possible_cpu(cpu)
		end_rotation(&pmu->pmu, cpu);
	perf_pmu_unregister(&pmu->pmu);
	free_pmu(pmu);
}

/* Return whether the PMU has to stay registered for events that are still open. */
static bool park(struct mpmu *pmu)
{
	mutex_lock(&mpmu_open_lock);
	pmu->parked = !MPMU_PERF_DETACHES_EVENTS && pmu->nr_events;
	mutex_unlock(&mpmu_open_lock);
	return pmu->parked;
}

static void reap(struct work_struct *work)
{
	struct mpmu *pmu, *next;

	mutex_lock(&mpmu_devices_lock);
	list_for_each_entry_safe(pmu, next, &parked, parked_node) {
		if (!park(pmu)) {
			list_del(&pmu->parked_node);
			unregister_pmu(pmu);
		}
	}
	mutex_unlock(&mpmu_devices_lock);
	mpmu_retry_soon();
}

static DECLARE_WORK(reap_work, reap);

/* The last event of a parked PMU has closed. */
void mpmu_reap_soon(void)
{
	schedule_work(&reap_work);
}

/* A module whose tables parked PMUs point into is about to go. */
void mpmu_reap_now(void)
{
	flush_work(&reap_work);
}

static void remove_pmu(void *data)
{
	struct mpmu *pmu = data;

	mutex_lock(&mpmu_devices_lock);
	take_down(pmu);
	if (park(pmu)) {
		list_add(&pmu->parked_node, &parked);
		if (pmu->pmu.dev->parent)
			device_move(pmu->pmu.dev, NULL, DPM_ORDER_NONE);
	} else {
		unregister_pmu(pmu);
	}
	mutex_unlock(&mpmu_devices_lock);
}

static int add_pmu(struct mpmu *pmu, struct platform_device *pdev)
{
	struct device *dev = &pdev->dev;
	struct mpmu *other;
	int ret;

	pmu->device_name = kstrdup(dev_name(dev), GFP_KERNEL);
	if (!pmu->device_name)
		return -ENOMEM;
	ret = mpmu_firmware_read(&pmu->firmware, dev) ?: mpmu_map(pmu, pdev);
	if (ret)
		return ret;
	/* A parked PMU keeps its name, which its device should get back. */
	list_for_each_entry(other, &parked, parked_node)
		if (other->address == pmu->address)
			return mpmu_retry_later(dev, "events of its former PMU are still open");

	cpus_read_lock();
	ret = bring_up(pmu, pdev);
	cpus_read_unlock();
	if (ret)
		return ret;

	/* Last, as events can arrive before it returns. */
	mpmu_set_parent(&pmu->pmu, dev);
	ret = perf_pmu_register(&pmu->pmu, pmu->name, -1);
	if (ret)
		take_down(pmu);
	return ret;
}

int mpmu_probe(struct platform_device *pdev)
{
	const struct mpmu_desc *desc = mpmu_firmware_match(pdev);
	struct mpmu *pmu;
	int ret;

	if (!desc)
		return -ENODEV;
	pmu = kzalloc(sizeof(*pmu), GFP_KERNEL);
	if (!pmu)
		return -ENOMEM;
	pmu->desc = *desc;
	pmu->cautious = mpmu_cautious;

	mutex_lock(&mpmu_devices_lock);
	ret = add_pmu(pmu, pdev);
	if (ret)
		free_pmu(pmu);
	mutex_unlock(&mpmu_devices_lock);
	if (ret)
		return ret;

	platform_set_drvdata(pdev, pmu);
	return devm_add_action_or_reset(&pdev->dev, remove_pmu, pmu);
}
