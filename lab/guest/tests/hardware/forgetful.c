// SPDX-License-Identifier: GPL-2.0-only
/* Hardware that loses a count or a selector where its description promises nothing. */
#include <string.h>

#include "hardware.h"

#define EVENTS 2
#define ROUNDS 3

/* Two events start one after the other, and stop. With @idles, all is then lost. */
static void check_rounds(const struct device *dev, bool idles)
{
	int fds[EVENTS];

	for (int i = 0; i < EVENTS; i++)
		fds[i] = device_open(dev, device_nth(dev, i), NO_GROUP, EVENT_DISABLED);
	for (int round = 0; round < ROUNDS; round++) {
		/* The last round swaps the counters. */
		for (int i = 0; i < EVENTS; i++)
			event_enable(fds[round < ROUNDS - 1 ? i : EVENTS - 1 - i]);
		for (int i = 0; i < EVENTS; i++)
			device_inject(dev, device_nth(dev, i), 100 + i);
		for (int i = 0; i < EVENTS; i++)
			event_disable(fds[i]);
		if (idles)
			model_idle(dev->model);
	}
	for (int i = 0; i < EVENTS; i++)
		CHECK_EQ(event_count(fds[i]), ROUNDS * (100 + i));
}

static void stop_clears(struct device *dev)
{
	model_plant(dev->model, MODEL_FLAW_STOP_CLEARS, MODEL_EVERY);
	check_rounds(dev, false);
}

static void select_clears(struct device *dev)
{
	model_plant(dev->model, MODEL_FLAW_SELECT_CLEARS, MODEL_EVERY);
	check_rounds(dev, false);
}

static void select_disturbs(struct device *dev)
{
	model_set_quirks(dev->model, MODEL_QUIRK_SELECT_DISTURBS);
	check_rounds(dev, false);
}

static void select_needs_stop(struct device *dev)
{
	model_set_quirks(dev->model, MODEL_QUIRK_NEEDS_STOP);
	check_rounds(dev, false);
}

static void selectors_are_lost(struct device *dev)
{
	model_set_quirks(dev->model, MODEL_QUIRK_FORGETS);
	check_rounds(dev, false);
}

static void all_is_lost_while_idle(struct device *dev)
{
	check_rounds(dev, true);
}

static void all_at_once(struct device *dev)
{
	model_plant(dev->model, MODEL_FLAW_STOP_CLEARS, MODEL_EVERY);
	model_set_quirks(dev->model, MODEL_QUIRK_NEEDS_STOP | MODEL_QUIRK_SELECT_DISTURBS |
				     MODEL_QUIRK_FORGETS);
	check_rounds(dev, true);
}

static bool is_programmable(const struct device *dev)
{
	return dev->counters >= EVENTS;
}

/* Marvell's own driver stops all counters of a CN10K to program one, and reads them afterwards. */
static bool may_forget_at_a_stop(const struct device *dev)
{
	return is_programmable(dev) && !(dev->saturates && dev->pauses_to_program);
}

/* This shape stops a counter through its selector. Its variant "locked" has the quirk declared. */
static bool may_need_a_stop(const struct device *dev)
{
	return may_forget_at_a_stop(dev) && strcmp(dev->model->info.kind, "shape-sequences");
}

const struct device_case forgetful_cases[] = {
	{ "forgetful.stop_clears", stop_clears, may_forget_at_a_stop },
	{ "forgetful.select_clears", select_clears, is_programmable },
	{ "forgetful.select_disturbs", select_disturbs, is_programmable },
	{ "forgetful.select_needs_stop", select_needs_stop, may_need_a_stop },
	{ "forgetful.selectors_are_lost", selectors_are_lost, may_forget_at_a_stop },
	{ "forgetful.all_is_lost_while_idle", all_is_lost_while_idle, is_programmable },
	{ "forgetful.all_at_once", all_at_once, may_need_a_stop },
	{ }
};
