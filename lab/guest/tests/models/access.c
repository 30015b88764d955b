// SPDX-License-Identifier: GPL-2.0-only
/* A model's registers, through /dev/mem. */
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "models.h"

#define SPAN 0x30000

const struct model *model;
static void *registers;

static void release(void *unused)
{
	(void)unused;
	model_set_presence(model, MODEL_PRESENT);
	model_set_quirks(model, 0);
	model_mend(model);
	model_disarm(model);
	model_allow(model, 0);
	munmap(registers, SPAN);
}

void take_nth(const char *kind, unsigned int nth)
{
	int fd = open("/dev/mem", O_RDWR | O_SYNC);

	model = model_by_kind(kind, nth);
	REQUIRE(fd >= 0 && model);
	registers = mmap(NULL, SPAN, PROT_READ | PROT_WRITE, MAP_SHARED, fd, model->info.base);
	close(fd);
	REQUIRE(registers != MAP_FAILED);
	ktap_defer(release, NULL);
	model_reset(model);
	model_clear_stats(model);
	model_allow(model, ~0U);
}

void take(const char *kind)
{
	take_nth(kind, 0);
}

uint32_t read32(unsigned int offset)
{
	return __atomic_load_n((uint32_t *)(registers + offset), __ATOMIC_RELAXED);
}

uint64_t read64(unsigned int offset)
{
	return __atomic_load_n((uint64_t *)(registers + offset), __ATOMIC_RELAXED);
}

void write32(unsigned int offset, uint32_t value)
{
	__atomic_store_n((uint32_t *)(registers + offset), value, __ATOMIC_RELAXED);
}

void write64(unsigned int offset, uint64_t value)
{
	__atomic_store_n((uint64_t *)(registers + offset), value, __ATOMIC_RELAXED);
}

bool flagged(enum model_fault kind)
{
	bool only_that = model_stats(model).faults[kind] == 1 && model_faults(model) == 1;

	model_clear_stats(model);
	return only_that;
}

void take_running_acme(void)
{
	take("acme-mc");
	write32(ACME_SELECT, 0x0201);
	write32(ACME_ENABLE, 3);
	write32(ACME_MASK, 0xfc);
	write32(ACME_CONTROL, read32(ACME_CONTROL) | ACME_RUN);
}

const char *command(int status, const char *arguments)
{
	static char output[2000];

	CHECK_MSG(shell(text("model %s", arguments), output, sizeof(output)) == status,
		  "model %s: %s", arguments, output);
	return output;
}
