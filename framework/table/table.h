/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A table, checked and compiled into addresses and masks. Nothing here touches a
 * device or takes a lock.
 */
#ifndef MMIO_PMU_TABLE_H
#define MMIO_PMU_TABLE_H

#include "mmio_pmu.h"

#define MPMU_MAX_WORDS		16
#define MPMU_MAX_POOLS		32
#define MPMU_LONGEST_TERM	48

/* A list ends at the first row whose @key is empty. */
#define mpmu_for_each_row(row, list, key) \
	for (__auto_type row = &(list)[0]; row && row->key; row++)
#define mpmu_for_each_field(row, list)		mpmu_for_each_row(row, list, bits)
#define mpmu_for_each_write(row, list)		mpmu_for_each_row(row, list, reg.size)
#define mpmu_for_each_fixed(row, desc)		mpmu_for_each_row(row, (desc)->fixed, event.name)
#define mpmu_for_each_constraint(row, desc) mpmu_for_each_row(row, (desc)->constraints, counters)

#define mpmu_for_each_in(each, array, count) \
	for (__auto_type each = &(array)[0]; each < (array) + (count); each++)
#define mpmu_for_each_bank(each, desc)	mpmu_for_each_in(each, (desc)->banks, MPMU_MAX_BANKS)
#define mpmu_for_each_wiring(each, of)	mpmu_for_each_in(each, (of)->wiring, (of)->nr_counters)

#define mpmu_for_each_reg(reg, table, role) \
	for (struct mpmu_hw_reg *reg = (table)->regs[role]; reg; reg = reg->next)

/* Some bits of one register */
struct mpmu_place {
	u64 mask;
	u32 offset;
	u8 page, size;
};

enum mpmu_role {
	MPMU_SHARER,		/* a further claim on a register of another list */
	MPMU_COUNT,
	MPMU_SHADOWED,		/* an ordinary register, whose value the core remembers */
	MPMU_STROBES,		/* the rest are bitmaps; of this one, single bits are written */
	MPMU_STOPS,
	MPMU_ENABLES_IRQ,
	MPMU_DISABLES_IRQ,
	MPMU_STATUS,
	MPMU_NR_ROLES
};

/* A register that the table has claimed. But for sharers, there is one for each address. */
struct mpmu_hw_reg {
	struct mpmu_hw_reg *next;
	struct mpmu_place place;	/* .mask is the first claim's */
	u64 owned;			/* the bits of all claims */
	u64 idle;			/* their value while no counter runs */
	u64 borrowed;			/* those that the init sequence writes */
	u64 keep;			/* someone else's, which are read before each write */
	u16 nr;				/* among the table's */
	u8 role;
	const void *by;			/* claims by one party may overlap */
	char member[72];		/* that claims it, for messages */
};

/* Some bits of a register, and a value for them */
struct mpmu_bits {
	struct mpmu_hw_reg *reg;	/* NULL if there are none */
	u64 mask, value;
};

/* Where one counter's count, gate, selector and filters are */
struct mpmu_wiring {
	const struct mpmu_counter *count;
	const struct mpmu_fixed *fixed;	/* NULL for a programmed counter */
	const struct mpmu_bank *bank;	/* NULL for a fixed one */
	struct mpmu_bits gate[2];	/* to stop it, and to start it */
	struct mpmu_bits flag;		/* of a narrow counter only */
	struct mpmu_place low, high;
	u64 max;
	u32 pools;			/* the set of pools that it is in */
	u16 index;			/* in register arrays and bitmaps */
	u8 page;			/* of its bank's copy of the registers */
	s8 gate_word;			/* the word whose zero stops it, or -1 */
	bool first_in_page, saturates;
	bool plain;			/* one 64-bit read gives a slice's whole count */
	struct mpmu_bits words[MPMU_MAX_WORDS];	/* .value is 1 shifted to its lane */
};

/* The fields that share a register, or an array of them. A config has a value for each word. */
struct mpmu_word {
	const struct mpmu_reg *reg;
	u64 inverted;
	u8 page;		/* as in struct mpmu_wiring */
};

/* The programmed counters that an event may use: those of a bank ID, or of a constraint */
struct mpmu_pool {
	u32 within;		/* the set of pools that contain it, itself included */
	u16 size;
	u8 page;
};

struct mpmu_table {
	struct mpmu_desc desc;
	const struct mpmu_field *event, *bank;
	struct mpmu_field slice[3];		/* the list of "slice" and "slice_en", or empty */
	u64 named[MPMU_CONFIG_WORDS];		/* the config bits of the table's own terms */

	struct mpmu_wiring *wiring;		/* programmed counters, then fixed ones */
	struct mpmu_word words[MPMU_MAX_WORDS];
	struct mpmu_pool pools[MPMU_MAX_POOLS];	/* by bank ID, then by constraint */
	struct mpmu_hw_reg *regs[MPMU_NR_ROLES];
	struct mpmu_bits global[MPMU_MAX_BANKS];	/* by page; .value opens it */
	struct mpmu_write strobes[2][2];	/* restart.stop and .start, as sequences */

	u32 most_parts;				/* the registers that a count is summed over */
	u16 nr_counters, nr_programmed, nr_words, nr_regs;
	u8 width;				/* of the narrowest counter */
	u8 last_page;				/* of the memory ranges that it can use */
	bool has_global_gate;
	bool pauses_by_restart;			/* for stop_to_program, as there is no gate */
	bool shared_restart;			/* a restart acts on all counters */
};

/* What an event asks of the device. Events with equal configs share a counter. */
struct mpmu_hw_config {
	u32 words;	/* the set of words that it depends on */
	u32 shared;	/* those of them that are device-wide */
	u32 pools;	/* the set of pools in which it takes a counter */
	u32 fixed;	/* the number of its counter, if @pools is empty */
	u64 value[MPMU_MAX_WORDS];
};

/* The capacity that a set of distinct configs takes. It names no counter. */
struct mpmu_plan {
	u32 words;	/* the device-wide ones that have a value */
	u16 taken[MPMU_MAX_POOLS];
	u64 value[MPMU_MAX_WORDS];
};

#define mpmu_is_array(reg)		((reg)->stride || (reg)->lane)
#define mpmu_all_ones(place)		((place)->size == 8 ? U64_MAX : U32_MAX)
#define mpmu_most_for(mask)		mpmu_gather(U64_MAX, mask)

/* field.c. A @config is config, config1 and config2, in that order. */
u64 mpmu_gather(u64 from, u64 mask);
u64 mpmu_scatter(u64 value, u64 mask);
const struct mpmu_field *mpmu_field_find(const struct mpmu_field *fields, const char *name);
u64 mpmu_field_get(const struct mpmu_field *field, const u64 *config);
const struct mpmu_event *mpmu_nth_event(const struct mpmu_table *table, unsigned int nth);

/* layout.c */
u64 mpmu_reg_mask(const struct mpmu_reg *reg);
unsigned int mpmu_lanes(const struct mpmu_reg *reg);
bool mpmu_same_reg(const struct mpmu_reg *a, const struct mpmu_reg *b);
bool mpmu_has_copy(const struct mpmu_wiring *wiring, const struct mpmu_reg *reg);
struct mpmu_place mpmu_locate(const struct mpmu_reg *reg, const struct mpmu_wiring *wiring);
unsigned int mpmu_find_word(const struct mpmu_table *table, const struct mpmu_reg *reg, u8 page);
struct mpmu_hw_reg *mpmu_find_reg(struct mpmu_hw_reg *list, const struct mpmu_place *place);

/* encode.c and plan.c return NULL, or why not. */
const char *mpmu_encode(const struct mpmu_table *table, u64 *config, const u64 *leader,
			struct mpmu_hw_config *hw);
const char *mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_table *table,
			  const struct mpmu_hw_config *hw);

/* compile.c */
int mpmu_table_init(struct mpmu_table *table, const struct mpmu_desc *desc, struct device *dev);
void mpmu_table_destroy(struct mpmu_table *table);

#endif /* MMIO_PMU_TABLE_H */
