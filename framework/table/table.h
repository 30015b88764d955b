/* SPDX-License-Identifier: GPL-2.0-only */
/* What follows from a table alone. Nothing here touches a device or takes a lock. */
#ifndef MMIO_PMU_TABLE_H
#define MMIO_PMU_TABLE_H

#include "field.h"

#define MPMU_MAX_WORDS		8
#define MPMU_LONGEST_TERM	48

#define mpmu_for_each_bank(bank, desc) \
	for (const struct mpmu_bank *bank = (desc)->banks; \
	     bank < (desc)->banks + MPMU_MAX_BANKS && bank->count; bank++)
#define mpmu_for_each_fixed(each, desc) \
	for (const struct mpmu_fixed *each = (desc)->fixed; each && each->event.name; each++)
#define mpmu_for_each_init(each, desc) \
	for (const struct mpmu_write *each = (desc)->init; each && each->reg.size; each++)

/* Visit the set bits of @set, which are few, and consume it. */
#define mpmu_for_each_word(word, set) \
	for (unsigned int word; (set) && (word = __ffs(set), true); (set) &= (set) - 1)

/*
 * A word is a control register, or an array of them, that holds fields or gate
 * bits. Words are shadowed, and are known by their index in @words.
 */
struct mpmu_layout {
	const struct mpmu_desc *desc;
	const struct mpmu_field *event;
	const struct mpmu_field *bank;
	u64 named[MPMU_CONFIG_WORDS];		/* the config bits that users may set */
	struct mpmu_reg words[MPMU_MAX_WORDS];	/* .mask is the bits that fields own */
	unsigned int nr_words;
	unsigned int per_counter;		/* the set of words that have a stride */
	u16 pool[MPMU_MAX_BANKS];		/* programmed counters, by bank ID */
	u16 nr_programmed;
	u16 nr_banks;
	u16 last_index;				/* the highest bit of a bitmap */
	u16 nr_fixed;
	u8 width;				/* of the narrowest counter */
};

/* What an event asks of the device. Events with equal settings share a counter. */
struct mpmu_setting {
	u64 value[MPMU_MAX_WORDS];
	u16 words;	/* the set of words that it depends on */
	u16 bank;
	s32 fixed;	/* an index into the table's fixed counters, or -1 */
};

/* The capacity that a set of distinct settings takes. It names no counter. */
struct mpmu_plan {
	u16 taken[MPMU_MAX_BANKS];
	struct {
		u64 value;
		unsigned int users;
	} shared[MPMU_MAX_WORDS];
};

/* layout.c */
int mpmu_layout_init(struct mpmu_layout *layout, const struct mpmu_desc *desc);
int mpmu_layout_word(const struct mpmu_layout *layout, const struct mpmu_reg *reg);
unsigned int mpmu_bitmap_regs(const struct mpmu_layout *layout, const struct mpmu_reg *reg);
const struct mpmu_event *mpmu_layout_event(const struct mpmu_layout *layout, unsigned int nth);
const struct mpmu_reg *mpmu_gate_reg(const struct mpmu_layout *layout,
				     const struct mpmu_gate *gate);

/* encode.c and plan.c return NULL, or why not. */
const char *mpmu_setting_init(struct mpmu_setting *setting, const struct mpmu_layout *layout,
			      u64 *config, const u64 *leader);
const char *mpmu_plan_add(struct mpmu_plan *plan, const struct mpmu_layout *layout,
			  const struct mpmu_setting *setting);
void mpmu_plan_remove(struct mpmu_plan *plan, const struct mpmu_layout *layout,
		      const struct mpmu_setting *setting);

/* check.c */
#define MPMU_WHY_SIZE	160
int mpmu_layout_check(struct mpmu_layout *layout, const struct mpmu_desc *desc, char *why);

#endif /* MMIO_PMU_TABLE_H */
