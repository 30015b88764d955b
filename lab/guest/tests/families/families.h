/* SPDX-License-Identifier: GPL-2.0-only */
/* Cases for what sets one device family apart; the generic suite covers the rest. */
#ifndef LAB_FAMILIES_H
#define LAB_FAMILIES_H

#include "device.h"

extern const struct device_case ddr_cases[], dmc620_cases[], nvidia_cases[], qcom_l3_cases[];

bool is_kind(const struct device *dev, const char *kind);
bool is_variant(const struct device *dev, const char *variant);

/* An open event, and what it should have counted so far. */
struct tally {
	const struct device *dev;
	struct event event;
	int fd;
	uint64_t expected;
};

struct tally tally_open(const struct device *dev, struct event event, int group);
void tally_inject(struct tally *tally, uint64_t count);
void tally_check(const struct tally *tallies, unsigned int count);
/*
 * Inject @eighths eighths of the counters' range into each event, at just under
 * the device's top rate and without reading. The devices must have one owner.
 */
void tally_run_unread(struct tally *tallies, unsigned int count, unsigned int eighths);

#endif
