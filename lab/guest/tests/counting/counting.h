/* SPDX-License-Identifier: GPL-2.0-only */
/* What every device must get right, whatever its registers look like. */
#ifndef COUNTING_H
#define COUNTING_H

#include "cpu.h"
#include "device.h"

#define PARAMETERS "/sys/module/mmio_pmu/parameters"

/* Room for a full set of events on any device. */
#define MAX_EVENTS 320

extern const struct device_case constraint_cases[];
extern const struct device_case count_cases[];
extern const struct device_case cpu_cases[];
extern const struct device_case filter_cases[];
extern const struct device_case group_cases[];
extern const struct device_case idle_cases[];
extern const struct device_case multiplex_cases[];
extern const struct device_case name_cases[];
extern const struct device_case overflow_cases[];
extern const struct device_case refusal_cases[];
extern const struct device_case shared_filter_cases[];
extern const struct device_case sharing_cases[];
extern const struct device_case slice_cases[];
extern const struct device_case split_read_cases[];
extern const struct device_case sysfs_cases[];
extern const struct device_case together_cases[];
extern const struct device_case wrap_cases[];

#define for_each_filter(filter, dev) \
	for (const struct filter *filter = (dev)->filters; filter->terms; filter++)

/* Conditions for struct device_case. */
bool is_ours(const struct device *dev);
bool is_ours_and_first(const struct device *dev);
bool spares_bystanders(const struct device *dev);
bool is_programmable(const struct device *dev);
bool has_filters(const struct device *dev);

/* The first of the device's shared filters, or NULL. */
const struct filter *first_shared_filter(const struct device *dev);

/* A full set is as many distinct events as can run at once: programmed, then fixed. */
unsigned int full_set_size(const struct device *dev);
const struct event *full_set_event(const struct device *dev, unsigned int nth);
/* Start each on its own, or open all as one disabled group. */
void full_set_start(const struct device *dev, int *fds);
void full_set_group(const struct device *dev, int *fds);
/* Inject a different amount for each, and check that each count grows by its own. */
void full_set_check(const struct device *dev, const int *fds);

/*
 * A device is set up afresh after its last close, which would hide what one event
 * leaves behind for the next. This keeps a disabled event open until the case ends.
 */
void keep_in_use(const struct device *dev);
/* Clear the statistics. Clocks whose controller is part of the model are turned on first. */
void count_accesses_from_here(const struct device *dev);

/* Open disabled and then enable, which every driver accepts. */
int start(const struct device *dev, const struct event *event);
/* Inject @count, and yield how much the event open as @fd grew. */
uint64_t growth(const struct device *dev, const struct event *event, int fd, uint64_t count);
int flow_start(const struct device *dev, const struct event *event, enum model_pace pace,
	       uint64_t count);

/*
 * Stay on the owner CPU. Its interrupt handler and its timers then run to their
 * end between two steps of the case, however the host schedules the guest.
 */
void run_on_owner(const struct device *dev);
void wait_for_quiet_line(const struct device *dev);
uint64_t accesses(const struct device *dev);

#endif
