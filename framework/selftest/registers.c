// SPDX-License-Identifier: GPL-2.0-only
/* Control registers hold what is written to them, and lose nothing else. */
#include "selftest.h"

#define RETENTION_MS	200

struct mismatch {
	u32 offset;
	u64 read, written;
};

/* True if a selector or filter of a running counter differs, in any slice, from its shadow. */
static bool find_mismatch(struct selftest *test, const struct selftest_counter *counter,
			  struct mismatch *found)
{
	struct mpmu *pmu = test->pmu;

	for (unsigned int target = 0; target < test->table->nr_targets; target++) {
		const struct mpmu_hw_reg *reg = counter->layout->targets[target].reg;
		u64 mask = counter->event->settings.targets[target].mask;
		unsigned int nr_slices;

		if (!reg || !mask)
			continue;
		mask <<= counter->layout->targets[target].shift;
		found->offset = reg->loc.offset;
		found->written = pmu->shadows[reg->shadow].value & mask;

		nr_slices = pmu->regions[reg->loc.region].nr_copies;
		for (unsigned int slice = 0; slice < nr_slices; slice++) {
			found->read = mpmu_selftest.read_reg(pmu, &reg->loc, slice) & mask;
			if (found->read != found->written)
				return true;
		}
	}
	return false;
}

/* A counter is reported only once. */
static bool is_worth_reading(const struct selftest_counter *counter)
{
	return counter->event && !counter->layout->fixed && !counter->misreads;
}

static void check_own(struct selftest_check *check, struct selftest_counter *counter,
		      const char *term)
{
	struct mismatch at;

	check->tried++;
	if (!find_mismatch(check->test, counter, &at))
		return;

	counter->misreads = true;
	selftest_fail(check,
		      "%s reads %#llx at %#x after %#llx was written for %s; see its row in fields",
		      counter->name, at.read, at.offset, at.written, term);
}

static void check_others(struct selftest_check *check, const struct selftest_counter *counter,
			 const char *term)
{
	bool tried = false;
	struct mismatch at;

	selftest_for_each_counter(other, check->test) {
		if (other == counter || !is_worth_reading(other))
			continue;
		/* A wrong stride or lane does not reach beyond the region. */
		if (other->layout->region != counter->layout->region)
			continue;
		tried = true;
		if (!find_mismatch(check->test, other, &at))
			continue;

		other->misreads = true;
		selftest_fail(check,
			      "setting %s on %s changed %s from %#llx to %#llx at %#x; see the strides and lanes in fields",
			      term, counter->name, other->name, at.written, at.read, at.offset);
	}
	if (tried)
		check->tried++;
}

/*
 * While all counters run on their busiest events, give @counter another @event for a
 * moment, and read its registers and the others' back. @term is what differs.
 */
void selftest_read_back(struct selftest_check *check, struct selftest_check *independence,
			struct selftest_counter *counter, const struct selftest_event *event,
			const char *term)
{
	struct selftest *test = check->test;

	if (!is_worth_reading(counter) || selftest_is_over(test))
		return;

	selftest_switch(test, counter, event);
	check_own(check, counter, term);
	if (!counter->misreads)
		check_others(independence, counter, term);
	selftest_switch(test, counter, counter->busiest);
}

static void check_selectors(struct selftest *test, struct selftest_check *independence)
{
	struct selftest_check check = { test, "selectors" };

	selftest_start_busiest(test);
	selftest_for_each_counter(counter, test) {
		if (is_worth_reading(counter))
			check_own(&check, counter, counter->busiest->name);
	}
	selftest_for_each_counter(counter, test) {
		const struct selftest_event *event = counter->quietest;

		if (event)
			selftest_read_back(&check, independence, counter, event, event->name);
	}
	selftest_conclude(&check, "they read back", "no event can be opened");
}

static void check_retention(struct selftest *test)
{
	struct selftest_check check = { test, "retention" };
	struct mismatch at;

	selftest_start_busiest(test);
	selftest_for_each_counter(counter, test) {
		if (is_worth_reading(counter))
			counter->misreads = find_mismatch(test, counter, &at);
	}
	selftest_sleep(test, RETENTION_MS * NSEC_PER_MSEC);

	selftest_for_each_counter(counter, test) {
		if (!is_worth_reading(counter))
			continue;
		check.tried++;
		if (find_mismatch(test, counter, &at))
			selftest_fail(&check,
				      "%s changed by itself from %#llx to %#llx at %#x; see clocks and on_request",
				      counter->name, at.written, at.read, at.offset);
	}
	selftest_conclude(&check, "selectors keep their values", "no selector reads back");
}

/* Call this before the first set-up. */
void selftest_note_registers(struct selftest *test)
{
	const struct mpmu_hw_reg *reg;

	list_for_each_entry(reg, &test->table->regs[MPMU_REG_CONTROL], node)
		test->first_values[reg->shadow] = mpmu_selftest.read_reg(test->pmu, &reg->loc, 0);
}

/* Keep in @first_values only the bits that no member names, and that now read as zero. */
static void keep_lost_bits(struct selftest *test)
{
	const struct mpmu_hw_reg *reg;

	list_for_each_entry(reg, &test->table->regs[MPMU_REG_CONTROL], node) {
		u64 now = mpmu_selftest.read_reg(test->pmu, &reg->loc, 0);

		test->first_values[reg->shadow] &= ~now & ~reg->loc.mask;
	}
}

static bool is_counters_own(struct selftest *test, const struct mpmu_hw_reg *reg)
{
	const struct mpmu_table *table = test->table;

	selftest_for_each_counter(counter, test) {
		for (unsigned int target = 0; target < table->nr_targets; target++) {
			if (counter->layout->targets[target].reg == reg)
				return table->targets[target].reg->stride;
		}
	}
	return false;
}

/* The core writes zero to the bits that no member names, and they may be someone else's. */
static void check_unnamed_bits(struct selftest *test)
{
	struct selftest_check check = { test, "unnamed bits" };
	const struct mpmu_hw_reg *reg, *doubtful = NULL;

	if (!test->table->nr_controls)
		return;

	/* A bit that only shows whether counters run is set in one of these two states. */
	selftest_start_busiest(test);
	keep_lost_bits(test);
	selftest_stop_all(test);
	mpmu_selftest.pause(test->pmu);
	keep_lost_bits(test);

	list_for_each_entry(reg, &test->table->regs[MPMU_REG_CONTROL], node) {
		check.tried++;
		if (!test->first_values[reg->shadow])
			continue;

		/* Such bits may as well be a filter that firmware has left, and that must go. */
		if (is_counters_own(test, reg))
			doubtful = reg;
		else
			selftest_fail(&check,
				      "the bits %#llx at %#x were cleared, though no member names them; set keep_other_bits, or name them in init",
				      test->first_values[reg->shadow], reg->loc.offset);
	}

	if (doubtful && !check.failed && !selftest_is_over(test))
		selftest_say(test, check.name, "not testable",
			     "the bits %#llx of a counter's register at %#x were cleared; unless they were a stale setting, set keep_other_bits",
			     test->first_values[doubtful->shadow], doubtful->loc.offset);
	else
		selftest_conclude(&check, "no register lost one", NULL);
}

void selftest_registers(struct selftest *test, struct selftest_check *independence)
{
	check_unnamed_bits(test);
	if (!test->table->nr_programmed)
		return;
	check_selectors(test, independence);
	check_retention(test);
}
