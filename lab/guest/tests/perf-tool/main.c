// SPDX-License-Identifier: GPL-2.0-only
/* Usage: perf-tool [PATTERN | !PATTERN]... */
#include <math.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "klog.h"
#include "perf.h"

#define PEM(n) "mrvl_pcie_rc_pmu_8e" #n "000005000"
#define MCU(n) "ampere_mcu_pmu_" #n
#define TAD_COUNTERS 8
#define ATTEMPTS 4

#define CHECK_COUNT(event, want) CHECK_EQ(exact_count(event), want)

/* -1 unless the event was counted, and all the time. */
static int64_t exact_count(const char *event)
{
	struct tally tally = perf_tally(event);

	return tally.counted && tally.counted == tally.lines && tally.least_percent == 100 ?
	       tally.sum : -1;
}

static void tad_by_bare_names(void)
{
	CHECK(!perf_stat("-e tad_alloc_any,tad_hit_any,tad_tag_rd",
			 "model inject tad 0x1c 1001 tad 0x1f 20002 tad 0x20 5000000003"));
	CHECK_COUNT("tad_alloc_any", 1001);
	CHECK_COUNT("tad_hit_any", 20002);
	CHECK_COUNT("tad_tag_rd", 5000000003);
}

static void pems_are_summed(void)
{
	CHECK(!perf_stat("-e ib_tlp_pr,ib_tlp_bytes_pr",
			 "model inject " PEM(0) " 1 1 " PEM(1) " 1 20 " PEM(2) " 1 300 "
			 PEM(3) " 1 4000 " PEM(0) " 0 7 " PEM(2) " 4 25"));
	CHECK_COUNT("ib_tlp_pr", 4321);
	CHECK_COUNT("ib_tlp_bytes_pr", 25 * 4);
}

static void ampere_filters(void)
{
	CHECK(!perf_stat("-a -e " MCU(0) "/act_sent,bank=5,rank=3,threshold=2/",
			 "model inject " MCU(0) " 1 1 bank=0 rank=0 " MCU(0) " 1 20 bank=2 rank=1 "
			 MCU(0) " 1 300 bank=1 rank=1 " MCU(0) " 1 4000 bank=2 rank=2 "
			 MCU(1) " 1 50000 bank=0 rank=0"));
	CHECK_COUNT("act_sent", 21);
}

static void counts_once_on_all_cpus(void)
{
	CHECK(!perf_stat("-a -e tad/tad_hit_any/,ampere_mcu_pmu/rd_sent/",
			 "model inject all 3 10 tad 0x1f 100"));
	CHECK_COUNT("tad_hit_any", 100);
	CHECK_COUNT("rd_sent", 4 * 10);
}

static struct tally count_on_cpus(const char *list)
{
	perf_stat(text("-C %s -e tad/event=0x1f/", list), "model inject tad 0x1f 1000");
	return perf_tally("event=0x1f");
}

/* perf opens the event on each CPU of the list, and would add the counts up. */
static void counts_once_on_listed_cpus(void)
{
	struct tally all = count_on_cpus(file_read("/sys/devices/system/cpu/online"));

	if (all.counted)
		CHECK_EQ(all.sum, 1000);
	else
		CHECK(strstr(perf_output(), "not supported") || strstr(perf_output(), "Invalid"));
	CHECK_EQ(count_on_cpus("0").sum, 1000);
	CHECK_EQ(count_on_cpus("1").sum, 1000);
}

static void enabled_after_its_cpu_left(void)
{
	int owner = pmu_owner("tad");
	char output[200];

	REQUIRE(!shell("cd /tmp && rm -f control ack && mkfifo control ack", output,
		       sizeof(output)));
	CHECK(!perf_stat("-D -1 --control fifo:/tmp/control,/tmp/ack -e tad/event=0x1f/",
			 text("sh -c 'cpu=/sys/devices/system/cpu/cpu%d/online; echo 0 > $cpu; "
			      "model inject tad 0x1f 77; echo 1 > $cpu; "
			      "echo enable > /tmp/control; read done < /tmp/ack; "
			      "model inject tad 0x1f 1000'", owner)));
	CHECK_EQ(perf_tally("event=0x1f").sum, 1000);
}

static void tad_partition(void)
{
	CHECK(!perf_stat("-e tad/tad_alloc_any,partid_en=1,partid=5/",
			 "model inject tad 0x1c 7 partid=5 tad 0x1c 80 partid=6"));
	CHECK_COUNT("tad_alloc_any", 7);
}

static void tad_slices(void)
{
	const char *first = "tad/tad_hit_any,slice_en=1,name=first/";
	const char *last = "tad/tad_hit_any,slice=47,slice_en=1,name=last/";

	CHECK(!perf_stat(text("-e %s,%s,tad/tad_hit_any,name=sum/", first, last),
			 "model inject tad 31 1 slice=0 tad 31 20 slice=46 tad 31 300 slice=47"));
	CHECK_COUNT("first", 1);
	CHECK_COUNT("last", 300);
	CHECK_COUNT("sum", 321);
}

static void groups(void)
{
	CHECK(!perf_stat("-e '{tad/tad_alloc_any/,tad/tad_hit_any/},{" MCU(2) "/cycles/,"
			 MCU(2) "/wr_sent,rank=2/}'",
			 "model inject tad 0x1c 11 tad 0x1f 22 " MCU(2) " 0x100000000 33 "
			 MCU(2) " 5 44 rank=1 " MCU(2) " 5 500 rank=0"));
	CHECK_COUNT("tad_alloc_any", 11);
	CHECK_COUNT("tad_hit_any", 22);
	CHECK_COUNT("cycles", 33);
	CHECK_COUNT("wr_sent", 44);
}

static const char *tad_event(unsigned int code)
{
	return text("tad/event=%u/", code);
}

/* TAD's events 1 to @count, with commas between. */
static const char *tad_events(unsigned int count)
{
	const char *list = tad_event(1);

	for (unsigned int code = 2; code <= count; code++)
		list = text("%s,%s", list, tad_event(code));
	return list;
}

static void oversized_group(void)
{
	perf_stat(text("-e '{%s}'", tad_events(TAD_COUNTERS + 1)), "model inject tad 9 100");
	CHECK(strstr(perf_output(), "not supported") || strstr(perf_output(), "Invalid"));
	CHECK_EQ(perf_tally(tad_event(TAD_COUNTERS + 1)).counted, 0);
}

static void stop_flows(void *unused)
{
	(void)unused;
	for_each_model(model)
		model_disarm(model);
}

/* A PEM event flows at the same rate and is never multiplexed, so its count is the truth. */
static bool scales_to_the_truth(const char *events, unsigned int count)
{
	bool close = true;
	double truth;

	CHECK(!perf_stat(text("-e " PEM(0) "/ib_reads/ -e '%s'", events), "sleep 1"));
	truth = perf_tally("ib_reads").sum;
	REQUIRE(truth > 0);
	for (unsigned int code = 1; code <= count; code++) {
		struct tally tally = perf_tally(tad_event(code));

		close &= tally.least_percent < 100 && fabs(tally.sum / truth - 1) < 0.1;
	}
	return close;
}

/* A busy host can blur the running times of one attempt. */
static void check_rotation(const char *events, unsigned int count)
{
	const uint64_t rate = 1000000;
	int attempts = 0;

	ktap_defer(stop_flows, NULL);
	file_override(PMU_DIRECTORY "/tad/perf_event_mux_interval_ms", "10");
	model_flow_start(model_by_pmu(PEM(0)), MODEL_PER_SECOND,
			 MODEL_TRAFFIC(.event = 7, .count = rate));
	for (unsigned int code = 1; code <= count; code++)
		model_flow_start(model_by_pmu("tad"), MODEL_PER_SECOND,
				 MODEL_TRAFFIC(.event = code, .count = rate, .slice = code,
					       .placement = MODEL_ONE_SLICE));
	while (!scales_to_the_truth(events, count))
		REQUIRE_MSG(++attempts < ATTEMPTS, "the scaled counts are more than 10%% off");
}

static void multiplexing(void)
{
	check_rotation(strdupa(tad_events(12)), 12);
}

static void weak_group(void)
{
	check_rotation(strdupa(text("{%s}:W", tad_events(TAD_COUNTERS + 1))), TAD_COUNTERS + 1);
}

static void filters_take_turns(void)
{
	struct tally busy, quiet;
	int attempts = 0;

	ktap_defer(stop_flows, NULL);
	model_flow_start(model_by_pmu(MCU(0)), MODEL_PER_SECOND,
			 MODEL_TRAFFIC(.event = 3, .count = 1000000, .rank = 0));
	/* A busy host can hold up the owner, and so the rotation, for a whole attempt. */
	do {
		CHECK(!perf_stat("-e " MCU(0) "/rd_sent,rank=1/," MCU(0) "/rd_sent,rank=2/",
				 "sleep 0.5"));
		busy = perf_tally("rank=1");
		quiet = perf_tally("rank=2");
	} while (!quiet.counted && ++attempts < ATTEMPTS);
	CHECK(busy.sum > 0 && busy.least_percent < 100);
	CHECK(quiet.counted && quiet.sum == 0 && quiet.least_percent < 100);
}

static void intervals(void)
{
	struct tally tally;

	CHECK(!perf_stat("-I 100 -e tad/tad_tag_rd/",
			 "sh -c 'for n in 1 20 300; do model inject tad 32 $n; sleep .3; done'"));
	tally = perf_tally("tad_tag_rd");
	CHECK(tally.counted > 1);
	CHECK_EQ(tally.sum, 321);
}

static void clear_models(void)
{
	for_each_model(model)
		model_clear_stats(model);
}

static void check_untouched(const struct model *model)
{
	struct model_stats stats = model_stats(model);

	CHECK_MSG(!stats.reads && !stats.writes, "%s was used", model->info.pmu);
}

/* Code 2 is valid on every device of the board. */
static void raw_cpu_event(void)
{
	clear_models();
	CHECK(!perf_stat("-a -e r2", "true"));
	CHECK(perf_tally("r2").lines);
	for_each_model(model)
		check_untouched(model);
}

/* perf may match the name against CoreSight's alias too, which then adds nothing here. */
static void cpu_cycles(void)
{
	clear_models();
	CHECK(!perf_stat("-e cycles", "true"));
	CHECK(perf_tally("cycles").sum > 0);
	for_each_model(model)
		if (!(model->info.features & MODEL_HAS_CYCLES))
			check_untouched(model);
}

static void plain_record(void)
{
	clear_models();
	CHECK(!perf_run("record --no-bpf-event -B -N -o /tmp/perf.data true"));
	CHECK(strstr(perf_output(), "Captured and wrote"));
	for_each_model(model)
		check_untouched(model);
}

static void check_quiet_refusal(void)
{
	CHECK_EQ(perf_tally("tad_hit_any").counted, 0);
	CHECK(strstr(perf_output(), "tad_hit_any"));
	CHECK_STR(klog_next("mmio_pmu") ?: "", "");
	check_untouched(model_by_pmu("tad"));
}

static void start_refusal(void)
{
	clear_models();
	klog_skip();
}

static void sampling_is_refused(void)
{
	start_refusal();
	CHECK(perf_run("record --no-bpf-event -o /tmp/perf.data -a -e tad/tad_hit_any/ true"));
	check_quiet_refusal();
}

static void user_only_is_refused(void)
{
	start_refusal();
	perf_stat("-a -e tad/tad_hit_any/u", "true");
	check_quiet_refusal();
}

static void per_task_is_refused(void)
{
	start_refusal();
	perf_stat("-p 1 -e tad/tad_hit_any/", "true");
	check_quiet_refusal();
}

/* perf 6.12 crashes as it prints an uncore event by thread, under Linux's drivers too. */
static bool survives_per_thread(void)
{
	char version[100];

	REQUIRE(!shell("perf --version", version, sizeof(version)));
	return !strstr(version, "version 6.12");
}

static void per_thread_is_refused(void)
{
	start_refusal();
	perf_stat("--per-thread -p 1 -e tad/tad_hit_any/", "true");
	check_quiet_refusal();
}

/* The kernel refuses a cgroup only after the driver took the event. */
static void cgroup_is_refused(void)
{
	if (!mkdir("/tmp/cgroups", 0755))
		REQUIRE(!mount("none", "/tmp/cgroups", "cgroup2", 0, NULL));
	start_refusal();
	perf_stat("-a -e tad/tad_hit_any/ -G /", "true");
	CHECK(strstr(perf_output(), "not supported") || strstr(perf_output(), "Invalid"));
	CHECK(!perf_tally("").counted);
	check_quiet_refusal();
}

int main(int argc, char **argv)
{
	static const struct ktap_case cases[] = {
		{ "count.tad_by_bare_names", tad_by_bare_names, NULL },
		{ "count.pems_are_summed", pems_are_summed, NULL },
		{ "count.ampere_filters", ampere_filters, NULL },
		{ "count.tad_partition", tad_partition, NULL },
		{ "count.tad_slices", tad_slices, NULL },
		{ "count.once_on_all_cpus", counts_once_on_all_cpus, NULL },
		{ "count.once_on_listed_cpus", counts_once_on_listed_cpus, NULL },
		{ "count.intervals", intervals, NULL },
		{ "group.fits", groups, NULL },
		{ "group.oversized", oversized_group, NULL },
		{ "group.weak", weak_group, NULL },
		{ "turns.counters", multiplexing, NULL },
		{ "turns.filters", filters_take_turns, NULL },
		{ "others.raw_cpu_event", raw_cpu_event, NULL },
		{ "others.cpu_cycles", cpu_cycles, NULL },
		{ "others.plain_record", plain_record, NULL },
		{ "refused.sampling", sampling_is_refused, NULL },
		{ "refused.user_only", user_only_is_refused, NULL },
		{ "refused.per_task", per_task_is_refused, NULL },
		{ "refused.per_thread", per_thread_is_refused, survives_per_thread },
		{ "refused.cgroup", cgroup_is_refused, NULL },
		/* Last: perf prints nothing of a refused task event unless the PMU is on CPU 0. */
		{ "count.enabled_after_its_cpu_left", enabled_after_its_cpu_left, NULL },
		{ }
	};

	return ktap_main(cases, argc, argv);
}
