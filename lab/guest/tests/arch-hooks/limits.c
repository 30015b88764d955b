// SPDX-License-Identifier: GPL-2.0-only
/* Kernels and CPUs that have less than everything. */
#include <errno.h>

#include "arch-hooks.h"

static const char *maximum(void)
{
	return pmu_file(cpu_pmu(), "caps/threshold_max");
}

static void no_terms(void)
{
	CHECK(!module_loaded(MODULE));
	CHECK(term_format(cpu_pmu(), "event") && term_format(SPE, "event_filter"));
	CHECK(!maximum());
	CHECK(!term_format(cpu_pmu(), "threshold"));
	CHECK(!term_format(cpu_pmu(), "threshold_edge"));
	CHECK(!term_format(SPE, "inv_event_filter"));
}

static void raw_bits_are_ignored(void)
{
	CHECK(counter_gain(counter_start(PATTERN ",config1=0x1fff0," RAW_EDGE)) > 0);
	check_filter(RAW_TAKEN_ONLY, ALL_SITES);
}

/* Linux 6.1 without the module */
const struct ktap_case bare_cases[] = {
	{ "the terms are unknown", no_terms, NULL },
	{ "raw bits count unfiltered", raw_bits_are_ignored, NULL },
	{ }
};

static void four_bits(void)
{
	CHECK_STR(maximum(), "0x0000000f");
	CHECK_EQ(counter_gain(counter_start(CYCLES ",threshold_compare=2,threshold=15")), 0);
	CHECK(counter_gain(counter_start(CYCLES ",threshold_compare=3,threshold=15")) > 0);
	CHECK_EQ(refusal(cpu_pmu(), CYCLES ",threshold=16"), EINVAL);
	CHECK_EQ(refusal(cpu_pmu(), CYCLES ",threshold=4095"), EINVAL);
}

static void no_edge(void)
{
	CHECK(!term_format(cpu_pmu(), "threshold_edge"));
	CHECK_EQ(refusal(cpu_pmu(), CYCLES ",threshold=1," RAW_EDGE), EINVAL);
}

/* PMSNEVFR_EL1 is an undefined instruction here, so touching it would be an oops. */
static void no_inverted_filter(void)
{
	bool has_config3 = refusal(SPE, "config3=0x80") != E2BIG;

	CHECK(!term_format(SPE, "inv_event_filter"));
	CHECK(!term_format(SPE, "inv_event_filter_hi"));
	CHECK_EQ(refusal(SPE, has_config3 ? "config3=0x80" : "config2=0x800000"), EOPNOTSUPP);
	check_filter("", ALL_SITES);
}

/* A 4-bit threshold, no edges and SPEv1.1, on at least one online CPU */
const struct ktap_case narrow_cases[] = {
	{ "15 is the largest threshold", four_bits, NULL },
	{ "threshold_edge is hidden and refused", no_edge, NULL },
	{ "inv_event_filter is hidden and refused", no_inverted_filter, NULL },
	{ }
};

static void no_threshold(void)
{
	CHECK_STR(maximum(), "0x00000000");
	CHECK_EQ(refusal(cpu_pmu(), CYCLES ",threshold=1"), EINVAL);
	CHECK(counter_gain(counter_start(CYCLES ",threshold=0,threshold_compare=3")) > 0);
}

/* An older CPU, or what a KVM guest sees */
const struct ktap_case absent_cases[] = {
	{ "the maximum is 0, and only threshold=0 opens", no_threshold, NULL },
	{ "threshold_edge is hidden and refused", no_edge, NULL },
	{ }
};

static int try_modifiers(const char *terms, bool exclude_user, bool exclude_host,
			 bool exclude_guest)
{
	union request event = request(cpu_pmu(), terms);
	int fd;

	event.attr.exclude_user = exclude_user;
	event.attr.exclude_host = exclude_host;
	event.attr.exclude_guest = exclude_guest;
	fd = event_try_open(&event.attr, THIS_TASK, ANY_CPU, NO_GROUP, 0);
	return fd < 0 ? -fd : 0;
}

static void only_what_kvm_rewrites_is_refused(void)
{
	static const char *const filtered[] = {
		CYCLES ",threshold=2", PATTERN ",threshold=2,threshold_edge=1"
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(filtered); i++) {
		CHECK_EQ(try_modifiers(filtered[i], false, false, true), EINVAL);
		CHECK_EQ(try_modifiers(filtered[i], false, true, false), EINVAL);
		CHECK_EQ(try_modifiers(filtered[i], false, false, false), 0);
		CHECK_EQ(try_modifiers(filtered[i], true, false, true), 0);
	}
	CHECK_EQ(try_modifiers(CYCLES, false, false, true), 0);
}

/* Linux 6.1 at EL2 */
const struct ktap_case kvm_host_cases[] = {
	{ "a threshold that KVM would drop is refused", only_what_kvm_rewrites_is_refused, NULL },
	{ }
};

/* Whether an event that counts every cycle does so on the CPU that this task is on. */
static bool runs_here(int fd)
{
	uint64_t running = event_read(fd).running, gain;

	event_enable(fd);
	gain = counter_gain(fd);
	event_disable(fd);
	CHECK((event_read(fd).running > running) == (gain > 0));
	return gain;
}

static int open_disabled(const char *terms)
{
	int fd = counter_start(terms);

	event_disable(fd);
	return fd;
}

/* One case, because a CPU comes online for the first time only once. */
static void lesser_cpu_arrives(void)
{
	int small = open_disabled(CYCLES ",threshold_compare=3,threshold=15");
	int large = open_disabled(CYCLES ",threshold_compare=3,threshold=100");
	int edge = open_disabled(PATTERN ",threshold=2,threshold_edge=2");
	struct recorder *recorder = recorder_of(TAKEN_ONLY);

	CHECK_STR(maximum(), "0x00000fff");
	cpu_set_online(1, true);
	CHECK_STR(maximum(), "0x0000000f");
	CHECK_EQ(refusal(cpu_pmu(), CYCLES ",threshold=100"), EINVAL);
	CHECK_EQ(refusal(cpu_pmu(), PATTERN ",threshold=2,threshold_edge=2"), EINVAL);
	CHECK_EQ(refusal(SPE, TAKEN_ONLY), EOPNOTSUPP);

	for (int cpu = 1; cpu >= 0; cpu--) {
		cpu_run_on(cpu);
		in_child(spin);
		CHECK(runs_here(small));
		CHECK_EQ(runs_here(large), cpu == 0);
		CHECK_EQ(runs_here(edge), cpu == 0);
		check_sites(recorder_run(recorder, visit_sites), cpu ? 0 : BUT(UNTAKEN_BRANCH));
	}
}

/* Linux 6.1 with everything on CPU 0, and a narrow CPU 1 that has never been online */
const struct ktap_case mixed_cases[] = {
	{ "events keep off a late CPU that cannot filter them", lesser_cpu_arrives, NULL },
	{ }
};
