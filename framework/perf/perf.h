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

#include <linux/io-64-nonatomic-lo-hi.h>

#include "compat/compat.h"
#include "table/table.h"

/* A counter, or one slice of it, with its count extended to 64 bits */
struct mpmu_hw_counter {
	void __iomem **plain;		/* the slices' pages, if 64-bit reads sum to @total */
	void __iomem *direct;		/* the count, if one such read is all */
	const struct mpmu_wiring *wiring;
	u64 total;
	u64 raw, round;			/* the last good reading, and the mpmu.round of it */
	u64 before_clear;		/* see clear_by_zero() */
	int slice;			/* -1 for the sum of all */
	bool busy, has_irq;
	bool switching;			/* this commit starts or stops it */
	bool needs_baseline;		/* what it gained since @raw is nobody's */
	bool keeps_baseline;		/* its last reading holds until it starts again */
	bool flag_due;			/* a reading has shown a wrap before its flag did */
};

/* What the open events with equal register values have in common */
struct mpmu_shared_config {
	/* The owner CPU's */
	struct mpmu_hw_counter *counter;
	unsigned int wanted;		/* by this many scheduled events */
	bool planned;			/* it has room in the plan, though perhaps unwanted */

	/* Under mpmu_open_lock */
	struct mpmu_hw_config hw;
	unsigned int events;
	u64 trial;			/* the ID of the last event whose group it was tried in */
};

/* An open event. Its hw.prev_count is the total at which it was last credited. */
struct mpmu_user {
	struct perf_event *event;
	struct mpmu_shared_config *shared;
	struct mpmu_user *next;			/* in mpmu.changed, then in a commit's lists */
	struct mpmu_hw_counter *counter;	/* NULL unless it is counting */
	struct mpmu_hw_counter *source;		/* of its counts: @counter, or else @own */
	u64 origin;				/* see mpmu_del() */
	bool paused;
	bool has_twin;				/* another member of its group has its counter */
	bool scheduled, queued, read_at_del;
	struct list_head node;
	struct mpmu_hw_counter own;		/* for an event on one slice */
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
	bool cautious, interrupts;
	bool careful;			/* a commit has more to do than to write gates */
	bool read_in_package;		/* any CPU of the owner's package reaches the registers */

	/* The device layer's. Called under mpmu_open_lock; they may sleep. */
	int (*first_open)(struct mpmu *pmu);
	void (*last_close)(struct mpmu *pmu, const struct perf_event *event);

	/* The owner CPU's, with interrupts off: only one CPU at a time has a PMU's events. */
	struct mpmu_user *changed;	/* added or deleted since the last commit */
	struct task_struct *editor;	/* who did that, as perf may enable the PMU on any CPU */

	/* Taken with interrupts off */
	raw_spinlock_t lock;
	struct mpmu_plan *plan;
	struct mpmu_hw_counter *counters;	/* exists while events are open */
	struct mpmu_shadow *shadows;		/* follows it */
	u64 round;			/* a round of readings takes no counter twice */
	unsigned int nr_busy, halted;
	bool paused;			/* all counters are held */
	bool written;			/* since the last barrier */
	u32 nr_deaths, nr_timeouts, nr_late;	/* only the first of each is logged */

	/* Under perf's context lock */
	bool reads_group, group_has_round;

	struct hrtimer timer;
	ktime_t armed_at;
	bool polls;

	/* Under mpmu_open_lock */
	struct list_head users;		/* changed under @lock too */
	unsigned int nr_events;
	bool borrowed;			/* by the self-test */

	/* Under mpmu_move_lock */
	int cpu;
};

#define to_mpmu(base)			container_of(base, struct mpmu, pmu)
#define mpmu_for_each_counter(each, pmu) \
	mpmu_for_each_in(each, (pmu)->counters, (pmu)->table->nr_counters)
#define mpmu_for_each_user(each, pmu) \
	for (struct mpmu_user *each = list_first_entry(&(pmu)->users, struct mpmu_user, node); \
	     !list_entry_is_head(each, &(pmu)->users, node); each = list_next_entry(each, node))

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

/*
 * The accessors are relaxed, which keeps only one CPU's accesses to one page in order.
 * Call this before reading what a write affects.
 */
static inline void mpmu_finish_writes(struct mpmu *pmu)
{
	if (!pmu->written)
		return;
	mb();	/* as above */
	pmu->written = false;
}

static __always_inline void mpmu_unlock(struct mpmu *pmu)
{
	mpmu_finish_writes(pmu);
	spin_release(&pmu->lock.dep_map, _THIS_IP_);
	arch_spin_unlock(&pmu->lock.raw_lock);
	barrier();
	__this_cpu_write(mpmu_inside, false);
}

#define mpmu_lock_irqsave(pmu) \
	({ unsigned long saved; local_irq_save(saved); mpmu_lock(pmu); saved; })
#define mpmu_unlock_irqrestore(pmu, saved)	({ mpmu_unlock(pmu); local_irq_restore(saved); })

/* registers.c. Down to commit.c, all is called under mpmu.lock. */
u64 mpmu_read_reg(const struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice);
void mpmu_write_reg(struct mpmu *pmu, const struct mpmu_place *place, u64 value, u64 keep);
void mpmu_run(struct mpmu *pmu, const struct mpmu_write *writes, const struct mpmu_wiring *only);

/* An ordinary register that holds the value already is not written. */
static __always_inline void mpmu_set_bits(struct mpmu *pmu, const struct mpmu_hw_reg *reg, u64 mask,
					  u64 value)
{
	struct mpmu_shadow *shadow = &pmu->shadows[reg->nr];

	if (reg->role == MPMU_SHADOWED) {
		value |= shadow->value & ~mask;
		if (value == shadow->value && likely(!pmu->cautious))
			return;
		shadow->value = value;
	}
	pmu->written = true;
	if (likely(shadow->direct))
		writel_relaxed(value, shadow->direct);
	else
		mpmu_write_reg(pmu, &reg->place, value, reg->keep);
}

/* counters.c */
void mpmu_declare_dead(struct mpmu *pmu, const char *why);
bool mpmu_has_died(struct mpmu *pmu, const struct mpmu_place *place, unsigned int slice, u64 value);
bool mpmu_read_count(struct mpmu *pmu, const struct mpmu_wiring *wiring, int slice, u64 *raw);
void mpmu_counter_init(struct mpmu *pmu, struct mpmu_hw_counter *counter,
		       const struct mpmu_wiring *wiring, int slice);

/* overflow.c */
void mpmu_mask_overflows(struct mpmu *pmu);
void mpmu_unmask_overflows(struct mpmu *pmu);
bool mpmu_take_overflows(struct mpmu *pmu);
void mpmu_update_any(struct mpmu *pmu, struct mpmu_hw_counter *counter);

/*
 * Bring a total up to date, unless this round has done so, which it has not if this is
 * its @one reading. Most counters need none of the steps of mpmu_update_any().
 */
static __always_inline void mpmu_update(struct mpmu *pmu, struct mpmu_hw_counter *source, bool one)
{
	void __iomem **page = source->plain, **end = page + pmu->nr_slices;
	u64 offset = source->wiring->low.offset, sum = 0, value = U64_MAX;

	if (!one && source->round == pmu->round)
		return;
	if (likely(source->direct && !pmu->halted))
		value = readq_relaxed(source->direct);
	else if (page && !pmu->halted)
		while (page < end && (value = readq_relaxed(*page++ + offset)) != U64_MAX)
			sum += value;
	if (unlikely(value == U64_MAX))
		return mpmu_update_any(pmu, source);
	source->total = sum ?: value;
	source->round = pmu->round;
}

static __always_inline void mpmu_credit(struct perf_event *event, u64 total, bool paused)
{
	if (likely(!paused))
		local64_add(total - local64_read(&event->hw.prev_count), &event->count);
	local64_set(&event->hw.prev_count, total);
}

/* restart.c */
void mpmu_restart(struct mpmu *pmu, struct mpmu_hw_counter *only);
void mpmu_restart_if_full(struct mpmu *pmu);
void mpmu_set_paused(struct mpmu *pmu, bool paused);

/* reset.c */
void mpmu_reset(struct mpmu *pmu, bool as_found);

/* poll.c, without mpmu.lock */
void mpmu_poll_init(struct mpmu *pmu);
void mpmu_poll_update(struct mpmu *pmu);

/* commit.c, on the owner CPU. mpmu_enable() takes the lock itself. */
struct mpmu_user *mpmu_evict(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			     struct mpmu_user *rest);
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
int mpmu_begin_use(struct mpmu *pmu);
bool mpmu_handle_overflow(struct mpmu *pmu, bool silence_unused);

/* users.c, under mpmu_open_lock */
extern bool mpmu_strict_groups;
int mpmu_attach(struct mpmu *pmu, struct perf_event *event, const char **why);
void mpmu_detach(struct mpmu *pmu, struct mpmu_user *user);

/* open.c */
extern struct mutex mpmu_open_lock;
extern struct rw_semaphore mpmu_move_lock;
bool mpmu_is_opening(struct mpmu *pmu);
int mpmu_event_init(struct perf_event *event);

/* schedule.c */
void mpmu_init(struct mpmu *pmu);

#endif /* MMIO_PMU_PERF_H */
