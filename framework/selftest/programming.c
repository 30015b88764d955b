// SPDX-License-Identifier: GPL-2.0-only
/* Selectors and filters hold what is written, and programming has no side effect. */
#include "selftest.h"

#define NOT_RELIED_ON	"cautious is set, so the driver does not rely on it"

struct mismatch {
	u32 offset;
	u64 read, written;
};

/* True if a selector or filter of @counter differs, in any slice, from what was last written. */
static bool find_mismatch(struct selftest *test, const struct selftest_counter *counter,
			  struct mismatch *found)
{
	struct mpmu *pmu = test->pmu;

	for (unsigned int word = 0; word < test->table->nr_words; word++) {
		const struct mpmu_bits *bits = selftest_word(counter, word);

		for (unsigned int slice = 0; bits->reg && slice < pmu->nr_slices; slice++) {
			selftest_lock(test);
			found->offset = bits->reg->place.offset;
			found->written = pmu->shadows[bits->reg->nr].value & bits->mask;
			found->read = mpmu_read_reg(pmu, &bits->reg->place, slice) & bits->mask;
			selftest_unlock(test);
			if (found->read != found->written)
				return true;
		}
	}
	return false;
}

/* Give @counter another config for a moment. @term is what differs from its busiest event. */
static void try_config(struct selftest_check *check, struct selftest_check *apart,
		       struct selftest_counter *counter, const struct selftest_event *event,
		       const char *term)
{
	struct selftest *test = check->test;
	struct mismatch at;

	if (counter->misreads || selftest_is_over(test))
		return;
	selftest_select(test, counter, event);
	check->tried++;
	counter->misreads = find_mismatch(test, counter, &at);
	if (counter->misreads)
		selftest_fail(check,
			      "%s reads %#llx at %#x after %#llx was written for %s; see its row in fields",
			      counter->name, at.read, at.offset, at.written, term);
	selftest_for_each_counter(other, test) {
		if (!apart || counter->misreads || other == counter || other->misreads ||
		    other->wiring->fixed)
			continue;
		if (find_mismatch(test, other, &at)) {
			selftest_fail(apart,
				      "setting %s on %s changed %s from %#llx to %#llx at %#x; see the strides and lanes in fields",
				      term, counter->name, other->name, at.written, at.read,
				      at.offset);
			other->misreads = true;
		}
	}
	if (apart && test->table->nr_programmed > 1 && !counter->misreads)
		apart->tried++;
	selftest_select(test, counter, &counter->busiest);
}

/* The lowest value of a filter, with whatever it needs, on an event that it applies to */
static bool add_filter(struct selftest *test, struct selftest_event *event,
		       const struct mpmu_field *field)
{
	const struct mpmu_table *table = test->table;

	for (int depth = 0; field && depth < 4; depth++) {
		selftest_set_field(event, field, field->min ?: 1);
		if (field->last_event)
			selftest_set_field(event, table->event, field->first_event);
		field = field->needs ? mpmu_field_find(table->desc.fields, field->needs) : NULL;
	}
	return selftest_encode(test, event);
}

/* Hardware need not implement every bit, so only values that a user could give are written. */
static void check_readback(struct selftest *test)
{
	struct selftest_check selectors = { test, "selectors" }, filters = { test, "filters" };
	struct selftest_check apart = { test, "independence" };
	struct selftest_event event;

	selftest_reset(test);
	selftest_hold(test, true);
	selftest_for_each_counter(counter, test)
		if (!counter->wiring->fixed && *counter->busiest.name)
			try_config(&selectors, NULL, counter, &counter->busiest,
				   counter->busiest.name);
	selftest_for_each_counter(counter, test) {
		if (counter->wiring->fixed || !*counter->busiest.name)
			continue;
		if (*counter->quietest.name)
			try_config(&selectors, &apart, counter, &counter->quietest,
				   counter->quietest.name);
		mpmu_for_each_field(field, test->table->desc.fields) {
			event = counter->busiest;
			if (field->name && field != test->table->event && !field->picks_bank &&
			    add_filter(test, &event, field) &&
			    selftest_can_count(test, counter, &event) &&
			    !selftest_same_event(&event, &counter->busiest))
				try_config(&filters, &apart, counter, &event, field->name);
		}
	}
	selftest_conclude(&selectors, "they read back", "the table has none");
	selftest_conclude(&filters, "they read back", "there is none to try");
	selftest_conclude(&apart, "one counter's leave the others' alone",
			  "no two counters have selectors that read back");
}

static void check_retention(struct selftest *test)
{
	struct selftest_check check = { test, "retention" };
	struct mismatch at;

	selftest_start_all(test);
	selftest_for_each_counter(counter, test)
		counter->misreads |= find_mismatch(test, counter, &at);
	selftest_sleep(test, 200 * NSEC_PER_MSEC);
	selftest_for_each_counter(counter, test) {
		if (counter->misreads || counter->wiring->fixed)
			continue;
		check.tried++;
		if (find_mismatch(test, counter, &at))
			selftest_fail(&check,
				      "%s changed by itself from %#llx to %#llx at %#x; firmware may use the device, or an idle state reset it",
				      counter->name, at.written, at.read, at.offset);
	}
	selftest_conclude(&check, "selectors keep their values for 200 ms",
			  "no selector reads back");
}

/* Whether the last two readings, at most @ns apart, differ by more than traffic explains */
static bool has_jumped(struct selftest *test, const struct selftest_counter *counter, u64 ns)
{
	u64 limit = (test->table->desc.max_rate ?: BIT_ULL(40)) * test->pmu->nr_slices;

	return ((counter->raw - counter->before) & counter->wiring->max) >
	       selftest_counts_in(max(limit, 2 * counter->busiest.rate), ns + NSEC_PER_USEC) +
	       SELFTEST_ENOUGH;
}

/* Stop @counter, or select and start it. @own is NULL if that may change its own count. */
static void try_switch(struct selftest_check *own, struct selftest_check *others,
		       struct selftest_counter *counter, bool start)
{
	const char *action = start ? "selecting an event on" : "stopping";
	struct selftest *test = others->test;
	u64 ns = ktime_get_ns();
	bool witnessed = false;

	selftest_read_all(test);
	if (start && *counter->quietest.name)
		selftest_select(test, counter, &counter->quietest);
	if (start)
		selftest_start(test, counter, &counter->busiest);
	else
		selftest_stop(test, counter);
	selftest_read_all(test);
	ns = ktime_get_ns() - ns;

	if (own && counter->before) {
		own->tried++;
		if (has_jumped(test, counter, ns))
			selftest_fail(own,
				      "%s %s took its count from %#llx to %#llx; load mmio_pmu with cautious=1",
				      action, counter->name, counter->before, counter->raw);
	}
	selftest_for_each_counter(other, test) {
		if (other == counter || !other->counts || !other->before)
			continue;
		witnessed = true;
		if (has_jumped(test, other, ns)) {
			selftest_fail(others,
				      "%s %s took %s from %#llx to %#llx; no member describes that, so start all events together",
				      action, counter->name, other->name, other->before,
				      other->raw);
			break;
		}
	}
	others->tried += witnessed;
}

static void check_side_effects(struct selftest *test)
{
	struct selftest_check stop = { test, "stopping" }, select = { test, "selecting" };
	struct selftest_check others = { test, "bystanders" };
	const struct mpmu_desc *desc = &test->table->desc;
	bool cautious = test->pmu->cautious;
	const char *why = cautious ? NOT_RELIED_ON : NULL;

	selftest_start_all(test);
	selftest_sleep(test, test->window_ns);
	selftest_hold(test, desc->stop_to_program);
	selftest_for_each_counter(counter, test) {
		const struct mpmu_wiring *wiring = counter->wiring;
		bool relied_on = wiring->gate[false].reg && !cautious;

		if (!counter->counts || selftest_is_over(test))
			continue;
		try_switch(relied_on ? &stop : NULL, &others, counter, false);
		try_switch(relied_on && !wiring->fixed && !desc->on_start ? &select : NULL, &others,
			   counter, true);
	}
	if (!why && desc->gate.kind == MPMU_UNGATED)
		why = "the table has no gate, so the driver does not rely on it";
	selftest_conclude(&stop, "it leaves the count alone", why);
	if (!why && desc->on_start)
		why = "the table has on_start, so the driver does not rely on it";
	selftest_conclude(&select, "it leaves the count alone", why);
	selftest_conclude(&others, "switching a counter leaves the others' counts alone",
			  "no two counters had traffic");
}

/* The first counter that works on the same event */
static struct selftest_counter *witness_of(struct selftest *test, struct selftest_counter *counter)
{
	selftest_for_each_counter(peer, test)
		if (peer->counts && selftest_same_event(&peer->busiest, &counter->busiest))
			return peer;
	return counter;
}

static void check_live_programming(struct selftest *test)
{
	struct selftest_check check = { test, "live programming" };

	if (test->pmu->cautious || test->table->desc.stop_to_program) {
		selftest_conclude(&check, NULL, test->pmu->cautious ? NOT_RELIED_ON :
				  "the table has stop_to_program, so the driver does not rely on it");
		return;
	}
	selftest_start_all(test);
	selftest_hold(test, true);
	selftest_for_each_counter(counter, test) {
		if (!counter->counts || witness_of(test, counter) == counter)
			continue;
		selftest_stop(test, counter);
		if (*counter->quietest.name)
			selftest_select(test, counter, &counter->quietest);
	}
	selftest_hold(test, false);
	selftest_for_each_counter(counter, test)
		if (counter->counts && witness_of(test, counter) != counter)
			selftest_start(test, counter, &counter->busiest);
	selftest_measure(test);

	selftest_for_each_counter(counter, test) {
		const struct selftest_counter *witness = witness_of(test, counter);

		if (!counter->counts || witness == counter || witness->gain < SELFTEST_ENOUGH ||
		    counter->raw == counter->wiring->max)
			continue;
		check.tried++;
		if (counter->gain < witness->gain / 16)
			selftest_fail(&check,
				      "%s gained %llu, and not about %llu, when given %s while others ran; set stop_to_program, or load mmio_pmu with cautious=1",
				      counter->name, counter->gain, witness->gain,
				      counter->busiest.name);
	}
	selftest_conclude(&check, "a counter can be programmed while others run",
			  "no two counters had the same traffic");
}

void selftest_programming(struct selftest *test)
{
	check_readback(test);
	check_retention(test);
	check_side_effects(test);
	check_live_programming(test);
}
