/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A table, checked and compiled into addresses and masks. Nothing here touches a
 * device or takes a lock.
 */
#ifndef MMIO_PMU_TABLE_H
#define MMIO_PMU_TABLE_H

#include <linux/bitmap.h>
#include <linux/xarray.h>

#include "field.h"

#define MPMU_MAX_WORDS		16
#define MPMU_MAX_POOLS		32
#define MPMU_LONGEST_TERM	48

#define mpmu_for_each_bank(bank, desc) \
	for (const struct mpmu_bank *bank = (desc)->banks; \
	     bank < (desc)->banks + MPMU_MAX_BANKS && bank->count; bank++)
#define mpmu_for_each_fixed(each, desc) \
	for (const struct mpmu_fixed *each = (desc)->fixed; each && each->event.name; each++)
#define mpmu_for_each_write(each, list) \
	for (const struct mpmu_write *each = (list); each && each->reg.size; each++)
#define mpmu_for_each_constraint(each, desc) \
	for (const struct mpmu_constraint *each = (desc)->constraints; each && each->counters; \
	     each++)
#define mpmu_for_each_wiring(each, table) \
	for (struct mpmu_wiring *each = (table)->wiring; \
	     each < (table)->wiring + (table)->nr_counters; each++)

#define mpmu_for_each_ctrl_reg(reg, address, table) \
	xa_for_each((struct xarray *)&(table)->ctrl_regs, address, reg)

/* Some bits of one register */
struct mpmu_place {
	u64 mask;
	u32 offset;
	u8 page;
	u8 size;
	u8 shift;	/* of its lane */
};

enum mpmu_role {
	MPMU_SHADOWED,		/* an ordinary register, whose value the core remembers */
	MPMU_STARTS,		/* the others are bitmaps */
	MPMU_STOPS,
	MPMU_ENABLES_IRQ,
	MPMU_DISABLES_IRQ,
	MPMU_STATUS,
};

/* A register that the core writes. There is one for each address. */
struct mpmu_ctrl_reg {
	struct mpmu_place place;	/* .mask is the bits that fields and gates own */
	u64 idle;			/* their value while no counter runs */
	u64 borrowed;			/* the bits that the init sequence writes */
	u64 keep;			/* someone else's, which are read before each write */
	u16 nr;				/* among the table's */
	u8 role;
};

/* Some bits of a control register, and a value for them */
struct mpmu_bits {
	const struct mpmu_ctrl_reg *reg;	/* NULL if there are none */
	u64 mask;
	u64 value;
};

/* Where one counter's count, gate, selector and filters are */
struct mpmu_wiring {
	struct mpmu_bits gate[2];	/* to stop it, and to start it */
	struct mpmu_bits flag;
	struct mpmu_bits *words;	/* by word; .value is 1 shifted to its lane */
	struct mpmu_place low, high;
	u64 max;
	const struct mpmu_counter *count;
	const struct mpmu_fixed *fixed;	/* NULL for a programmed counter */
	const struct mpmu_bank *bank;	/* NULL for a fixed one */
	u16 index;			/* in register arrays and bitmaps */
	u8 page;			/* of its bank's copy of the registers */
	s8 gate_word;			/* the word whose zero stops it, or -1 */
	bool first_in_page;
	bool saturates;
	bool plain;			/* one 64-bit read gives the whole count */
};

/* The fields that share a register, or an array of them. A config has a value for each word. */
struct mpmu_word {
	struct mpmu_reg reg;	/* .mask is the bits of all those fields */
	u64 inverted;
	u8 page;		/* as in struct mpmu_wiring */
};

/* The programmed counters that an event may use: those of a bank ID, or of a constraint */
struct mpmu_pool {
	DECLARE_BITMAP(counters, MPMU_MAX_COUNTERS);
	DECLARE_BITMAP(preferred, MPMU_MAX_COUNTERS);	/* those in no smaller pool */
	u32 within;		/* the set of pools that contain it, itself included */
	u16 size;
	u8 page;
};

struct mpmu_table {
	struct mpmu_desc desc;
	const struct mpmu_field *event;
	const struct mpmu_field *bank;
	struct mpmu_field slice[3];		/* the list of "slice" and "slice_en", or empty */
	u64 named[MPMU_CONFIG_WORDS];		/* the config bits of the table's own terms */

	struct mpmu_wiring *wiring;		/* programmed counters, then fixed ones */
	struct mpmu_word words[MPMU_MAX_WORDS];
	struct mpmu_pool pools[MPMU_MAX_POOLS];	/* by bank ID, then by constraint */
	struct xarray ctrl_regs;		/* by page and offset */
	const struct mpmu_ctrl_reg *status[MPMU_MAX_COUNTERS / 32];
	struct mpmu_bits global[MPMU_MAX_BANKS];	/* by page; .value opens it */
	struct mpmu_write strobes[2][2];	/* restart.stop and .start, as sequences */

	u32 per_counter;			/* the set of words that are arrays */
	u32 most_parts;				/* the registers that a count is summed over */
	u16 nr_counters, nr_programmed, nr_words, nr_ctrl_regs, nr_status;
	u8 width;				/* of the narrowest counter */
	bool has_global_gate;
	bool shared_restart;			/* a restart acts on all counters */
};

/* What an event asks of the device. Events with equal configs share a counter. */
struct mpmu_hw_config {
	u32 words;	/* the set of words that it depends on */
	u32 shared;	/* those of them that are device-wide */
	u32 pools;	/* the set of pools in which it takes a counter */
	u16 pool;
	u16 fixed;	/* the number of its counter, if @pools is empty */
	u64 value[MPMU_MAX_WORDS];
};

/* The capacity that a set of distinct configs takes. It names no counter. */
struct mpmu_plan {
	u32 words;	/* the device-wide ones that have a value */
	u16 taken[MPMU_MAX_POOLS];
	u64 value[MPMU_MAX_WORDS];
};

static inline bool mpmu_is_sliced(const struct mpmu_desc *desc)
{
	return desc->slices.count || desc->slices.ranges;
}

/* The memory ranges that the table can use */
static inline unsigned int mpmu_nr_pages(const struct mpmu_desc *desc)
{
	unsigned int last = desc->two_pages;

	mpmu_for_each_bank(bank, desc)
		last = max_t(unsigned int, last, bank->page);
	return last + 1;
}

/* A device-wide register is reached through the first counter of each page. */
static inline bool mpmu_has_copy(const struct mpmu_wiring *wiring, const struct mpmu_reg *reg)
{
	return reg->size && (mpmu_is_array(reg) ? !wiring->fixed : wiring->first_in_page);
}

static inline const struct mpmu_gate *mpmu_gate_of(const struct mpmu_table *table,
						   const struct mpmu_wiring *wiring)
{
	return wiring->fixed ? &wiring->fixed->gate : &table->desc.gate;
}

static inline u64 mpmu_all_ones(const struct mpmu_place *place)
{
	return place->size == 8 ? U64_MAX : U32_MAX;
}

static inline unsigned long mpmu_address(const struct mpmu_place *place)
{
	return place->page * SZ_16M + place->offset / 4;
}

static inline struct mpmu_ctrl_reg *mpmu_find_ctrl_reg(const struct mpmu_table *table,
						       const struct mpmu_place *place)
{
	return xa_load((struct xarray *)&table->ctrl_regs, mpmu_address(place));
}

/* layout.c */
struct mpmu_place mpmu_locate(const struct mpmu_reg *reg, const struct mpmu_wiring *wiring);
struct mpmu_place mpmu_locate_bit(const struct mpmu_table *table, const struct mpmu_reg *bitmap,
				  const struct mpmu_wiring *wiring);
int mpmu_find_word(const struct mpmu_table *table, const struct mpmu_reg *reg, unsigned int page);
const struct mpmu_event *mpmu_nth_event(const struct mpmu_table *table, unsigned int nth);
int mpmu_list_counters(struct mpmu_table *table);
bool mpmu_list_words(struct mpmu_table *table);
void mpmu_list_pools(struct mpmu_table *table);
void mpmu_add_slice_terms(struct mpmu_table *table);

/* encode.c and plan.c return NULL, or why not. */
const char *mpmu_take_slice(const struct mpmu_table *table, u64 *config, int *slice);
const char *mpmu_encode(const struct mpmu_table *table, u64 *config, const u64 *leader,
			struct mpmu_hw_config *hw);
const char *mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_table *table,
			  const struct mpmu_hw_config *hw);

/* compile.c */
int mpmu_table_init(struct mpmu_table *table, const struct mpmu_desc *desc, struct device *dev);
void mpmu_table_destroy(struct mpmu_table *table);

#endif /* MMIO_PMU_TABLE_H */
