/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The state of a PMU, and what the core's files offer each other.
 *
 * Lock order: mpmu_devices_lock, the CPU hotplug lock, mpmu_move_lock, perf's
 * context mutex, mpmu_open_lock, perf's context lock, mpmu.lock.
 */
#ifndef MMIO_PMU_PERF_H
#define MMIO_PMU_PERF_H

#include <linux/cpumask.h>
#include <linux/hrtimer.h>
#include <linux/llist.h>
#include <linux/perf_event.h>
#include <linux/rbtree.h>

#include "compat/compat.h"
#include "table/table.h"

#define MPMU_BITMAP_REGS	(MPMU_MAX_COUNTERS / 32)

/* Some counters, in the shape of a gate's or an overflow bitmap's registers */
struct mpmu_bits {
	u64 reg[MPMU_BITMAP_REGS];
};

struct mpmu_bit {
	u8 reg;
	u8 bit;
};

/* A hardware counter, in all slices at once */
struct mpmu_slot {
	struct mpmu_request *request;	/* NULL while it is stopped */
	const struct mpmu_gate *gate;
	const struct mpmu_reg *value;
	u64 max;
	u64 raw;			/* the last reading */
	u64 before_clear;		/* see take_flags() */
	u64 shadow[MPMU_MAX_WORDS];
	u32 offset;			/* of its count */
	u16 index;			/* in register arrays; 0 for a fixed counter */
	struct mpmu_bit gate_bit;
	struct mpmu_bit flag;
	s8 gate_word;			/* -1 unless a word holds its gate */
	u8 bank;
	bool plain;			/* all 64 bits, in one access */
	bool flagged;			/* the interrupt reports its wraps */
	bool sticks;
	bool unread;			/* the last attempt to read it failed */
	bool stale;			/* what it gained since @raw is nobody's */
};

/* A distinct setting that open events ask for. It owns the total. */
struct mpmu_request {
	struct mpmu_setting setting;

	/* Under mpmu_open_lock */
	struct rb_node node;
	unsigned int events;
	u64 validated;

	/* Under mpmu.lock */
	struct mpmu_slot *slot;
	unsigned int wanted;		/* by this many scheduled events */
	u64 total;
	u64 sampled;			/* the serial of the last reading */
	bool planned;			/* it is wanted, or was since the last commit */
	bool starting;			/* it got its slot in this commit */
};

enum mpmu_user_state {
	MPMU_IDLE,
	MPMU_ARRIVING,	/* added, but not yet committed */
	MPMU_RUNNING,
	MPMU_LEAVING,	/* deleted, but not yet credited */
};

/* An open event. It owns a baseline within its request's total. */
struct mpmu_user {
	struct list_head node;
	struct llist_node deleted_node;
	struct perf_event *event;
	struct mpmu_request *request;
	u64 baseline;
	enum mpmu_user_state state;
	bool paused;
	bool deleted;	/* since the last commit, though perhaps added back */
};

/* Reasons to keep off the registers */
enum mpmu_halt {
	MPMU_SUSPENDED	= BIT(0),
	MPMU_UNPOWERED	= BIT(1),
	MPMU_GONE	= BIT(2),
};

struct mpmu {
	struct pmu pmu;

	/* Set at probe */
	struct mpmu_desc desc;
	struct mpmu_layout layout;
	void __iomem **pages[2];	/* each an array, by slice */
	unsigned int nr_slices;
	unsigned int nr_slots;		/* programmed, then fixed */
	struct mpmu_slot *slots;
	u64 poll_ns;
	bool cautious;
	bool interrupts;
	bool read_in_package;		/* any CPU of the owner's package reaches the registers */

	/* The device layer's. Called under mpmu_open_lock; they may sleep. */
	int (*first_open)(struct mpmu *pmu);
	void (*last_close)(struct mpmu *pmu, const struct perf_event *event);

	/* Taken with interrupts off, and only through mpmu_lock() */
	raw_spinlock_t lock;
	struct mpmu_plan plan;
	struct list_head arriving, running;
	struct llist_head deleted;	/* some of @running, the latest first */
	DECLARE_BITMAP(free[MPMU_MAX_BANKS], MPMU_MAX_COUNTERS);
	u64 shadow[MPMU_MAX_WORDS];
	unsigned int nr_busy;		/* slots that have a request */
	unsigned int halted;
	bool uncommitted;

	atomic64_t serial;
	struct hrtimer timer;
	ktime_t armed_at;
	bool polls;
	bool warned_late;

	/* Under mpmu_open_lock */
	struct rb_root requests;
	struct list_head events;	/* by perf_event.active_entry */
	unsigned int nr_events;

	/* Under mpmu_move_lock */
	int cpu;
};

static inline struct mpmu *to_mpmu(struct pmu *pmu)
{
	return container_of(pmu, struct mpmu, pmu);
}

#define mpmu_for_each_slot(slot, pmu) \
	for (struct mpmu_slot *slot = (pmu)->slots; slot < (pmu)->slots + (pmu)->nr_slots; slot++)

/* BPF and NMIs can call read() from within the driver, which then must not lock. */
DECLARE_PER_CPU(bool, mpmu_inside);

static inline void mpmu_lock(struct mpmu *pmu) __acquires(&pmu->lock)
{
	__this_cpu_write(mpmu_inside, true);
	barrier();
	raw_spin_lock(&pmu->lock);
}

static inline void mpmu_unlock(struct mpmu *pmu) __releases(&pmu->lock)
{
	raw_spin_unlock(&pmu->lock);
	barrier();
	__this_cpu_write(mpmu_inside, false);
}

/* A number for one round of readings, in which no counter is read twice */
static inline u64 mpmu_next_serial(struct mpmu *pmu)
{
	return atomic64_inc_return_relaxed(&pmu->serial);
}

static inline void mpmu_unplan_unwanted(struct mpmu *pmu, struct mpmu_request *request)
{
	if (request->planned && !request->wanted) {
		mpmu_plan_remove(&pmu->plan, &pmu->layout, &request->setting);
		request->planned = false;
	}
}

/* registers.c; like counters.c, under mpmu.lock but for the init function */
int mpmu_hw_init(struct mpmu *pmu);
void mpmu_hw_silence(struct mpmu *pmu);
bool mpmu_hw_flags_stick(struct mpmu *pmu);
void mpmu_hw_reset(struct mpmu *pmu);
void mpmu_hw_global(struct mpmu *pmu, bool on);
void mpmu_hw_program(struct mpmu *pmu, struct mpmu_slot *slot);
void mpmu_hw_gate(struct mpmu *pmu, struct mpmu_slot *slot, bool on, struct mpmu_bits *batch);
void mpmu_hw_flush(struct mpmu *pmu, const struct mpmu_bits *batch, bool on);

/* counters.c */
void mpmu_sample(struct mpmu *pmu, struct mpmu_slot *slot);
bool mpmu_take_overflows(struct mpmu *pmu);

static inline void mpmu_sample_once(struct mpmu *pmu, struct mpmu_request *request, u64 serial)
{
	if (request->sampled != serial)
		mpmu_sample(pmu, request->slot);
	request->sampled = serial;
}

static inline void mpmu_credit(struct mpmu_user *user)
{
	if (!user->paused)
		local64_add(user->request->total - user->baseline, &user->event->count);
	user->baseline = user->request->total;
}

/* poll.c */
void mpmu_poll_init(struct mpmu *pmu);
void mpmu_poll_update(struct mpmu *pmu);

/* commit.c */
void mpmu_commit(struct mpmu *pmu);
void mpmu_halt(struct mpmu *pmu, enum mpmu_halt reason);
void mpmu_resume(struct mpmu *pmu, enum mpmu_halt reason);

/* open.c and schedule.c */
extern struct mutex mpmu_open_lock;
extern struct rw_semaphore mpmu_move_lock;
extern bool mpmu_strict_groups;
int mpmu_event_init(struct perf_event *event);
bool mpmu_is_opening(struct mpmu *pmu);
int mpmu_init(struct mpmu *pmu);

#endif /* MMIO_PMU_PERF_H */
