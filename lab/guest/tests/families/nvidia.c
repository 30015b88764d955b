// SPDX-License-Identifier: GPL-2.0-only
/* NVIDIA: what filters include by default, and Tegra410's single requester filter. */
#include <errno.h>

#include "families.h"

#define PMCCFILTR 0x47c
#define REQUESTER "src_bdf=0x2709,src_bdf_en=1"

/* How many values of each attribute there are, and the terms that pick one. */
static const struct shape {
	const char *variant;
	unsigned int ports, sources, destinations;
	uint32_t cycle_filter;
	const char *port_mask, *source_terms[4], *destination_terms[6];
} shapes[] = {
	{ "scf", 1, 1, 1, .cycle_filter = 0 },
	{ "pcie", 10, 1, 1, 0x3ff, .port_mask = "root_port" },
	{ "c2c0", 2, 1, 1, 0x3, .port_mask = "port" },
	{ "c2c1", 2, 1, 1, 0x3, .port_mask = "port" },
	{ "cnvlink", 4, 1, 1, 0xf, .port_mask = "rem_socket" },
	{ "t410-ucf", 1, 3, 4, 0xf07,
	  .source_terms = { "src_loc_noncpu", "src_loc_cpu", "src_rem" },
	  .destination_terms = { "dst_loc_cmem", "dst_loc_gmem", "dst_loc_other", "dst_rem" } },
	{ "t410-pcie", 8, 1, 5, 0xff, .port_mask = "src_rp_mask",
	  .destination_terms = { "dst_loc_cmem", "dst_loc_gmem", "dst_loc_pcie_p2p",
				 "dst_loc_pcie_cxl", "dst_rem" } },
	{ "unknown", 1, 32, 32, .cycle_filter = 0xffffffff },
};

#define ANY UINT64_MAX

static const struct shape *shape_of(const struct device *dev)
{
	const struct shape *shape = shapes;

	while (!is_variant(dev, shape->variant))
		REQUIRE(++shape < shapes + ARRAY_SIZE(shapes));
	return shape;
}

static struct event filtered(const struct device *dev, unsigned int code, const char *terms)
{
	return device_event(dev, code, "event=%u%s%s", code, *terms ? "," : "", terms);
}

static bool picks(uint64_t wanted, uint64_t value)
{
	return wanted == ANY || wanted == value;
}

/* Send a different amount along every route; @terms must count just those given. */
static void check_routes(const struct device *dev, const char *terms, uint64_t port,
			 uint64_t source, uint64_t destination)
{
	const struct shape *shape = shape_of(dev);
	struct tally tally = tally_open(dev, filtered(dev, 1, terms), NO_GROUP);
	struct model_traffic *route = &tally.event.traffic;

	for (unsigned int i = 0; i < shape->ports * shape->sources * shape->destinations; i++) {
		route->port = i % shape->ports;
		route->source = i / shape->ports % shape->sources;
		route->destination = i / shape->ports / shape->sources;
		device_inject(dev, &tally.event, 1000 + i * i);
		if (picks(port, route->port) && picks(source, route->source) &&
		    picks(destination, route->destination))
			tally.expected += 1000 + i * i;
	}
	tally_check(&tally, 1);
	event_close(tally.fd);
}

static void default_includes_all(struct device *dev)
{
	check_routes(dev, "", ANY, ANY, ANY);
}

static void each_term_alone(struct device *dev)
{
	const struct shape *shape = shape_of(dev);

	for (unsigned int i = 0; shape->port_mask && i < shape->ports; i++)
		check_routes(dev, text("%s=%u", shape->port_mask, 1 << i), i, ANY, ANY);
	for (unsigned int i = 0; shape->source_terms[i]; i++)
		check_routes(dev, shape->source_terms[i], ANY, i, ANY);
	for (unsigned int i = 0; shape->destination_terms[i]; i++)
		check_routes(dev, shape->destination_terms[i], ANY, ANY, i);
}

/* Its effect is undocumented, so the safe value is the one that NVIDIA's driver writes. */
static void cycle_filter_default(struct device *dev)
{
	device_open(dev, &dev->fixed.at[0], NO_GROUP, 0);
	CHECK_EQ(model_peek(dev->model, PMCCFILTR, 4), shape_of(dev)->cycle_filter);
}

static void requester_in_groups(struct device *dev)
{
	static const char *const refused[] = { "src_bdf=0x108,src_bdf_en=1", "src_rp_mask=1" };
	struct tally group[3];

	group[0] = tally_open(dev, filtered(dev, 0, REQUESTER), NO_GROUP);
	group[1] = tally_open(dev, filtered(dev, 1, REQUESTER ",dst_loc_cmem"), group[0].fd);
	group[2] = tally_open(dev, dev->fixed.at[0], group[0].fd);
	for (unsigned int i = 0; i < ARRAY_SIZE(refused); i++) {
		struct event event = filtered(dev, 2, refused[i]);

		CHECK_EQ(device_try_open(dev, &event, group[0].fd, 0), -EINVAL);
	}

	for (unsigned int i = 0; i < 2; i++) {
		device_inject(dev, &group[i].event, 1000);
		group[i].event.traffic.bdf = 0x2709;
	}
	for (unsigned int i = 0; i < ARRAY_SIZE(group); i++)
		tally_inject(&group[i], 10 + i);
	tally_check(group, ARRAY_SIZE(group));
}

/* Each requester sends its own power of 2^20, so a count shows whose traffic it holds. */
static void requesters_take_turns(struct device *dev)
{
	static const char *const terms[] = { REQUESTER, "src_bdf=0x108,src_bdf_en=1", "" };
	const uint64_t first = 1, second = 1ULL << 20, third = 1ULL << 40;
	uint64_t deadline = now_ns() + PATIENCE_NS, counts[3] = { };
	int fds[ARRAY_SIZE(terms)];

	for (unsigned int i = 0; i < ARRAY_SIZE(terms); i++) {
		struct event event = filtered(dev, 1, terms[i]);

		fds[i] = device_open(dev, &event, NO_GROUP, 0);
	}
	for (int round = 0; round < 50 || !counts[0] || !counts[1] || counts[2] < third; round++) {
		REQUIRE_MSG(now_ns() < deadline || round < 50, "an event never had its turn");
		model_inject_traffic(dev->model,
				     MODEL_TRAFFIC(.event = 1, .count = first, .bdf = 0x2709));
		model_inject_traffic(dev->model,
				     MODEL_TRAFFIC(.event = 1, .count = second, .bdf = 0x108));
		model_inject_traffic(dev->model, MODEL_TRAFFIC(.event = 1, .count = third));
		for (unsigned int i = 0; i < ARRAY_SIZE(terms); i++)
			counts[i] = event_count(fds[i]);
		sleep_ms(3);
	}
	CHECK(counts[0] < second);
	CHECK(counts[1] % second == 0 && counts[1] < third);
	CHECK(counts[2] >= third);
}

static bool is_nvidia(const struct device *dev)
{
	return is_kind(dev, "nvidia");
}

static bool has_named_filters(const struct device *dev)
{
	return is_nvidia(dev) && !is_variant(dev, "scf") && !is_variant(dev, "unknown");
}

static bool has_requester_filter(const struct device *dev)
{
	return is_nvidia(dev) && is_variant(dev, "t410-pcie");
}

const struct device_case nvidia_cases[] = {
	{ "K7 no filter counts every route", default_includes_all, is_nvidia },
	{ "K7 one term leaves the other filters open", each_term_alone, has_named_filters },
	{ "the cycle counter gets the default filter", cycle_filter_default, is_nvidia },
	{ "K6 a group has one requester", requester_in_groups, has_requester_filter },
	{ "K6 different requesters take turns", requesters_take_turns, has_requester_filter },
	{ }
};
