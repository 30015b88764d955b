// SPDX-License-Identifier: GPL-2.0-only
/*
 * An event's times. perf gives a driver no way to say that a scheduled event was not
 * counting, which is often known only afterwards, so the core corrects the times itself.
 */
#include "perf-time.h"

/*
 * Set an event's times to what they are since @origin, less @lost_ns of running time. Call
 * this from within perf's read() or del().
 *
 * BPF reads come without the context's lock, so they can race perf's own update of these
 * members. perf calls the driver after that update, and as no old value is used here, that
 * call puts them right again.
 */
void mpmu_correct_times(struct perf_event *event, const struct mpmu_time_origin *origin,
			u64 lost_ns)
{
	u64 now = event->tstamp;
	u64 running;

	/*
	 * In del(), perf has yet to add the time since its last update. Add it here, so that
	 * a reader on another CPU never sees the running time go back.
	 */
	if (event->state == PERF_EVENT_STATE_ACTIVE)
		now = max(mpmu_perf_time(event), now);
	running = now - origin->running;

	event->tstamp = now;
	event->total_time_enabled = now - origin->enabled;
	WRITE_ONCE(event->total_time_running, running - min(lost_ns, running));
}

/* Add @ns in which the event counted without perf's knowledge, from within add(). */
void mpmu_add_time(struct perf_event *event, u64 ns)
{
	event->total_time_enabled += ns;
	event->total_time_running += ns;
}
