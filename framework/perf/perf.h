/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Counting on a mapped device: the state behind perf's callbacks.
 * Documentation/design.rst describes how the parts work together.
 *
 * Lock order: mpmu_devices_lock, the CPU hotplug lock, mpmu_migrate_lock, perf's
 * context mutex, mpmu_open_lock, then either perf's context lock or
 * mpmu_irq_group.lock, and last mpmu.lock.
 */
#ifndef MMIO_PMU_PERF_H
#define MMIO_PMU_PERF_H

#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/perf_event.h>

#include "compat/compat.h"
#include "table/table.h"

#define MPMU_ALL_SLICES		(-1)

/* A mapped region */
struct mpmu_mapping {
	void __iomem **copies;		/* one, or one for each slice */
	unsigned int nr_copies;
	void __iomem *broadcast;	/* takes the writes to all copies, or NULL */
	u32 size;
};

/* What the core knows of a control register */
struct mpmu_shadow {
	u64 value;			/* as last written, without the foreign bits */
	u64 confirmed;			/* the last value that read back as it was written */
	u64 saved;			/* the original value of mpmu_hw_reg.saved */
};

/* One count register in one slice. Its count, extended to 64 bits, is @carry + @raw. */
struct mpmu_part {
	void __iomem *addr;		/* of the register, or of its low half */
	u64 raw;			/* the last reading */
	u64 carry;
};

struct mpmu_hw_counter {
	const struct mpmu_layout *layout;
	const struct mpmu_settings *settings;	/* NULL while the counter is free */
	struct list_head node;		/* in a list of counters to start or to stop */
	bool running;			/* in the hardware */

	struct mpmu_part *parts;	/* those of slice 0, then of slice 1, and so on */
	unsigned int nr_parts;
	u64 total;			/* the sum of the parts' counts */
	u64 pass;			/* the mpmu.pass in which all parts were last read */

	bool uses_flag;			/* its wraps raise an overflow flag that the core takes */
	bool wrap_counted;		/* a reading has shown a wrap whose flag is still due */
	unsigned long unflagged_at;	/* in jiffies, when its flag was last known to be down */
	u64 before_clear;		/* see clear_by_zero() */
};

/* What the open events with equal settings share, and so count on one counter */
struct mpmu_config {
	struct list_head node;		/* in mpmu.configs */
	struct mpmu_settings settings;
	unsigned int nr_open;
	unsigned int nr_scheduled;
	bool has_rival;			/* another config has disagreed on a filter */
	struct mpmu_hw_counter *counter;
};

/* An open event: perf_event.pmu_private */
struct mpmu_hw_event {
	struct list_head node;		/* in mpmu.events */
	struct perf_event *event;
	struct mpmu_config *config;
	int slice;			/* or MPMU_ALL_SLICES */
	u32 multiplier;
	bool takes_total;		/* it counts all slices, and no part has a weight */

	/* The event is waiting for a commit while these two disagree. */
	bool scheduled;			/* perf has added it */
	struct mpmu_hw_counter *counter;
	struct list_head pending;	/* in mpmu.starting, .stopping or .migrating */

	bool was_scheduled;		/* ever */
	bool throttled;
	u64 credited_total;		/* the counter's total at the last credit */
	u64 credited_time;		/* perf's time then */
	u64 lost_ns;			/* the time since add() that was not measured */
	struct mpmu_time_origin origin, leader_origin;	/* the latter of a software leader */

	/* See is_duplicate() */
	pid_t opener;
	int requested_cpu;
	bool requested_owner;

	/* See migrate.c */
	struct mpmu_disabled disabled, leader_disabled; /* not in mainline */
	u64 migrated_at;		/* since when it has counted with its times stopped, or 0 */
};

/* Why a device is not counting. It is "up" while there is no such reason. */
enum mpmu_down {
	MPMU_NOT_SET_UP	= BIT(0),	/* nothing is known of the registers */
	MPMU_FAILED	= BIT(1),	/* see mpmu.failure */
	/* A device that is "halted" for one of these must not be touched. */
	MPMU_SUSPENDED	= BIT(2),
	MPMU_UNPOWERED	= BIT(3),	/* all of its CPUs are offline */
	MPMU_REMOVED	= BIT(4),
};

#define MPMU_HALTED	(MPMU_SUSPENDED | MPMU_UNPOWERED | MPMU_REMOVED)

enum mpmu_failure {
	MPMU_NO_FAILURE,
	MPMU_READS_ONES,
	MPMU_READS_ZERO,
	MPMU_WAS_RESET,
	MPMU_COUNT_FELL,
	MPMU_COUNT_UNSTABLE,
	MPMU_TIMED_OUT,
	MPMU_FLAGS_STUCK,
	MPMU_IRQ_STUCK,
	MPMU_IRQ_SILENT,
};

struct mpmu;

/* What this layer asks of the device layer */
struct mpmu_ops {
	/* Under mpmu_open_lock; these may sleep, and must touch no register of the PMU. */
	int (*first_open)(struct mpmu *pmu);
	void (*last_close)(struct mpmu *pmu, const struct perf_event *event);
	/* In hardirq context with no lock held, after each set-up of a PMU with @has_irq */
	void (*enable_irq)(struct mpmu *pmu);
};

struct mpmu {
	struct pmu pmu;

	/* Set at probe */
	const struct mpmu_ops *ops;
	const struct mpmu_table *table;
	struct mpmu_mapping *regions;
	bool has_irq;
	bool read_in_package;		/* any CPU of the owner's package reaches the device */
	u64 wrap_ns;			/* the least time that a counter takes to wrap */

	/* The "owner", which has the events, the interrupt and the timer; mpmu_migrate_lock */
	int cpu;

	/* Under mpmu_open_lock. The lists are changed under @lock too. */
	struct list_head events;
	struct list_head configs;
	unsigned int nr_events;
	bool in_selftest; /* not in mainline */

	/* Everything below is under this lock, which is taken with interrupts off. */
	raw_spinlock_t lock;

	/* Scheduling */
	struct mpmu_plan plan;		/* of the configs that have scheduled events */
	struct list_head starting;	/* scheduled events that have no counter yet */
	struct list_head stopping;	/* deleted events that still have their counter */
	struct list_head migrating;	/* likewise, but on their way to a new owner */
	int scheduling_cpu;		/* where perf has begun to add or delete, or -1 */
	bool is_migrating;

	/* The hardware. The arrays exist while the PMU is in use. */
	struct mpmu_hw_counter *counters;
	struct mpmu_part *parts;
	struct mpmu_shadow *shadows;
	unsigned int nr_assigned;	/* counters that have settings */
	u64 pass;			/* see mpmu_invalidate_readings() */
	u64 unimplemented[MPMU_MAX_TARGETS];	/* bits that do not take a write */
	u64 written_pass;		/* in which counters were last started or stopped */
	bool paused;
	bool settings_unchecked;	/* an idle spell may have cost selectors or filters */
	bool needs_shut_down;
	bool has_saved_bits;

	/* Health */
	unsigned int down;		/* enum mpmu_down */
	enum mpmu_failure failure;
	const struct mpmu_hw_reg *witness;	/* see health.c */
	const struct mpmu_hw_reg *pause_witness;	/* see mpmu_unpause() */
	u64 verified_pass;
	unsigned long next_audit;	/* in jiffies */
	/*
	 * A failed device is tried again by the timer, or at once while this is set: after a
	 * reset, for an event that has never run, or when no counter was in use.
	 */
	bool recover_now;
	bool irq_works;
	bool irq_has_fired;		/* ever; see mpmu_check_silent_line() */

	/* Work that cannot be done under perf's locks */
	struct hrtimer timer;
	struct irq_work notify_work;
	enum mpmu_failure unlogged_failure;
	bool logged_down;
	bool wants_irq_enabled;
};

#define to_mpmu(base)	container_of(base, struct mpmu, pmu)

static inline bool mpmu_has_software_leader(const struct perf_event *event)
{
	return event->group_leader->pmu != event->pmu;
}

#define mpmu_for_each_counter(counter, pmu)						\
	for (struct mpmu_hw_counter *counter = (pmu)->counters;				\
	     counter < (pmu)->counters + (pmu)->table->nr_counters; counter++)

/* The functions from here to credit.c are called under mpmu.lock. */

/* A reading of a whole counter, or of the witness, is used again until this begins a new pass. */
static inline void mpmu_invalidate_readings(struct mpmu *pmu)
{
	pmu->pass++;
}

/* regs.c */
u64 mpmu_read_reg(struct mpmu *pmu, const struct mpmu_loc *loc, unsigned int slice);
void mpmu_write_reg(struct mpmu *pmu, const struct mpmu_loc *loc, u64 value, u64 keep);
void mpmu_write_shadow(struct mpmu *pmu, const struct mpmu_hw_reg *reg);
bool mpmu_write_bits(struct mpmu *pmu, const struct mpmu_hw_reg *reg, u64 mask, u64 value);
void mpmu_run_sequence(struct mpmu *pmu, const struct mpmu_write *sequence,
		       const struct mpmu_layout *only);
u32 mpmu_find_address(const struct mpmu *pmu, const void __iomem *addr, u8 *region, u16 *slice);

/* health.c */
const char *mpmu_failure_text(enum mpmu_failure failure);
void mpmu_fail(struct mpmu *pmu, enum mpmu_failure failure);
void mpmu_check_all_ones(struct mpmu *pmu, unsigned int region, unsigned int slice);
u64 mpmu_read_back(struct mpmu *pmu, const struct mpmu_hw_reg *reg);
void mpmu_check_control(struct mpmu *pmu, const struct mpmu_hw_reg *reg);
void mpmu_choose_witness(struct mpmu *pmu);
void mpmu_verify(struct mpmu *pmu);
void mpmu_verify_idle(struct mpmu *pmu);
void mpmu_audit(struct mpmu *pmu);
struct mpmu_hw_counter *mpmu_choose_bystander(struct mpmu *pmu);
void mpmu_check_bystander(struct mpmu *pmu, const struct mpmu_hw_counter *counter);

/* count.c */
u64 mpmu_read_part(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
		   const struct mpmu_part *part);
void mpmu_rebase_part(struct mpmu_part *part, u64 raw);
void mpmu_read_baseline(struct mpmu *pmu, struct mpmu_hw_counter *counter);
void mpmu_update_counter(struct mpmu *pmu, struct mpmu_hw_counter *counter, int slice);
void mpmu_update_stopped_counter(struct mpmu *pmu, struct mpmu_hw_counter *counter);
u64 mpmu_sum_parts(const struct mpmu_hw_counter *counter, int slice);

/* overflow.c */
void mpmu_mask_overflows(struct mpmu *pmu);
void mpmu_unmask_overflows(struct mpmu *pmu);
bool mpmu_has_overflowed(struct mpmu *pmu, const struct mpmu_hw_counter *counter);
void mpmu_check_silent_line(struct mpmu *pmu);
bool mpmu_take_overflows(struct mpmu *pmu);

/* restart.c */
void mpmu_restart_hold(struct mpmu *pmu, struct mpmu_hw_counter *only);
void mpmu_restart_zero(struct mpmu *pmu, struct mpmu_hw_counter *only);
void mpmu_restart(struct mpmu *pmu, struct mpmu_hw_counter *counter);
void mpmu_restart_full_counters(struct mpmu *pmu);
void mpmu_watch_free_counters(struct mpmu *pmu);

/* gate.c */
void mpmu_pause(struct mpmu *pmu);
void mpmu_unpause(struct mpmu *pmu);
void mpmu_start_counters(struct mpmu *pmu, struct list_head *counters);
void mpmu_stop_counters(struct mpmu *pmu, struct list_head *counters);
void mpmu_finish_switching(struct mpmu *pmu);

/* setup.c */
void mpmu_set_up(struct mpmu *pmu);
void mpmu_shut_down(struct mpmu *pmu);

/* credit.c */
void mpmu_skip_credit(struct mpmu_hw_event *ev);
void mpmu_credit_all(struct mpmu *pmu);
void mpmu_credit_stopped(struct mpmu *pmu, struct mpmu_hw_event *ev);
void mpmu_update_event(struct mpmu *pmu, struct mpmu_hw_event *ev);
void mpmu_update_group(struct mpmu *pmu, struct perf_event *leader);

/* recover.c; the first two under mpmu.lock */
void mpmu_enable_irq_later(struct mpmu *pmu);
void mpmu_recover(struct mpmu *pmu);
void mpmu_notify(struct irq_work *work);
const char *mpmu_why_down(const struct mpmu *pmu);

/* poll.c */
bool mpmu_is_polled(const struct mpmu *pmu);
u64 mpmu_poll_period(const struct mpmu *pmu);
void mpmu_poll_start(struct mpmu *pmu);
void mpmu_poll_init(struct mpmu *pmu);

/* interrupt.c */
bool mpmu_handle_overflow(struct mpmu *pmu);
void mpmu_silence(struct mpmu *pmu);
void mpmu_set_irq_works(struct mpmu *pmu, bool works);

/* commit.c; the first under mpmu.lock */
void mpmu_commit(struct mpmu *pmu);
int mpmu_add(struct perf_event *event, int flags);
void mpmu_del(struct perf_event *event, int flags);
void mpmu_pmu_enable(struct pmu *base);

/* read.c */
void mpmu_read(struct perf_event *event);
void mpmu_start(struct perf_event *event, int flags);
void mpmu_stop(struct perf_event *event, int flags);
void mpmu_start_txn(struct pmu *base, unsigned int flags);
int mpmu_commit_txn(struct pmu *base);
void mpmu_cancel_txn(struct pmu *base);

/* halt.c */
void mpmu_halt(struct mpmu *pmu, enum mpmu_down reason);
void mpmu_resume(struct mpmu *pmu, enum mpmu_down reason);
void mpmu_call_on_owner(struct mpmu *pmu, smp_call_func_t function);

/* use.c */
int mpmu_begin_use(struct mpmu *pmu);
void mpmu_end_use(struct mpmu *pmu, const struct perf_event *closing);

/* group.c */
extern bool mpmu_strict_groups;
const char *mpmu_check_group(struct mpmu *pmu, struct mpmu_hw_event *ev);

/* open.c */
extern struct mutex mpmu_open_lock;
int mpmu_event_init(struct perf_event *event);

/* migrate.c */
extern struct rw_semaphore mpmu_migrate_lock;
int mpmu_wait_for_opens(struct mpmu *pmu);
struct perf_event_context *mpmu_events_context(struct mpmu *pmu); /* not in mainline */
void mpmu_stop_migrating(void *data);
void mpmu_migrate(struct mpmu *pmu, int cpu);
void mpmu_note_late_changes(struct mpmu *pmu); /* not in mainline */
void mpmu_pmu_disable(struct pmu *base); /* not in mainline */

/* pmu.c */
void mpmu_init(struct mpmu *pmu);

#endif /* MMIO_PMU_PERF_H */
