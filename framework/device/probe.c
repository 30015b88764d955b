// SPDX-License-Identifier: GPL-2.0-only
/* From a platform device to a registered PMU. */
#include "device.h"

static bool cautious;
module_param(cautious, bool, 0444);
MODULE_PARM_DESC(cautious, "Trust no saved register value, and reprogram under the global gate");

static int first_open(struct mpmu *pmu)
{
	struct mpmu_device *device = to_mpmu_device(pmu);
	int ret = mpmu_set_in_use(device->child, true);

	if (ret)
		return ret;
	ret = mpmu_begin_use(pmu);
	device->was_opened |= !ret;
	if (ret)
		mpmu_last_close(pmu, NULL);
	else
		mpmu_irq_unmask(device);
	return ret;
}

/* Choose the PMU's CPU, and how wraps are caught. */
static int connect(struct mpmu_device *device, struct mpmu *pmu)
{
	bool narrow = pmu->table->width < 64;
	bool wants_irq = narrow && pmu->table->desc.overflow.status.size;
	int irq = wants_irq ? platform_get_irq_optional(device->pdev, 0) : 0;
	int ret = irq == -EPROBE_DEFER ? irq : mpmu_irq_group_join(device, max(irq, 0));

	if (ret)
		return ret;
	pmu->interrupts = device->group->irq ||
			  (wants_irq && device->child && device->child->shares_irq);
	pmu->polls = narrow && !pmu->interrupts;
	if (pmu->polls && !pmu->poll_ns)
		return mpmu_refuse(device->probe.dev,
				   "%u-bit counters need an interrupt: too fast to poll",
				   pmu->table->width);
	if (pmu->polls && wants_irq)
		dev_info(device->probe.dev, "no usable interrupt; polling every %llu ms\n",
			 div_u64(pmu->poll_ns, NSEC_PER_MSEC));
	/* Later a child may have no clock, and a line that it holds up may be its parent's. */
	mpmu_handle_overflow(pmu, device->child && pmu->interrupts);
	return 0;
}

/* Under the hotplug lock, so that the device has power for the probe hook. */
static int bring_up(struct mpmu_device *device, const struct mpmu_desc *desc)
{
	struct mpmu_probe *probe = &device->probe;
	struct mpmu *pmu = &device->pmu;
	int ret;

	if (!cpumask_intersects(&device->affinity, cpu_online_mask))
		return mpmu_retry_later(&device->pdev->dev, "all of its CPUs are offline");
	/* A parked PMU keeps its name, which its device should get back. */
	if (mpmu_is_parked(device->address))
		return mpmu_retry_later(&device->pdev->dev,
					"events of its former PMU are still open");

	probe->base = pmu->pages[0][0];
	ret = (desc->probe ? desc->probe(probe) : 0) ?: mpmu_kind_get(device, desc);
	/* Without a second range, the registers of page 1 are in the first. */
	pmu->pages[1] = pmu->pages[0];
	for (unsigned int page = 1; !ret && page <= pmu->table->last_page; page++)
		if (!probe->desc->two_pages || probe->nr_ranges > 1)
			ret = mpmu_map(device, page);
	if (probe->is_near)
		on_each_cpu(mpmu_note_if_near, device, true);
	if (device->node == NUMA_NO_NODE && !cpumask_empty(&device->near))
		device->node = cpu_to_node(cpumask_first(&device->near));
	ret = ret ?: mpmu_choose_name(device);
	if (ret)
		return ret;

	mpmu_init(pmu);
	mpmu_set_parent(&pmu->pmu, &device->pdev->dev);
	pmu->pmu.module = probe->owner;
	pmu->pmu.attr_groups = device->kind->groups;
	pmu->read_in_package = mpmu_is_whole_packages(&device->affinity);
	return connect(device, pmu);
}

static int add_pmu(struct mpmu_device *device, const struct mpmu_desc *desc)
{
	int ret;

	while (platform_get_resource(device->pdev, IORESOURCE_MEM, device->probe.nr_ranges))
		device->probe.nr_ranges++;
	ret = mpmu_firmware_read(device, device->probe.dev) ?: mpmu_map(device, 0) ?:
	      mpmu_set_in_use(device->child, true);
	if (ret)
		return ret;
	cpus_read_lock();
	ret = bring_up(device, desc);
	cpus_read_unlock();
	mpmu_set_in_use(device->child, false);
	if (!ret && device->child)
		rcu_assign_pointer(device->child->pmu, &device->pmu);
	/* Last, as events can arrive before it returns. */
	return ret ?: perf_pmu_register(&device->pmu.pmu, device->name, -1);
}

/* @child is NULL unless a parent has made @pdev. */
int mpmu_probe(struct platform_device *pdev, const struct mpmu_desc *desc, struct mpmu_child *child)
{
	struct mpmu_device *device = kmalloc(sizeof(*device), GFP_KERNEL);
	struct mpmu_desc own = *desc;
	int ret;

	if (!device)
		return -ENOMEM;
	*device = (struct mpmu_device){
		.pmu = { .plan = kmalloc(sizeof(*device->pmu.plan), GFP_KERNEL),
			 .first_open = first_open, .last_close = mpmu_last_close,
			 .cautious = cautious },
		.probe = { .dev = child ? pdev->dev.parent : &pdev->dev, .desc = &own,
			   .owner = child ? child->owner : pdev->dev.driver->owner,
			   .nr_ranges = !!child },
		.pdev = pdev, .child = child, .reap_node = LIST_HEAD_INIT(device->reap_node),
	};
	platform_set_drvdata(pdev, &device->pmu);
	mutex_lock(&mpmu_devices_lock);
	ret = device->pmu.plan ? add_pmu(device, desc) : -ENOMEM;
	kfree(device->probe.storage);
	acpi_dev_put(device->companion);
	if (ret)
		mpmu_device_free(device);
	mutex_unlock(&mpmu_devices_lock);
	return ret ?: devm_add_action_or_reset(&pdev->dev, mpmu_remove, device);
}
