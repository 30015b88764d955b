// SPDX-License-Identifier: GPL-2.0-only
/* Starting counters, and measuring what they gain. */
#include <linux/delay.h>
#include <linux/math64.h>

#include "selftest.h"

#define SHORTEST_WINDOW_NS	(100ULL * NSEC_PER_USEC)

/* Valid from the first set-up on, as the device is down until then. */
bool selftest_is_over(const struct selftest *test)
{
	return READ_ONCE(test->interrupted) || READ_ONCE(test->pmu->down);
}

void selftest_sleep(struct selftest *test, u64 ns)
{
	unsigned long us = div_u64(ns, NSEC_PER_USEC);

	if (!selftest_is_over(test))
		usleep_range_state(us, us + us / 16, TASK_IDLE);
}

/* Make each counter count its selftest_counter.event. */
void selftest_commit(struct selftest *test)
{
	selftest_for_each_counter(counter, test)
		test->wanted[counter->nr] = counter->event ? &counter->event->settings : NULL;
	mpmu_selftest.commit(test->pmu, test->wanted);
	cond_resched();
}

/* Give one counter another @event, or with NULL stop it, while the others run. */
void selftest_switch(struct selftest *test, struct selftest_counter *counter,
		     const struct selftest_event *event)
{
	counter->event = event;
	selftest_commit(test);
}

/* As selftest_commit(), on a device that is set up afresh. */
void selftest_start(struct selftest *test)
{
	if (selftest_is_over(test))
		return;
	mpmu_selftest.set_up(test->pmu);
	selftest_commit(test);
}

void selftest_start_busiest(struct selftest *test)
{
	selftest_for_each_counter(counter, test)
		counter->event = counter->busiest;
	selftest_start(test);
}

/* Stop the counters, but leave them their events so that selftest_measure() reads them. */
void selftest_stop_all(struct selftest *test)
{
	memset(test->wanted, 0, sizeof(test->wanted));
	mpmu_selftest.commit(test->pmu, test->wanted);
}

/* A count that fell has wrapped at its highest bit, whatever width the table gives. */
static u64 gain_of(const struct selftest_part *part)
{
	u64 gain = part->raw - part->before;

	if (part->raw < part->before)
		gain &= GENMASK_ULL(fls64(part->before) - 1, 0);
	return gain;
}

void selftest_read(struct selftest *test, struct selftest_counter *counter)
{
	for (unsigned int i = 0; i < counter->hw->nr_parts; i++) {
		struct selftest_part *part = &counter->parts[i];

		part->before = part->raw;
		part->raw = mpmu_selftest.read_part(test->pmu, counter->hw, i);
		counter->total += gain_of(part);
	}
	cond_resched();
}

/* Read a counter that has an event, and return its total. */
static u64 read_total(struct selftest *test, struct selftest_counter *counter)
{
	if (counter->event)
		selftest_read(test, counter);
	return counter->total;
}

/*
 * Measure the gain of the counters that have an event, over @ns. Return the time from
 * the first reading to the last.
 *
 * Counters are read one after another, and traffic varies. So all are read twice at each
 * end of the window: any counter's inner readings then lie between any other's outer ones.
 */
u64 selftest_measure(struct selftest *test, u64 ns)
{
	u64 began = ktime_get_ns();

	selftest_for_each_counter(counter, test)
		counter->outer = read_total(test, counter);
	selftest_for_each_counter(counter, test)
		counter->inner = read_total(test, counter);

	selftest_sleep(test, ns);

	selftest_for_each_counter(counter, test)
		counter->inner = read_total(test, counter) - counter->inner;
	selftest_for_each_counter(counter, test)
		counter->outer = read_total(test, counter) - counter->outer;
	return ktime_get_ns() - began;
}

bool selftest_is_full(const struct selftest_counter *counter)
{
	return counter->parts[0].raw == counter->layout->max;
}

static bool is_ahead(const struct selftest_counter *a, const struct selftest_counter *b)
{
	return a->inner > b->outer + b->outer / 64 + SELFTEST_ENOUGH / 4;
}

/*
 * If most of the counters that moved on the same event gained a different amount than
 * @counter in the last measurement, return one of them. Otherwise return NULL.
 */
const struct selftest_counter *selftest_outvoted_by(struct selftest *test,
						    const struct selftest_counter *counter)
{
	const struct selftest_counter *other = NULL;
	unsigned int peers = 0, differing = 0;

	selftest_for_each_counter(peer, test) {
		if (peer == counter || peer->event != counter->event)
			continue;
		if (!peer->outer || selftest_is_full(peer))
			continue;
		peers++;
		if (is_ahead(counter, peer) || is_ahead(peer, counter)) {
			differing++;
			other = peer;
		}
	}
	return 2 * differing > peers ? other : NULL;
}

/* A wrong offset can read as anything, so these two clamp their input to avoid an overflow. */
u64 selftest_rate(u64 gain, u64 ns)
{
	gain = min(gain, BIT_ULL(48));
	ns = max(ns, SHORTEST_WINDOW_NS);
	return mul_u64_u64_div_u64(gain, NSEC_PER_SEC, ns);
}

u64 selftest_counts_in(u64 rate, u64 ns)
{
	rate = min(rate, BIT_ULL(54));
	ns = min(ns, 60ULL * NSEC_PER_SEC);
	return mul_u64_u64_div_u64(rate, ns, NSEC_PER_SEC);
}

/* Shorten @ns to at most an eighth of the time in which a count reaches @max at @rate. */
u64 selftest_fit_window(u64 ns, u64 max, u64 rate)
{
	while (ns > SHORTEST_WINDOW_NS && selftest_counts_in(rate, ns) > max / 8)
		ns /= 2;
	return ns;
}
