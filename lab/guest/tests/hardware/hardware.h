/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef HARDWARE_H
#define HARDWARE_H

#include "device.h"

/* Inject @count of @event, and check that the event open as @fd gains just that. */
void check_gain(const struct device *dev, const struct event *event, int fd, uint64_t count);
/* Open @event, check that it counts from 0, and close it. */
void check_one_use(const struct device *dev, const struct event *event);
/* Take a counter past its maximum with no read, leaving the driver to notice. */
void check_unread_wrap(const struct device *dev, const struct event *event, int fd);
/* How many lines the kernel has logged about PMUs or interrupts since klog_skip(). */
unsigned int lines_logged(void);
/* Such counters fill hundreds of times faster than a clock ticks. */
bool counts_bytes(const struct device *dev);

extern const struct device_case reuse_cases[], programming_cases[], overflow_cases[];
extern const struct device_case forgetful_cases[], line_cases[], ordering_cases[], recovery_cases[];
extern const struct device_case new_line_cases[];

#endif
