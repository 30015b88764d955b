// SPDX-License-Identifier: GPL-2.0-only
/* The inverted event filter of SPEv1.2, on two CPUs. */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "arch-hooks.h"

#define RESERVED_EVENTS		0x00f90715
#define ARCHITECTED_EVENTS	0x000608ea

static void unfiltered(void)
{
	struct tally tally = check_filter("", ALL_SITES);

	CHECK(tally.events & EVENT_NOT_TAKEN);
	CHECK(tally.events & EVENT_MISALIGNED);
}

static void drops_not_taken(void)
{
	CHECK(!(check_filter(TAKEN_ONLY, BUT(UNTAKEN_BRANCH)).events & EVENT_NOT_TAKEN));
}

static void drops_any_of_several(void)
{
	check_filter("inv_event_filter=0x800", BUT(MISALIGNED_LOAD));
	check_filter("inv_event_filter=0x840", 1 << TAKEN_BRANCH);
}

static void joins_other_filters(void)
{
	check_filter(TAKEN_ONLY ",branch_filter=1", 1 << TAKEN_BRANCH);
	check_filter(TAKEN_ONLY ",event_filter=0x800", 1 << MISALIGNED_LOAD);
	/* Every latency in the lab is 1. */
	check_filter(TAKEN_ONLY ",min_latency=1", BUT(UNTAKEN_BRANCH));
	check_filter(TAKEN_ONLY ",min_latency=2", 0);
}

static void next_event_is_unfiltered(void)
{
	cpu_run_on(0);
	check_filter(TAKEN_ONLY, BUT(UNTAKEN_BRANCH));
	check_filter("", ALL_SITES);
}

/* Kernels disagree about the implementation-defined bits. */
static void reserved_bits(void)
{
	for (uint64_t bit = 1; bit <= UINT32_MAX; bit <<= 1) {
		int error = refusal(SPE, text("inv_event_filter=%#lx", bit));

		if (bit & (RESERVED_EVENTS | ARCHITECTED_EVENTS))
			CHECK_MSG(error == (bit & RESERVED_EVENTS ? EOPNOTSUPP : 0),
				  "%#lx gives errno %d", bit, error);
	}
}

static struct tally record_task_switches(const char *terms)
{
	union request event = recorder_request(terms);
	struct recorder *recorder;
	struct tally tally;

	event.attr.exclude_kernel = 0;
	recorder = recorder_open(&event, ANY_CPU, ROOMY_AUX);
	tally = recorder_run(recorder, switch_tasks);
	recorder_close(recorder);
	return tally;
}

/* Every instruction retires, so a record could only be from before the filter was in. */
static void no_gap_at_start(void)
{
	CHECK(record_task_switches("").in_kernel > 1000);
	CHECK_EQ(record_task_switches("inv_event_filter=2").records, 0);
}

/* Runs of user space far shorter than the period add up only if the count is kept. */
static void interval_survives_switches(void)
{
	struct tally tally = recorder_run(recorder_of("inv_event_filter=0x800"), switch_tasks);

	CHECK(tally.records > 10);
}

/* The one way to pmu->start that does not come through pmu->add. */
static void check_new_period(const char *terms, unsigned int sites)
{
	struct recorder *recorder = recorder_of(terms);
	uint64_t period = SAMPLE_PERIOD;

	event_enable(recorder->fd);
	REQUIRE(!ioctl(recorder->fd, PERF_EVENT_IOC_PERIOD, &period));
	check_sites(recorder_run(recorder, visit_sites), sites);
}

static void new_period(void)
{
	check_new_period(TAKEN_ONLY, BUT(UNTAKEN_BRANCH));
}

static void new_period_unfiltered(void)
{
	check_new_period("", ALL_SITES);
}

static long buffer_interrupts(void)
{
	char output[32];

	REQUIRE(!shell("awk '/arm_spe_pmu/ { print $2 + $3 }' /proc/interrupts",
		       output, sizeof(output)));
	return atol(output);
}

static void check_small_buffer(unsigned int pages, bool restart)
{
	union request event = recorder_request(TAKEN_ONLY);
	long interrupts = buffer_interrupts();
	struct recorder *recorder;
	struct tally tally = {};

	/* Seldom enough that draining, which is sampled too, keeps up. */
	event.attr.sample_period = 4 * SAMPLE_PERIOD;
	recorder = recorder_open(&event, ANY_CPU, pages);
	event_enable(recorder->fd);
	for (int i = 0; i < 1000 && recorder->page->aux_head < 8 * recorder->page->aux_size; i++) {
		visit_sites();
		if (restart)
			event_disable(recorder->fd);
		recorder_drain(recorder, &tally);
		if (restart)
			event_enable(recorder->fd);
	}
	event_disable(recorder->fd);
	CHECK_RANGE(buffer_interrupts() - interrupts, 5, 100);
	CHECK_RANGE(tally.at[TAKEN_BRANCH], 100, tally.records);
	CHECK(!(tally.events & EVENT_NOT_TAKEN));
}

/* The driver gives up at most interrupts of so small an area, and waits to be restarted. */
static void two_pages(void)
{
	check_small_buffer(2, true);
}

/* Here the interrupt handler itself resumes sampling. */
static void eight_pages(void)
{
	check_small_buffer(8, false);
}

static void visit_sites_in_child(void)
{
	in_child(visit_sites);
}

static void forking(void)
{
	union request event = recorder_request(TAKEN_ONLY);

	/* An inherited event can be mapped only if it is bound to a CPU. */
	cpu_run_on(0);
	event.attr.inherit = 1;
	check_sites(recorder_run(recorder_open(&event, 0, ROOMY_AUX), visit_sites_in_child),
		    BUT(UNTAKEN_BRANCH));
}

static void hotplug(void)
{
	struct recorder *recorder = recorder_of(TAKEN_ONLY);

	cpu_run_on(1);
	event_enable(recorder->fd);
	cpu_unplug(1);
	check_sites(recorder_run(recorder, visit_sites), BUT(UNTAKEN_BRANCH));

	event_enable(recorder->fd);
	cpu_set_online(1, true);
	cpu_run_on(1);
	check_sites(recorder_run(recorder, visit_sites), BUT(UNTAKEN_BRANCH));
}

const struct ktap_case filter_cases[] = {
	{ "without a filter, every site is sampled", unfiltered, NULL },
	{ "0x40 drops the branches that are not taken", drops_not_taken, NULL },
	{ "any one of several events drops a sample", drops_any_of_several, NULL },
	{ "it joins the type, event and latency filters", joins_other_filters, NULL },
	{ "the next event is unfiltered", next_event_is_unfiltered, NULL },
	{ "reserved bits are refused", reserved_bits, NULL },
	{ "no kernel instruction slips in at a task switch", no_gap_at_start, NULL },
	{ "the interval goes on across task switches", interval_survives_switches, NULL },
	{ "it survives a new period", new_period, NULL },
	{ "a new period gives a plain event none", new_period_unfiltered, NULL },
	{ "it survives the interrupts of a two-page buffer", two_pages, NULL },
	{ "it survives those of an eight-page buffer", eight_pages, NULL },
	{ "a child inherits it", forking, NULL },
	{ "it survives migration and hotplug", hotplug, NULL },
	{ }
};
