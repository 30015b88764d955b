// SPDX-License-Identifier: GPL-2.0-only
/* The module comes and goes. It must be loaded at first, on CPUs that count edges. */
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "arch-hooks.h"

/* On every kernel, this counts nothing with the module and all cycles without it. */
#define NOTHING_IF_HOOKED	CYCLES "," RAW_AT_LEAST_1 "," RAW_EDGE

#define RELOADS		8
#define OPENERS		2

static void hooked_event_pins(void)
{
	int fd = counter_start(NOTHING_IF_HOOKED);

	CHECK_EQ(module_unload(MODULE), EWOULDBLOCK);
	in_child(spin);
	CHECK_EQ(event_count(fd), 0);
	event_close(fd);
	hooks_unload();
}

static void plain_event_does_not(void)
{
	int older = counter_start(CYCLES), newer;

	hooks_unload();
	CHECK(counter_gain(older) > 0);
	newer = counter_start(CYCLES);
	module_load(MODULE);
	CHECK(counter_gain(older) > 0);
	CHECK(counter_gain(newer) > 0);
	event_close_all();
	CHECK_EQ(module_users(MODULE), 0);
}

static void exit_with_users(void)
{
	_exit(module_users(MODULE));
}

static void older_event_stays_unfiltered(void)
{
	int fd, invalid;

	hooks_unload();
	fd = counter_start(NOTHING_IF_HOOKED);
	/* The module would refuse to open this one. */
	invalid = counter_start(CYCLES ",config2=3");
	module_load(MODULE);

	/* A filtered copy of either would pin the module. */
	in_child(exit_with_users);
	CHECK(counter_gain(fd) > 0);
	CHECK(counter_gain(invalid) > 0);
	CHECK_EQ(module_users(MODULE), 0);
	CHECK_EQ(counter_gain(counter_start(NOTHING_IF_HOOKED)), 0);
}

static void sysfs_is_restored(void)
{
	char with[4096], without[4096], again[4096];

	list_pmu_files(with, sizeof(with));
	hooks_unload();
	list_pmu_files(without, sizeof(without));
	CHECK(strstr(with, "threshold_edge") && !strstr(without, "threshold_edge"));

	module_load(MODULE);
	list_pmu_files(again, sizeof(again));
	CHECK_STR(again, with);
	hooks_unload();
	list_pmu_files(again, sizeof(again));
	CHECK_STR(again, without);
}

static atomic_bool stop_opening;
static atomic_uint saw_hooked, saw_unhooked;

static void *open_events(void *unused)
{
	union request event = request(cpu_pmu(), NOTHING_IF_HOOKED);

	event.attr.disabled = 0;
	while (!stop_opening) {
		int plain = counter_start(CYCLES);
		int fd = event_try_open(&event.attr, THIS_TASK, ANY_CPU, NO_GROUP, 0);

		if (fd >= 0) {
			bool hooked = !event_count(fd);

			/* An event never changes sides. */
			sleep_ms(1);
			CHECK(hooked == !event_count(fd));
			atomic_fetch_add(hooked ? &saw_hooked : &saw_unhooked, 1);
			event_close(fd);
		} else {
			/* The module was on its way out. */
			CHECK_EQ(fd, -ENODEV);
		}
		sleep_ms(3);
		CHECK(event_count(plain) > 0);
		event_close(plain);
	}
	return unused;
}

static bool sees(atomic_uint *counter)
{
	*counter = 0;
	return CHECK(EVENTUALLY(*counter > OPENERS));
}

static void reload_under_load(void)
{
	pthread_t threads[OPENERS];

	for (int i = 0; i < OPENERS; i++)
		REQUIRE(!pthread_create(&threads[i], NULL, open_events, NULL));
	for (int i = 0; i < RELOADS && sees(&saw_hooked); i++) {
		CHECK(EVENTUALLY(!module_unload(MODULE)));
		sees(&saw_unhooked);
		module_load(MODULE);
	}
	stop_opening = true;
	for (int i = 0; i < OPENERS; i++)
		pthread_join(threads[i], NULL);
	CHECK(EVENTUALLY(!module_users(MODULE)));
}

const struct ktap_case unload_cases[] = {
	{ "a hooked event pins the module until it closes", hooked_event_pins, NULL },
	{ "plain events count through unload and load", plain_event_does_not, NULL },
	{ "an event from before the load stays unfiltered", older_event_stays_unfiltered, NULL },
	{ "unloading restores sysfs", sysfs_is_restored, NULL },
	{ "reloads while events open and close", reload_under_load, NULL },
	{ }
};
