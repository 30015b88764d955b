// SPDX-License-Identifier: GPL-2.0-only
/* One PMU's part in an overflow interrupt. device/irq.c has the line, which PMUs may share. */
#include "lock.h"
#include "perf.h"

/* Take the PMU's overflows, on any CPU. Return false if it had none. */
bool mpmu_handle_overflow(struct mpmu *pmu)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);
	bool handled = !pmu->down && mpmu_take_overflows(pmu);

	if (handled) {
		pmu->irq_has_fired = true;
		WRITE_ONCE(pmu->irq_works, true);
	}
	mpmu_unlock_irqrestore(pmu, flags);
	return handled;
}

/* Firmware or a suspend may have left a device that is not counting with its line raised. */
void mpmu_silence(struct mpmu *pmu)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	if (pmu->down && !(pmu->down & MPMU_HALTED))
		mpmu_mask_overflows(pmu);
	mpmu_unlock_irqrestore(pmu, flags);
}

/* The line has been enabled, or has been disabled as stuck; the latter on the owner CPU. */
void mpmu_set_irq_works(struct mpmu *pmu, bool works)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	/* The counts until now are good, however long ago they were last read. */
	if (!works && pmu->nr_assigned && !pmu->down) {
		mpmu_credit_all(pmu);
		if (!mpmu_poll_period(pmu))
			mpmu_fail(pmu, MPMU_IRQ_STUCK);
	}
	WRITE_ONCE(pmu->irq_works, works);
	mpmu_unlock_irqrestore(pmu, flags);

	/* The timer may be running with the long period of a PMU that needs no polling. */
	if (!works && hrtimer_is_queued(&pmu->timer))
		mpmu_poll_start(pmu);
}
