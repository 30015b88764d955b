// SPDX-License-Identifier: GPL-2.0-only
/* The core once more, on the rig, without the files that deal with a real machine. */
#include "fake.h"

#include "../acpi/apmt_decode.c"
#include "../framework/check.c"
#include "../framework/commit.c"
#include "../framework/count.c"
#include "../framework/event.c"
#include "../framework/field.c"
#include "../framework/hw.c"
#include "../framework/layout.c"
#include "../framework/open.c"
#include "../framework/plan.c"
#include "../framework/poll.c"
#include "../framework/setting.c"

bool mpmu_strict_groups;

void mpmu_irq_unmask(struct mpmu_home *home)
{
}

void mpmu_reap_soon(void)
{
}

void mpmu_driver_rebind(struct mpmu_driver *driver)
{
}

/* Let time pass until the poll timer is due, and @late ns more, and run it. */
void rig_fire_timer(u64 late)
{
	unsigned long flags;

	KUNIT_ASSERT_NE(rig->test, rig->timer_due, 0);
	rig->now = rig->timer_due + late;
	rig->timer_due = 0;
	local_irq_save(flags);
	sample_narrow(&rig->pmu.timer);
	local_irq_restore(flags);
}
