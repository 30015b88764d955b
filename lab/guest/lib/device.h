/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What the tests know about a modelled device. None of it comes from the
 * driver: its family's folder states it, in the terms that perf takes.
 */
#ifndef LAB_DEVICE_H
#define LAB_DEVICE_H

#include "event.h"
#include "ktap.h"
#include "model.h"
#include "sections.h"

#define DEVICE_MAX_FORMATS 32

/* An event, and traffic that it counts. */
struct event {
	char terms[160];
	struct config config;
	struct model_traffic traffic;
	uint64_t counters;		/* a bit for each that can count it; 0 for all */
	uint64_t multiplier;		/* what it reports for one of its traffic; 0 for 1 */
	uint64_t copies;		/* how many slices each count all of it; 0 for a sum */
};

struct event_list {
	struct event *at;
	unsigned int count;
};

struct format {
	const char *name;
	unsigned int word;		/* of struct config */
	uint64_t mask;
};

/* An entry of events/, whose text is event.terms. */
struct alias {
	const char *name;
	struct event event;
	bool silent;			/* selects nothing, and so counts nothing */
};

/*
 * A filter setting. It must suit programmed events number @event and the next;
 * without it, they count both @hit and @miss. Give each its own @event.
 */
struct filter {
	const char *terms;
	unsigned int event;
	struct model_traffic hit, miss;	/* attributes only */
	bool shared;			/* conflicts with every other setting, and with none */
	uint64_t first_code, last_code;	/* the events that it acts on, if not all */
};

struct device {
	const struct model *model;
	const char *name;
	int type;			/* -1 if the PMU is missing */

	unsigned int counters;		/* that the programmed events compete for */
	unsigned int width;
	unsigned int slices;		/* each may be several of the model's */
	bool atomic_groups;
	bool pauses_for_groups;		/* all counters stand still while any group starts */
	bool pauses_to_program;		/* and while any event does */

	uint64_t max_rate;		/* counts a second; needed below 64 bits */
	bool saturates;			/* programmed counters stop at their maximum */
	bool uses_irq;			/* narrow counters use the interrupt, if there is one */
	bool members_inherit;		/* a group's members may take its leader's shared filter */
	const struct filter *filters;	/* ends with an empty entry */
	const char *const *invalid;	/* terms that must get EINVAL; ends with NULL */

	struct line_list sysfs;		/* the files that its family expects */
	struct format formats[DEVICE_MAX_FORMATS + 1];
	struct alias *aliases;
	unsigned int alias_count;
	/* Distinct and unfiltered, in order of their codes. Mechanisms need counters + 4. */
	struct event_list programmed;
	/* Those that all fit beside a full set of programmed ones. */
	struct event_list fixed;
	/* Those with event.counters, or fixed ones with event.multiplier; in neither list above. */
	struct event_list unusual;
	/* Valid codes that have no name. */
	struct event_list unnamed;
};

/* Fill in @dev from the folder of @model's family. */
void device_describe(struct device *dev, const struct model *model);
/* @bits are as in sysfs: "config1:8-23". */
void device_add_format(struct device *dev, const char *name, const char *bits);

/* The event with these terms, which counts the model's event @code. */
PRINTF_LIKE(3, 4)
struct event device_event(const struct device *dev, uint64_t code, const char *terms, ...);
struct config device_encode(const struct device *dev, const char *terms);
uint64_t device_decode(const struct device *dev, struct config config, const char *term);
/* The bits that belong to some format field. */
struct config device_format_bits(const struct device *dev);

/* One for each model that has a PMU label. Look-ups return NULL if there is none. */
struct device *device_at(unsigned int index);
struct device *device_by_name(const char *pmu);
struct device *device_next(const struct device *dev);
/* False if an earlier device of the board is just like it; for slow cases. */
bool device_is_first_of_its_shape(const struct device *dev);
/* Look the type up again, after the driver was reloaded. */
void device_refresh(struct device *dev);

#define for_each_device(dev) \
	for (struct device *dev = device_at(0); dev; dev = device_next(dev))

/* Distinct events: the programmed ones, then the fixed ones. */
unsigned int device_event_count(const struct device *dev);
const struct event *device_nth(const struct device *dev, unsigned int nth);
/* Programmed event number filter->event + @nth under @filter; its traffic is the hit. */
struct event device_filtered(const struct device *dev, const struct filter *filter,
			     unsigned int nth);
/* The same event, with the traffic that it must not count. */
struct event device_missed(const struct device *dev, const struct filter *filter,
			   unsigned int nth);

/* Whether it takes slice=N,slice_en=1; and @event with those terms. */
bool has_slice_terms(const struct device *dev);
struct event device_sliced(const struct device *dev, const struct event *event, unsigned int slice);
/* The slice to which the model's slice number @part belongs. */
unsigned int device_slice_of(const struct device *dev, unsigned int part);

/* Open on the owner CPU. @flags are of enum event_flag. */
int device_try_open(const struct device *dev, const struct event *event, int group,
		    unsigned int flags);
int device_open(const struct device *dev, const struct event *event, int group,
		unsigned int flags);
void device_inject(const struct device *dev, const struct event *event, uint64_t count);

/* Whether wraps are within reach, and if so what reports them. */
bool device_is_narrow(const struct device *dev);
bool device_interrupts(const struct device *dev);
bool device_polls(const struct device *dev);
/* The counts in one wrap: 2^width, which is 0 for 64 bits. */
uint64_t device_range(const struct device *dev);
/* The counts that the running @event's counter, in slice 0, is short of wrapping. */
uint64_t device_headroom(const struct device *dev, const struct event *event);
/*
 * Make the counter of the running @event, open as @fd, wrap once, in steps that
 * the driver can follow. The last step is not read. Returns what was injected.
 */
uint64_t device_wrap(const struct device *dev, const struct event *event, int fd);
/* The same, but stop at the counter's maximum. */
uint64_t device_fill(const struct device *dev, const struct event *event, int fd);

/* Tables end with an empty entry. */
struct device_case {
	const char *name;
	void (*run)(struct device *dev);
	bool (*applies)(const struct device *dev);
};

/*
 * As ktap_main(), for each device in turn, with names of the form PMU/CASE.
 * @tables ends with NULL. Flows, quirks and flaws end with each case.
 * A first argument of --distinct leaves out each device that is just like an
 * earlier one.
 */
int device_main(const struct device_case *const *tables, int argc, char **argv);
/* The same, but only for the pairs of device and case that @wanted accepts. */
int device_main_if(const struct device_case *const *tables,
		   bool (*wanted)(const struct device *dev, const struct device_case *test),
		   int argc, char **argv);

#endif
