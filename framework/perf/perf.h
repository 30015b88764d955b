/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counting on a mapped device: what perf's callbacks work on. Each file calls only
 * those that are declared above its own part of this header.
 *
 * Lock order: mpmu_devices_lock, the CPU hotplug lock, mpmu_move_lock, perf's
 * context mutex, mpmu_open_lock, perf's context lock, mpmu.lock.
 */
#ifndef MMIO_PMU_PERF_H
#define MMIO_PMU_PERF_H

#include <linux/hrtimer.h>
#include <linux/io-64-nonatomic-lo-hi.h>
#include <linux/perf_event.h>
#include <linux/rbtree.h>

#include "compat/compat.h"
#include "table/table.h"

/* A count, extended to 64 bits: of a whole counter, or of one of its slices */
struct mpmu_tally {
	void __iomem *direct;		/* if one 64-bit read of this gives @total */
	u64 total;
	u64 round;			/* the mpmu.round of the last good reading */
	u64 raw;			/* that reading */
	u64 group_read;			/* the mpmu.group_read of that time */
	bool needs_baseline;		/* what it gained since @raw is nobody's */
};

struct mpmu_hw_counter {
	struct mpmu_tally tally;
	const struct mpmu_wiring *wiring;
	u64 before_clear;		/* see clear_by_zero() */
	unsigned long *free_word, free_bit;	/* its place in mpmu.free, if it is programmed */
	bool busy;
	bool switching;			/* this commit starts or stops it */
	bool keeps_baseline;		/* its last reading holds until it starts again */
	bool has_irq;
	bool flag_due;			/* a reading has shown a wrap before its flag did */
};

/* What the open events with equal register values have in common */
struct mpmu_shared_config {
	/* The owner CPU's, as is the plan */
	struct mpmu_hw_counter *counter;
	unsigned int wanted;		/* by this many scheduled events */
	bool planned;			/* it has room in the plan, though perhaps unwanted */

	struct mpmu_hw_config hw;

	/* Under mpmu_open_lock */
	struct rb_node node;
	unsigned int events;
	u64 trial;			/* the last one of a group that it was in */
};

/*
 * An open event. Its hw.prev_count is the total at which it was last credited. Its
 * hw.event_base is the tally's direct register, if a read needs nothing else.
 */
struct mpmu_user {
	struct perf_event *event;
	struct mpmu_shared_config *shared;
	struct mpmu_user *next;			/* in mpmu.changed, then in a commit's lists */
	struct mpmu_hw_counter *counter;	/* NULL unless it is counting */
	struct mpmu_tally *tally;
	u64 origin;				/* see mpmu_del() */
	int slice;				/* -1 for the sum of all */
	bool scheduled;				/* perf has added it */
	bool queued;
	bool paused;
	bool has_twin;				/* another member of its group has its counter */
	bool was_reset;
	struct list_head node;
	struct mpmu_tally slice_tally;
};

/* Reasons to keep off the registers */
enum mpmu_halt {
	MPMU_UNUSED	= BIT(0),	/* no event is open */
	MPMU_SUSPENDED	= BIT(1),
	MPMU_UNPOWERED	= BIT(2),
	MPMU_GONE	= BIT(3),
	MPMU_DEAD	= BIT(4),	/* it misbehaves; any other halt earns it a new try */
};

struct mpmu_shadow {
	u64 value;
	u64 found;			/* in the borrowed bits */
	void __iomem *direct;		/* if one 32-bit write is all that it takes */
};

struct mpmu {
	struct pmu pmu;

	/* Set at probe */
	const struct mpmu_table *table;
	void __iomem **pages[MPMU_MAX_BANKS];	/* each an array, by slice */
	unsigned int nr_slices;
	u64 poll_ns;
	bool cautious;
	bool interrupts;
	bool read_in_package;		/* any CPU of the owner's package reaches the registers */

	/* The device layer's. Called under mpmu_open_lock; they may sleep. */
	int (*first_open)(struct mpmu *pmu);
	void (*last_close)(struct mpmu *pmu, const struct perf_event *event);

	/* The owner CPU's, with interrupts off: only one CPU at a time has a PMU's events. */
	struct mpmu_user *changed;	/* added or deleted since the last commit */
	struct task_struct *editor;	/* who did that, as perf may enable the PMU on any CPU */
	struct mpmu_plan plan;

	/* Taken with interrupts off */
	raw_spinlock_t lock;
	struct list_head users;
	struct mpmu_hw_counter *counters;	/* these two exist while events are open */
	struct mpmu_shadow *shadows;
	u64 round;			/* a round of readings takes no counter twice */
	unsigned int nr_busy;
	unsigned int halted;
	bool careful;			/* a commit has more to do than to write gates */
	bool paused;			/* all counters are held */
	bool written;			/* since the last barrier */
	bool warned_dead, warned_wait;
	DECLARE_BITMAP(free, MPMU_MAX_COUNTERS);

	/* Under perf's context lock */
	u64 group_reads;
	u64 group_read;			/* the number of the one under way, or 0 */

	struct hrtimer timer;
	ktime_t armed_at;
	bool polls;
	bool warned_late;

	/* Under mpmu_open_lock */
	struct rb_root shared_configs;
	struct list_head events;	/* by perf_event.active_entry */
	unsigned int nr_events;
	u32 used_words;			/* all others are zero, and need no programming */
	bool borrowed;			/* by the self-test */

	/* Under mpmu_move_lock */
	int cpu;
};

static inline struct mpmu *to_mpmu(struct pmu *pmu)
{
	return container_of(pmu, struct mpmu, pmu);
}

#define mpmu_for_each_counter(counter, pmu) \
	for (struct mpmu_hw_counter *counter = (pmu)->counters; \
	     counter < (pmu)->counters + (pmu)->table->nr_counters; counter++)

/* BPF and NMIs can call read() from within the driver, which then must not wait. */
DECLARE_PER_CPU(bool, mpmu_inside);

/*
 * With interrupts off there is no preemption to disable, and calling raw_spin_lock()
 * and raw_spin_unlock() would cost more than most callbacks' own work.
 */
static __always_inline void mpmu_lock(struct mpmu *pmu)
{
	lockdep_assert_irqs_disabled();
	__this_cpu_write(mpmu_inside, true);
	barrier();
	spin_acquire(&pmu->lock.dep_map, 0, 0, _THIS_IP_);
	arch_spin_lock(&pmu->lock.raw_lock);
}

static __always_inline void mpmu_unlock(struct mpmu *pmu)
{
	spin_release(&pmu->lock.dep_map, _THIS_IP_);
	arch_spin_unlock(&pmu->lock.raw_lock);
	barrier();
	__this_cpu_write(mpmu_inside, false);
}

/*
 * The accessors are relaxed, which keeps only one CPU's accesses to one page in order.
 * Call this before reading what a write affects, and before dropping the lock.
 */
static inline void mpmu_finish_writes(struct mpmu *pmu)
{
	if (!pmu->written)
		return;
	pmu->written = false;
	mb();	/* as above */
}

/* registers.c. Down to reset.c, all is called under mpmu.lock. */
u64 mpmu_read_reg(const struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice);
void mpmu_write_reg(struct mpmu *pmu, const struct mpmu_place *place, u64 value, u64 keep);
void mpmu_run(struct mpmu *pmu, const struct mpmu_write *writes, const struct mpmu_wiring *only);

static __always_inline void mpmu_write_ctrl(struct mpmu *pmu, const struct mpmu_ctrl_reg *reg,
					    const struct mpmu_shadow *shadow, u64 value)
{
	pmu->written = true;
	if (likely(shadow->direct))
		writel_relaxed(value, shadow->direct);
	else
		mpmu_write_reg(pmu, &reg->place, value, reg->keep);
}

/* A register that holds the value already is not written. */
static __always_inline void mpmu_set_bits(struct mpmu *pmu, const struct mpmu_ctrl_reg *reg,
					  u64 mask, u64 value)
{
	struct mpmu_shadow *shadow = &pmu->shadows[reg->nr];

	value |= shadow->value & ~mask;
	if (value == shadow->value && likely(!pmu->cautious))
		return;
	shadow->value = value;
	mpmu_write_ctrl(pmu, reg, shadow, value);
}

/* The same for a gate, which may be a write-one bitmap */
static __always_inline void mpmu_set_gate(struct mpmu *pmu, const struct mpmu_ctrl_reg *reg,
					  u64 mask, u64 value)
{
	if (reg->role == MPMU_SHADOWED)
		mpmu_set_bits(pmu, reg, mask, value);
	else
		mpmu_write_ctrl(pmu, reg, &pmu->shadows[reg->nr], value);
}

/* counters.c */
void mpmu_declare_dead(struct mpmu *pmu, const char *why);
bool mpmu_has_died(struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice, u64 value);
bool mpmu_read_count(struct mpmu *pmu, const struct mpmu_wiring *wiring, int slice, u64 *raw);
void mpmu_advance(struct mpmu_tally *tally, const struct mpmu_wiring *wiring, u64 gain, u64 raw);
void __iomem *mpmu_direct(const struct mpmu *pmu, const struct mpmu_wiring *wiring, int slice);

/* overflow.c */
void mpmu_mask_overflows(struct mpmu *pmu);
void mpmu_unmask_overflows(struct mpmu *pmu);
bool mpmu_take_overflows(struct mpmu *pmu);
bool mpmu_read_with_flag(struct mpmu *pmu, struct mpmu_hw_counter *counter, u64 *raw);

/* update.c */
void mpmu_update_tally(struct mpmu *pmu, struct mpmu_hw_counter *counter, struct mpmu_tally *tally,
		       int slice);

/* Bring a counting event's total up to date. */
static __always_inline void mpmu_update(struct mpmu *pmu, struct mpmu_user *user)
{
	struct mpmu_tally *tally = user->tally;
	u64 raw = likely(tally->direct) ? readq_relaxed(tally->direct) : U64_MAX;

	if (likely(raw != U64_MAX)) {
		tally->total = raw;
		tally->round = pmu->round;
	} else {
		mpmu_update_tally(pmu, user->counter, tally, user->slice);
	}
}

static inline void mpmu_update_once(struct mpmu *pmu, struct mpmu_user *user)
{
	if (user->tally->round != pmu->round)
		mpmu_update(pmu, user);
}

static __always_inline void mpmu_credit(struct perf_event *event, u64 total)
{
	u64 gain = total - local64_read(&event->hw.prev_count);

	local64_set(&event->hw.prev_count, total);
	local64_add(gain, &event->count);
}

/* Let reads of @user go straight to the register, if they can. */
static __always_inline void mpmu_choose_read(struct mpmu_user *user)
{
	/* It must not be traced either: see mpmu_read(). */
	bool direct = !IS_ENABLED(CONFIG_TRACE_MMIO_ACCESS) && user->counter &&
		      !user->paused && !user->has_twin;

	user->event->hw.event_base = direct ? (__force unsigned long)user->tally->direct : 0;
}

/* restart.c */
void mpmu_restart(struct mpmu *pmu, struct mpmu_hw_counter *only);
void mpmu_restart_if_full(struct mpmu *pmu);
bool mpmu_pauses_by_restart(const struct mpmu *pmu);
void mpmu_pause(struct mpmu *pmu);
void mpmu_unpause(struct mpmu *pmu);

/* reset.c */
void mpmu_reset(struct mpmu *pmu, bool as_found);
void mpmu_quiesce(struct mpmu *pmu);

/* poll.c */
void mpmu_poll_init(struct mpmu *pmu);
void mpmu_poll_update(struct mpmu *pmu);

/* commit.c, on the owner CPU; the first two under mpmu.lock */
void mpmu_stop_all(struct mpmu *pmu);
void mpmu_commit(struct mpmu *pmu);
void mpmu_enable(struct pmu *base);

static __always_inline void mpmu_queue(struct mpmu *pmu, struct mpmu_user *user)
{
	if (user->queued)
		return;
	user->queued = true;
	user->next = pmu->changed;
	pmu->changed = user;
	WRITE_ONCE(pmu->editor, current);
}

/* halt.c */
void mpmu_halt(struct mpmu *pmu, enum mpmu_halt reason);
void mpmu_resume(struct mpmu *pmu, enum mpmu_halt reason);
void mpmu_on_owner(struct mpmu *pmu, void (*change)(struct mpmu *, enum mpmu_halt),
		   enum mpmu_halt reason);
int mpmu_begin_use(struct mpmu *pmu);
void mpmu_end_use(struct mpmu *pmu);
bool mpmu_handle_overflow(struct mpmu *pmu);
void mpmu_silence_unused(struct mpmu *pmu);

/* users.c, under mpmu_open_lock */
extern bool mpmu_strict_groups;
int mpmu_attach(struct mpmu *pmu, struct perf_event *event, const char **why);
void mpmu_detach(struct mpmu *pmu, struct perf_event *event);

/* open.c */
extern struct mutex mpmu_open_lock;
extern struct rw_semaphore mpmu_move_lock;
bool mpmu_is_opening(struct mpmu *pmu);
int mpmu_event_init(struct perf_event *event);

/* schedule.c */
void mpmu_init(struct mpmu *pmu);

#endif /* MMIO_PMU_PERF_H */
