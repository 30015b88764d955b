// SPDX-License-Identifier: GPL-2.0-only
/* The modules of lab/external/, which know the public header and nothing else. */
#include "lifetime.h"

#define FABRIC_BASE 0x150000000000
#define SLICED_BASE 0x160000000000
#define SLICED_MAX_RATE 1000000000

static void unload(void *name)
{
	if (file_exists(text("/sys/module/%s", (char *)name)))
		CHECK_EQ(module_try_unload(name), 0);
}

struct device external_device(const char *name, const struct model *model)
{
	struct device dev = { .model = model, .name = name, .width = model->info.width };

	REQUIRE_MSG(EVENTUALLY(takes_event(&dev, &(struct event){ })), "%s did not appear", name);
	device_add_format(&dev, "event", "config:0-7");
	return dev;
}

static void backend(void)
{
	const struct model *model = model_by_base(FABRIC_BASE);
	struct meter *requests, *retries;
	struct device dev;

	/* Its alias has had it loaded at boot. */
	REQUIRE(model && file_exists("/sys/module/example_fabric"));
	dev = external_device("example_fabric_0", model);
	CHECK_STR(pmu_file(dev.name, "events/requests"), "event=0x11");
	CHECK_STR(pmu_file(dev.name, "events/retries"), "event=0x12");

	requests = meter_open_event(&dev, device_event(&dev, 0x11, "event=0x11"));
	retries = meter_open_event(&dev, device_event(&dev, 0x12, "event=0x12"));
	meter_inject(requests, 1000);
	meter_inject(retries, 7);
	meters_check();
	CHECK_EQ(module_try_unload("example_fabric"), -EWOULDBLOCK);

	meters_close();
	CHECK_EQ(module_try_unload("example_fabric"), 0);
	CHECK_EQ(pmu_type(dev.name), -1);
}

/* Run @busy of the slices at their top rate, unread, until each has wrapped 3.5 times. */
static void race_slices(const struct device *dev, unsigned int busy)
{
	uint64_t slice_wrap_ns = device_range(dev) * NS_PER_SECOND / SLICED_MAX_RATE;
	struct meter *meter = meter_open_event(dev, device_event(dev, 1, "event=1"));
	struct model_traffic flow = {
		.event = 1, .count = SLICED_MAX_RATE, .placement = MODEL_ONE_SLICE
	};
	int flows[MODEL_MAX_FLOWS];

	watch_start(dev);
	for (flow.slice = 0; flow.slice < busy; flow.slice++)
		flows[flow.slice] = model_flow_start(dev->model, MODEL_PER_SECOND, &flow);
	sleep_ms(slice_wrap_ns * 7 / 2 / NS_PER_MS);
	for (unsigned int i = 0; i < busy; i++)
		meter->expected += model_flow_stop(dev->model, flows[i]);

	/* Each slice is extended by itself, so how fast their sum wraps does not matter. */
	CHECK_RANGE(model_stats(dev->model).longest_gap_ns, 1, slice_wrap_ns / 2);
	CHECK(meter->expected > 3 * busy * device_range(dev));
	meter_check(meter);
	meter_close(meter);
}

static void narrow_slices(void)
{
	const struct model *model = model_by_base(SLICED_BASE);
	struct device dev;

	REQUIRE(model);
	dev = external_device("example_sliced", model);
	race_slices(&dev, 1);
	race_slices(&dev, model->info.slices);

	watch_start(&dev);
	watch_outwait_polls();
	CHECK_EQ(watch_accesses(&dev), 0);
}

static void flags_do_not_clear(void)
{
	struct perf_event_attr attr = event_attr(pmu_type("wrong_clear"), (struct config){ }, 0);

	klog_skip();
	for (int try = 0; try < 2; try++) {
		int fd = event_try_open(&attr, -1, 0, NO_GROUP, 0);

		REQUIRE(fd >= 0);
		CHECK(EVENTUALLY(klog_next("overflow flags do not clear")));
		CHECK_STR(pmu_file("wrong_clear", "status"),
			  "down: its overflow flags do not clear");
		CHECK_EQ(event_read(fd).running, 0);
		CHECK_EQ(event_count(fd), 0);
		event_close(fd);
	}
}

static void count_on_variant(const struct model *model)
{
	struct device dev = external_device("example_mc_0", model);
	struct meter *meter;

	CHECK_STR(pmu_file(dev.name, "events/reads"), "event=0x21");
	CHECK_STR(pmu_file(dev.name, "format/requester"), "config1:8-15");
	device_add_format(&dev, "requester", "config1:8-15");

	meter = meter_open_event(&dev, device_event(&dev, 0x21, "event=0x21,requester=9"));
	meter->missed = meter->event;
	meter->filtered = true;
	meter->event.traffic.tag = 9;
	meter_inject(meter, 1000);
	meter_overflow(meter);
	meter_check(meter);
	CHECK_EQ(module_try_unload("example_mc"), -EWOULDBLOCK);
	meter_close(meter);
}

static void variant(void)
{
	struct device *generic = board_device(LEVEL);
	struct meter *bystander = meter_open(board_device(EDGE));

	meter_inject(bystander, 100);
	ktap_defer(unload, "example_mc");
	module_need("example_mc");
	CHECK_EQ(pmu_type(generic->name), -1);
	count_on_variant(generic->model);

	REQUIRE(!module_try_unload("example_mc"));
	CHECK_EQ(pmu_type("example_mc_0"), -1);
	await_pmu(generic);
	meter_open(generic);
	meters_inject(10);
	meters_check();
}

static void variant_arrives_under_an_event(void)
{
	struct device *generic = board_device(LEVEL);
	struct meter *meter = meter_open(generic);

	ktap_defer(unload, "example_mc");
	module_need("example_mc");
	meter_close(meter);
	count_on_variant(generic->model);
	REQUIRE(!module_try_unload("example_mc"));
	await_pmu(generic);
}

static void check_refused(const char *parameters, const char *member, const char *name)
{
	const char *message;

	klog_skip();
	if (!CHECK_MSG(module_try_load("wrong_table", parameters) == -EINVAL, "%s is not refused",
		       parameters))
		unload("wrong_table");
	message = klog_next(member) ?: "";
	CHECK_MSG(strstr(message, name), "%s: \"%s\" does not name %s and %s", parameters, message,
		  member, name);
}

static void wrong_tables(void)
{
	REQUIRE(!module_try_load("wrong_table", ""));
	unload("wrong_table");
	check_refused("mistake=overlap", "fields", "'lane'");
	check_refused("mistake=outside", "fields", "'port'");
	check_refused("mistake=duplicate", "events", "'hits'");
	check_refused("mistake=unencodable", "events", "'misses'");
	check_refused("mistake=narrow", "counter", "max_rate");
}

static void wrong_variants(void)
{
	REQUIRE(!module_try_load("wrong_table", "variant"));
	unload("wrong_table");
	check_refused("variant mistake=overlap", "fields", "'lane'");
	check_refused("variant mistake=outside", "fields", "'port'");
	check_refused("variant mistake=duplicate", "events", "'hits'");
	check_refused("variant mistake=unencodable", "events", "'misses'");
}

const struct ktap_case external_cases[] = {
	{ "external: a backend counts", backend, NULL },
	{ "slices: K3 narrow slices wrap unread, one or all", narrow_slices, NULL },
	{ "odd: nothing runs while flags do not clear", flags_do_not_clear, NULL },
	{ "external: a CoreSight variant counts", variant, NULL },
	{ "external: a variant arrives under an open event", variant_arrives_under_an_event, NULL },
	{ "external: wrong tables are refused by name", wrong_tables, NULL },
	{ "external: wrong variants are refused by name", wrong_variants, NULL },
	{ }
};
