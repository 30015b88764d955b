// SPDX-License-Identifier: GPL-2.0-only
/* From a platform device to a registered PMU. */
#include <linux/cpu.h>
#include <linux/topology.h>

#include "device.h"

bool mpmu_cautious;

/* What a probe needs only while it lasts */
struct attempt {
	struct mpmu_device *device;
	struct platform_device *pdev;
	const struct mpmu_desc *desc;
	struct mpmu_probe probe;
	struct mpmu_firmware firmware;
};

static int first_open(struct mpmu *pmu)
{
	struct mpmu_device *device = to_mpmu_device(pmu);
	int ret = mpmu_set_in_use(device->child, true);

	if (ret)
		return ret;
	ret = mpmu_begin_use(pmu);
	if (ret) {
		mpmu_set_in_use(device->child, false);
		return ret;
	}
	device->was_opened = true;
	mpmu_irq_unmask(device);
	return 0;
}

static void last_close(struct mpmu *pmu, const struct perf_event *event)
{
	mpmu_end_use(pmu);
	mpmu_set_in_use(to_mpmu_device(pmu)->child, false);
	if (event)
		mpmu_watch_leftovers(to_mpmu_device(pmu), event);
}

/* Let the table's hook read the ID registers, and check what it makes of them. */
static int complete_table(struct attempt *attempt)
{
	struct mpmu_device *device = attempt->device;
	struct mpmu_probe *probe = &attempt->probe;
	struct mpmu *pmu = &device->pmu;
	int ret;

	probe->base = pmu->pages[0][0];
	ret = probe->desc->probe ? probe->desc->probe(probe) : 0;
	pmu->pmu.module = probe->owner;
	ret = ret ?: mpmu_kind_get(device, attempt->desc, probe);

	/* Without a second range, the registers of page 1 are in the first. */
	pmu->pages[1] = pmu->pages[0];
	if (probe->desc->two_pages && probe->nr_ranges == 1)
		return ret;
	for (unsigned int page = 1; !ret && page < mpmu_nr_pages(probe->desc); page++)
		ret = mpmu_map(device, attempt->pdev, probe, page);
	return ret;
}

static bool wants_irq(const struct mpmu *pmu)
{
	return pmu->table->width < 64 && pmu->table->desc.overflow.status.size;
}

/* Decide how wraps are caught, now that it is known whether there is an interrupt. */
static int choose_wraps(struct mpmu *pmu, struct device *dev, bool has_irq)
{
	pmu->interrupts = has_irq;
	if (pmu->interrupts || pmu->table->width == 64)
		return 0;

	if (!pmu->poll_ns)
		return mpmu_refuse(dev, "%u-bit counters need an interrupt: too fast to poll",
				   pmu->table->width);
	pmu->polls = true;
	if (wants_irq(pmu))
		dev_info(dev, "no usable interrupt; polling every %llu ms\n",
			 div_u64(pmu->poll_ns, NSEC_PER_MSEC));
	return 0;
}

/* Under the hotplug lock, so that the device has power for the probe hook. */
static int bring_up(struct attempt *attempt)
{
	struct mpmu_device *device = attempt->device;
	struct device *dev = attempt->probe.dev;
	struct mpmu *pmu = &device->pmu;
	bool forwarded;
	int irq, ret;

	if (!cpumask_intersects(mpmu_affinity(device), cpu_online_mask))
		return mpmu_retry_later(&attempt->pdev->dev, "all of its CPUs are offline");
	ret = complete_table(attempt) ?: mpmu_find_near_cpus(device, &attempt->probe) ?:
	      mpmu_name_take(device, &attempt->probe, &attempt->firmware);
	if (ret)
		return ret;
	mpmu_init(pmu);

	irq = wants_irq(pmu) ? platform_get_irq_optional(attempt->pdev, 0) : 0;
	if (irq == -EPROBE_DEFER)
		return irq;
	forwarded = wants_irq(pmu) && device->child && device->child->shares_irq;
	ret = mpmu_irq_group_join(device, max(irq, 0));
	if (ret)
		return ret;

	ret = choose_wraps(pmu, dev, device->irq_group->irq || forwarded);
	if (ret) {
		mpmu_irq_group_leave(device);
		return ret;
	}
	/* Later a child may have no clock, and a line that it holds up may be its parent's. */
	if (device->has_parent && pmu->interrupts) {
		local_irq_disable();
		mpmu_silence_unused(pmu);
		local_irq_enable();
	}
	return 0;
}

/* A device that is tied to only a part of a package may be out of the other CPUs' reach. */
static bool is_whole_packages(const struct cpumask *cpus)
{
	int cpu, other, package = INT_MIN;

	for_each_cpu(cpu, cpus) {
		if (topology_physical_package_id(cpu) == package)
			continue;
		package = topology_physical_package_id(cpu);
		for_each_present_cpu(other)
			if (topology_physical_package_id(other) == package &&
			    !cpumask_test_cpu(other, cpus))
				return false;
	}
	return true;
}

static int add_pmu(struct attempt *attempt)
{
	struct mpmu_device *device = attempt->device;
	struct device *dev = &attempt->pdev->dev;
	struct mpmu *pmu = &device->pmu;
	int ret;

	attempt->probe.nr_ranges = device->has_parent;
	while (platform_get_resource(attempt->pdev, IORESOURCE_MEM, attempt->probe.nr_ranges))
		attempt->probe.nr_ranges++;
	ret = mpmu_firmware_read(&attempt->firmware, &attempt->probe);
	device->firmware_path = attempt->firmware.path;
	device->affinity = attempt->firmware.cpus;
	device->node = attempt->firmware.node;
	ret = ret ?: mpmu_map(device, attempt->pdev, &attempt->probe, 0);
	if (ret)
		return ret;
	device->device_name = kstrdup(dev_name(dev), GFP_KERNEL);
	if (!device->device_name)
		return -ENOMEM;
	/* A parked PMU keeps its name, which its device should get back. */
	if (mpmu_is_parked(device->address))
		return mpmu_retry_later(dev, "events of its former PMU are still open");

	ret = mpmu_set_in_use(device->child, true);
	if (ret)
		return ret;
	cpus_read_lock();
	pmu->read_in_package = !device->affinity || is_whole_packages(device->affinity);
	ret = bring_up(attempt);
	cpus_read_unlock();
	mpmu_set_in_use(device->child, false);
	if (ret)
		return ret;
	if (device->child)
		rcu_assign_pointer(device->child->pmu, pmu);

	/* Last, as events can arrive before it returns. */
	mpmu_set_parent(&pmu->pmu, dev);
	ret = perf_pmu_register(&pmu->pmu, device->name, -1);
	if (ret)
		mpmu_take_down(device);
	return ret;
}

/* @child is NULL unless a parent has made @pdev. */
int mpmu_probe(struct platform_device *pdev, const struct mpmu_desc *desc,
	       struct mpmu_child *child)
{
	struct attempt attempt = { .pdev = pdev, .desc = desc };
	struct mpmu_device *device;
	int ret;

	device = kzalloc(sizeof(*device), GFP_KERNEL);
	attempt.probe.desc = device ? kmemdup(desc, sizeof(*desc), GFP_KERNEL) : NULL;
	if (!attempt.probe.desc) {
		kfree(device);
		return -ENOMEM;
	}
	INIT_LIST_HEAD(&device->reap_node);
	device->pmu.cautious = mpmu_cautious;
	device->pmu.first_open = first_open;
	device->pmu.last_close = last_close;
	device->child = child;
	device->has_parent = child;
	attempt.device = device;
	attempt.probe.dev = child ? pdev->dev.parent : &pdev->dev;
	attempt.probe.owner = child ? child->owner : pdev->dev.driver->owner;

	mutex_lock(&mpmu_devices_lock);
	ret = add_pmu(&attempt);
	if (ret)
		mpmu_device_free(device);
	mutex_unlock(&mpmu_devices_lock);
	kfree(attempt.probe.storage);
	kfree(attempt.probe.desc);
	if (ret)
		return ret;

	platform_set_drvdata(pdev, &device->pmu);
	return devm_add_action_or_reset(&pdev->dev, mpmu_remove, device);
}
