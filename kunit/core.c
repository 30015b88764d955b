// SPDX-License-Identifier: GPL-2.0-only
/* The core once more, on the fixture, without the files that deal with a real machine. */
#include "redirect.h"

#include "../acpi/apmt_decode.c"
#include "../framework/compat/perf-bugs.c"
#include "../framework/perf/commit.c"
#include "../framework/perf/counters.c"
#include "../framework/perf/halt.c"
#include "../framework/perf/open.c"
#include "../framework/perf/overflow.c"
#include "../framework/perf/poll.c"
#include "../framework/perf/registers.c"
#include "../framework/perf/reset.c"
#include "../framework/perf/restart.c"
#include "../framework/perf/schedule.c"
#include "../framework/perf/users.c"
#include "../framework/table/check.c"
#include "../framework/table/claims.c"
#include "../framework/table/compile.c"
#include "../framework/table/encode.c"
#include "../framework/table/field.c"
#include "../framework/table/layout.c"
#include "../framework/table/plan.c"

void mpmu_driver_rebind(struct mpmu_driver *driver)
{
}

/* Let time pass until the poll timer is due, and @late ns more, and run it. */
void fixture_fire_timer(u64 late)
{
	unsigned long flags;

	KUNIT_ASSERT_NE(fixture->test, fixture->timer_due, 0);
	fixture->now = fixture->timer_due + late;
	fixture->timer_due = 0;
	local_irq_save(flags);
	poll_narrow(&fixture->pmu.timer);
	local_irq_restore(flags);
}
