// SPDX-License-Identifier: GPL-2.0-only
/* PMUs that a parent registers: lab/external/example_{parent,pci}.c, on lab/boards/examples. */
#include "lifetime.h"

#define ENGINE "160000500000.dma"
#define FUNCTION "0000:00:01.0"
#define CLOCK 0x000
#define FINISH 0x008

static struct device dev;

static struct meter *open_meter(void)
{
	struct meter *meter = meter_open_event(&dev, device_event(&dev, 1, "event=1"));

	meter_inject(meter, 1000);
	meter_check(meter);
	return meter;
}

static struct meter *count_on_engine(void)
{
	dev = external_device("example_parent_0", model_by_kind("engine", 0));
	return open_meter();
}

static struct meter *count_on_function(void)
{
	module_need("example_pci");
	dev = external_device("example_pci_0", model_by_kind("engine", 1));
	return open_meter();
}

/* Two whole wraps, unread, which only the interrupt can tell. */
static void overflow_twice(struct meter *meter)
{
	CHECK_STR(pmu_file(dev.name, "caps/overflow"), "irq");
	for (int i = 0; i < 2; i++) {
		meter_inject(meter, 1ULL << 32);
		REQUIRE(EVENTUALLY(!model_stats(dev.model).irq_level));
	}
	meter_check(meter);
}

static bool clock_runs(void)
{
	return model_peek(dev.model, CLOCK, 4);
}

static int nr_handled(void)
{
	return atoi(file_read("/sys/module/example_parent/parameters/transfers"));
}

static void finish_transfer(void)
{
	int before = nr_handled();

	model_poke(dev.model, FINISH, 4, 1);
	CHECK(EVENTUALLY(nr_handled() == before + 1));
}

static void function_counts(void)
{
	struct meter *meter = count_on_function();

	overflow_twice(meter);
	CHECK_EQ(module_try_unload("example_pci"), -EWOULDBLOCK);
	meter_close(meter);
	CHECK_EQ(module_try_unload("example_pci"), 0);
	CHECK_EQ(pmu_type(dev.name), -1);
}

static void function_is_unplugged(void)
{
	struct meter *meter = count_on_function();

	REQUIRE(!file_write("/sys/bus/pci/devices/" FUNCTION "/remove", "1"));
	watch_start(&dev);
	meter_check(meter);
	meter_close(meter);
	CHECK(EVENTUALLY(!module_try_unload("example_pci")));
	CHECK_EQ(pmu_type(dev.name), -1);
	CHECK_EQ(watch_accesses(&dev), 0);
}

static void clock_follows_events(void)
{
	struct meter *first = count_on_engine(), *second = open_meter();

	meter_close(first);
	CHECK(clock_runs());
	meter_inject(second, 10);
	meter_check(second);
	meter_close(second);
	CHECK(!clock_runs());
	model_reset(dev.model);
	open_meter();
}

static void interrupt_is_shared(void)
{
	struct meter *meter = count_on_engine();

	finish_transfer();
	overflow_twice(meter);
	/* The parent's handler need not run on the PMU's CPU. */
	REQUIRE(!file_write(text("/proc/irq/%d/smp_affinity_list", watch_irq(&dev)),
			    pmu_owner(dev.name) ? "0" : "2"));
	overflow_twice(meter);
	meter_close(meter);
	finish_transfer();
}

static void parent_suspends(void)
{
	struct meter *meter = count_on_engine();

	system_suspend(false);
	meter_inject(meter, 10);
	overflow_twice(meter);
	meter_close(meter);
	system_suspend(false);
	CHECK(!clock_runs());
	open_meter();
}

static void parent_unbinds(void)
{
	struct meter *meter = count_on_engine();

	REQUIRE(!file_write("/sys/bus/platform/drivers/example_parent/unbind", ENGINE));
	CHECK(!clock_runs());
	REQUIRE(!file_write("/sys/bus/platform/drivers/example_parent/bind", ENGINE));
	meter_check(meter);
	meter_close(meter);
	count_on_engine();
}

const struct ktap_case parent_cases[] = {
	{ "example: a PCI function counts", function_counts, NULL },
	{ "example: a PCI function is unplugged while it counts", function_is_unplugged, NULL },
	{ "example: a parent's clock runs only for open events", clock_follows_events, NULL },
	{ "example: a parent shares its interrupt", interrupt_is_shared, NULL },
	{ "example: a parent suspends", parent_suspends, NULL },
	{ "example: a parent is unbound and bound while its PMU counts", parent_unbinds, NULL },
	{ }
};
