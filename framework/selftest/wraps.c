// SPDX-License-Identifier: GPL-2.0-only
/*
 * Watching counters reach their maximum: where that is, what they and their neighbours do
 * there, and whether an interrupt comes. A counter's first part stands for all.
 */
#include <linux/math64.h>

#include "selftest.h"

/* How long to watch for a wrap where the table expects none */
#define EARLY_WRAP_MS	5000ULL
/* How long to go on watching when no counter moves */
#define STANDSTILL_MS	1000
#define INTERRUPT_MS	500
#define MSEC_PER_DAY	(86400ULL * MSEC_PER_SEC)

struct watch {
	struct selftest *test;
	struct selftest_check width, wrap;
	u64 soonest_ms;		/* to a maximum that was not waited for */
	char why_not[100];	/* why no counter got full */
};

static void check_restart(struct selftest *test)
{
	struct selftest_check check = { test, "restart" };

	if (!test->table->desc.restart.zero)
		return;

	selftest_start_busiest(test);
	selftest_for_each_counter(counter, test) {
		const struct selftest_part *part = counter->parts;

		if (!counter->counts || !counter->layout->saturates)
			continue;
		selftest_sleep(test, test->window_ns);
		selftest_read(test, counter);
		mpmu_selftest.restart(test->pmu, counter->hw);
		selftest_read(test, counter);
		if (part->before < SELFTEST_ENOUGH)
			continue;

		check.tried++;
		if (part->raw >= part->before)
			selftest_fail(&check,
				      "a restart took %s from %#llx to %#llx, and not to zero; see restart",
				      counter->name, part->before, part->raw);
	}
	selftest_conclude(&check, "it zeroes the count", "too little traffic");
}

/* Put a count a few windows below its maximum. A register that ignores this is watched as it is. */
static void preload(struct watch *watch, struct selftest_counter *counter)
{
	const struct mpmu_layout *layout = counter->layout;
	struct selftest *test = watch->test;
	u64 margin = selftest_counts_in(counter->rate, 4 * test->window_ns);
	u64 value = layout->max - min(margin + 1, layout->max / 4);
	unsigned int kept;
	u64 raw;

	mpmu_selftest.write_count(test->pmu, counter->hw, value);
	raw = mpmu_selftest.read_part(test->pmu, counter->hw, 0);

	/* A narrower register has kept the low bits of @value, and has counted on from them. */
	kept = fls64(raw);
	if (kept < 16 || kept >= layout->count->width || raw >> (kept - 2) != 3)
		return;
	if (raw - (value & GENMASK_ULL(kept - 1, 0)) > margin)
		return;

	selftest_fail(&watch->width,
		      "%s reads %#llx after %#llx was written, so it has %u bits; counter.width is %u",
		      counter->name, raw, value, kept, layout->count->width);
	counter->needs_watching = false;
}

/* True if the count has stuck or wrapped well below the maximum that the table gives. */
static bool ends_early(const struct selftest_counter *counter, u64 expected_gain)
{
	const struct selftest_part *part = counter->parts;
	u64 max = counter->layout->max;

	if (part->raw < part->before)
		return part->before <= max / 2 && expected_gain < max / 4;

	return part->raw == part->before && expected_gain >= SELFTEST_ENOUGH &&
	       part->raw >= U16_MAX && part->raw < max && !(part->raw & (part->raw + 1));
}

/* Judge a counter's last two readings, which are at most @ns apart. */
static void judge_readings(struct watch *watch, struct selftest_counter *counter, u64 ns)
{
	const struct mpmu_layout *layout = counter->layout;
	const struct selftest_part *part = counter->parts;

	if (ends_early(counter, selftest_counts_in(counter->rate, ns))) {
		selftest_fail(&watch->width,
			      "%s went from %#llx to %#llx, as if it had %u bits; counter.width is %u",
			      counter->name, part->before, part->raw, fls64(part->before),
			      layout->count->width);
		counter->needs_watching = false;
		return;
	}

	if (part->raw < part->before) {
		counter->wrapped = true;
		if (layout->saturates && !watch->test->table->desc.restart.may_wrap)
			selftest_fail(&watch->wrap,
				      "%s wrapped from %#llx to %#llx, but the table says that it saturates; see restart",
				      counter->name, part->before, part->raw);
	} else if (part->before == layout->max) {
		if (!layout->saturates)
			selftest_fail(&watch->wrap,
				      "%s sticks at %#llx, but the table says that it wraps; see restart, or init for a mode bit",
				      counter->name, part->raw);
	} else {
		return;
	}

	counter->was_full = true;
	counter->needs_watching = false;
	watch->width.tried++;
	watch->wrap.tried++;
}

static u64 ms_to_reach(const struct selftest_counter *counter, u64 top)
{
	u64 per_ms = div_u64(counter->rate, MSEC_PER_SEC);

	if (!per_ms)
		return U64_MAX;
	return div64_u64(top - counter->parts[0].raw, per_ms);
}

static bool is_worth_waiting(struct watch *watch, const struct selftest_counter *counter,
			     u64 waited_ms)
{
	u64 limit_ms = (u64)watch->test->wait_s * MSEC_PER_SEC;
	u64 to_max = ms_to_reach(counter, counter->layout->max);
	unsigned int bits_in_use = fls64(counter->parts[0].raw | 1);
	u64 byte_end = GENMASK_ULL(round_up(bits_in_use, BITS_PER_BYTE) - 1, 0);

	if (waited_ms <= limit_ms && to_max <= limit_ms - waited_ms)
		return true;
	watch->soonest_ms = min(watch->soonest_ms, to_max);

	/* Real widths are mostly whole bytes, so the end of the top byte is worth a short wait. */
	limit_ms = min(limit_ms, EARLY_WRAP_MS);
	return waited_ms < limit_ms && ms_to_reach(counter, byte_end) < limit_ms - waited_ms;
}

static void begin_watch(struct watch *watch)
{
	struct selftest *test = watch->test;

	selftest_start_busiest(test);
	selftest_for_each_counter(counter, test) {
		counter->needs_watching = counter->busiest;
		counter->total_at_watch = READ_ONCE(counter->hw->total);
		if (test->write_counts && counter->counts && counter->layout->nr_parts == 1)
			preload(watch, counter);
		selftest_read(test, counter);
	}
}

static void watch_counters(struct watch *watch)
{
	struct selftest *test = watch->test;
	ktime_t began = ktime_get(), last_round = began, last_move = began;
	bool waiting = true;

	while (waiting && !selftest_is_over(test)) {
		ktime_t now;

		selftest_sleep(test, test->window_ns);
		now = ktime_get();
		waiting = false;
		watch->soonest_ms = U64_MAX;

		selftest_for_each_counter(counter, test) {
			if (!counter->needs_watching)
				continue;
			selftest_read(test, counter);
			if (counter->parts[0].raw != counter->parts[0].before)
				last_move = now;

			judge_readings(watch, counter, ktime_get_ns() - ktime_to_ns(last_round));
			if (counter->needs_watching &&
			    is_worth_waiting(watch, counter, ktime_ms_delta(now, began)))
				waiting = true;
		}

		last_round = now;
		if (ktime_ms_delta(now, last_move) > STANDSTILL_MS)
			break;
	}
}

static void explain_why_none_was_full(struct watch *watch)
{
	size_t size = sizeof(watch->why_not);
	const char *why = "too little traffic";

	if (watch->width.failed) {
		why = "the width is wrong";
	} else if (watch->soonest_ms < MSEC_PER_DAY) {
		snprintf(watch->why_not, size, "a counter would be full in %llu s",
			 div_u64(watch->soonest_ms, MSEC_PER_SEC) + 1);
		return;
	} else if (watch->soonest_ms != U64_MAX) {
		why = "no counter is full within a day";
	}
	strscpy(watch->why_not, why, size);
}

/* The handler adds a wrap to the core's total, which nothing else changes during the watch. */
static bool was_interrupted(const struct selftest_counter *counter)
{
	return READ_ONCE(counter->hw->total) != counter->total_at_watch;
}

static void judge_interrupt(struct selftest_check *check, const struct selftest_counter *counter)
{
	const struct mpmu_bits *flag = &counter->layout->overflow;

	if (mpmu_selftest.read_reg(check->test->pmu, &flag->reg->loc, 0) & flag->mask)
		selftest_fail(check,
			      "%s wrapped and raised its flag, but no interrupt came; see overflow.enable and init",
			      counter->name);
	else
		selftest_fail(check,
			      "%s wrapped and raised no flag; see overflow.status and counter.width",
			      counter->name);
}

static void check_interrupt(struct watch *watch)
{
	struct selftest *test = watch->test;
	struct selftest_check check = { test, "interrupt" };
	unsigned int waited_ms = 0;

	if (!test->pmu->has_irq)
		return;

	if (!READ_ONCE(test->pmu->irq_works)) {
		selftest_fail(&check, "the line is stuck, or missed a wrap earlier; see overflow");
		return;
	}

	selftest_for_each_counter(counter, test) {
		if (!counter->hw->uses_flag || !counter->wrapped)
			continue;
		check.tried++;
		while (!was_interrupted(counter) && waited_ms++ < INTERRUPT_MS)
			selftest_sleep(test, NSEC_PER_MSEC);
		if (!was_interrupted(counter))
			judge_interrupt(&check, counter);
	}
	selftest_conclude(&check, "it follows a wrap", watch->why_not);
}

/* True if the core never lets this counter get full, whether or not an event uses it. */
static bool never_gets_full(const struct selftest *test, const struct selftest_counter *counter)
{
	const struct mpmu_layout *layout = counter->layout;

	return layout->saturates && (layout->stop.reg || test->table->shared_restart);
}

/* Return a counter that has been full, by preference one that can be so under perf, or NULL. */
static const struct selftest_counter *find_full_counter(struct selftest *test)
{
	const struct selftest_counter *found = NULL;

	selftest_for_each_counter(counter, test) {
		if (counter->was_full && (!found || never_gets_full(test, found)))
			found = counter;
	}
	return found;
}

/* Counters on one event are full together, so zero one of them to have a neighbour to watch. */
static void restart_one_counter(struct selftest *test)
{
	if (test->table->shared_restart)
		return;

	selftest_for_each_counter(counter, test) {
		if (counter->layout->saturates && !counter->wrapped && counter->counts) {
			mpmu_selftest.restart(test->pmu, counter->hw);
			return;
		}
	}
}

/* Return a busy counter that stands still though it is not full, or NULL. */
static const struct selftest_counter *find_frozen_counter(struct selftest_check *check)
{
	struct selftest *test = check->test;

	selftest_measure(test, test->window_ns);
	selftest_for_each_counter(counter, test) {
		if (!counter->counts || selftest_is_full(counter) ||
		    selftest_counts_in(counter->rate, test->window_ns) < SELFTEST_ENOUGH)
			continue;
		if (!counter->outer)
			return counter;
		check->tried++;
	}
	return NULL;
}

static void check_freezing(struct watch *watch)
{
	struct selftest *test = watch->test;
	struct selftest_check check = { test, "freezing" };
	const struct selftest_counter *full = find_full_counter(test);
	const struct selftest_counter *frozen;

	if (watch->width.failed)
		return;
	if (full && never_gets_full(test, full)) {
		check.tried = 1;
		selftest_conclude(&check, "the driver lets no counter get full", NULL);
		return;
	}

	restart_one_counter(test);
	frozen = find_frozen_counter(&check);
	if (!frozen) {
		if (!full)
			check.tried = 0;
		selftest_conclude(&check, "a full counter leaves the others running",
				  watch->why_not);
		return;
	}

	/* If the counter does not move after a new set-up either, its traffic may have ended. */
	check.tried = 0;
	selftest_start_busiest(test);
	selftest_measure(test, test->window_ns);
	if (frozen->inner >= SELFTEST_ENOUGH && full)
		selftest_fail(&check,
			      "%s stood still once %s had been full; see restart, or init for a bit that freezes on overflow",
			      frozen->name, full->name);
	else if (frozen->inner >= SELFTEST_ENOUGH)
		selftest_fail(&check,
			      "%s stood still until the device was set up again; see fixed and banks for a missing counter that gets full",
			      frozen->name);
	selftest_conclude(&check, NULL, "the traffic ended");
}

void selftest_wraps(struct selftest *test)
{
	struct watch watch = {
		.test = test,
		.width = { test, "width" },
		.wrap = { test, "wrap" },
	};

	check_restart(test);

	begin_watch(&watch);
	watch_counters(&watch);
	explain_why_none_was_full(&watch);
	selftest_conclude(&watch.width, "counts end where the table says", watch.why_not);
	selftest_conclude(&watch.wrap, "a full counter wraps or sticks as the table says",
			  watch.why_not);

	check_interrupt(&watch);
	check_freezing(&watch);
}
