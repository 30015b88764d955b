// SPDX-License-Identifier: GPL-2.0-only
/* The events of a sequence, and which of them fit on the hardware together. */
#include "random.h"

#define EXTRA_PROGRAMMED 3
#define MOST_FIXED 8

static struct choice *add(struct choices *choices, struct event event, unsigned int source)
{
	REQUIRE(choices->count < MAX_CHOICES);
	choices->at[choices->count] = (struct choice){
		.event = event,
		.source = source,
		.fixed = source >= choices->dev->programmed.count && !event.counters,
		.slice = -1,
		.shares_with = choices->count,
	};
	return &choices->at[choices->count++];
}

static void add_plain(struct choices *choices, unsigned int source)
{
	for (unsigned int i = 0; i < choices->count; i++)
		if (choices->at[i].source == source && !choices->at[i].filter)
			return;
	add(choices, *device_nth(choices->dev, source), source);
}

static void add_slice(struct choices *choices, unsigned int of, unsigned int slice)
{
	const struct choice *sum = &choices->at[of];
	struct choice *choice = add(choices, device_sliced(choices->dev, &sum->event, slice),
				    sum->source);

	choice->slice = slice;
	choice->shares_with = of;
}

void choices_init(struct choices *choices, const struct device *dev)
{
	*choices = (struct choices){ .dev = dev };
	for (unsigned int i = 0; dev->counters && i < dev->counters + EXTRA_PROGRAMMED; i++)
		add_plain(choices, i);
	for (unsigned int i = 0; i < dev->fixed.count && i < MOST_FIXED; i++)
		add_plain(choices, dev->programmed.count + i);

	for (const struct filter *filter = dev->filters; filter->terms; filter++) {
		for (unsigned int nth = 0; nth < 2; nth++) {
			struct choice *choice = add(choices, device_filtered(dev, filter, nth),
						    filter->event + nth);

			choice->filter = filter;
			choice->miss = device_missed(dev, filter, nth).traffic;
		}
		add_plain(choices, filter->event);
	}
	if (has_slice_terms(dev)) {
		add_slice(choices, 0, 0);
		add_slice(choices, 0, dev->slices - 1);
		add_slice(choices, 1, 1);
	}
}

void choices_add_unusual(struct choices *choices)
{
	const struct device *dev = choices->dev;

	for (unsigned int i = 0; i < dev->unusual.count; i++)
		add(choices, dev->unusual.at[i], device_event_count(dev) + i);
}

const struct filter *shared_setting(const struct choice *choice)
{
	return choice->filter && choice->filter->shared ? choice->filter : NULL;
}

/* How many counters the demand takes for events that can use no others than these. */
static unsigned int taken_of(const struct choices *choices, const struct demand *demand,
			     uint64_t counters)
{
	struct demand seen = { };
	unsigned int taken = 0;

	for (unsigned int i = 0; i < choices->count; i++) {
		const struct choice *choice = &choices->at[i];
		uint64_t usable = choice->event.counters ?: UINT64_MAX;

		if (!demand->wants[i] || choice->fixed || usable & ~counters)
			continue;
		taken += !seen.wants[choice->shares_with];
		seen.wants[choice->shares_with] = true;
	}
	return taken;
}

/* True if @other is unfiltered, and not among the events that @choice's shared filter acts on. */
static bool spares(const struct choice *choice, const struct choice *other)
{
	const struct filter *filter = shared_setting(choice);
	uint64_t code = other->event.traffic.event;

	return filter && filter->last_code && !shared_setting(other) &&
	       (code < filter->first_code || code > filter->last_code);
}

static bool agrees_with_all(const struct choices *choices, const struct demand *demand,
			    const struct choice *choice)
{
	for (unsigned int i = 0; i < choices->count; i++) {
		const struct choice *other = &choices->at[i];

		if (!demand->wants[i] || other->fixed)
			continue;
		if (shared_setting(choice) != shared_setting(other) && !spares(choice, other) &&
		    !spares(other, choice))
			return false;
	}
	return true;
}

/* Sets of counters are nested or apart, so it is enough that none of them is overfull. */
bool demand_fits(const struct choices *choices, const struct demand *demand)
{
	for (unsigned int i = 0; i < choices->count; i++) {
		const struct choice *choice = &choices->at[i];
		uint64_t counters = choice->event.counters;

		if (!demand->wants[i] || choice->fixed)
			continue;
		if (!agrees_with_all(choices, demand, choice))
			return false;
		if (counters && (int)taken_of(choices, demand, counters) >
				__builtin_popcountll(counters))
			return false;
	}
	return taken_of(choices, demand, UINT64_MAX) <= choices->dev->counters;
}
