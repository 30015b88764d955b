// SPDX-License-Identifier: GPL-2.0-only
/* The instructions of a measurement, by function of the drivers. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"

struct symbol {
	uint64_t address;
	char name[64];
};

static struct symbol *symbols;
static unsigned int symbol_count;

/* BENCH_PROFILE names the modules' lines of /proc/kallsyms, sorted. */
static void read_symbols(void)
{
	FILE *file = fopen(getenv("BENCH_PROFILE"), "r");
	struct symbol symbol;

	REQUIRE(file);
	while (fscanf(file, "%lx %*c %63s%*[^\n]", &symbol.address, symbol.name) == 2) {
		symbols = grow(symbols, symbol_count, sizeof(symbol));
		symbols[symbol_count++] = symbol;
	}
	fclose(file);
}

void profile_print(const char *pmu, const char *operation)
{
	if (!symbols)
		read_symbols();
	for (unsigned int i = 0; i + 1 < symbol_count; i++) {
		uint64_t count = model_meter_profile(symbols[i].address, symbols[i + 1].address);

		if (count)
			printf("profile %s %s %s %lu\n", pmu, operation, symbols[i].name, count);
	}
}
