// SPDX-License-Identifier: GPL-2.0-only
/* Watching counters reach their maximum: where it is, what they do there, and who is told. */
#include <linux/math64.h>

#include "selftest.h"

/* How long to watch for a wrap where the table expects none */
#define EARLY_WRAP_MS	5000
#define INTERRUPT_MS	500

struct watch {
	struct selftest *test;
	struct selftest_check width, wrap, interrupt;
	DECLARE_BITMAP(done, MPMU_MAX_COUNTERS + MPMU_MAX_FIXED);
	DECLARE_BITMAP(wrapped, MPMU_MAX_COUNTERS + MPMU_MAX_FIXED);
	u64 soonest_ms;		/* to a maximum that was not waited for */
};

/* One slice stands for all. */
static u64 slice_rate(const struct selftest *test, const struct selftest_counter *counter)
{
	return div_u64(counter->busiest.rate, test->pmu->nr_slices);
}

static u64 ms_to_reach(const struct selftest *test, const struct selftest_counter *counter, u64 top)
{
	u64 per_ms = div_u64(slice_rate(test, counter), MSEC_PER_SEC);

	return per_ms ? div64_u64(top - counter->raw, per_ms) : U64_MAX;
}

static struct mpmu_hw_counter *in_core(struct selftest *test, struct selftest_counter *counter)
{
	return &test->pmu->counters[counter - test->counters];
}

/* The handler adds to the total of a busy counter whose flag it finds. Nothing else does here. */
static bool was_interrupted(struct selftest *test, struct selftest_counter *counter)
{
	bool any;

	selftest_lock(test);
	any = in_core(test, counter)->total;
	selftest_unlock(test);
	return any;
}

static void expect_interrupt(struct selftest *test, struct selftest_counter *counter)
{
	struct mpmu_hw_counter *core = in_core(test, counter);

	selftest_lock(test);
	if (core->has_irq) {
		core->total = 0;
		core->needs_baseline = false;
		core->flag_due = false;
		core->busy = true;
	}
	selftest_unlock(test);
}

static void write_part(struct mpmu *pmu, const struct mpmu_place *place, u64 value)
{
	if (place->mask)
		mpmu_write_reg(pmu, place, mpmu_scatter(value, place->mask),
			       mpmu_all_ones(place) & ~place->mask);
}

/* Put a count a few windows below its maximum. A register that ignores this is watched as it is. */
static void preload(struct watch *watch, struct selftest_counter *counter)
{
	const struct mpmu_wiring *wiring = counter->wiring;
	struct selftest *test = watch->test;
	u64 short_by = selftest_counts_in(slice_rate(test, counter), 4 * test->window_ns);
	u64 value = wiring->max - min(short_by + 1, wiring->max / 4), raw = 0;
	u64 bits = wiring->count->value.invert ? ~value & wiring->max : value;
	unsigned int kept;

	selftest_lock(test);
	if (wiring->high.mask)
		write_part(test->pmu, &wiring->high, bits >> hweight64(wiring->low.mask));
	write_part(test->pmu, &wiring->low, bits);
	mpmu_finish_writes(test->pmu);
	mpmu_read_count(test->pmu, wiring, 0, &raw);
	selftest_unlock(test);

	kept = fls64(raw);
	if (kept < 16 || kept >= wiring->count->width || raw >> (kept - 2) != 3 ||
	    raw - (value & GENMASK_ULL(kept - 1, 0)) > short_by)
		return;
	selftest_fail(&watch->width,
		      "%s reads %#llx after %#llx was written, so it has %u bits; counter.width is %u",
		      counter->name, raw, value, kept, wiring->count->width);
	__set_bit(counter - test->counters, watch->done);
}

/* Judge the last two readings, which are at most @ns apart. True if there is no more to see. */
static bool judge(struct watch *watch, struct selftest_counter *counter, u64 ns)
{
	const struct mpmu_wiring *wiring = counter->wiring;
	u64 expected = selftest_counts_in(slice_rate(watch->test, counter), ns);
	u64 raw = counter->raw, before = counter->before;
	bool sticks = raw == before && !(raw & (raw + 1)) && raw >= U8_MAX;

	if (sticks && raw == wiring->max) {
		if (!wiring->saturates)
			selftest_fail(&watch->wrap,
				      "%s sticks at %#llx, but the table says that it wraps; see restart, or init for a mode bit",
				      counter->name, raw);
	} else if ((sticks && raw >= U16_MAX && expected >= SELFTEST_ENOUGH) ||
		   (raw < before && before <= wiring->max / 2 && expected < wiring->max / 4)) {
		selftest_fail(&watch->width,
			      "%s went from %#llx to %#llx, as if it had %u bits; counter.width is %u",
			      counter->name, before, raw, fls64(before), wiring->count->width);
		return true;
	} else if (raw < before) {
		__set_bit(counter - watch->test->counters, watch->wrapped);
		if (wiring->saturates && !watch->test->table->desc.restart.may_wrap)
			selftest_fail(&watch->wrap,
				      "%s wrapped from %#llx to %#llx, but the table says that it saturates; see restart",
				      counter->name, before, raw);
	} else {
		return false;
	}
	watch->width.tried++;
	watch->wrap.tried++;
	return true;
}

/* Real widths are mostly whole bytes, so the end of the count's top byte is worth a short wait. */
static bool is_worth_waiting(struct watch *watch, struct selftest_counter *counter, u64 waited_ms)
{
	u64 byte_end = GENMASK_ULL(round_up(fls64(counter->raw | 1), 8) - 1, 0);
	u64 to_max = ms_to_reach(watch->test, counter, counter->wiring->max);
	u64 limit_ms = (u64)watch->test->wait_s * MSEC_PER_SEC;

	if (!counter->counts)
		return false;
	if (waited_ms <= limit_ms && to_max <= limit_ms - waited_ms)
		return true;
	watch->soonest_ms = min(watch->soonest_ms, to_max);
	limit_ms = min_t(u64, limit_ms, EARLY_WRAP_MS);
	return waited_ms < limit_ms &&
	       ms_to_reach(watch->test, counter, byte_end) < limit_ms - waited_ms;
}

static void watch_counters(struct watch *watch)
{
	struct selftest *test = watch->test;
	u64 began = ktime_get_ns(), last = began;
	bool waiting = true;

	selftest_for_each_counter(counter, test) {
		if (test->write_counts && counter->counts && !counter->wiring->count->plus)
			preload(watch, counter);
		expect_interrupt(test, counter);
		counter->raw = selftest_read(test, counter, 0);
	}
	while (waiting && !selftest_is_over(test)) {
		u64 now;

		selftest_sleep(test, test->window_ns);
		now = ktime_get_ns();
		waiting = false;
		watch->soonest_ms = U64_MAX;
		selftest_for_each_counter(counter, test) {
			if (test_bit(counter - test->counters, watch->done) ||
			    !*counter->busiest.name)
				continue;
			counter->before = counter->raw;
			counter->raw = selftest_read(test, counter, 0);
			if (judge(watch, counter, ktime_get_ns() - last))
				__set_bit(counter - test->counters, watch->done);
			else
				waiting |= is_worth_waiting(watch, counter,
							    div_u64(now - began, NSEC_PER_MSEC));
		}
		last = now;
	}
}

static void check_interrupts(struct watch *watch)
{
	struct selftest *test = watch->test;
	unsigned int waited_ms = 0;

	selftest_for_each_counter(counter, test) {
		const struct mpmu_bits *flag = &counter->wiring->flag;
		bool flagged;

		if (!in_core(test, counter)->has_irq ||
		    !test_bit(counter - test->counters, watch->wrapped))
			continue;
		watch->interrupt.tried++;
		for (; waited_ms < INTERRUPT_MS && !was_interrupted(test, counter); waited_ms++)
			selftest_sleep(test, NSEC_PER_MSEC);
		if (was_interrupted(test, counter))
			continue;
		selftest_lock(test);
		flagged = mpmu_read_reg(test->pmu, &flag->reg->place, 0) & flag->mask;
		selftest_unlock(test);
		if (flagged)
			selftest_fail(&watch->interrupt,
				      "%s wrapped and raised its flag, but no interrupt came; see firmware's interrupt, overflow.enable and init",
				      counter->name);
		else
			selftest_fail(&watch->interrupt,
				      "%s wrapped and raised no flag; see overflow.status and counter.width",
				      counter->name);
	}
	if (test->pmu->interrupts && READ_ONCE(test->pmu->polls))
		selftest_fail(&watch->interrupt,
			      "the line is stuck, so the driver polls; see overflow and firmware's interrupt");
}

static void check_restart(struct selftest *test)
{
	struct selftest_check check = { test, "restart" };

	if (!test->table->desc.restart.zero)
		return;
	selftest_for_each_counter(counter, test) {
		u64 before, after;

		if (!counter->counts || !counter->wiring->saturates)
			continue;
		selftest_sleep(test, test->window_ns);
		before = selftest_read(test, counter, 0);
		selftest_restart(test, counter);
		after = selftest_read(test, counter, 0);
		if (before < SELFTEST_ENOUGH)
			continue;
		check.tried++;
		if (after >= before)
			selftest_fail(&check,
				      "a restart took %s from %#llx to %#llx, and not to zero; see restart",
				      counter->name, before, after);
	}
	selftest_conclude(&check, "it zeroes the count", NULL);
}

void selftest_wraps(struct selftest *test)
{
	struct watch watch = { test, { test, "width" }, { test, "wrap" }, { test, "interrupt" } };
	const char *why = NULL, *hint = test->write_counts ? "" : ", or --write-counts";
	char text[100];

	selftest_start_all(test);
	check_restart(test);
	watch_counters(&watch);
	check_interrupts(&watch);

	if (watch.width.failed) {
		why = "the width is wrong";
	} else if (watch.soonest_ms < 86400 * MSEC_PER_SEC) {
		snprintf(text, sizeof(text),
			 "a counter would be full in %llu s; try a longer --wait%s",
			 div_u64(watch.soonest_ms, MSEC_PER_SEC) + 1, hint);
		why = text;
	} else if (watch.soonest_ms != U64_MAX) {
		why = test->write_counts ? "no counter is full within a day, or takes a write" :
					   "no counter is full within a day; try --write-counts";
	}
	selftest_conclude(&watch.width, "counts end where the table says", why);
	selftest_conclude(&watch.wrap, "a full counter wraps or sticks as the table says", why);
	selftest_conclude(&watch.interrupt, "it follows a wrap",
			  test->pmu->interrupts ? why : "the driver uses none here");
}
