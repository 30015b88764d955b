// SPDX-License-Identifier: GPL-2.0-only
/* Checking that each register of a table is well formed, in the window, and nobody else's. */
#include <linux/hashtable.h>

#include "check.h"

#define require(...)	mpmu_require(claims->check, __VA_ARGS__)

/* Only uses of one kind can share a register, and only if their bits differ. */
enum use { COUNT, FIELD, GATE, BITMAP, INIT, SEQUENCE };

/* A member of the table, for messages */
struct member {
	const char *list;
	const char *name;
	const struct mpmu_reg *reg;
	enum use use;
};

struct claim {
	struct hlist_node node;
	struct member member;
	struct mpmu_place place;
};

struct claims {
	struct mpmu_check *check;
	DECLARE_HASHTABLE(by_offset, 6);	/* in units of the largest register */
	int error;
};

static bool is_well_formed(struct claims *claims, const struct member *member)
{
	const struct mpmu_desc *desc = &claims->check->table->desc;
	const struct mpmu_reg *reg = member->reg;
	unsigned int align = desc->only_32bit ? 4 : reg->size, bits = 8 * reg->size;
	unsigned int lanes = reg->lane ? reg->lanes ?: bits / reg->lane : 1;
	u64 mask = mpmu_reg_mask(reg);
	const char *fault = NULL;

	if (reg->size != 4 && reg->size != 8)
		fault = "has a size other than 4 or 8";
	else if (!IS_ALIGNED(reg->offset | reg->stride, align))
		fault = "has an unaligned offset or stride";
	else if (reg->page > desc->two_pages)
		fault = "is on a page that the table does not have; see two_pages";
	else if (!lanes || (reg->lanes && !reg->lane) ||
		 fls64(mask) + (lanes - 1) * reg->lane > bits)
		fault = "has a mask or lanes beyond the end of the register";
	else if (member->use == COUNT && mask & (mask + (mask & -mask)))
		fault = "has a mask that is not one run of bits";
	else if (member->use >= BITMAP && (reg->invert || (member->use == BITMAP && reg->lane)))
		fault = "cannot have invert, nor lanes if it is a write-one bitmap";
	return require(!fault, "%s '%s' at %#x %s", member->list, member->name, reg->offset, fault);
}

static bool collides(const struct claim *a, const struct claim *b)
{
	enum use use = a->member.use, other = b->member.use;

	if (a->place.page != b->place.page || a->place.offset >= b->place.offset + b->place.size ||
	    b->place.offset >= a->place.offset + a->place.size)
		return false;
	/* check_field_pair() has the rules for two fields of one word. */
	if (use == FIELD && other == FIELD && a->member.reg != b->member.reg &&
	    mpmu_same_reg(a->member.reg, b->member.reg) && a->place.shift == b->place.shift)
		return false;
	if (a->place.offset != b->place.offset || a->place.size != b->place.size)
		return true;
	if ((use == BITMAP || other == BITMAP) && a->member.reg != b->member.reg)
		return true;
	return (use == COUNT) != (other == COUNT) || a->place.mask & b->place.mask;
}

static bool is_free(struct claims *claims, const struct claim *new)
{
	u32 unit = new->place.offset / 8;
	const struct claim *old;

	/* A register that is accessed in halves can straddle two units. */
	for (u32 near = unit - 1; near != unit + 2; near++)
		hash_for_each_possible(claims->by_offset, old, node, near)
			if (!require(!collides(new, old), "%s '%s' at %#x overlaps %s '%s'",
				     new->member.list, new->member.name, new->place.offset,
				     old->member.list, old->member.name))
				return false;
	return true;
}

/* False if the member has a fault, which its other copies would only repeat. */
static bool claim(struct claims *claims, const struct member *member, struct mpmu_place place)
{
	struct claim new = { .member = *member, .place = place }, *kept;
	u32 window = claims->check->table->desc.window;

	if (!require((u64)place.offset + place.size <= window,
		     "%s '%s' at %#x is outside the window of %#x", member->list, member->name,
		     place.offset, window) ||
	    !require(place.mask, "%s '%s' at %#x has too few bits for the counters", member->list,
		     member->name, place.offset))
		return false;
	/* Sequences may write anything, and init whatever is nobody's, and more than once. */
	if (member->use >= INIT)
		return member->use == SEQUENCE || is_free(claims, &new);
	if (!is_free(claims, &new))
		return false;

	kept = kmemdup(&new, sizeof(new), GFP_KERNEL);
	if (kept)
		hash_add(claims->by_offset, &kept->node, place.offset / 8);
	else
		claims->error = -ENOMEM;
	return kept;
}

/* Claim every copy of a register; or with @only, that fixed counter's. */
static bool claim_reg(struct claims *claims, const char *list, const char *name,
		      const struct mpmu_reg *reg, enum use use, const struct mpmu_wiring *only)
{
	struct member member = { list, name ?: "", reg, use };

	if (!reg->size || !is_well_formed(claims, &member))
		return false;
	mpmu_for_each_wiring(wiring, claims->check->table)
		if ((only ? wiring == only : mpmu_has_copy(wiring, reg)) &&
		    !claim(claims, &member, mpmu_locate(reg, wiring)))
			return false;
	return true;
}

static void claim_count(struct claims *claims, const char *list, const char *name,
			const struct mpmu_counter *count, const struct mpmu_wiring *only)
{
	struct mpmu_reg part;

	claim_reg(claims, list, name, &count->value, COUNT, only);
	claim_reg(claims, list, name, &count->high, COUNT, only);
	/* The parts of a sum may be other events' counts too. */
	for (const u32 *plus = count->plus; plus && *plus; plus++) {
		part = count->high.size && count->high.offset > count->value.offset ?
		       count->high : count->value;
		part.offset += *plus - count->value.offset;
		part.invert = false;
		claim_reg(claims, list, "plus", &part, SEQUENCE, only);
	}
}

static bool has_bit(const struct mpmu_table *table, const struct mpmu_wiring *wiring, bool in_gate)
{
	return !in_gate || mpmu_gate_of(table, wiring)->kind == MPMU_SET_CLEAR;
}

static const char *name_of(const struct mpmu_wiring *wiring)
{
	return wiring->fixed ? wiring->fixed->event.name : "counter";
}

static void claim_bitmap(struct claims *claims, const char *list, const char *name,
			 const struct mpmu_reg *reg, bool in_gate)
{
	const struct mpmu_table *table = claims->check->table;
	struct member member = { list, name, reg, BITMAP };

	if (!reg->size || !is_well_formed(claims, &member) ||
	    !require(!reg->stride || (!in_gate && table->nr_counters == table->nr_programmed),
		     "%s '%s' has a stride, which needs overflow and no fixed counter", list, name))
		return;
	mpmu_for_each_wiring(wiring, table) {
		if (!has_bit(table, wiring, in_gate))
			continue;
		for (const struct mpmu_wiring *other = table->wiring; other < wiring; other++)
			if (!require(other->index != wiring->index ||
				     !has_bit(table, other, in_gate),
				     "fixed '%s' has the index %u of '%s' in %s '%s'",
				     name_of(wiring), wiring->index, name_of(other), list, name))
				return;
		if (!claim(claims, &member, mpmu_locate_bit(table, reg, wiring)))
			return;
	}
}

static void claim_sequence(struct claims *claims, const char *list, const struct mpmu_write *writes,
			   enum use use)
{
	const struct mpmu_table *table = claims->check->table;
	const struct mpmu_restart *restart = &table->desc.restart;
	bool for_fixed_too = restart->fixed && (writes == restart->hold || writes == restart->zero);
	const struct mpmu_write *write = writes;
	char row[32];

	for (; write && write->reg.size; write++) {
		const struct mpmu_reg *reg = &write->reg;

		snprintf(row, sizeof(row), "row %td", write - writes);
		if (!claim_reg(claims, list, row, reg, write->wait ? SEQUENCE : use, NULL))
			continue;
		require(mpmu_fits(write->value, mpmu_reg_mask(reg)),
			"%s '%s' has the value %#llx, too wide for register bits %#llx", list, row,
			write->value, mpmu_reg_mask(reg));
		mpmu_for_each_wiring(wiring, table)
			if (wiring->fixed && for_fixed_too)
				claim_reg(claims, list, row, reg, use, wiring);
	}
	require(!write || !(write->value || write->reg.offset),
		"%s 'row %td' at %#x has no size, and so ends the list", list, write - writes,
		write->reg.offset);
}

int mpmu_check_registers(struct mpmu_check *check)
{
	const struct mpmu_desc *desc = &check->table->desc;
	struct claims all = { check }, *claims = &all;
	struct hlist_node *next;
	struct claim *each;
	int bucket;

	claim_count(claims, "counter", "value", &desc->counter, NULL);
	mpmu_for_each_field(field, desc->fields)
		claim_reg(claims, "fields", field->name, &field->to, FIELD, NULL);
	mpmu_for_each_wiring(wiring, check->table) {
		const struct mpmu_fixed *fixed = wiring->fixed;

		if (!fixed)
			continue;
		claim_count(claims, "fixed", fixed->event.name, &fixed->counter, wiring);
		claim_reg(claims, "fixed.gate", fixed->event.name, &fixed->gate.on, GATE, wiring);
		mpmu_for_each_field(field, fixed->fields)
			claim_reg(claims, "fixed.fields", fixed->event.name, &field->to, FIELD,
				  wiring);
	}
	claim_reg(claims, "global", "", &desc->global, GATE, NULL);
	if (desc->gate.kind == MPMU_SET_CLEAR) {
		claim_bitmap(claims, "gate", "on", &desc->gate.on, true);
		claim_bitmap(claims, "gate", "off", &desc->gate.off, true);
	} else {
		claim_reg(claims, "gate", "on", &desc->gate.on, GATE, NULL);
	}
	claim_bitmap(claims, "overflow", "enable", &desc->overflow.enable, false);
	claim_bitmap(claims, "overflow", "disable", &desc->overflow.disable, false);
	claim_bitmap(claims, "overflow", "status", &desc->overflow.status, false);
	claim_bitmap(claims, "overflow", "clear", &desc->overflow.clear, false);
	claim_sequence(claims, "init", desc->init, INIT);
	claim_sequence(claims, "exit", desc->exit, SEQUENCE);
	claim_sequence(claims, "start", desc->start, SEQUENCE);
	claim_sequence(claims, "stop", desc->stop, SEQUENCE);
	claim_sequence(claims, "on_start", desc->on_start, SEQUENCE);
	claim_sequence(claims, "on_stop", desc->on_stop, SEQUENCE);
	claim_sequence(claims, "restart.hold", desc->restart.hold, SEQUENCE);
	claim_sequence(claims, "restart.zero", desc->restart.zero, SEQUENCE);

	hash_for_each_safe(claims->by_offset, bucket, next, each, node)
		kfree(each);
	return claims->error;
}
