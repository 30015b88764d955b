// SPDX-License-Identifier: GPL-2.0-only
#include "families.h"

#define NARROW_BEATS	0x80
#define WIDE_BEATS	0x81

static void inject_rank(const struct device *dev, uint64_t code, unsigned int rank, uint64_t count)
{
	struct model_traffic traffic = {
		.event = code, .count = count, .placement = MODEL_ONE_SLICE, .slice = rank,
	};

	model_inject_traffic(dev->model, &traffic);
}

/* Each part in turn gains twice its range, while the others stay nearly empty. */
static void parts_have_weights(struct device *dev)
{
	struct event bytes = device_event(dev, 0, "mc_eventid=0x80");
	int fd = device_open(dev, &bytes, NO_GROUP, 0);
	uint64_t step = device_range(dev) / 2, expected = 0;

	for (unsigned int part = 0; part < 4; part++) {
		bool wide = part & 1;

		for (int i = 0; i < 4; i++) {
			inject_rank(dev, wide ? WIDE_BEATS : NARROW_BEATS, part / 2, step + part);
			expected += (step + part) * (wide ? 64 : 32);
			CHECK_EQ(event_count(fd), expected);
		}
	}
}

static const struct device_case cases[] = {
	{ "each part of a sum has its weight, and is restarted", parts_have_weights, NULL },
	{ }
};

FAMILY_CASES("shape-configs", cases)
