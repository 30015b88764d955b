// SPDX-License-Identifier: GPL-2.0-only
/* Cases at the start or the end of a boot, which are run by name. */
#include <stdio.h>
#include <sys/reboot.h>
#include <termios.h>
#include <unistd.h>

#include "lifetime.h"

static void one_cpu(void)
{
	REQUIRE(cpus_online() == CPU_BIT(0));
	board_check_owners();
	for_each_device(dev)
		if (!board_powers(dev))
			CHECK_EQ(watch_accesses(dev), 0);
	meters_open_all();
	meters_inject(100);
	meters_wrap();

	for (int cpu = 1; cpus_online() != cpus_present(); cpu++) {
		board_plug(cpu);
		for_each_device(dev)
			if (board_powers(dev))
				await_pmu(dev);
	}
	meters_inject(10);
	meters_check();
	meters_close();
	check_all_count();
}

/* CPUs 2 and 3, which are all of node 1, are isolated. */
static void isolated_node(void)
{
	struct meter *meter = meter_open(board_device(FREE_RUNNING));
	const char *name = meter->dev->name;

	CHECK_EQ(pmu_owner(name), 0);
	CHECK_EQ(pmu_owner(board_device(EDGE)->name), 0);
	CHECK_EQ(pmu_owner(board_device(TIED_TO_SOCKET)->name), 2);

	board_unplug(0);
	CHECK_EQ(pmu_owner(name), 1);
	meter_inject(meter, 100);
	meter_check(meter);
}

#define KEXEC_CASE "boot: K9 kexec while counting"

/* The next kernel has been loaded already. */
static void kexec_while_counting(void)
{
	meters_open_all();
	meters_inject(100);
	meters_check();
	REQUIRE(!ktap_failed());

	/* The counters go on overflowing while the next kernel starts. */
	for_each_device(dev) {
		struct model_traffic cycles = { .event = MODEL_CYCLES, .count = dev->max_rate };

		if (device_interrupts(dev))
			model_flow_start(dev->model, MODEL_PER_SECOND, &cycles);
	}
	/* This kernel ends here, so the next one gives the verdict. */
	printf("# hands over: %s\n", KEXEC_CASE);
	fflush(stdout);
	tcdrain(STDOUT_FILENO);
	reboot(RB_KEXEC);
	CHECK_MSG(false, "kexec: %m");
}

static void after_kexec(void)
{
	for_each_device(dev) {
		model_disarm(dev->model);
		CHECK_EQ(model_stats(dev->model).irq_level, 0);
		CHECK_EQ(model_stats(dev->model).enabled, 0);
	}
	check_all_count();
}

const struct ktap_case boot_cases[] = {
	{ "boot: K15 with maxcpus=1, and as the other CPUs come up", one_cpu, NULL },
	{ "boot: K15 isolation outranks the NUMA node", isolated_node, NULL },
	{ KEXEC_CASE, kexec_while_counting, NULL },
	{ "boot: K9 after kexec", after_kexec, NULL },
	{ }
};
