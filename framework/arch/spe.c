// SPDX-License-Identifier: GPL-2.0-only
/* The inverted event filter for the kernel's own SPE driver */

#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include <asm/sysreg.h>

#include "hook.h"

#define PMSFCR_FNE		BIT(3)
#define LONGEST_INTERVAL	0xffffff00

struct spe_hook {
	struct mpmu_hook hook;
	int (*stock_add)(struct perf_event *event, int flags);
	void (*stock_start)(struct perf_event *event, int flags);
	struct cpumask cpus;
};

static struct spe_hook *to_spe_hook(struct mpmu_hook *hook)
{
	return container_of(hook, struct spe_hook, hook);
}

static u64 event_filter(const struct perf_event *event)
{
	return mpmu_feature_encode(&mpmu_spe_inverted_filter, event);
}

static bool spe_wants(const struct mpmu_hook *hook, const struct perf_event *event)
{
	return event_filter(event);
}

static int spe_check(const struct mpmu_hook *hook, const struct perf_event *event)
{
	if (event_filter(event) & mpmu_spe_inverted_filter.reserved)
		return mpmu_hook_refuse(event, -EOPNOTSUPP, "inv_event_filter has a reserved bit");
	if (!mpmu_hook_limit(hook, MPMU_INVERTED_FILTER))
		return mpmu_hook_refuse(event, -EOPNOTSUPP, "a CPU has no inverted filter");
	return 0;
}

/*
 * The stock start clears FnE and then enables sampling, so it could record an
 * instruction before our filter is in. Put the next sample out of reach until
 * then, and return the real count.
 */
static u64 postpone_sample(struct perf_event *event, bool reload)
{
	u64 count;

	if (reload) {
		count = local64_read(&event->hw.period_left);
		local64_set(&event->hw.period_left, LONGEST_INTERVAL);
	} else {
		count = read_sysreg_s(SYS_PMSICR_EL1);
		write_sysreg_s(LONGEST_INTERVAL, SYS_PMSICR_EL1);
	}
	return count;
}

/* The interrupt handler leaves the filter alone, and the next event's start turns it off. */
static void apply_filter(struct perf_event *event, u64 count)
{
	u64 pmscr = read_sysreg_s(SYS_PMSCR_EL1);

	write_sysreg_s(0, SYS_PMSCR_EL1);
	isb();
	write_sysreg_s(event_filter(event), SYS_PMSNEVFR_EL1);
	sysreg_clear_set_s(SYS_PMSFCR_EL1, 0, PMSFCR_FNE);
	write_sysreg_s(count, SYS_PMSICR_EL1);
	isb();
	write_sysreg_s(pmscr, SYS_PMSCR_EL1);
}

static void resume_sample(struct perf_event *event, bool reload, u64 count)
{
	if (reload)
		local64_set(&event->hw.period_left, count);

	if (!(event->hw.state & PERF_HES_STOPPED))
		apply_filter(event, count);
	else if (!reload)
		write_sysreg_s(count, SYS_PMSICR_EL1);
}

static void spe_start(struct perf_event *event, int flags)
{
	struct spe_hook *spe = to_spe_hook(mpmu_hook_of(event->pmu));
	u64 count;

	if (!mpmu_hook_claimed(event)) {
		spe->stock_start(event, flags);
		return;
	}

	count = postpone_sample(event, flags & PERF_EF_RELOAD);
	spe->stock_start(event, flags);
	resume_sample(event, flags & PERF_EF_RELOAD, count);
}

/* The stock add would start the event without going through pmu->start. */
static int spe_add(struct perf_event *event, int flags)
{
	struct spe_hook *spe = to_spe_hook(mpmu_hook_of(event->pmu));
	int ret;

	if (!mpmu_hook_claimed(event))
		return spe->stock_add(event, flags);

	/* On this CPU, PMSNEVFR_EL1 may be an undefined instruction. */
	if (!mpmu_this_cpu_limit(MPMU_INVERTED_FILTER))
		return -EOPNOTSUPP;

	ret = spe->stock_add(event, flags & ~PERF_EF_START);
	if (ret || !(flags & PERF_EF_START))
		return ret;

	spe_start(event, PERF_EF_RELOAD);
	return event->hw.state & PERF_HES_STOPPED ? -EINVAL : 0;
}

static void spe_wrap(struct mpmu_hook *hook)
{
	WRITE_ONCE(hook->pmu->add, spe_add);
	WRITE_ONCE(hook->pmu->start, spe_start);
}

static void spe_unwrap(struct mpmu_hook *hook)
{
	WRITE_ONCE(hook->pmu->add, to_spe_hook(hook)->stock_add);
	WRITE_ONCE(hook->pmu->start, to_spe_hook(hook)->stock_start);
}

static const struct mpmu_hook_ops spe_ops = {
	.wants = spe_wants,
	.check = spe_check,
	.wrap = spe_wrap,
	.unwrap = spe_unwrap,
};

/* The driver's structure is private, but its cpumask file is ABI. */
static int read_cpus(struct pmu *pmu, struct cpumask *cpus)
{
	struct attribute *attr = mpmu_stock_attribute(pmu, "cpumask");
	struct device_attribute *file = container_of(attr, struct device_attribute, attr);
	char *page;
	int ret;

	if (!attr)
		return -ENOENT;

	page = (char *)get_zeroed_page(GFP_KERNEL);
	if (!page)
		return -ENOMEM;

	ret = file->show(pmu->dev, file, page);
	if (ret >= 0)
		ret = cpulist_parse(page, cpus);
	free_page((unsigned long)page);
	return ret;
}

static int spe_attach(struct pmu *pmu)
{
	struct spe_hook *spe;
	int ret;

	/* The driver data is private too; all we rely on is that it starts with its PMU. */
	if (!pmu || !pmu->dev || dev_get_drvdata(pmu->dev) != pmu)
		return -ENXIO;

	if (mpmu_hook_of(pmu) || !mpmu_features_missing(pmu, BIT(MPMU_INVERTED_FILTER)))
		return 0;

	spe = kzalloc(sizeof(*spe), GFP_KERNEL);
	if (!spe)
		return -ENOMEM;

	/* The driver has no manual unbind, so pinning its module keeps the PMU. */
	ret = read_cpus(pmu, &spe->cpus);
	if (!ret && !try_module_get(pmu->module))
		ret = -ENODEV;
	if (ret) {
		kfree(spe);
		return ret;
	}

	spe->hook.pmu = pmu;
	spe->hook.ops = &spe_ops;
	spe->hook.cpus = &spe->cpus;
	spe->hook.added = BIT(MPMU_INVERTED_FILTER);
	spe->stock_add = pmu->add;
	spe->stock_start = pmu->start;
	mpmu_hook_attach(&spe->hook);
	return 0;
}

/* Under the device's lock, which also keeps the walk and the notifier apart. */
static void attach_if_spe(struct device *dev)
{
	int ret;

	if (!dev->driver || strcmp(dev->driver->name, "arm_spe_pmu"))
		return;

	ret = spe_attach(dev_get_drvdata(dev));
	if (ret)
		dev_warn(dev, "cannot add the inverted filter: %pe\n", ERR_PTR(ret));
}

static int visit_device(struct device *dev, void *unused)
{
	device_lock(dev);
	attach_if_spe(dev);
	device_unlock(dev);
	return 0;
}

static int notify_bound(struct notifier_block *block, unsigned long action, void *dev)
{
	if (action == BUS_NOTIFY_BOUND_DRIVER)
		attach_if_spe(dev);
	return NOTIFY_DONE;
}

static struct notifier_block bound_notifier = {
	.notifier_call = notify_bound,
};

/* The SPE driver is usually a module, loaded before or after this one. */
int mpmu_spe_watch(void)
{
	int ret = bus_register_notifier(&platform_bus_type, &bound_notifier);

	if (!ret)
		bus_for_each_dev(&platform_bus_type, NULL, NULL, visit_device);
	return ret;
}

void mpmu_spe_unwatch(void)
{
	bus_unregister_notifier(&platform_bus_type, &bound_notifier);
}
