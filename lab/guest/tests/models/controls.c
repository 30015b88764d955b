// SPDX-License-Identifier: GPL-2.0-only
/* The model command, and the properties that every model has. */
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "models.h"

#define PCI_FUNCTION "/sys/bus/pci/devices/0000:00:01.0"

static void peek_and_poke(void)
{
	take("acme-mc");
	command(0, "poke acme 0x108 8 0x123400000005");
	CHECK_EQ(model_get_counter(model, 0, 1), 0x123400000005);
	CHECK_STR(command(0, "peek acme 0x108 8"), "0x123400000005\n");
	CHECK_STR(command(0, "peek acme 0x10c 4"), "0x1234\n");
	CHECK(strstr(command(1, "peek acme 0x800 4"), "no such register"));
	CHECK(strstr(command(1, "peek acme 0x108 2"), "4 or 8 bytes"));
	CHECK(strstr(command(1, "poke acme 0xf0 4 1"), "read-only"));
	CHECK(strstr(command(1, "poke acme 4 4 0x100000000"), "does not fit"));
	CHECK_EQ(model_stats(model).reads + model_stats(model).writes + model_faults(model), 0);
}

/* The host looks for this read, and no other, in the trace. */
static void traced_read(void)
{
	take("acme-mc");
	command(0, "trace acme on");
	CHECK_EQ(read32(ACME_VERSION), 0x40);
	command(0, "trace acme off");
	read32(ACME_ENABLE);
}

static void die_and_revive(void)
{
	take_running_acme();
	model_inject(model, 1, 5);
	command(0, "die acme");
	write32(ACME_STATUS, UINT32_MAX);
	CHECK_EQ(read32(ACME_STATUS), UINT32_MAX);
	CHECK(read64(ACME_COUNT) == UINT64_MAX);
	CHECK(model_stats(model).irq_level);
	command(0, "revive acme");
	CHECK(!model_stats(model).irq_level);
	CHECK_EQ(read64(ACME_COUNT) | read32(ACME_ENABLE), 0);
}

static void mishaps(void)
{
	take_running_acme();
	model_inject(model, 1, 5);
	model_mishap_at(model, MODEL_IS_RESET, 2);
	CHECK_EQ(read64(ACME_COUNT), 5);
	CHECK_EQ(model_stats(model).armed, 1);
	CHECK_EQ(read64(ACME_COUNT) | read32(ACME_ENABLE), 0);
	CHECK_EQ(model_stats(model).armed, 0);

	model_mishap_at(model, MODEL_DIES, 2);
	CHECK_EQ(read32(ACME_ENABLE), 0);
	CHECK_EQ(read32(ACME_ENABLE), UINT32_MAX);
	model_set_presence(model, MODEL_PRESENT);
}

static void unreachable_counts_on(void)
{
	take_running_acme();
	model_set_presence(model, MODEL_UNREACHABLE);
	write32(ACME_ENABLE, 0);
	model_inject(model, 1, 5);
	CHECK(read64(ACME_COUNT) == UINT64_MAX);
	CHECK(!model_stats(model).irq_level);
	model_set_presence(model, MODEL_PRESENT);
	CHECK_EQ(read64(ACME_COUNT), 5);
}

static void absent(void)
{
	take_nth("acme-mc", 1);
	read32(ACME_VERSION);
	CHECK(flagged(MODEL_FAULT_ABSENT));
}

/* Both rates are one count in a number of nanoseconds. */
static void check_rate(unsigned int offset, uint64_t period_ns)
{
	uint64_t before = model_time_ns(), first = read64(offset), after = model_time_ns();
	uint64_t least, counted, most;

	sleep_ms(10);
	least = model_time_ns() - after;
	counted = read64(offset) - first;
	most = model_time_ns() - before;
	CHECK_RANGE(counted, least / period_ns - 1, most / period_ns + 1);
}

static void flow_by_command(void)
{
	take_running_acme();
	command(0, "flow acme 1 100000000");
	check_rate(ACME_COUNT, 10);
	CHECK_EQ(read64(ACME_COUNT + 8), 0);
}

static void flows_by_property(void)
{
	take_nth("pem", 4);
	check_rate(0x000, 1000);
	check_rate(0x300, 2);
}

static void pci_function(void)
{
	const struct model *function = model_by_kind("acme-mc", 2);
	uint32_t *bar;
	int fd;

	CHECK_STR(file_read(PCI_FUNCTION "/vendor"), "0x1234");
	CHECK_STR(file_read(PCI_FUNCTION "/device"), "0xabcd");
	REQUIRE(!file_write(PCI_FUNCTION "/enable", "1"));
	fd = open(PCI_FUNCTION "/resource0", O_RDWR | O_SYNC);
	bar = mmap(NULL, 0x1000, PROT_READ, MAP_SHARED, fd, 0);
	close(fd);
	REQUIRE(bar != MAP_FAILED);
	CHECK_EQ(__atomic_load_n(bar + ACME_VERSION / 4, __ATOMIC_RELAXED), 0x30);
	munmap(bar, 0x1000);

	/* Bit 3 of the status register shows INTA, which a dirty device raises. */
	for (int dirty = 0; dirty < 2; dirty++) {
		uint8_t status;

		(dirty ? model_dirty : model_reset)(function);
		fd = open(PCI_FUNCTION "/config", O_RDONLY);
		CHECK_EQ(pread(fd, &status, 1, 6), 1);
		CHECK_EQ(status >> 3 & 1, dirty);
		close(fd);
	}
}

const struct ktap_case control_cases[] = {
	{ "peek and poke", peek_and_poke, NULL },
	{ "trace", traced_read, NULL },
	{ "die and revive", die_and_revive, NULL },
	{ "a reset and a death between two accesses", mishaps, NULL },
	{ "an unreachable device counts on", unreachable_counts_on, NULL },
	{ "absent from the start", absent, NULL },
	{ "a flow by command", flow_by_command, NULL },
	{ "flows by property", flows_by_property, NULL },
	{ "a PCI function", pci_function, NULL },
	{ }
};
