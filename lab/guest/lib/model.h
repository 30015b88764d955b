/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Control of the QEMU device models. Every call is atomic and may be made from
 * any thread or process. One that the model refuses ends the program.
 */
#ifndef LAB_MODEL_H
#define LAB_MODEL_H

#include <stdbool.h>
#include <stdint.h>

#include "../../qemu/pmu/protocol.h"

struct model {
	unsigned int index;
	struct model_info info;
};

/* Models come in the board's order. Look-ups return NULL if there is none. */
unsigned int model_count(void);
const struct model *model_at(unsigned int index);
const struct model *model_by_pmu(const char *pmu);
const struct model *model_by_kind(const char *kind, unsigned int nth);
const struct model *model_by_base(uint64_t base);

#define for_each_model(m) \
	for (const struct model *m = model_at(0); m; m = model_at(m->index + 1))

/* For example MODEL_TRAFFIC(.event = 1, .count = 100, .rank = 3). */
#define MODEL_TRAFFIC(...) (&(struct model_traffic){ __VA_ARGS__ })

/* Set "slice", a common attribute or one of the map's own. False if there is none such. */
bool model_traffic_set(const struct model *m, struct model_traffic *traffic, const char *name,
		       uint64_t value);

void model_inject(const struct model *m, uint64_t event, uint64_t count);
void model_inject_traffic(const struct model *m, const struct model_traffic *traffic);
/* Once, the @nth time from now (1 is the next) that @trigger happens. */
void model_inject_at(const struct model *m, enum model_trigger trigger, unsigned int nth,
		     const struct model_traffic *traffic);

/*
 * A flow repeats @traffic before each register access to this model, or
 * evenly over each second of guest time. Totals are what has been injected.
 */
int model_flow_start(const struct model *m, enum model_pace pace,
		     const struct model_traffic *traffic);
uint64_t model_flow_total(const struct model *m, int flow);
uint64_t model_flow_stop(const struct model *m, int flow);
/* Stop every flow and cancel every one-shot action. */
void model_disarm(const struct model *m);

struct model_stats model_stats(const struct model *m);
void model_clear_stats(const struct model *m);
/* The sum of model_stats().faults. */
uint64_t model_faults(const struct model *m);
/* Count these faults (1 << enum model_fault) without failing the run. */
void model_allow(const struct model *m, unsigned int faults);
/* Print every access on QEMU's standard error. */
void model_trace(const struct model *m, bool on);

/* As a crashed kernel leaves it: all running, filtered and overflowed. */
void model_dirty(const struct model *m);
/* As after a loss of power: everything stopped and zero. */
void model_reset(const struct model *m);
/*
 * Reset once, in the first silence of @ns that follows a further access: that
 * is, between a driver's suspend and resume.
 */
void model_reset_in_gap(const struct model *m, uint64_t ns);
/* Once, just before the @nth access from now; 1 is the next. */
void model_mishap_at(const struct model *m, enum model_mishap mishap, unsigned int nth);
/* With no counter enabled: scramble counts, selectors and filters. */
void model_idle(const struct model *m);
void model_set_presence(const struct model *m, enum model_presence presence);
/* Replace the set of enum model_quirk. */
void model_set_quirks(const struct model *m, unsigned int quirks);
/* Add a flaw; see enum model_flaw for @argument. model_mend() removes them all. */
void model_plant(const struct model *m, enum model_flaw flaw, uint64_t argument);
void model_mend(const struct model *m);

/*
 * Counters have the hardware's numbers. model_find_counter() gives the first
 * that would count @traffic now, or -1. None of these is a bus access.
 */
int model_find_counter(const struct model *m, const struct model_traffic *traffic);
uint64_t model_get_counter(const struct model *m, unsigned int slice, unsigned int counter);
void model_set_counter(const struct model *m, unsigned int slice, unsigned int counter,
		       uint64_t value);
/* @offset is from info.base; CoreSight's page 1 is at its own distance from it. */
uint64_t model_peek(const struct model *m, uint64_t offset, unsigned int size);
void model_poke(const struct model *m, uint64_t offset, unsigned int size, uint64_t value);

/* Guest time, on which flows and gaps are measured. */
uint64_t model_time_ns(void);

/* Count the kernel's instructions. Those from @start up to @end are the driver's. */
void model_meter_start(uint64_t start, uint64_t end);
struct model_meter model_meter_stop(void);
/* How many of those last counted lay from @start up to @end. */
uint64_t model_meter_profile(uint64_t start, uint64_t end);

/* Carry out a raw request, and return its result. */
uint64_t model_call(struct model_request *request);

#endif
