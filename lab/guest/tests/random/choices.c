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
		.fixed = source >= choices->dev->programmed.count,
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
}

const struct filter *shared_setting(const struct choice *choice)
{
	return choice->filter && choice->filter->shared ? choice->filter : NULL;
}

bool demand_fits(const struct choices *choices, const struct demand *demand)
{
	const struct choice *first = NULL;
	unsigned int counters = 0;

	for (unsigned int i = 0; i < choices->count; i++) {
		const struct choice *choice = &choices->at[i];

		if (!demand->wants[i] || choice->fixed)
			continue;
		first = first ?: choice;
		if (shared_setting(choice) != shared_setting(first))
			return false;
		counters++;
	}
	return counters <= choices->dev->counters;
}
