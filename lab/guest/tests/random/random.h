/* SPDX-License-Identifier: GPL-2.0-only */
/* Seeded sequences of operations, checked against a reference. */
#ifndef RANDOM_H
#define RANDOM_H

#include "cpu.h"
#include "device.h"

/* rng.c: each thread has its own sequence and its own journal. */
uint64_t setting(const char *name, uint64_t fallback);
/* The sequence depends on SEED, the device's address and @stream alone. */
void rng_seed(const struct device *dev, unsigned int stream);
uint64_t rng_bits(void);
unsigned int rng_below(unsigned int limit);
bool rng_one_in(unsigned int chances);
unsigned int rng_cpu(uint64_t cpus);

/* Remember a step. @format must last, and takes up to three uint64_t. */
void journal(const char *format, uint64_t a, uint64_t b, uint64_t c);
/* Print the seed and the last steps, if the case has failed. */
void journal_explain(void *unused);

/* choices.c: the few events that a sequence picks from, so that they often meet. */
#define MAX_CHOICES 128

struct choice {
	struct event event;
	const struct filter *filter;
	unsigned int source;		/* choices with one source count the same event code */
	struct model_traffic miss;	/* with a filter: what only the unfiltered one counts */
	bool fixed;
	int slice;			/* the only one that it counts, or -1 */
	unsigned int shares_with;	/* the first choice that uses the same counter */
};

struct choices {
	const struct device *dev;
	struct choice at[MAX_CHOICES];
	unsigned int count;
};

/* A set of choices, and whether the hardware could count them all at once. */
struct demand {
	bool wants[MAX_CHOICES];
};

void choices_init(struct choices *choices, const struct device *dev);
/* Add the device's unusual events. To make room for one, the driver may pause another. */
void choices_add_unusual(struct choices *choices);
/* Its filter, if that is a shared one. */
const struct filter *shared_setting(const struct choice *choice);
bool demand_fits(const struct choices *choices, const struct demand *demand);

/* attributes.c: open and close an event with arbitrary attributes. */
void try_arbitrary_attributes(const struct choices *choices);

/* mishap.c: a death or a reset of some kind, and its end */
void mishap_begin(const struct device *dev);
void mishap_end(const struct device *dev);
/* False while the device is down. If the event runs, its count must be exact. */
bool counts_a_new_event(const struct device *dev);

/* Another CPU could take over from the owner. */
bool can_migrate(const struct device *dev);

/* Hotplug or a suspend costs a thousand other operations. Even a short run gets one. */
#define OPERATIONS_PER_UNPLUG 8000
bool is_time_to_unplug(uint64_t done, uint64_t total, uint64_t period);

void run_sequence(struct device *dev);
void run_threads(struct device *dev);
void run_storm(struct device *first);

#endif
