// SPDX-License-Identifier: GPL-2.0-only
/* Thresholds and edge counting for the kernel's own PMUv3 driver */

#include <linux/bitfield.h>
#include <linux/module.h>
#include <linux/perf/arm_pmu.h>
#include <linux/slab.h>

#include <asm/sysreg.h>
#include <asm/virt.h>

#include "hook.h"
#include "probed.inc"

/* CPU PMUs never go away. Any other might be going now, so its data must be left alone. */
static bool is_pmuv3(const struct device *dev)
{
	return strstarts(dev_name(dev), "armv8_") || strstarts(dev_name(dev), "armv9_");
}

#if MPMU_HAVE_ARM_PMU_CALLBACKS && MPMU_HAVE_ARM_PMU_CNTR_MASK != MPMU_HAVE_ARM_PMU_NUM_EVENTS

/* hw.idx of the cycle counter, and of the first event counter */
#define CYCLE_IDX		(MPMU_HAVE_ARM_PMU_CNTR_MASK ? 31 : 0)
#define COUNTER0_IDX		(MPMU_HAVE_ARM_PMU_CNTR_MASK ? 0 : 1)

#define PMCR_E			BIT(0)
#define PMEVTYPER_THRESHOLD	(MPMU_PMEVTYPER_TH | MPMU_PMEVTYPER_TE | \
				 MPMU_PMEVTYPER_COUNT | MPMU_PMEVTYPER_COMPARE)

struct pmuv3_hook {
	struct mpmu_hook hook;
	int (*stock_get_event_idx)(struct pmu_hw_events *hw_events, struct perf_event *event);
	void (*stock_enable)(struct perf_event *event);
};

static struct pmuv3_hook *to_pmuv3_hook(struct mpmu_hook *hook)
{
	return container_of(hook, struct pmuv3_hook, hook);
}

static unsigned int event_threshold(const struct perf_event *event)
{
	return mpmu_term_get(&mpmu_pmuv3_threshold.terms[MPMU_TERM_THRESHOLD], event);
}

static unsigned int event_edge(const struct perf_event *event)
{
	return mpmu_term_get(mpmu_pmuv3_edge.terms, event);
}

static u64 event_type_bits(const struct perf_event *event)
{
	u64 bits = mpmu_feature_encode(&mpmu_pmuv3_threshold, event);

	switch (event_edge(event)) {
	case MPMU_EDGE_ENTRY:
		return bits | MPMU_PMEVTYPER_TE | MPMU_PMEVTYPER_COUNT;
	case MPMU_EDGE_BOTH:
		/* A comparison and its opposite have the same edges; only == and < are valid. */
		return (bits & ~MPMU_PMEVTYPER_COUNT) | MPMU_PMEVTYPER_TE |
		       FIELD_PREP(MPMU_PMEVTYPER_COMPARE, 1);
	default:
		return bits;
	}
}

static bool pmuv3_wants(const struct mpmu_hook *hook, const struct perf_event *event)
{
	return (hook->added & BIT(MPMU_THRESHOLD) && event_threshold(event)) ||
	       (hook->added & BIT(MPMU_EDGE) && event_edge(event));
}

/*
 * When a guest runs under VHE, KVM rewrites the type of each counter that counts user space
 * for only the host or only the guest. It writes 32 bits, and the threshold is above them.
 */
static bool kvm_would_drop_threshold(const struct perf_event_attr *attr)
{
	if (!IS_ENABLED(CONFIG_KVM) || !is_kernel_in_hyp_mode())
		return false;
	return !attr->exclude_user && attr->exclude_host != attr->exclude_guest;
}

static int pmuv3_check(const struct mpmu_hook *hook, const struct perf_event *event)
{
	if (event_threshold(event) > mpmu_hook_limit(hook, MPMU_THRESHOLD))
		return mpmu_hook_refuse(event, -EINVAL, "threshold is above threshold_max");
	if (!event_threshold(event))
		return mpmu_hook_refuse(event, -EINVAL, "threshold_edge needs a threshold");
	if (event_edge(event) > MPMU_EDGE_BOTH)
		return mpmu_hook_refuse(event, -EINVAL, "threshold_edge is not 0, 1 or 2");
	if (event_edge(event) && !mpmu_hook_limit(hook, MPMU_EDGE))
		return mpmu_hook_refuse(event, -EINVAL, "a CPU cannot count edges");
	if (kvm_would_drop_threshold(&event->attr))
		return mpmu_hook_refuse(event, -EINVAL, "KVM would drop the threshold; use :GH");
	return 0;
}

static bool fits_this_cpu(const struct perf_event *event)
{
	return event_threshold(event) <= mpmu_this_cpu_limit(MPMU_THRESHOLD) &&
	       (!event_edge(event) || mpmu_this_cpu_limit(MPMU_EDGE));
}

static int pmuv3_get_event_idx(struct pmu_hw_events *hw_events, struct perf_event *event)
{
	struct pmuv3_hook *pmuv3 = to_pmuv3_hook(mpmu_hook_of(event->pmu));
	bool cycles_taken;
	int idx;

	if (!mpmu_hook_claimed(event))
		return pmuv3->stock_get_event_idx(hw_events, event);

	/* The group check comes here too, on any CPU, with hw_events on its stack. */
	if (hw_events == raw_cpu_ptr(to_arm_pmu(event->pmu)->hw_events) && !fits_this_cpu(event))
		return -EOPNOTSUPP;

	/* The fixed cycle counter has no threshold. */
	cycles_taken = test_and_set_bit(CYCLE_IDX, hw_events->used_mask);
	idx = pmuv3->stock_get_event_idx(hw_events, event);
	if (!cycles_taken)
		clear_bit(CYCLE_IDX, hw_events->used_mask);
	return idx;
}

static void write_threshold(const struct perf_event *event)
{
	u64 pmselr = read_sysreg(pmselr_el0);

	write_sysreg(event->hw.idx - COUNTER0_IDX, pmselr_el0);
	isb();
	sysreg_clear_set(pmxevtyper_el0, PMEVTYPER_THRESHOLD, event_type_bits(event));
	write_sysreg(pmselr, pmselr_el0);
	isb();
}

/* Every restart comes this way, after hotplug and idle too, and may be in NMI context. */
static void pmuv3_enable(struct perf_event *event)
{
	struct pmuv3_hook *pmuv3 = to_pmuv3_hook(mpmu_hook_of(event->pmu));
	u64 pmcr;

	if (!mpmu_hook_claimed(event)) {
		pmuv3->stock_enable(event);
		return;
	}

	/* The counter starts unfiltered, which is harmless only with the PMU stopped. */
	pmcr = read_sysreg(pmcr_el0);
	if (pmcr & PMCR_E) {
		write_sysreg(pmcr & ~PMCR_E, pmcr_el0);
		isb();
	}

	pmuv3->stock_enable(event);
	write_threshold(event);

	if (pmcr & PMCR_E)
		write_sysreg(pmcr, pmcr_el0);
}

static void pmuv3_wrap(struct mpmu_hook *hook)
{
	struct arm_pmu *armpmu = to_arm_pmu(hook->pmu);

	WRITE_ONCE(armpmu->get_event_idx, pmuv3_get_event_idx);
	WRITE_ONCE(armpmu->enable, pmuv3_enable);
}

static void pmuv3_unwrap(struct mpmu_hook *hook)
{
	struct arm_pmu *armpmu = to_arm_pmu(hook->pmu);

	WRITE_ONCE(armpmu->get_event_idx, to_pmuv3_hook(hook)->stock_get_event_idx);
	WRITE_ONCE(armpmu->enable, to_pmuv3_hook(hook)->stock_enable);
}

static const struct mpmu_hook_ops pmuv3_ops = {
	.wants = pmuv3_wants,
	.check = pmuv3_check,
	.wrap = pmuv3_wrap,
	.unwrap = pmuv3_unwrap,
};

/* For each device on the event source bus. */
int mpmu_pmuv3_attach(struct device *dev, void *unused)
{
	struct pmuv3_hook *pmuv3;
	struct arm_pmu *armpmu;
	unsigned long missing;
	struct pmu *pmu;

	if (!is_pmuv3(dev))
		return 0;

	pmu = dev_get_drvdata(dev);
	armpmu = to_arm_pmu(pmu);
	if (pmu->attr_groups != armpmu->attr_groups) {
		dev_warn(dev, "not the arm_pmu that this module was built for\n");
		return 0;
	}

	missing = mpmu_features_missing(pmu, BIT(MPMU_THRESHOLD) | BIT(MPMU_EDGE));
	if (!missing)
		return 0;

	pmuv3 = kzalloc(sizeof(*pmuv3), GFP_KERNEL);
	if (!pmuv3)
		return -ENOMEM;

	pmuv3->hook.pmu = pmu;
	pmuv3->hook.ops = &pmuv3_ops;
	pmuv3->hook.cpus = &armpmu->supported_cpus;
	pmuv3->hook.added = missing;
	pmuv3->stock_get_event_idx = armpmu->get_event_idx;
	pmuv3->stock_enable = armpmu->enable;
	__module_get(pmu->module);
	mpmu_hook_attach(&pmuv3->hook);
	return 0;
}

#else

int mpmu_pmuv3_attach(struct device *dev, void *unused)
{
	if (is_pmuv3(dev))
		dev_warn(dev, "this kernel's struct arm_pmu is not as expected; standing aside\n");
	return 0;
}

#endif
