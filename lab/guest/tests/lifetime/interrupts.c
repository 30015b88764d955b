// SPDX-License-Identifier: GPL-2.0-only
/* K17: shared, moved and unusable interrupts. K18: the context that handles wraps. */
#include <sched.h>

#include "lifetime.h"

#define HIGHEST_PRIORITY 99

static uint64_t irq_cpus(const struct device *dev)
{
	return cpus_parse(file_read(text("/proc/irq/%d/effective_affinity_list", watch_irq(dev))));
}

static void overflow_both(struct meter *a, struct meter *b)
{
	CHECK_EQ(pmu_owner(a->dev->name), pmu_owner(b->dev->name));
	CHECK_EQ(irq_cpus(a->dev), CPU_BIT(pmu_owner(a->dev->name)));
	meter_overflow(a);
	meter_inject(b, 100);
	meter_overflow(b);
	meters_check();
}

static void shared_line(enum role leaves, enum role stays)
{
	struct meter *leaving = meter_open(board_device(leaves));
	struct meter *staying = meter_open(board_device(stays));
	int owner = pmu_owner(staying->dev->name);

	overflow_both(leaving, staying);
	board_unplug(owner);
	overflow_both(leaving, staying);
	board_plug(owner);

	/* What joins the line later must take the owner that the line has by then. */
	meter_close(leaving);
	platform_remove(board_device(leaves));
	meter_overflow(staying);
	platform_restore(board_device(leaves));
	await_pmu(board_device(leaves));
	overflow_both(meter_open(board_device(leaves)), staying);
}

static void first_sharer_leaves(void)
{
	shared_line(SHARER_A, SHARER_B);
}

static void second_sharer_leaves(void)
{
	shared_line(SHARER_B, SHARER_A);
}

/* The idle one has no reason of its own to stay away from its node. */
static void sharers_stay_together(void)
{
	struct meter *busy = meter_open(board_device(SHARER_B));

	board_unplug(0);
	board_unplug(1);
	board_plug(0);
	overflow_both(meter_open(board_device(SHARER_A)), busy);
}

static void affinity_is_fixed(void)
{
	struct meter *meter = meter_open(board_device(LEVEL));
	const char *path = text("/proc/irq/%d/smp_affinity", watch_irq(meter->dev));

	REQUIRE(file_exists(path));
	CHECK(file_write(path, pmu_owner(meter->dev->name) ? "1" : "2") < 0);
	CHECK_EQ(irq_cpus(meter->dev), CPU_BIT(pmu_owner(meter->dev->name)));
	meter_overflow(meter);
	meter_check(meter);
}

static void rebind(void *arg)
{
	struct device *dev = arg;

	platform_unbind(dev);
	platform_bind(dev);
	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "irq");
}

static void give_irq_back(void *dev)
{
	CHECK_EQ(platform_try("release_irq", dev), 0);
	rebind(dev);
}

static void irq_cannot_be_claimed(void)
{
	struct device *dev = board_device(LEVEL);
	struct meter *meter;

	platform_unbind(dev);
	REQUIRE(!platform_try("claim_irq", dev));
	ktap_defer(give_irq_back, dev);
	klog_skip();
	platform_bind(dev);
	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "poll");
	CHECK(klog_next("polling"));

	meter = meter_open(dev);
	meter_outrun_reads(meter);
	meter_check(meter);
	CHECK_EQ(model_stats(dev->model).irq_raises, 0);
	CHECK(!klog_next("polling"));
}

static void clear_quirks(void *dev)
{
	model_set_quirks(((struct device *)dev)->model, 0);
}

static void irq_is_stuck(void)
{
	struct device *dev = board_device(LEVEL);
	struct meter *meter = meter_open(dev);

	meter_inject(meter, 100);
	ktap_defer(clear_quirks, dev);
	klog_skip();
	model_set_quirks(dev->model, MODEL_QUIRK_IRQ_STUCK);
	REQUIRE(EVENTUALLY(!strcmp(pmu_file(dev->name, "caps/overflow"), "poll")));
	meter_outrun_reads(meter);
	meter_check(meter);
	CHECK(klog_next("is stuck"));
	CHECK(!klog_next("is stuck"));

	/* The next use gives the line another chance. */
	meter_close(meter);
	clear_quirks(dev);
	meter = meter_open(dev);
	CHECK_STR(pmu_file(dev->name, "caps/overflow"), "irq");
	meter_overflow(meter);
	meter_check(meter);
}

static void set_priority(void *priority)
{
	struct sched_param param = { .sched_priority = (intptr_t)priority };

	REQUIRE(!sched_setscheduler(0, priority ? SCHED_FIFO : SCHED_OTHER, &param));
}

/* No thread, not even a kernel's, can then run on @cpu until this one sleeps. */
static void hog(int cpu)
{
	file_override("/proc/sys/kernel/sched_rt_runtime_us", "-1");
	cpu_run_on(cpu);
	ktap_defer(set_priority, NULL);
	set_priority((void *)HIGHEST_PRIORITY);
}

static void check_read_despite_hog(struct meter *meter, uint64_t count)
{
	int owner = pmu_owner(meter->dev->name);
	uint64_t deadline = now_ns() + PATIENCE_NS;

	hog(owner);
	watch_start(meter->dev);
	meter_inject(meter, count);
	while (!watch_accesses(meter->dev) && now_ns() < deadline)
		;
	CHECK_EQ(model_stats(meter->dev->model).cpus, CPU_BIT(owner));
	meter_check(meter);
}

static void handler_is_hard(void)
{
	check_read_despite_hog(meter_open(board_device(LEVEL)), 1ULL << 32);
}

static void timer_is_hard(void)
{
	check_read_despite_hog(meter_open(board_device(POLLED)), 100);
}

const struct ktap_case interrupt_cases[] = {
	{ "K17 two PMUs on a line, and the first is removed", first_sharer_leaves, NULL },
	{ "K17 two PMUs on a line, and the second is removed", second_sharer_leaves, NULL },
	{ "K17 an idle and a busy PMU on a line keep one owner", sharers_stay_together, NULL },
	{ "K17 smp_affinity cannot be written", affinity_is_fixed, NULL },
	{ "K17 an interrupt that cannot be claimed", irq_cannot_be_claimed, NULL },
	{ "K17 an interrupt that never drops", irq_is_stuck, NULL },
	{ "K18 the handler runs in hard interrupt context", handler_is_hard, NULL },
	{ "K18 the timer runs in hard interrupt context", timer_is_hard, NULL },
	{ }
};
