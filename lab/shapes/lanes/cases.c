// SPDX-License-Identifier: GPL-2.0-only
/* The model itself faults if a bit that is wholly someone else's changes. */
#include "families.h"

#define CLOCKS 0x004
#define PMU_CLOCK (1 << 3)

static void clock_is_put_back(struct device *dev)
{
	uint64_t others = model_peek(dev->model, CLOCKS, 4) & ~PMU_CLOCK;
	const uint64_t states[] = { others | PMU_CLOCK, others };

	for (unsigned int i = 0; i < ARRAY_SIZE(states); i++) {
		struct tally tally;

		model_poke(dev->model, CLOCKS, 4, states[i]);
		tally = tally_open(dev, *device_nth(dev, 0), NO_GROUP);
		tally_inject(&tally, 100);
		tally_check(&tally, 1);
		event_close(tally.fd);
		CHECK_EQ(model_peek(dev->model, CLOCKS, 4), states[i]);
	}
}

static void cycles_ignore_filters(struct device *dev)
{
	struct tally tallies[] = {
		tally_open(dev, device_event(dev, 0xff, "event=0xff,ports=2,stream=5"), NO_GROUP),
		tally_open(dev, *device_nth(dev, 0), NO_GROUP),
	};

	tally_inject(&tallies[0], 100);
	tally_inject(&tallies[1], 10);
	tally_check(tallies, ARRAY_SIZE(tallies));
}

static const struct device_case cases[] = {
	{ "a bit that init borrows is put back as it was", clock_is_put_back, NULL },
	{ "a fixed counter takes any filter, to no effect", cycles_ignore_filters, NULL },
	{ }
};

FAMILY_CASES("shape-lanes", cases)
