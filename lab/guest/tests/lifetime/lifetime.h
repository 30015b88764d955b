/* SPDX-License-Identifier: GPL-2.0-only */
/* What happens to PMUs as CPUs, power, devices and modules come and go. */
#ifndef LIFETIME_H
#define LIFETIME_H

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "control.h"
#include "cpu.h"
#include "device.h"
#include "klog.h"

#define CPU_BIT(cpu) (1ULL << (cpu))

/* board.c: where the devices sit. It alone cuts their power. */
enum role {
	SLICED, FREE_RUNNING, SHARED_FILTER, LEVEL, EDGE, POLLED, SHARER_A, SHARER_B,
	TIED_TO_CPU, TIED_TO_SOCKET, ROLES
};

struct device *board_device(enum role role);
/* False while every CPU that firmware ties @dev to is offline. */
bool board_powers(const struct device *dev);
/* Each cpumask names one online CPU, as near as there is one, or none without power. */
void board_check_owners(void);
/* CPU hotplug that takes tied devices' power with it. Undone when the case ends. */
void board_unplug(int cpu);
void board_plug(int cpu);
/* Take each CPU down and up in turn, in the background; power is left on. */
void board_start_flapping(void);
unsigned int board_flaps(void);
void board_stop_flapping(void);

/* meter.c: an open event and what it should read. It lasts until the case ends. */
struct meter {
	const struct device *dev;
	struct event event;
	struct event missed;		/* traffic that its filter keeps out */
	bool filtered;
	int fd;
	uint64_t expected;
};

struct meter *meter_open_event(const struct device *dev, struct event event);
/* Filtered, if the device has a filter. */
struct meter *meter_open(const struct device *dev);
void meter_inject(struct meter *meter, uint64_t count);
void meter_check(const struct meter *meter);
void meter_close(struct meter *meter);
/* A whole lap, unread, which only the interrupt can report. The owner must take it. */
void meter_overflow(struct meter *meter);
/* More than a lap, unread, in steps that the poll timer can follow. */
void meter_outrun_reads(struct meter *meter);

/* A meter on each device that has power, and another on a fixed counter of it. */
void meters_open_all(void);
/* These act on all open meters; those without power gain nothing. */
void meters_inject(uint64_t count);
void meters_check(void);
/* Wrap every narrow counter, and see the owner handle the interrupt or the timer. */
void meters_wrap(void);
void meters_close(void);
/* Open, inject 100, read, wrap, read and close, on every device. */
void check_all_count(void);

/* watch.c: the bus and the interrupt controller */
/* Start the model's statistics afresh, without hiding a fault. */
void watch_start(const struct device *dev);
uint64_t watch_accesses(const struct device *dev);
/* Wait until the counters are read with no prompting, and by the owner alone. */
void watch_await_poll(const struct device *dev);
/* Let more than any poll period of the board pass. */
void watch_outwait_polls(void);
/* Linux's number for the device's line, or -1. */
int watch_irq(const struct device *dev);
uint64_t watch_irqs_taken(const struct device *dev);

/* external.c: a PMU of lab/external/, once it takes events */
struct device external_device(const char *name, const struct model *model);

extern const struct ktap_case boot_cases[], death_cases[], dirty_cases[], external_cases[],
	hook_cases[], hotplug_cases[], interrupt_cases[], leftover_cases[], moving_cases[],
	parent_cases[], probe_cases[], reentry_cases[], reload_cases[], removal_cases[],
	reschedule_cases[], suspend_cases[], throttle_cases[];

#endif
