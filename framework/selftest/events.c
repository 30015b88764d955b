// SPDX-License-Identifier: GPL-2.0-only
/* Listing the events to try. */
#include "selftest.h"

/* In each bank of a table that names no programmed event */
#define GUESSED_CODES	256

/* Work out an event's settings. Return false if a user could not open it either. */
bool selftest_encode(struct selftest *test, struct selftest_event *event)
{
	struct mpmu_encoding encoding = { };

	memcpy(encoding.config, event->config, sizeof(encoding.config));
	if (mpmu_selftest.encode(test->table, &encoding))
		return false;
	memcpy(&event->settings, &encoding.settings, sizeof(event->settings));
	return true;
}

bool selftest_same_settings(const struct selftest_event *a, const struct selftest_event *b)
{
	return !memcmp(&a->settings, &b->settings, sizeof(a->settings));
}

bool selftest_can_count(const struct selftest_counter *counter, const struct selftest_event *event)
{
	if (!event->settings.pool)
		return counter->nr == event->settings.fixed;
	return mpmu_selftest.pool_contains(event->settings.pool, counter->layout->pool);
}

static int bank_of(const struct mpmu_pool *pool)
{
	if (!pool)
		return SELFTEST_FIXED;
	while (pool->parent)
		pool = pool->parent;
	return pool->nr;
}

/* Names such as "stall_cycles" do not qualify, as those events need not ever happen. */
static bool names_a_clock(const char *name)
{
	return !strcmp(name, "cycles") || !strcmp(name, "clock") || strstr(name, "cycle_count");
}

/* Add an event to the list, unless it is refused or is already there under another name. */
static void add_event(struct selftest *test, const char *name, const u64 *config)
{
	struct selftest_event *event = &test->events[test->nr_events];

	strscpy(event->name, name, sizeof(event->name));
	memcpy(event->config, config, sizeof(event->config));
	event->is_clock = names_a_clock(name);
	if (!selftest_encode(test, event))
		return;
	event->bank = bank_of(event->settings.pool);

	selftest_for_each_event(other, test) {
		if (selftest_same_settings(event, other))
			return;
	}
	test->nr_events++;
}

static void guess_codes(struct selftest *test, unsigned int bank)
{
	const struct mpmu_table *table = test->table;

	for (unsigned int code = 0; code < GUESSED_CODES; code++) {
		u64 config[MPMU_CONFIG_WORDS] = { };
		char name[SELFTEST_NAME_SIZE];

		snprintf(name, sizeof(name), "event=%#x", code);
		mpmu_selftest.field_set(table->event_field, config, code);
		if (table->bank_field)
			mpmu_selftest.field_set(table->bank_field, config, bank);
		add_event(test, name, config);
	}
}

int selftest_list_events(struct selftest *test)
{
	const struct mpmu_table *table = test->table;
	unsigned int most = table->nr_events;

	test->has_names = table->nr_events > table->nr_fixed;
	for (unsigned int bank = 0; bank < MPMU_MAX_BANKS; bank++) {
		if (!test->has_names && table->pools[bank].size)
			most += GUESSED_CODES;
	}

	test->nr_events = 0;
	test->events = kvcalloc(most, sizeof(*test->events), GFP_KERNEL);
	if (!test->events)
		return -ENOMEM;

	for (unsigned int i = 0; i < table->nr_events; i++)
		add_event(test, table->events[i].event->name, table->events[i].config);
	for (unsigned int bank = 0; bank < MPMU_MAX_BANKS; bank++) {
		if (!test->has_names && table->pools[bank].size)
			guess_codes(test, bank);
	}
	return 0;
}
