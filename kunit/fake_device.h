/* SPDX-License-Identifier: GPL-2.0-only */
/* An invented device that can take on each trait that tables describe. */
#ifndef MMIO_PMU_KUNIT_FAKE_H
#define MMIO_PMU_KUNIT_FAKE_H

#include "fixture.h"

#define FAKE_MOST_COUNTERS	40
#define FAKE_FREE_RUNNING	0xf0	/* the event of its fixed counter */

/* Filter terms, in config1. Zero passes all traffic. */
#define FAKE_TAG(n)	((u64)(n))
#define FAKE_RANK(n)	((u64)(n) << 8)		/* device-wide */

struct fake_traits {
	enum mpmu_gate_kind gate;
	unsigned int counters;	/* 4 if left out */
	unsigned int width;	/* 64 if left out */
	unsigned int slices;
	bool global;
	bool only_32bit;
	bool interrupts;
	bool zero_clears;
	bool saturates;
	bool own_strobes;
	bool spares_stopped;	/* a restart does not zero counters that are off */

	/* What silicon may do although no table says so */
	bool select_disturbs;
	bool stop_clears;
	bool needs_stop;
};

struct fake_slice {
	u64 count[FAKE_MOST_COUNTERS], free_running;
	u32 select[FAKE_MOST_COUNTERS], tag[FAKE_MOST_COUNTERS], rank;
	u64 enabled, held, unmasked, flags;
	bool global;
};

struct fake {
	struct fake_traits traits;
	struct fake_slice slice[FIXTURE_SLICES];
	void (*after_access)(u32 offset, bool write);
	u64 flowed;
	bool dead;
};

enum fake_register {
	FAKE_COUNT = 0x000,
	FAKE_SELECT = 0x200,
	FAKE_TAG_FILTER = 0x300,
	FAKE_RANK_FILTER = 0x400,
	FAKE_GLOBAL = 0x404,
	FAKE_FIXED_COUNT = 0x408,
	FAKE_SET = 0x410,
	FAKE_CLEAR = 0x418,
	FAKE_UNMASK = 0x420,
	FAKE_MASK = 0x428,
	FAKE_FLAGS = 0x430,
	FAKE_HOLD = 0x500,
	FAKE_RESTART = 0x600,
	FAKE_END = 0x700,
};

extern struct fake fake;

#define fake_describe(...)	__fake_describe(&(struct fake_traits){ __VA_ARGS__ })
#define fake_bind(...)		(fake_describe(__VA_ARGS__), fixture_bind())
void __fake_describe(const struct fake_traits *traits);
void fake_dirty(void);
void fake_reset(void);

/* Traffic into slice 0; @attributes are filter terms. */
void fake_inject(u64 event, u64 count, u64 attributes);
void fake_inject_slice(unsigned int slice, u64 event, u64 count, u64 attributes);
/* For fake.after_access: events 1 to 63 all happen once. */
void fake_flow(u32 offset, bool write);
/* The counter that is set to @event */
u64 *fake_counter(u64 event);

#endif /* MMIO_PMU_KUNIT_FAKE_H */
