// SPDX-License-Identifier: GPL-2.0-only
/* Checking that no member of a table contradicts another, or would be ignored. */
#include "check.h"

static void check_identity(struct mpmu_check *check, const struct mpmu_desc *desc)
{
	mpmu_about(check, "name");
	if (!desc->name || !*desc->name)
		mpmu_fault(check, "is missing");

	mpmu_about(check, "identifier");
	if (!desc->identifier)
		mpmu_fault(check, "is missing");

	mpmu_about(check, "shared_id");
	if (desc->shared_id.ours && !desc->shared_id.properties)
		mpmu_fault(check, "has no properties");
}

static void check_region(struct mpmu_check *check, const struct mpmu_desc *desc, unsigned int nr)
{
	struct mpmu_region region = mpmu_region(desc, nr);
	bool is_sliced = mpmu_region(desc, 0).role == MPMU_SLICES;

	mpmu_about(check, "regions[%u]", nr);
	mpmu_check_limit(check, "role", region.role, MPMU_COMMON);
	mpmu_check_limit(check, "size", region.size, SZ_16M);
	mpmu_check_limit(check, "count", region.count, MPMU_MAX_SLICES);
	if (!IS_ALIGNED(region.offset | region.pitch, 8))
		mpmu_fault(check, "has an offset or a pitch that is not a multiple of 8");

	if (nr == 0 && region.role != MPMU_BANK && region.role != MPMU_SLICES)
		mpmu_fault(check, "is neither MPMU_BANK nor MPMU_SLICES");
	if (nr > 0 && region.role == MPMU_SLICES)
		mpmu_fault(check, "is MPMU_SLICES, which only region 0 can be");
	if (nr > 0 && region.role == MPMU_BANK && is_sliced)
		mpmu_fault(check, "is MPMU_BANK, but the device is sliced");
	if (region.role == MPMU_BROADCAST && !is_sliced)
		mpmu_fault(check, "is MPMU_BROADCAST, but the device is not sliced");
	if (region.role == MPMU_BROADCAST && region.size < mpmu_region(desc, 0).size)
		mpmu_fault(check, "is smaller than a slice");

	if (region.role != MPMU_SLICES && (region.count || region.pitch))
		mpmu_fault(check, "has a count or a pitch, but is not MPMU_SLICES");
	if (region.count > 1 && region.pitch < region.size)
		mpmu_fault(check, "has the pitch %#x, below its size", region.pitch);
}

static void check_address_map(struct mpmu_check *check, const struct mpmu_desc *desc)
{
	const struct mpmu_slices *slices = &desc->slices;
	unsigned int nr_regions = mpmu_nr_regions(desc);

	mpmu_about(check, "window");
	if (!desc->window || desc->window > SZ_16M)
		mpmu_fault(check, "is %#x, not 1 to %#x", desc->window, SZ_16M);

	mpmu_about(check, "slices");
	if (!slices->count != !slices->pitch || !slices->count != !slices->size)
		mpmu_fault(check, "lacks a property");

	mpmu_about(check, "regions");
	if (desc->regions && desc->two_pages)
		mpmu_fault(check, "excludes two_pages");
	if (!nr_regions || nr_regions > MPMU_MAX_REGIONS) {
		mpmu_fault(check, "has %u rows, not 1 to %d", nr_regions, MPMU_MAX_REGIONS);
		return;
	}
	for (unsigned int nr = 0; nr < nr_regions; nr++)
		check_region(check, desc, nr);
}

static bool is_bank_region(const struct mpmu_desc *desc, unsigned int nr)
{
	return nr == 0 || (nr < mpmu_nr_regions(desc) && mpmu_region(desc, nr).role == MPMU_BANK);
}

static void check_bank(struct mpmu_check *check, const struct mpmu_desc *desc, unsigned int nr)
{
	const struct mpmu_bank *bank = &desc->banks[nr];

	mpmu_about(check, "banks[%u]", nr);
	if (nr && !desc->banks[nr - 1].count)
		mpmu_fault(check, "follows an empty one");
	mpmu_check_limit(check, "id", bank->id, MPMU_MAX_BANKS - 1);
	mpmu_check_limit(check, "its end at", bank->first + bank->count, MPMU_MAX_COUNTERS);
	if (bank->id && !check->table->bank_field)
		mpmu_fault(check, "has an id, but no field has picks_bank");
	if (!is_bank_region(desc, bank->page))
		mpmu_fault(check, "has page %u, which is no MPMU_BANK region", bank->page);

	for (unsigned int i = 0; i < nr; i++) {
		const struct mpmu_bank *other = &desc->banks[i];

		if (other->page == bank->page && bank->first < other->first + other->count)
			mpmu_fault(check, "from %u overlaps banks[%u]", bank->first, i);
		if (other->page != bank->page && other->id == bank->id)
			mpmu_fault(check, "has the id of banks[%u], in another region", i);
	}
}

/* Return a bit for each of the first 64 counters that are in banks with this @id. */
static u64 counters_of_bank(const struct mpmu_desc *desc, unsigned int id)
{
	u64 counters = 0;

	for (unsigned int i = 0; i < MPMU_MAX_BANKS; i++) {
		const struct mpmu_bank *bank = &desc->banks[i];
		unsigned int end = min(bank->first + bank->count, 64);

		if (bank->id == id && bank->first < end)
			counters |= GENMASK_ULL(end - 1, bank->first);
	}
	return counters;
}

static void check_constraint(struct mpmu_check *check, const struct mpmu_desc *desc,
			     unsigned int nr)
{
	const struct mpmu_constraint *row = &desc->constraints[nr];

	mpmu_about(check, "constraints[%u]", nr);
	mpmu_check_limit(check, "the row number", nr, MPMU_MAX_CONSTRAINTS - 1);
	mpmu_check_limit(check, "bank", row->bank, MPMU_MAX_BANKS - 1);
	mpmu_check_limit(check, "first_event", row->first_event, row->last_event);
	if (row->counters & ~counters_of_bank(desc, row->bank))
		mpmu_fault(check, "has counters outside its bank: %#llx", row->counters);

	for (unsigned int i = 0; i < nr; i++) {
		const struct mpmu_constraint *other = &desc->constraints[i];
		u64 common = row->counters & other->counters;

		if (row->bank != other->bank)
			continue;
		if (row->first_event <= other->last_event && other->first_event <= row->last_event)
			mpmu_fault(check, "shares events with row %u", i);
		if (common && common != row->counters && common != other->counters)
			mpmu_fault(check, "shares only some counters with row %u", i);
	}
}

/* @fixed is NULL for the programmed counters, here and in check_gate(). */
static void check_count(struct mpmu_check *check, const struct mpmu_fixed *fixed,
			const struct mpmu_counter *count)
{
	const struct mpmu_reg *value = &count->value, *high = &count->high;
	const struct mpmu_desc *desc = &check->table->desc;
	unsigned int bits = hweight64(mpmu_reg_mask(value)) + hweight64(mpmu_reg_mask(high));

	if (count->width < 8 || count->width > min(bits, 64U))
		mpmu_fault(check, "has a width of %u in %u register bits", count->width, bits);
	if (count->width < 64 && !desc->max_rate && !desc->overflow.status.size)
		mpmu_fault(check, "has only %u bits, but there is neither max_rate nor overflow",
			   count->width);

	if (fixed && mpmu_is_array(value))
		mpmu_fault(check, "is an array");
	if (!fixed && !mpmu_is_array(value))
		mpmu_fault(check, "is not an array");

	if (high->size && (value->size != 4 || high->size != 4))
		mpmu_fault(check, "has a high part, so both parts must have 4 bytes");
	if (high->size && (mpmu_is_array(high) != mpmu_is_array(value) ||
			   high->invert != value->invert || high->page != value->page))
		mpmu_fault(check,
			   "has a high part that is unlike the low in stride, page or invert");

	if (count->plus && desc->overflow.status.size)
		mpmu_fault(check, "has plus, which excludes overflow");
	if (count->weights && !count->plus)
		mpmu_fault(check, "has weights, but no plus");
}

static void check_gate(struct mpmu_check *check, const struct mpmu_fixed *fixed,
		       const struct mpmu_gate *gate)
{
	const struct mpmu_field *event = check->table->event_field;
	const struct mpmu_gate *shared = &check->table->desc.gate;
	bool has_registers = gate->on.size || gate->off.size;

	switch (gate->kind) {
	case MPMU_UNGATED:
		break;
	case MPMU_ZERO_SELECT:
		if (fixed || (event && (!mpmu_is_array(&event->to) || event->to.invert)))
			mpmu_fault(check,
				   "has an MPMU_ZERO_SELECT gate, but its event goes to no plain array");
		break;
	case MPMU_BIT:
		if (!gate->on.size || gate->off.size || !(gate->on.mask || gate->on.lane))
			mpmu_fault(check, "has an MPMU_BIT gate, which takes just on, with a mask");
		else if (mpmu_is_array(&gate->on) != !fixed)
			mpmu_fault(check,
				   "has an MPMU_BIT gate, which must be an array just for banks");
		return;
	case MPMU_SET_CLEAR:
		if (!shared->on.size || !shared->off.size)
			mpmu_fault(check,
				   "has an MPMU_SET_CLEAR gate, which takes the table's gate.on and gate.off");
		if (!fixed)
			return;
		break;
	default:
		mpmu_fault(check, "has the unknown gate.kind %u", gate->kind);
		return;
	}

	if (has_registers)
		mpmu_fault(check, "has gate registers unlike its kind");
}

static void check_programmed_counters(struct mpmu_check *check, const struct mpmu_desc *desc)
{
	const struct mpmu_gate *gate = &desc->gate;

	if (check->table->nr_programmed) {
		mpmu_about(check, "counter");
		check_count(check, NULL, &desc->counter);
		check_gate(check, NULL, gate);
		return;
	}

	mpmu_about(check, "banks");
	if (!check->table->nr_counters) {
		mpmu_fault(check, "is empty, and so is fixed");
		check->fatal = true;
	}
	/* Fixed counters may use the bitmaps of an MPMU_SET_CLEAR gate. */
	if (desc->counter.value.size ||
	    (gate->kind != MPMU_SET_CLEAR && (gate->kind || gate->on.size)))
		mpmu_fault(check, "is empty, but there is a counter or a gate");
	if (desc->on_start || desc->on_stop || desc->encode ||
	    (desc->restart.zero && !desc->restart.fixed))
		mpmu_fault(check, "is empty, but there is on_start, on_stop, encode or restart");
}

static void check_fixed_counter(struct mpmu_check *check, const struct mpmu_desc *desc,
				unsigned int nr)
{
	const struct mpmu_fixed *fixed = &desc->fixed[nr];

	mpmu_about(check, "fixed[%u] '%s'", nr, fixed->event.name);
	mpmu_check_limit(check, "the row number", nr, MPMU_MAX_FIXED - 1);
	mpmu_check_limit(check, "index", fixed->index, MPMU_MAX_COUNTERS - 1);
	check_count(check, fixed, &fixed->counter);
	check_gate(check, fixed, &fixed->gate);
	mpmu_check_fields(check, fixed);
}

static void check_global_gate(struct mpmu_check *check, const struct mpmu_desc *desc)
{
	const struct mpmu_table *table = check->table;

	mpmu_about(check, "global");
	if (desc->global.size && (!desc->global.mask || mpmu_is_array(&desc->global)))
		mpmu_fault(check, "at %#x is not some bits of one register", desc->global.offset);
	if (!desc->global.size && !desc->start != !desc->stop)
		mpmu_fault(check, "is missing, and there is only one of start and stop");

	mpmu_about(check, "stop_to_program");
	if (desc->stop_to_program && !table->has_global_gate && !table->shared_restart)
		mpmu_fault(check, "needs global, stop, or a restart without an array");
}

static void check_overflow(struct mpmu_check *check, const struct mpmu_desc *desc)
{
	const struct mpmu_overflow *overflow = &desc->overflow;
	const struct mpmu_reg *enable = &overflow->enable, *disable = &overflow->disable;
	const struct mpmu_reg *status = &overflow->status, *clear = &overflow->clear;

	mpmu_about(check, "overflow");
	if (!enable->size != !disable->size)
		mpmu_fault(check, "lacks enable or disable");
	if (!status->size) {
		if (enable->size || clear->size || overflow->zero_clears)
			mpmu_fault(check, "has no status");
		return;
	}

	if (enable->size &&
	    (!enable->stride != !status->stride || !disable->stride != !status->stride))
		mpmu_fault(check,
			   "has a register for each bank in only some of status, enable and disable");
	if (clear->size && (clear->size != status->size || clear->stride != status->stride ||
			    clear->mask != status->mask))
		mpmu_fault(check, "has a clear that is unlike status");
	if (clear->size && overflow->zero_clears)
		mpmu_fault(check, "has both clear and zero_clears");
	if (desc->restart.zero)
		mpmu_fault(check, "excludes restart");
	if (mpmu_region(desc, 0).role == MPMU_SLICES)
		mpmu_fault(check, "excludes slices");
}

void mpmu_check_members(struct mpmu_check *check)
{
	const struct mpmu_table *table = check->table;
	const struct mpmu_desc *desc = &table->desc;

	/* These members hold the indexes that compiling follows. */
	check_address_map(check, desc);
	for (unsigned int nr = 0; nr < MPMU_MAX_BANKS; nr++) {
		if (desc->banks[nr].count)
			check_bank(check, desc, nr);
	}
	for (unsigned int nr = 0; desc->constraints; nr++) {
		if (!mpmu_is_constraint(&desc->constraints[nr]))
			break;
		check_constraint(check, desc, nr);
	}
	if (check->faults)
		check->fatal = true;

	check_identity(check, desc);

	mpmu_about(check, "fields");
	if (!table->event_field) {
		mpmu_fault(check, "has no term named 'event', and none with picks_event");
		check->fatal = true;
	}
	mpmu_check_fields(check, NULL);

	check_programmed_counters(check, desc);
	for (unsigned int nr = 0; nr < table->nr_fixed; nr++)
		check_fixed_counter(check, desc, nr);

	check_global_gate(check, desc);
	check_overflow(check, desc);

	mpmu_about(check, "restart");
	if (!desc->restart.zero && (desc->restart.hold || desc->restart.fixed))
		mpmu_fault(check, "has no zero");
}
