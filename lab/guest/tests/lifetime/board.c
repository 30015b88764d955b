// SPDX-License-Identifier: GPL-2.0-only
/* lab/boards/lifetime, stated afresh so that nothing is taken on the driver's word. */
#include <pthread.h>
#include <stdatomic.h>

#include "lifetime.h"

#define CPUS 4
#define NODE_0 0x3
#define NODE_1 0xc

static const struct place {
	uint64_t base;
	uint64_t near;
	enum { NEVER, BY_APMT, ALWAYS } tied;
} places[ROLES] = {
	[SLICED] = { 0x87e280000000, NODE_0 | NODE_1, NEVER },
	[FREE_RUNNING] = { 0x8e0000005000, NODE_1, NEVER },
	[SHARED_FILTER] = { 0x100000000000, NODE_0, BY_APMT },
	[LEVEL] = { 0x140000000000, NODE_0, BY_APMT },
	[EDGE] = { 0x140000010000, NODE_1, BY_APMT },
	[POLLED] = { 0x140000020000, NODE_0, BY_APMT },
	[SHARER_A] = { 0x140000030000, NODE_0, BY_APMT },
	[SHARER_B] = { 0x140000040000, NODE_0, BY_APMT },
	[TIED_TO_CPU] = { 0x140000050000, CPU_BIT(1), ALWAYS },
	[TIED_TO_SOCKET] = { 0x140000060000, NODE_1, ALWAYS },
};

static pthread_t flapper;
static atomic_bool flapping;
static atomic_uint flaps;

struct device *board_device(enum role role)
{
	struct device *dev = device_at(0);

	while (dev && dev->model->info.base != places[role].base)
		dev = device_next(dev);
	REQUIRE_MSG(dev, "this case needs the lifetime board");
	return dev;
}

/* NULL for the devices of other boards, on which no case takes a CPU down for long. */
static const struct place *place_of(const struct device *dev)
{
	for (const struct place *place = places; place < places + ROLES; place++)
		if (place->base == dev->model->info.base)
			return place;
	return NULL;
}

static bool powered_by(const struct device *dev, uint64_t online)
{
	const struct place *place = place_of(dev);

	if (!place || place->tied == NEVER || place->near & online)
		return true;
	return place->tied == BY_APMT && !file_exists("/sys/firmware/acpi");
}

bool board_powers(const struct device *dev)
{
	return powered_by(dev, cpus_online());
}

void board_check_owners(void)
{
	uint64_t online = cpus_online();

	for_each_device(dev) {
		uint64_t owners = cpus_parse(pmu_file(dev->name, "cpumask") ?: "");
		uint64_t best = place_of(dev) ? place_of(dev)->near & online : 0;
		bool right = owners & (best ?: online) && !(owners & (owners - 1));

		CHECK_MSG(powered_by(dev, online) ? right : !owners,
			  "%s has the cpumask %#lx while %#lx are online", dev->name, owners,
			  online);
	}
}

void board_plug(int cpu)
{
	uint64_t online = cpus_online();

	for_each_device(dev)
		if (!powered_by(dev, online) && powered_by(dev, online | CPU_BIT(cpu)))
			model_set_presence(dev->model, MODEL_PRESENT);
	cpu_set_online(cpu, true);
}

static void replug(void *cpu)
{
	board_plug((intptr_t)cpu);
}

void board_unplug(int cpu)
{
	ktap_defer(replug, (void *)(intptr_t)cpu);
	cpu_set_online(cpu, false);
	for_each_device(dev)
		if (!board_powers(dev))
			model_set_presence(dev->model, MODEL_POWERED_OFF);
}

static void *flap(void *unused)
{
	for (; flapping; flaps++) {
		cpu_set_online(flaps % CPUS, false);
		cpu_set_online(flaps % CPUS, true);
	}
	return unused;
}

void board_stop_flapping(void)
{
	if (atomic_exchange(&flapping, false))
		pthread_join(flapper, NULL);
}

static void stop_flapping(void *unused)
{
	(void)unused;
	board_stop_flapping();
}

void board_start_flapping(void)
{
	flaps = 0;
	flapping = true;
	REQUIRE(!pthread_create(&flapper, NULL, flap, NULL));
	ktap_defer(stop_flapping, NULL);
}

unsigned int board_flaps(void)
{
	return flaps;
}
