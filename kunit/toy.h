/* SPDX-License-Identifier: GPL-2.0-only */
/* An invented device that can take on each trait that tables describe. */
#ifndef MMIO_PMU_KUNIT_TOY_H
#define MMIO_PMU_KUNIT_TOY_H

#include "rig.h"

#define TOY_MOST_COUNTERS	40
#define TOY_FREE_RUNNING	0xf0	/* the event of its fixed counter */

/* Filter terms, in config1. Zero passes all traffic. */
#define TOY_TAG(n)	((u64)(n))
#define TOY_RANK(n)	((u64)(n) << 8)		/* device-wide */

struct toy_traits {
	enum mpmu_gate_kind gate;
	unsigned int counters;	/* 4 if left out */
	unsigned int width;	/* 64 if left out */
	unsigned int slices;
	bool global;
	bool only_32bit;
	bool interrupts;
	bool zero_clears;
	bool sticks;
	bool own_strobes;

	/* The assumptions that only silicon can confirm, broken */
	bool select_disturbs;
	bool needs_stop;
	bool cautious;
};

struct toy_slice {
	u64 count[TOY_MOST_COUNTERS], free_running;
	u32 select[TOY_MOST_COUNTERS], tag[TOY_MOST_COUNTERS], rank;
	u64 enabled, held, unmasked, flags;
	bool global;
};

struct toy {
	struct toy_traits traits;
	struct toy_slice slice[RIG_SLICES];
	void (*after_access)(u32 offset, bool write);
	u64 flowed;
};

enum toy_register {
	TOY_COUNT = 0x000,
	TOY_SELECT = 0x200,
	TOY_TAG_FILTER = 0x300,
	TOY_RANK_FILTER = 0x400,
	TOY_GLOBAL = 0x404,
	TOY_FIXED_COUNT = 0x408,
	TOY_SET = 0x410,
	TOY_CLEAR = 0x418,
	TOY_UNMASK = 0x420,
	TOY_MASK = 0x428,
	TOY_FLAGS = 0x430,
	TOY_HOLD = 0x500,
	TOY_RESTART = 0x600,
	TOY_END = 0x700,
};

extern struct toy toy;

#define toy_describe(...)	__toy_describe(&(struct toy_traits){ __VA_ARGS__ })
#define toy_bind(...)		(toy_describe(__VA_ARGS__), rig_bind())
void __toy_describe(const struct toy_traits *traits);
void toy_dirty(void);

/* Traffic into slice 0; @attributes are filter terms. */
void toy_inject(u64 event, u64 count, u64 attributes);
void toy_inject_slice(unsigned int slice, u64 event, u64 count, u64 attributes);
/* For toy.after_access: events 1 to 63 all happen once. */
void toy_flow(u32 offset, bool write);
/* The counter that is set to @event */
u64 *toy_counter(u64 event);

#endif /* MMIO_PMU_KUNIT_TOY_H */
