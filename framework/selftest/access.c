// SPDX-License-Identifier: GPL-2.0-only
/* The steps of a commit, one at a time, for a counter of the caller's choice. */
#include <linux/delay.h>
#include <linux/math64.h>

#include "selftest.h"

void selftest_lock(struct selftest *test)
{
	local_irq_disable();
	mpmu_lock(test->pmu);
}

void selftest_unlock(struct selftest *test)
{
	mpmu_unlock(test->pmu);
	local_irq_enable();
	cond_resched();
}

bool selftest_is_over(const struct selftest *test)
{
	return READ_ONCE(test->interrupted) || READ_ONCE(test->pmu->halted);
}

void selftest_sleep(struct selftest *test, u64 ns)
{
	unsigned long us = div_u64(ns, NSEC_PER_USEC);

	if (!selftest_is_over(test))
		usleep_range_state(us, us + us / 16, TASK_IDLE);
}

/* Where @counter takes a word of its config; .reg is NULL if it takes none. */
const struct mpmu_bits *selftest_word(const struct selftest_counter *counter, unsigned int word)
{
	const struct mpmu_wiring *wiring = counter->wiring;

	return (int)word == wiring->gate_word ? &wiring->gate[true] : &wiring->words[word];
}

void selftest_reset(struct selftest *test)
{
	selftest_lock(test);
	mpmu_reset(test->pmu, false);
	selftest_unlock(test);
}

/* Hold all counters or let them go, if the device can. */
void selftest_hold(struct selftest *test, bool held)
{
	selftest_lock(test);
	mpmu_set_paused(test->pmu, held);
	selftest_unlock(test);
}

/* This also starts a counter that has no gate but its selector. */
void selftest_select(struct selftest *test, struct selftest_counter *counter,
		     const struct selftest_event *event)
{
	selftest_lock(test);
	for (unsigned int word = 0; word < test->table->nr_words; word++) {
		const struct mpmu_bits *bits = selftest_word(counter, word);

		if (event->hw.words & BIT(word) && bits->reg)
			mpmu_set_bits(test->pmu, bits->reg, bits->mask,
				      event->hw.value[word] * bits->value);
	}
	selftest_unlock(test);
}

static void set_gate(struct selftest *test, const struct mpmu_wiring *wiring, bool open)
{
	const struct mpmu_bits *gate = &wiring->gate[open];
	const struct mpmu_desc *desc = &test->table->desc;

	selftest_lock(test);
	if (gate->reg && !(open && wiring->gate_word >= 0))
		mpmu_set_bits(test->pmu, gate->reg, gate->mask, gate->value);
	if (!wiring->fixed)
		mpmu_run(test->pmu, open ? desc->on_start : desc->on_stop, wiring);
	selftest_unlock(test);
}

void selftest_start(struct selftest *test, struct selftest_counter *counter,
		    const struct selftest_event *event)
{
	selftest_select(test, counter, event);
	set_gate(test, counter->wiring, true);
}

void selftest_stop(struct selftest *test, struct selftest_counter *counter)
{
	set_gate(test, counter->wiring, false);
}

/* Zero a running counter, if it is one that saturates. */
void selftest_restart(struct selftest *test, struct selftest_counter *counter)
{
	if (!counter->wiring->saturates)
		return;
	selftest_lock(test);
	mpmu_restart(test->pmu, &test->pmu->counters[counter - test->counters]);
	selftest_unlock(test);
}

/* Start each counter on its busiest event, in the way that assumes least. */
void selftest_start_all(struct selftest *test)
{
	selftest_reset(test);
	selftest_hold(test, true);
	selftest_for_each_counter(counter, test)
		if (*counter->busiest.name)
			selftest_start(test, counter, &counter->busiest);
	selftest_hold(test, false);
	selftest_for_each_counter(counter, test)
		if (*counter->busiest.name)
			selftest_restart(test, counter);
}

u64 selftest_read(struct selftest *test, const struct selftest_counter *counter, int slice)
{
	u64 raw = 0;

	selftest_lock(test);
	for (int try = 0; try < 4; try++)
		if (mpmu_read_count(test->pmu, counter->wiring, slice, &raw))
			break;
	selftest_unlock(test);
	return raw;
}

/* A count that fell has wrapped at its highest bit, whatever width the table gives. */
u64 selftest_gain(u64 before, u64 after)
{
	return after >= before ? after - before :
				 (after - before) & GENMASK_ULL(fls64(before) - 1, 0);
}

void selftest_read_all(struct selftest *test)
{
	selftest_for_each_counter(counter, test) {
		counter->before = counter->raw;
		counter->raw = selftest_read(test, counter, -1);
		counter->gain = selftest_gain(counter->before, counter->raw);
	}
}

/* Set each counter's gain over one window. Return a time that contains all the readings. */
u64 selftest_measure(struct selftest *test)
{
	u64 began = ktime_get_ns();

	selftest_read_all(test);
	selftest_sleep(test, test->window_ns);
	selftest_read_all(test);
	return ktime_get_ns() - began;
}

/* A wrong offset can read as anything, so the limits here keep the arithmetic in range. */
u64 selftest_rate(u64 gain, u64 ns)
{
	return mul_u64_u64_div_u64(min(gain, BIT_ULL(48)), NSEC_PER_SEC, max(ns, 100000ULL));
}

u64 selftest_counts_in(u64 rate, u64 ns)
{
	return mul_u64_u64_div_u64(min(rate, BIT_ULL(54)), min(ns, 60ULL * NSEC_PER_SEC),
				   NSEC_PER_SEC);
}
