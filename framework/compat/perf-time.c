// SPDX-License-Identifier: GPL-2.0-only
/*
 * An event's times. perf gives a driver no way to say that a scheduled event was not
 * counting, which is often known only afterwards, so the core corrects the times itself.
 */
#include "perf-time.h"

/* Take @ns off an event's running time, from within perf's read() or del(). */
void mpmu_discount_running_time(struct perf_event *event, u64 ns)
{
	u64 running = event->total_time_running;

	/*
	 * In del(), perf has yet to add the time since its last update. Add it here, so that
	 * a reader on another CPU never sees the running time go back.
	 */
	if (event->state == PERF_EVENT_STATE_ACTIVE) {
		u64 now = max(mpmu_perf_time(event), event->tstamp);

		event->total_time_enabled += now - event->tstamp;
		running += now - event->tstamp;
		event->tstamp = now;
	}
	WRITE_ONCE(event->total_time_running, running - min(ns, running));
}

/* Add @ns in which the event counted without perf's knowledge, from within add(). */
void mpmu_add_time(struct perf_event *event, u64 ns)
{
	event->total_time_enabled += ns;
	event->total_time_running += ns;
}
