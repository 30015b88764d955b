// SPDX-License-Identifier: GPL-2.0-only
#include "families.h"

#define POWER_CLOCKS	0x003
#define POWER_RESET	0x100
#define HAS_RESET	"/sys/module/mmio_pmu_shape_regions_provider/parameters/has_reset"

static uint64_t power(const struct device *dev)
{
	return model_peek(dev->model, 0, 4);
}

static void powered_while_in_use(struct device *dev)
{
	uint64_t idle = *file_read(HAS_RESET) == 'Y' ? POWER_RESET : 0;
	struct tally first, second;

	first = tally_open(dev, *device_nth(dev, 0), NO_GROUP);
	second = tally_open(dev, *device_nth(dev, 1), NO_GROUP);
	event_close(first.fd);
	CHECK_EQ(power(dev), POWER_CLOCKS);
	tally_inject(&second, 100);
	tally_check(&second, 1);
	event_close(second.fd);
	CHECK(EVENTUALLY(power(dev) == idle));
}

static const struct device_case cases[] = {
	{ "clocks and reset are held from the first open to the last close", powered_while_in_use,
	  NULL },
	{ }
};

FAMILY_CASES("shape-regions", cases)
