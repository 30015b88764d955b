// SPDX-License-Identifier: GPL-2.0-only
/* NVIDIA: what filters include by default. */
#include "routes.h"

#define PMCCFILTR 0x47c
#define ANY UINT64_MAX

const struct routes grace_routes[] = {
	{ "scf", 1, 1, 1, .cycle_filter = 0 },
	{ "pcie", 10, 1, 1, 0x3ff, .port_mask = "root_port" },
	{ "c2c0", 2, 1, 1, 0x3, .port_mask = "port" },
	{ "c2c1", 2, 1, 1, 0x3, .port_mask = "port" },
	{ "cnvlink", 4, 1, 1, 0xf, .port_mask = "rem_socket" },
	{ "unknown", 1, 32, 32, .cycle_filter = 0xffffffff },
	{ }
};

static const struct routes *find(const struct device *dev, const struct routes *list)
{
	while (list->variant && !is_variant(dev, list->variant))
		list++;
	return list->variant ? list : NULL;
}

static const struct routes *routes_of(const struct device *dev)
{
	return find(dev, grace_routes) ?: find(dev, tegra410_routes);
}

struct event nvidia_event(const struct device *dev, unsigned int code, const char *terms)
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
	const struct routes *all = routes_of(dev);
	struct tally tally = tally_open(dev, nvidia_event(dev, 1, terms), NO_GROUP);
	struct model_traffic *route = &tally.event.traffic;

	for (unsigned int i = 0; i < all->ports * all->sources * all->destinations; i++) {
		route->port = i % all->ports;
		route->source = i / all->ports % all->sources;
		route->destination = i / all->ports / all->sources;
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
	const struct routes *all = routes_of(dev);

	for (unsigned int i = 0; all->port_mask && i < all->ports; i++)
		check_routes(dev, text("%s=%u", all->port_mask, 1 << i), i, ANY, ANY);
	for (unsigned int i = 0; all->source_terms[i]; i++)
		check_routes(dev, all->source_terms[i], ANY, i, ANY);
	for (unsigned int i = 0; all->destination_terms[i]; i++)
		check_routes(dev, all->destination_terms[i], ANY, ANY, i);
}

/* Its effect is undocumented, so the safe value is the one that NVIDIA's driver writes. */
static void cycle_filter_default(struct device *dev)
{
	device_open(dev, &dev->fixed.at[0], NO_GROUP, 0);
	CHECK_EQ(model_peek(dev->model, PMCCFILTR, 4), routes_of(dev)->cycle_filter);
}

static bool has_routes(const struct device *dev)
{
	return routes_of(dev);
}

static bool has_named_filters(const struct device *dev)
{
	return has_routes(dev) && (routes_of(dev)->port_mask || routes_of(dev)->source_terms[0]);
}

static const struct device_case cases[] = {
	{ "K7 no filter counts every route", default_includes_all, has_routes },
	{ "K7 one term leaves the other filters open", each_term_alone, has_named_filters },
	{ "the cycle counter gets the default filter", cycle_filter_default, has_routes },
	{ }
};

FAMILY_CASES("nvidia", cases)
