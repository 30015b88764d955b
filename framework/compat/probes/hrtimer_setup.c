// SPDX-License-Identifier: GPL-2.0-only
/* Linux 6.13 added hrtimer_setup(), and 6.15 removed hrtimer_init(). */

#include <linux/hrtimer.h>

static inline void probe(struct hrtimer *timer)
{
	hrtimer_setup(timer, NULL, CLOCK_MONOTONIC, HRTIMER_MODE_REL);
}
