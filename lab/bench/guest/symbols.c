// SPDX-License-Identifier: GPL-2.0-only
/* The kernel's symbols: where a built-in driver is, and in which functions instructions went. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "bench.h"

/* How far from one of its functions a built-in driver may reach. */
#define DRIVER_REACH 0x8000

struct symbol {
	uint64_t address;
	char *name;
};

static struct symbol *symbols;
static unsigned int symbol_count;

static int by_address(const void *a, const void *b)
{
	const struct symbol *first = a, *second = b;

	return (first->address > second->address) - (first->address < second->address);
}

static void read_symbols(void)
{
	FILE *file = fopen("/proc/kallsyms", "r");
	char line[512], *rest;

	REQUIRE(file);
	while (fgets(line, sizeof(line), file)) {
		/* ADDRESS TYPE NAME, and for a module a tab and [MODULE]. */
		uint64_t address = strtoull(line, &rest, 16);
		char *name = rest + 3, *tab = strchr(name, '\t');

		if (!strchr("tTW", rest[1]) || *name == '$')
			continue;
		name[strcspn(name, "\n")] = '\0';
		if (tab)
			memmove(tab, tab + 1, strlen(tab));
		symbols = grow(symbols, symbol_count, sizeof(*symbols));
		symbols[symbol_count++] = (struct symbol){ address, strdup(name) };
	}
	fclose(file);
	qsort(symbols, symbol_count, sizeof(*symbols), by_address);
}

void locate_built_in(const char *function, uint64_t *start, uint64_t *end)
{
	size_t prefix = strcspn(function, "_") + 1;
	uint64_t anchor = 0;

	read_symbols();
	for (unsigned int i = 0; i < symbol_count; i++)
		if (!strcmp(symbols[i].name, function))
			anchor = symbols[i].address;
	REQUIRE_MSG(anchor, "the kernel has no %s", function);

	for (unsigned int i = 0; i + 1 < symbol_count; i++) {
		if (llabs((int64_t)(symbols[i].address - anchor)) > DRIVER_REACH ||
		    strncmp(symbols[i].name, function, prefix))
			continue;
		*start = MIN(*start, symbols[i].address);
		*end = MAX(*end, symbols[i + 1].address);
	}
}

/* Few of the kernel's functions have run, so halve the range and skip what is empty. */
static void print_range(const char *pmu, const char *operation, unsigned int first,
			unsigned int last)
{
	uint64_t count = model_meter_profile(symbols[first].address, symbols[last].address);
	unsigned int middle = (first + last) / 2;

	if (!count)
		return;
	if (middle == first) {
		printf("profile %s %s %s %lu\n", pmu, operation, symbols[first].name, count);
		return;
	}
	print_range(pmu, operation, first, middle);
	print_range(pmu, operation, middle, last);
}

void profile_print(const char *pmu, const char *operation)
{
	read_symbols();
	symbols = grow(symbols, symbol_count, sizeof(*symbols));
	symbols[symbol_count].address = UINT64_MAX;
	print_range(pmu, operation, 0, symbol_count);
}
