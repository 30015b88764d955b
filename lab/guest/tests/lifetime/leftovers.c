// SPDX-License-Identifier: GPL-2.0-only
/* K19: a software event stays in our PMU's context when the rest of its group has closed. */
#include <pthread.h>
#include <stdatomic.h>

#include "lifetime.h"

static int try_software_member(int leader, int cpu)
{
	struct config dummy = { { PERF_COUNT_SW_DUMMY } };
	struct perf_event_attr attr = event_attr(PERF_TYPE_SOFTWARE, dummy, 0);

	return event_try_open(&attr, -1, cpu, leader, 0);
}

/* Returns the software event, and ours in @ours. */
static int open_mixed(const struct device *dev, bool software_leads, int *ours)
{
	int owner = pmu_owner(dev->name);
	int software = software_leads ? event_open_software(owner, 0) : NO_GROUP;

	*ours = device_open(dev, device_nth(dev, 0), software, 0);
	if (!software_leads)
		software = try_software_member(*ours, owner);
	REQUIRE(software >= 0);
	return software;
}

/* Each of these makes perf call the PMU of the event's context. */
static void use_leftover(int software, int cpu)
{
	event_disable(software);
	event_enable(software);
	event_close(event_open_software(cpu, 0));
	CHECK_EQ(event_count(software), 0);
}

static void load_tad(void *unused)
{
	(void)unused;
	module_need("mmio_pmu_tad");
	await_pmu(board_device(SLICED));
}

static void unloading_is_refused(void)
{
	struct device *dev = board_device(SLICED);

	ktap_defer(load_tad, NULL);
	for (int software_leads = 0; software_leads < 2; software_leads++) {
		int ours, software = open_mixed(dev, software_leads, &ours);

		event_close(ours);
		watch_outwait_polls();
		REQUIRE(CHECK_EQ(module_try_unload("mmio_pmu_tad"), -EWOULDBLOCK));
		use_leftover(software, pmu_owner(dev->name));
		event_close(software);
		CHECK(EVENTUALLY(!module_try_unload("mmio_pmu_tad")));
		load_tad(NULL);
	}
}

static void remove_under_leftover(bool ours_closes_first)
{
	struct device *dev = board_device(FREE_RUNNING);
	int ours, software = open_mixed(dev, ours_closes_first, &ours);
	int owner = pmu_owner(dev->name);

	if (ours_closes_first)
		event_close(ours);
	platform_remove(dev);
	if (!ours_closes_first)
		event_close(ours);
	watch_outwait_polls();
	CHECK(pmu_type(dev->name) >= 0);
	CHECK_EQ(module_try_unload("mmio_pmu_pem"), -EWOULDBLOCK);
	use_leftover(software, owner);
	event_close(software);
	CHECK(EVENTUALLY(pmu_type(dev->name) < 0));
}

static void removed_after_the_close(void)
{
	remove_under_leftover(true);
}

static void removed_before_the_close(void)
{
	remove_under_leftover(false);
}

static struct {
	struct perf_event_attr attr;
	int owner, leader, member;
} late;

/* perf forgets a PMU's type a grace period before it takes the events away. */
static void *join_late(void *unused)
{
	int fd;

	while ((fd = event_try_open(&late.attr, -1, late.owner, NO_GROUP, 0)) != -ENOENT) {
		REQUIRE(fd == -ENODEV || fd == -EINVAL);
		sleep_ms(1);
	}
	late.member = try_software_member(late.leader, late.owner);
	return unused;
}

static void joins_during_removal(void)
{
	struct device *dev = board_device(LEVEL);
	pthread_t joiner;

	file_override("/sys/kernel/rcu_expedited", "0");
	late.owner = pmu_owner(dev->name);
	late.leader = device_open(dev, device_nth(dev, 0), NO_GROUP, 0);
	/* One that never opens, as an open in progress would keep the PMU registered. */
	late.attr = event_attr(dev->type, (struct config){ { 1ULL << 63 } }, 0);
	REQUIRE(!pthread_create(&joiner, NULL, join_late, NULL));
	platform_remove(dev);
	pthread_join(joiner, NULL);
	CHECK(late.member < 0);
}

static bool perf_detaches_events(void)
{
	return kernel_is_at_least(6, 16);
}

const struct ktap_case leftover_cases[] = {
	{ "K19 a leftover software event pins the module", unloading_is_refused, NULL },
	{ "K19 removal under a leftover software event", removed_after_the_close, NULL },
	{ "K19 removal of a group whose software event is left over", removed_before_the_close,
	  NULL },
	{ "K19 no software event joins during a removal", joins_during_removal,
	  perf_detaches_events },
	{ }
};
