/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A table, checked and compiled into addresses and masks. Nothing in this layer
 * touches a device or takes a lock.
 */
#ifndef MMIO_PMU_TABLE_H
#define MMIO_PMU_TABLE_H

#include <linux/list.h>

#include "mmio_pmu.h"

#define MPMU_MAX_TARGETS	16
#define MPMU_MAX_CONSTRAINTS	48
#define MPMU_MAX_POOLS		(MPMU_MAX_BANKS + MPMU_MAX_CONSTRAINTS)

/* Some bits of one register */
struct mpmu_loc {
	u64 mask;
	u32 offset;
	u8 region;
	u8 size;	/* 0 if there is no such register */
};

enum mpmu_reg_type {
	MPMU_REG_COUNT,
	MPMU_REG_CONTROL,	/* an ordinary register, of which the core keeps a shadow */
	MPMU_REG_INIT,		/* the init sequence writes all of it */
	/* The rest are bitmaps with a bit for each counter. */
	MPMU_REG_START,
	MPMU_REG_STOP,
	MPMU_REG_IRQ_ENABLE,
	MPMU_REG_IRQ_DISABLE,
	MPMU_REG_IRQ_STATUS,
	MPMU_REG_IRQ_CLEAR,
	MPMU_NR_REG_TYPES
};

/* A register that the table uses. There is one of these for each address. */
struct mpmu_hw_reg {
	struct list_head node;	/* in mpmu_table.regs[@type] */
	enum mpmu_reg_type type;
	struct mpmu_loc loc;	/* .mask has all the bits that the table names */

	/* For MPMU_REG_CONTROL only */
	unsigned int shadow;	/* its index in mpmu.shadows */
	u64 idle;		/* the value while no counter runs */
	u64 saved;		/* bits that init changes, and the last close restores */
	u64 foreign;		/* bits that are read before each write, and kept */
};

/* A value for some bits of a register */
struct mpmu_bits {
	const struct mpmu_hw_reg *reg;	/* NULL if there are no such bits */
	u64 mask;
	u64 value;
};

/* A register, or an array of them, that one or more fields go to */
struct mpmu_target {
	const struct mpmu_reg *reg;
	u64 inverted;
};

/*
 * The programmed counters that an event may use: those of a bank ID, or of a
 * constraint. Pools form a forest, as two are either disjoint or nested.
 */
struct mpmu_pool {
	const struct mpmu_pool *parent;	/* the smallest pool that contains this one */
	unsigned int nr;		/* its index in mpmu_table.pools */
	unsigned int size;
	unsigned int depth;		/* 0 for the pool of a bank ID */
	u8 region;
};

/* Where one counter's registers are */
struct mpmu_layout {
	const struct mpmu_fixed *fixed;	/* NULL for a programmed counter */
	const struct mpmu_bank *bank;	/* NULL for a fixed counter */
	const struct mpmu_pool *pool;	/* the smallest that it is in; NULL likewise */
	unsigned int index;		/* in register arrays and bitmaps */
	u8 region;
	bool first_in_region;

	const struct mpmu_counter *count;
	struct mpmu_loc low, high;
	unsigned int low_bits;		/* the number of bits in @low */
	unsigned int nr_parts;		/* the registers of one slice that are summed */
	u64 max;
	u64 cleared;			/* the count of a register that holds zero */
	bool saturates;
	bool is_plain_64;		/* one 64-bit read gives a part, with nothing to mask */

	struct mpmu_bits start, stop;
	int gate_target;		/* the target that is also the gate, or -1 */
	bool starts_in_bitmap;		/* one write can start it together with others */
	struct mpmu_bits overflow;	/* its flag, if it is narrow and has one */

	/* The counter's copy of each target. @shift leads to its lane. */
	struct {
		const struct mpmu_hw_reg *reg;
		unsigned int shift;
	} targets[MPMU_MAX_TARGETS];
};

/* An entry of events/, as config words */
struct mpmu_named_event {
	const struct mpmu_event *event;
	u64 config[MPMU_CONFIG_WORDS];
	u64 given[MPMU_CONFIG_WORDS];	/* the bits of the terms that it names */
};

struct mpmu_table {
	struct mpmu_desc desc;

	const struct mpmu_field *event_field;
	const struct mpmu_field *bank_field;	/* or NULL */
	struct mpmu_field slice_field;		/* no bits unless the device is sliced */
	struct mpmu_field slice_enable_field;
	u64 term_bits[MPMU_CONFIG_WORDS];	/* of the table's own terms */

	struct mpmu_named_event *events;	/* those of the fixed counters come first */
	unsigned int nr_events;

	struct mpmu_layout *layouts;		/* programmed counters, then fixed ones */
	unsigned int nr_counters;
	unsigned int nr_programmed;
	unsigned int nr_fixed;
	unsigned int width;			/* of the narrowest counter */

	struct mpmu_target targets[MPMU_MAX_TARGETS];
	unsigned int nr_targets;
	int selector;				/* the target of the event code, or -1 */

	struct mpmu_pool pools[MPMU_MAX_POOLS];	/* by bank ID, then by constraint */
	unsigned int max_depth;

	struct list_head regs[MPMU_NR_REG_TYPES];
	unsigned int nr_controls;

	/* What opens the global gate. Each bank's region may have a gate of its own. */
	struct mpmu_bits globals[MPMU_MAX_BANKS + 1];
	unsigned int nr_globals;

	bool has_global_gate;		/* a bit, or start and stop sequences */
	bool shares_selectors;		/* one register selects the events of several counters */
	bool shared_restart;		/* a restart acts on all counters that saturate */
	bool pauses_by_restart;		/* for stop_to_program, as there is no global gate */
	bool has_unshadowed_state;	/* setting up writes more than control registers */
};

/* What an event asks of the device. Events with equal settings share a counter. */
struct mpmu_settings {
	const struct mpmu_pool *pool;	/* NULL for a fixed counter */
	unsigned int fixed;		/* without a @pool, its index in mpmu_table.layouts */
	unsigned int region;
	struct {
		u64 mask;		/* the bits that the event drives, in lane 0 */
		u64 value;
	} targets[MPMU_MAX_TARGETS];
};

/* The input and the output of mpmu_encode() */
struct mpmu_encoding {
	u64 config[MPMU_CONFIG_WORDS];	/* the table's hook may rewrite these */
	const u64 *leader;		/* the config of the group's leader, or NULL */

	struct mpmu_settings settings;
	u32 multiplier;
	bool one_slice;
	const struct mpmu_field *culprit;	/* the row that refused the event, if one did */
};

/* How many counters of each pool a set of distinct settings takes */
struct mpmu_plan {
	u16 used[MPMU_MAX_POOLS];
};

/* field.c */
u64 mpmu_gather(u64 from, u64 mask);
u64 mpmu_scatter(u64 value, u64 mask);
u64 mpmu_mask_max(u64 mask);
bool mpmu_is_plain_name(const char *name);
bool mpmu_is_field(const struct mpmu_field *field);
const struct mpmu_field *mpmu_field_find(const struct mpmu_field *fields, const char *name);
const struct mpmu_field *mpmu_field_input(const struct mpmu_table *table,
					  const struct mpmu_field *field);
u64 mpmu_field_get(const struct mpmu_field *field, const u64 *config);
void mpmu_field_set(const struct mpmu_field *field, u64 *config, u64 value);

/* layout.c */
unsigned int mpmu_nr_regions(const struct mpmu_desc *desc);
struct mpmu_region mpmu_region(const struct mpmu_desc *desc, unsigned int nr);
bool mpmu_is_array(const struct mpmu_reg *reg);
bool mpmu_same_reg(const struct mpmu_reg *a, const struct mpmu_reg *b);
u64 mpmu_reg_mask(const struct mpmu_reg *reg);
u64 mpmu_all_ones(const struct mpmu_loc *loc);
unsigned int mpmu_lanes(const struct mpmu_reg *reg);
unsigned int mpmu_lane_shift(const struct mpmu_reg *reg, const struct mpmu_layout *layout);
bool mpmu_has_copy(const struct mpmu_table *table, const struct mpmu_layout *layout,
		   const struct mpmu_reg *reg);
struct mpmu_loc mpmu_locate(const struct mpmu_reg *reg, const struct mpmu_layout *layout);
struct mpmu_loc mpmu_locate_bit(const struct mpmu_table *table, const struct mpmu_reg *bitmap,
				const struct mpmu_layout *layout);
int mpmu_find_target(const struct mpmu_table *table, const struct mpmu_reg *reg);
struct mpmu_hw_reg *mpmu_find_reg(const struct mpmu_table *table, enum mpmu_reg_type type,
				  const struct mpmu_loc *loc);

/* pool.c */
bool mpmu_is_constraint(const struct mpmu_constraint *row);
void mpmu_build_pools(struct mpmu_table *table);
const struct mpmu_pool *mpmu_find_pool(const struct mpmu_table *table, u64 bank, u64 code);
bool mpmu_pool_contains(const struct mpmu_pool *outer, const struct mpmu_pool *inner);
bool mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_pool *pool);
void mpmu_plan_remove(struct mpmu_plan *plan, const struct mpmu_pool *pool);

/* encode.c */
const char *mpmu_encode(const struct mpmu_table *table, struct mpmu_encoding *encoding);
bool mpmu_settings_agree(const struct mpmu_table *table, const struct mpmu_settings *a,
			 const struct mpmu_settings *b);

/* compile.c */
struct mpmu_table *mpmu_table_create(const struct mpmu_desc *desc, struct device *dev);
void mpmu_table_free(struct mpmu_table *table);

#endif /* MMIO_PMU_TABLE_H */
