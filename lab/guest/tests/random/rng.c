// SPDX-License-Identifier: GPL-2.0-only
/* Random numbers that can be had again, and a record of what was done with them. */
#include <stdlib.h>

#include "random.h"

#define JOURNAL_LENGTH 200
#define GOLDEN_RATIO 0x9e3779b97f4a7c15

struct step {
	const char *format;
	uint64_t arg[3];
};

static _Thread_local uint64_t state, step_count;
static _Thread_local struct step steps[JOURNAL_LENGTH];

uint64_t setting(const char *name, uint64_t fallback)
{
	const char *value = getenv(name);
	uint64_t number;
	char *end;

	if (!value)
		return fallback;
	number = strtoull(value, &end, 0);
	REQUIRE_MSG(*value && !*end, "%s=%s is not a number", name, value);
	return number;
}

/* SplitMix64 */
uint64_t rng_bits(void)
{
	uint64_t bits = state += GOLDEN_RATIO;

	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return bits ^ bits >> 31;
}

void rng_seed(const struct device *dev, unsigned int stream)
{
	state = setting("SEED", 1);
	state = rng_bits() ^ dev->model->info.base ^ stream;
	step_count = 0;
}

unsigned int rng_below(unsigned int limit)
{
	return rng_bits() % limit;
}

bool rng_one_in(unsigned int chances)
{
	return !rng_below(chances);
}

unsigned int rng_cpu(uint64_t cpus)
{
	for (unsigned int skip = rng_below(__builtin_popcountll(cpus)); skip; skip--)
		cpus &= cpus - 1;
	return cpus_first(cpus);
}

void journal(const char *format, uint64_t a, uint64_t b, uint64_t c)
{
	steps[step_count++ % JOURNAL_LENGTH] = (struct step){ format, { a, b, c } };
}

void journal_explain(void *unused)
{
	(void)unused;
	if (!ktap_failed())
		return;
	for (uint64_t i = step_count > JOURNAL_LENGTH ? step_count - JOURNAL_LENGTH : 0;
	     i < step_count; i++) {
		const struct step *step = &steps[i % JOURNAL_LENGTH];

		ktap_note("%lu: %s", i,
			  text(step->format, step->arg[0], step->arg[1], step->arg[2]));
	}
	ktap_note("failed with SEED=%lu", setting("SEED", 1));
}
