// SPDX-License-Identifier: GPL-2.0-only
/* The generic Arm CoreSight PMU */
#include "device.h"

#define SPARE_EVENTS 16

/* The model's filters pass the traffic whose tag equals them. */
static const struct filter filters[] = {
	{ "filter=0x100000007", 6, { .tag = 0x100000007 }, { .tag = 7 }, false },
	{ "filter2=0x100000009", 8, { .tag2 = 0x100000009 }, { .tag2 = 9 }, false },
	/* Those above need EXT64. */
	{ "filter=7", 0, { .tag = 7 }, { .tag = 8 }, false },
	{ "filter2=0x80000001", 2, { .tag2 = 0x80000001 }, { .tag2 = 1 }, false },
	{ "filter=3,filter2=4", 4, { .tag = 3, .tag2 = 4 }, { .tag = 3, .tag2 = 5 }, false },
	{ }
};

#define EXT64_FILTERS 2

static bool is_ext64(const struct device *dev)
{
	return dev->model->info.features & MODEL_HAS_EXT64;
}

void coresight_describe_common(struct device *dev)
{
	static const char *const too_wide[] = { "event=0x100000001", NULL };
	static const char *const no_cycles[] = { "event=0x100000001", "event=0x100000000", NULL };
	struct event cycles;

	dev->max_rate = 1ULL << 32;
	dev->takes_irq = true;
	device_add_format(dev, "event", is_ext64(dev) ? "config:0-63" : "config:0-32");
	/* In EXT64 every code is an ordinary event, so none is left for the cycle counter. */
	if (is_ext64(dev))
		return;

	if (!(dev->model->info.features & MODEL_HAS_CYCLES)) {
		dev->invalid = no_cycles;
		return;
	}
	dev->invalid = too_wide;
	cycles = device_event(dev, MODEL_CYCLES, "event=0x100000000");
	device_add_alias(dev, "cycles", cycles);
	device_add_event(&dev->fixed, cycles);
}

static void describe_coresight(struct device *dev)
{
	uint64_t widest = is_ext64(dev) ? 0x8000000200000003 : 0xffffffff;

	coresight_describe_common(dev);
	device_add_format(dev, "filter", is_ext64(dev) ? "config1:0-63" : "config1:0-31");
	device_add_format(dev, "filter2", is_ext64(dev) ? "config2:0-63" : "config2:0-31");
	dev->filters = is_ext64(dev) ? filters : filters + EXT64_FILTERS;

	for (uint64_t code = 0; code < dev->counters + SPARE_EVENTS; code++)
		device_add_event(&dev->programmed, device_event(dev, code, "event=0x%lx", code));
	device_add_event(&dev->unnamed, device_event(dev, widest, "event=0x%lx", widest));
}

DEVICE_KIND("coresight", describe_coresight)
