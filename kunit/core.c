// SPDX-License-Identifier: GPL-2.0-only
/* The core once more, on the fixture, without the files that deal with a real machine. */
#include "redirect.h"

#include "../acpi/apmt_decode.c"
#include "../framework/compat/perf-bugs.c"
#include "../framework/compat/perf-time.c"
#include "../framework/compat/versions.c"
#include "../framework/perf/commit.c"
#include "../framework/perf/count.c"
#include "../framework/perf/credit.c"
#include "../framework/perf/gate.c"
#include "../framework/perf/group.c"
#include "../framework/perf/halt.c"
#include "../framework/perf/health.c"
#include "../framework/perf/interrupt.c"
#include "../framework/perf/migrate.c"
#include "../framework/perf/open.c"
#include "../framework/perf/overflow.c"
#include "../framework/perf/pmu.c"
#include "../framework/perf/poll.c"
#include "../framework/perf/read.c"
#include "../framework/perf/recover.c"
#include "../framework/perf/regs.c"
#include "../framework/perf/restart.c"
#include "../framework/perf/setup.c"
#include "../framework/perf/use.c"
#include "../framework/table/check-fields.c"
#include "../framework/table/check.c"
#include "../framework/table/claim.c"
#include "../framework/table/compile.c"
#include "../framework/table/encode.c"
#include "../framework/table/fault.c"
#include "../framework/table/field.c"
#include "../framework/table/layout.c"
#include "../framework/table/names.c"
#include "../framework/table/pool.c"

/* BEGIN not in mainline */
void mpmu_driver_rebind(struct mpmu_driver *driver)
{
}

u32 mpmu_probe_read(struct mpmu_probe *probe, u32 offset)
{
	if (offset >= fixture->desc.window)
		return U32_MAX;
	return readl(probe->base + offset);
}

/* END not in mainline */

/* As perf does whenever it takes the context's lock */
void fixture_update_context_time(void)
{
	context_time(&fixture->context) = fixture->now;
}

/* Let time pass until the poll timer is due, and @late ns more, and run it. */
void fixture_fire_timer(u64 late)
{
	unsigned long flags;

	KUNIT_ASSERT_NE(fixture->test, fixture->timer_due, 0);
	fixture->now = fixture->timer_due + late;
	fixture->timer_due = 0;
	local_irq_save(flags);
	mpmu_poll(&fixture->pmu.timer);
	local_irq_restore(flags);
	fixture_run_work();
}
