// SPDX-License-Identifier: GPL-2.0-only
/*
 * Noticing that a device has stopped answering, or has been reset.
 *
 * A device without power or a clock reads as all ones, or as zero, in every register.
 * A reset shows in a control register that has lost a value other than zero. One such
 * register is kept as the "witness", so that a check costs a single read. Only a value
 * that has read back before is expected, as bits may be write-only or unimplemented.
 */
#include "perf.h"

const char *mpmu_failure_text(enum mpmu_failure failure)
{
	static const char *const texts[] = {
		[MPMU_READS_ONES] = "every register reads as all ones",
		[MPMU_READS_ZERO] = "every register reads as zero",
		[MPMU_WAS_RESET] = "it was reset",
		[MPMU_COUNT_FELL] = "a count fell",
		[MPMU_COUNT_UNSTABLE] = "the halves of a count never agree",
		[MPMU_TIMED_OUT] = "a handshake timed out",
		[MPMU_FLAGS_STUCK] = "its overflow flags do not clear",
		[MPMU_IRQ_STUCK] = "its interrupt is stuck, and it is too fast to poll",
		[MPMU_IRQ_SILENT] = "it overflowed, and its interrupt never came",
	};

	return texts[failure];
}

/*
 * Mark the device as down. This changes no event and no counter, so the caller can be
 * anywhere in a commit, and simply goes on. mpmu_notify() logs the failure.
 */
void mpmu_fail(struct mpmu *pmu, enum mpmu_failure failure)
{
	if (pmu->down & MPMU_FAILED)
		return;

	WRITE_ONCE(pmu->failure, failure);
	WRITE_ONCE(pmu->down, pmu->down | MPMU_FAILED);

	/* After these two the device answers, so there is nothing to wait for. */
	pmu->recover_now = failure == MPMU_WAS_RESET || failure == MPMU_COUNT_FELL;
	if (!pmu->logged_down) {
		pmu->logged_down = true;
		pmu->unlogged_failure = failure;
	}
	irq_work_queue(&pmu->notify_work);
}

/* True if every count and control register of one slice of a region reads as @pattern. */
static bool all_read_as(struct mpmu *pmu, unsigned int region, unsigned int slice, u64 pattern)
{
	static const enum mpmu_reg_type types[] = { MPMU_REG_COUNT, MPMU_REG_CONTROL };
	const struct mpmu_hw_reg *reg;

	for (unsigned int i = 0; i < ARRAY_SIZE(types); i++) {
		list_for_each_entry(reg, &pmu->table->regs[types[i]], node) {
			u64 expected = pattern & mpmu_all_ones(&reg->loc);

			if (reg->loc.region == region &&
			    mpmu_read_reg(pmu, &reg->loc, slice) != expected)
				return false;
		}
	}
	return true;
}

/* A register has read as all ones. That is a valid value, unless all the others have it too. */
void mpmu_check_all_ones(struct mpmu *pmu, unsigned int region, unsigned int slice)
{
	if (!(pmu->down & MPMU_FAILED) && all_read_as(pmu, region, slice, U64_MAX))
		mpmu_fail(pmu, MPMU_READS_ONES);
}

/* Read a control register, and return the bits in which it differs from its shadow. */
u64 mpmu_read_back(struct mpmu *pmu, const struct mpmu_hw_reg *reg)
{
	struct mpmu_shadow *shadow = &pmu->shadows[reg->shadow];
	u64 value = mpmu_read_reg(pmu, &reg->loc, 0);
	u64 wrong;

	if (value == mpmu_all_ones(&reg->loc))
		mpmu_check_all_ones(pmu, reg->loc.region, 0);

	wrong = (value ^ shadow->value) & reg->loc.mask;
	if (!wrong)
		shadow->confirmed = shadow->value;
	return wrong;
}

/* True if @reg is known to read back its present value, and a reset would change that. */
static bool can_witness(const struct mpmu *pmu, const struct mpmu_hw_reg *reg)
{
	const struct mpmu_shadow *shadow = &pmu->shadows[reg->shadow];

	return shadow->value && shadow->value == shadow->confirmed;
}

/* Call this whenever counters have been started or stopped, and some still run. */
void mpmu_choose_witness(struct mpmu *pmu)
{
	const struct mpmu_hw_reg *reg, *unreadable = NULL;

	if (pmu->down || (pmu->witness && can_witness(pmu, pmu->witness)))
		return;

	pmu->witness = NULL;
	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_CONTROL], node) {
		if (!pmu->shadows[reg->shadow].value)
			continue;
		if (!can_witness(pmu, reg))
			mpmu_read_back(pmu, reg);
		if (can_witness(pmu, reg)) {
			pmu->witness = reg;
			return;
		}
		unreadable = reg;
	}

	if (unreadable && all_read_as(pmu, unreadable->loc.region, 0, 0))
		mpmu_fail(pmu, MPMU_READS_ZERO);
}

/* Mark the device as reset if @reg has lost a value that it once read back. */
void mpmu_check_control(struct mpmu *pmu, const struct mpmu_hw_reg *reg)
{
	bool is_expected = can_witness(pmu, reg);

	if (mpmu_read_back(pmu, reg) && is_expected)
		mpmu_fail(pmu, MPMU_WAS_RESET);
}

/* Check that the device has not been reset. This reads at most one register in a pass. */
void mpmu_verify(struct mpmu *pmu)
{
	if (pmu->down || !pmu->witness || pmu->verified_pass == pmu->pass)
		return;

	pmu->verified_pass = pmu->pass;
	mpmu_check_control(pmu, pmu->witness);
}

static const struct mpmu_hw_reg *first_nonzero_control(const struct mpmu *pmu)
{
	const struct mpmu_hw_reg *reg;

	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_CONTROL], node) {
		if (pmu->shadows[reg->shadow].value)
			return reg;
	}
	return NULL;
}

/*
 * As mpmu_verify(), for a device on which no counter runs. Some lose their selectors whenever
 * they are idle. No count is at stake, so if in doubt, just have the device set up again.
 */
void mpmu_verify_idle(struct mpmu *pmu)
{
	const struct mpmu_table *table = pmu->table;
	const struct mpmu_hw_reg *reg;
	bool in_doubt;

	if (pmu->down)
		return;

	/* If all control registers are zero, a reset neither shows in them nor changes them. */
	reg = first_nonzero_control(pmu);
	if (reg)
		in_doubt = mpmu_read_back(pmu, reg) != 0;
	else
		in_doubt = table->has_unshadowed_state;
	if (in_doubt)
		WRITE_ONCE(pmu->down, pmu->down | MPMU_NOT_SET_UP);

	/* A global gate, or a parked selector, can outlast the settings of counters. */
	pmu->settings_unchecked = !reg || table->has_global_gate || table->desc.on_stop;
}

/* Check every control register that is in use, in case firmware has changed just one. */
void mpmu_audit(struct mpmu *pmu)
{
	const struct mpmu_hw_reg *reg;

	list_for_each_entry(reg, &pmu->table->regs[MPMU_REG_CONTROL], node) {
		if (!pmu->down && pmu->shadows[reg->shadow].value)
			mpmu_check_control(pmu, reg);
	}
}

/*
 * A commit can rewrite the control registers of the counters that run on, by a pause or
 * because they share a selector. Then only a count shows a reset in its middle. Return such
 * a counter that has just been read and would show one, or NULL.
 */
struct mpmu_hw_counter *mpmu_choose_bystander(struct mpmu *pmu)
{
	mpmu_for_each_counter(counter, pmu) {
		if (!counter->running)
			continue;
		mpmu_update_counter(pmu, counter, MPMU_ALL_SLICES);
		if (counter->parts->raw)
			return counter;
	}
	return NULL;
}

/* A wrap in the few microseconds since then is so unlikely that it can cost a recovery. */
void mpmu_check_bystander(struct mpmu *pmu, const struct mpmu_hw_counter *counter)
{
	if (!pmu->down && mpmu_read_part(pmu, counter, counter->parts) < counter->parts->raw)
		mpmu_fail(pmu, MPMU_WAS_RESET);
}
