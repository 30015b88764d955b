// SPDX-License-Identifier: GPL-2.0-only
/* Qualcomm L3 cache slice */
#include "device.h"

static const struct event_name names[] = {
	{ "cycles", 0x01 },
	{ "read-hit", 0x20 },
	{ "read-miss", 0x21 },
	{ "read-hit-d-side", 0x22 },
	{ "read-miss-d-side", 0x23 },
	{ "write-hit", 0x24 },
	{ "write-miss", 0x25 },
	{ }
};

static void describe_qcom_l3(struct device *dev)
{
	dev->identifier = "qcom_l3";
	dev->max_rate = 1ULL << 32;
	device_add_format(dev, "event", "config:0-7");
	device_add_format(dev, "lc", "config:32");
	device_add_names(dev, names, "event=0x%02lx", &dev->programmed);

	/* There are fewer names than counters. */
	for (uint64_t code = 0x30; code < 0x38; code++)
		device_add_event(&dev->programmed, device_event(dev, code, "event=0x%lx", code));
	device_add_event(&dev->unnamed, device_event(dev, 0xff, "event=0xff"));
	device_add_event(&dev->unnamed, device_event(dev, 0xfe, "event=0xfe,lc=1"));
}

DEVICE_KIND("qcom-l3", describe_qcom_l3)
