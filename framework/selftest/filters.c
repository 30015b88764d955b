// SPDX-License-Identifier: GPL-2.0-only
/* Filters read back, and change what is counted. Any term but the code and the bank is one. */
#include "selftest.h"

/* A bound on a chain of mpmu_field.needs, which may be a cycle */
#define MOST_NEEDS		4
/* The busy events on which a filter's effect is sought */
#define MOST_EFFECT_TRIALS	4

/* Terms, as text for one line of the report */
struct term_list {
	char text[200];
	unsigned int count;
};

static void add_term(struct term_list *list, const struct mpmu_field *field)
{
	if (list->count++)
		strlcat(list->text, ", ", sizeof(list->text));
	strlcat(list->text, field->name, sizeof(list->text));
}

static bool is_filter(const struct mpmu_table *table, const struct mpmu_field *field)
{
	return field->name && !field->refused && field != table->event_field &&
	       field != table->bank_field;
}

/* Hardware need not implement every bit, so only the two lowest values are ever written. */
static u64 lowest_value(const struct mpmu_field *field)
{
	return max(field->min, 1ULL);
}

/*
 * Make test->unfiltered the event with the terms that @field needs, and test->filtered
 * that with @value in @field too. Return false if the filter does not apply to the event.
 * No counter may be using either.
 */
static bool apply_filter(struct selftest *test, const u64 *config, const struct mpmu_field *field,
			 u64 value)
{
	struct selftest_event *unfiltered = &test->unfiltered, *filtered = &test->filtered;
	const struct mpmu_field *needed = field;

	/* The term is a part of this event's name, and not a filter of it. */
	if (config[field->word] & field->bits)
		return false;

	memcpy(filtered->config, config, sizeof(filtered->config));
	for (unsigned int i = 0; i < MOST_NEEDS && needed->needs; i++) {
		needed = mpmu_selftest.field_find(test->table->desc.fields, needed->needs);
		mpmu_selftest.field_set(needed, filtered->config, lowest_value(needed));
	}

	/* If the needed terms are refused by themselves, compare with the plain event. */
	memcpy(unfiltered->config, filtered->config, sizeof(unfiltered->config));
	if (!selftest_encode(test, unfiltered)) {
		memcpy(unfiltered->config, config, sizeof(unfiltered->config));
		if (!selftest_encode(test, unfiltered))
			return false;
	}

	mpmu_selftest.field_set(field, filtered->config, value);
	return selftest_encode(test, filtered) && filtered->settings.pool &&
	       !selftest_same_settings(filtered, unfiltered);
}

/* Leave in test->filtered an event that @counter can count with @field, if there is one. */
static bool find_filtered_event(struct selftest *test, const struct selftest_counter *counter,
				const struct mpmu_field *field)
{
	u64 config[MPMU_CONFIG_WORDS] = { };

	selftest_for_each_event(event, test) {
		if (selftest_can_count(counter, event) &&
		    apply_filter(test, event->config, field, lowest_value(field)))
			return true;
	}

	/* The events that the filter is for may have no names. */
	if (!field->last_event)
		return false;
	mpmu_selftest.field_set(test->table->event_field, config, field->first_event);
	return apply_filter(test, config, field, lowest_value(field)) &&
	       selftest_can_count(counter, &test->filtered);
}

/* Return false if the filter applies to no event. */
static bool read_filter_back(struct selftest_check *check, struct selftest_check *independence,
			     const struct mpmu_field *field)
{
	struct selftest *test = check->test;
	bool applies = false;

	selftest_start_busiest(test);
	selftest_for_each_counter(counter, test) {
		if (!find_filtered_event(test, counter, field))
			continue;
		applies = true;
		selftest_read_back(check, independence, counter, &test->filtered, field->name);
	}
	return applies;
}

/* Traffic varies, so the filtered trial is held against one before it and one after it. */
static bool changes_rate(struct selftest *test)
{
	u64 enough = selftest_rate(SELFTEST_ENOUGH, SELFTEST_TRIAL_NS);
	u64 before = selftest_try_event(test, &test->unfiltered);
	u64 filtered = selftest_try_event(test, &test->filtered);
	u64 after = selftest_try_event(test, &test->unfiltered);

	selftest_stop_all(test);
	if (min(before, after) >= enough && filtered < min(before, after) / 2)
		return true;
	return filtered >= enough && filtered / 2 > max(before, after);
}

static bool has_effect(struct selftest *test, const struct mpmu_field *field)
{
	unsigned int trials = 0;

	selftest_for_each_event(event, test) {
		/* Clocks mostly ignore filters. */
		if (!event->compared || event->is_clock)
			continue;

		for (u64 value = lowest_value(field); value < lowest_value(field) + 2; value++) {
			if (!apply_filter(test, event->config, field, value))
				continue;
			if (changes_rate(test))
				return true;
			if (++trials == 2 * MOST_EFFECT_TRIALS)
				return false;
		}
	}
	return false;
}

void selftest_filters(struct selftest *test, struct selftest_check *independence)
{
	struct selftest_check check = { test, "filters" };
	struct term_list all = { }, unseen = { };
	const struct mpmu_field *field;

	for (field = test->table->desc.fields; mpmu_selftest.is_field(field); field++) {
		if (!is_filter(test->table, field))
			continue;
		if (!read_filter_back(&check, independence, field))
			continue;
		add_term(&all, field);
		if (!has_effect(test, field))
			add_term(&unseen, field);
	}
	if (!all.count || selftest_is_over(test))
		return;

	selftest_conclude(&check, "they read back", "no selector reads back");

	/* A filter that passes all of this traffic looks like one that does nothing. */
	if (unseen.count)
		selftest_say(test, "filter effect", "not testable",
			     "%s changed no count; under traffic that should be filtered out, see fields",
			     unseen.text);
	else
		selftest_say(test, "filter effect", "passed", "%s changed a count", all.text);

	if (all.count > 1)
		selftest_say(test, "filter names", "not testable",
			     "no test can tell whether two of %s are swapped in fields", all.text);
}
