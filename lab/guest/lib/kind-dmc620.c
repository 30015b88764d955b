// SPDX-License-Identifier: GPL-2.0-only
/* Arm DMC-620 memory controller */
#include "device.h"

/* The model tells the banks' traffic apart by this bit of the event. */
#define DIVIDED_CLOCK 0x40
#define TOP_BIT (1ULL << 44)

static const struct event_name divided_clock_names[] = {
	{ "clkdiv2_cycle_count", 0x00 },
	{ "clkdiv2_allocate", 0x01 },
	{ "clkdiv2_queue_depth", 0x02 },
	{ "clkdiv2_waiting_for_wr_data", 0x03 },
	{ "clkdiv2_read_backlog", 0x04 },
	{ "clkdiv2_waiting_for_mi", 0x05 },
	{ "clkdiv2_hazard_resolution", 0x06 },
	{ "clkdiv2_enqueue", 0x07 },
	{ "clkdiv2_arbitrate", 0x08 },
	{ "clkdiv2_lrank_turnaround_activate", 0x09 },
	{ "clkdiv2_prank_turnaround_activate", 0x0a },
	{ "clkdiv2_read_depth", 0x0b },
	{ "clkdiv2_write_depth", 0x0c },
	{ "clkdiv2_highigh_qos_depth", 0x0d },
	{ "clkdiv2_high_qos_depth", 0x0e },
	{ "clkdiv2_medium_qos_depth", 0x0f },
	{ "clkdiv2_low_qos_depth", 0x10 },
	{ "clkdiv2_activate", 0x11 },
	{ "clkdiv2_rdwr", 0x12 },
	{ "clkdiv2_refresh", 0x13 },
	{ "clkdiv2_training_request", 0x14 },
	{ "clkdiv2_t_mac_tracker", 0x15 },
	{ "clkdiv2_bk_fsm_tracker", 0x16 },
	{ "clkdiv2_bk_open_tracker", 0x17 },
	{ "clkdiv2_ranks_in_pwr_down", 0x18 },
	{ "clkdiv2_ranks_in_sref", 0x19 },
	{ }
};

static const struct event_name full_clock_names[] = {
	{ "clk_cycle_count", 0x00 },
	{ "clk_request", 0x01 },
	{ "clk_upload_stall", 0x02 },
	{ }
};

static const struct filter filters[] = {
	{ "mask=0xf,match=5", 0, { .tag = 0x15 }, { .tag = 0x16 }, false },
	{ "mask=1", 2, { .tag = 2 }, { .tag = 3 }, false },
	{ "mask=0x100000000001,match=0x100000000000", 4, { .tag = TOP_BIT }, { }, false },
	{ "mask=0x80000000,match=0x80000000,invert=1", 6, { }, { .tag = 0x80000000 }, false },
	{ }
};

/* The event field is one bit wider than the selector. */
static const char *const invalid[] = { "event=0x20,clkdiv2=1", "event=0x3f", NULL };

static void describe_dmc620(struct device *dev)
{
	dev->identifier = "arm_dmc620";
	dev->counters = 8;
	dev->max_rate = 128 * 800000000ULL;
	dev->takes_irq = true;
	dev->filters = filters;
	dev->invalid = invalid;
	device_add_format(dev, "mask", "config:0-44");
	device_add_format(dev, "match", "config1:0-44");
	device_add_format(dev, "invert", "config2:0");
	device_add_format(dev, "incr", "config2:1-2");
	device_add_format(dev, "event", "config2:3-8");
	device_add_format(dev, "clkdiv2", "config2:9");

	for (const struct event_name *name = divided_clock_names; name->name; name++) {
		struct event event = device_event(dev, DIVIDED_CLOCK | name->code,
						  "event=0x%lx,clkdiv2=0x1", name->code);

		device_add_alias(dev, name->name, event);
		device_add_event(&dev->programmed, event);
	}
	device_add_names(dev, full_clock_names, "event=0x%lx,clkdiv2=0x0", NULL);
	/* The second bank has two counters, so two of its events always fit. */
	device_add_event(&dev->fixed, device_event(dev, 0, "event=0"));
	device_add_event(&dev->fixed, device_event(dev, 1, "event=1"));
	device_add_event(&dev->unnamed,
			 device_event(dev, DIVIDED_CLOCK | 0x1f, "event=0x1f,clkdiv2=1"));
}

DEVICE_KIND("dmc620", describe_dmc620)
