// SPDX-License-Identifier: GPL-2.0-only
/*
 * Models that break what the core assumes of hardware in order to save accesses.
 * Each must give wrong counts by default, which shows that the test can fail, and
 * right ones with cautious=1. The drivers are left loaded with cautious=1.
 */
#include <string.h>

#include "device.h"

#define CAUTIOUS "/sys/module/mmio_pmu/parameters/cautious"
#define UNLOAD "rmmod $(ls /sys/module/mmio_pmu/holders) mmio_pmu"
#define EVENTS 2

struct violation {
	unsigned int quirks;
	bool idles;		/* counts and selectors are lost while nothing is enabled */
	bool (*affects)(const struct device *dev);
};

static void load_drivers(bool cautious)
{
	const char *command;
	char output[1000];

	command = text(UNLOAD " && modprobe mmio_pmu cautious=%d && coldplug", cautious);
	REQUIRE_MSG(!shell(command, output, sizeof(output)), "%s", output);
	CHECK_STR(file_read(CAUTIOUS), cautious ? "Y" : "N");
	for_each_device(dev)
		device_refresh(dev);
}

/* Events from number @first on start one after the other, stop, and do it again. */
static bool counts_are_exact(const struct device *dev, unsigned int first,
			     const struct violation *violation)
{
	bool exact = true;
	int fds[EVENTS];

	model_set_quirks(dev->model, violation->quirks);
	for (int i = 0; i < EVENTS; i++)
		fds[i] = device_open(dev, device_nth(dev, first + i), NO_GROUP, EVENT_DISABLED);
	for (int round = 0; round < 2; round++) {
		for (int i = 0; i < EVENTS; i++)
			event_enable(fds[i]);
		for (int i = 0; i < EVENTS; i++)
			device_inject(dev, device_nth(dev, first + i), 100 + i);
		for (int i = 0; i < EVENTS; i++)
			event_disable(fds[i]);
		if (violation->idles)
			model_idle(dev->model);
	}
	for (int i = 0; i < EVENTS; i++)
		exact &= event_count(fds[i]) == 2U * (100 + i);
	event_close_all();
	model_set_quirks(dev->model, 0);
	return exact;
}

static bool is_programmable(const struct device *dev)
{
	return dev->counters;
}

static bool has_global_gate(const struct device *dev)
{
	return dev->atomic_groups;
}

static bool is_tad(const struct device *dev)
{
	return !strcmp(dev->model->info.kind, "tad");
}

static bool has_plain_selector(const struct device *dev)
{
	return has_global_gate(dev) || is_tad(dev);
}

/* A TAD is stopped by clearing its selectors, so it has none to lose. */
static bool keeps_selectors(const struct device *dev)
{
	return is_programmable(dev) && !is_tad(dev);
}

static const struct violation none;
static const struct violation needs_stop = { MODEL_QUIRK_NEEDS_STOP, false, has_global_gate };
static const struct violation disturbs = { MODEL_QUIRK_SELECT_DISTURBS, false, has_plain_selector };
static const struct violation forgets = { MODEL_QUIRK_FORGETS, false, keeps_selectors };
static const struct violation idles = { 0, true, is_programmable };

/* The drivers are loaded afresh, as the last violation has left their state wrong. */
static void wrong_by_default(void *arg)
{
	const struct violation *violation = arg;
	unsigned int tried = 0;

	load_drivers(false);
	for_each_device(dev) {
		if (!violation->affects(dev))
			continue;
		CHECK_MSG(counts_are_exact(dev, 0, &none), "%s is wrong anyway", dev->name);
		CHECK_MSG(!counts_are_exact(dev, EVENTS, violation), "%s is unharmed", dev->name);
		tried++;
	}
	CHECK(tried);
}

static void right_when_cautious(void *arg)
{
	if (strcmp(file_read(CAUTIOUS) ?: "", "Y"))
		load_drivers(true);
	for_each_device(dev) {
		if (!is_programmable(dev))
			continue;
		CHECK_MSG(counts_are_exact(dev, 0, &none), "%s is wrong anyway", dev->name);
		CHECK_MSG(counts_are_exact(dev, EVENTS, arg), "%s is wrong", dev->name);
	}
}

int main(void)
{
	static const struct violation all = {
		MODEL_QUIRK_NEEDS_STOP | MODEL_QUIRK_SELECT_DISTURBS | MODEL_QUIRK_FORGETS,
		true, is_programmable
	};
	static const struct {
		const char *name;
		const struct violation *violation;
	} cases[] = {
		{ "selectors need the gate closed", &needs_stop },
		{ "selecting changes the count", &disturbs },
		{ "selectors are lost with the last counter", &forgets },
		{ "everything is lost while idle", &idles },
	};

	ktap_plan("assumptions", 2 * ARRAY_SIZE(cases) + 1);
	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++)
		ktap_run(strdupa(text("wrong by default: %s", cases[i].name)), wrong_by_default,
			 (void *)cases[i].violation);
	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++)
		ktap_run(strdupa(text("right when cautious: %s", cases[i].name)),
			 right_when_cautious, (void *)cases[i].violation);
	ktap_run("right when cautious: all at once", right_when_cautious, (void *)&all);
	return !ktap_finish();
}
