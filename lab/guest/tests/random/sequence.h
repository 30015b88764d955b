/* SPDX-License-Identifier: GPL-2.0-only */
/* The state of a sequence, for sequence.c and upheaval.c. */
#ifndef SEQUENCE_H
#define SEQUENCE_H

#include "reference.h"

struct sequence {
	struct device *dev;
	struct reference ref;
	int owner;
	int offline;		/* the CPU that this sequence has unplugged, or -1 */
	unsigned int open, goal;
	uint64_t unread;	/* injected since all events were last read */
};

/* sequence.c */
void operate_once(struct sequence *seq);
void close_slot(struct sequence *seq, struct slot *slot);
/* Enable the events that the reference takes to be enabled. */
void enable_again(struct sequence *seq);

/* upheaval.c: a few things befall the device and its CPUs, between ordinary operations. */
void run_upheaval(struct sequence *seq);
/* Bring the device and the CPUs back; for ktap_defer(). */
void undo_upheaval(void *seq);

#endif
