// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "diagnose/unbound.h"
#include "machine/inventory.h"
#include "measure/connect.h"
#include "measure/source.h"
#include "metric/machine.h"

/* Below this share of the time, a scaled-up value is little better than a guess. */
#define THIN_SHARE	0.1
/* How often to look for new PMUs. One that leaves shows at once, as its events stop. */
#define REFRESH_SECONDS	4.5

static void make_plan(struct session *session, enum strictness strictness)
{
	struct vec plan = plan_make(&session->options, strictness);

	plan_free(&session->plan);
	session->plan = plan;
	session->plans++;
	session->stale = false;
	sources_mark_unused();
	session->waiting = !plan_connect(&session->plan, strictness);
	sources_close_unused();
	sources_start();
}

static void warn_of_no_slices(const struct vec *plan)
{
	const struct series *series;
	const struct row *row;

	vec_for_each(series, plan)
		vec_for_each(row, &series->rows)
			if (row->slices.len)
				return;
	complain("--per-slice changes nothing: none of these PMUs can count one slice alone");
}

struct session *session_open(const struct session_options *options)
{
	struct session *session = zalloc(sizeof(*session));

	session->options = *options;
	allow_many_files();
	inventory_load(&options->label_paths, &options->metric_paths);
	session->refreshed_at = monotonic_seconds();
	if (!inventory_pmus()->len && !options->if_present)
		fail("%s", why_no_pmus());
	make_plan(session, options->if_present ? PLAN_IF_PRESENT : PLAN_STRICT);
	if (options->per_slice && !options->if_present)
		warn_of_no_slices(&session->plan);
	session_restart(session);
	return session;
}

void session_replan(struct session *session, const struct session_options *options)
{
	session->options = *options;
	/* Events that are to go must not keep the counters from those that are tried. */
	plan_free(&session->plan);
	sources_mark_unused();
	sources_close_unused();
	make_plan(session, PLAN_RUNNING);
	session_restart(session);
}

void session_restart(struct session *session)
{
	session->read_at = monotonic_seconds();
	sources_read(0);
	machine_end_interval();
	session->intervals = 0;
}

static void warn_of_thin_sweep(const struct vec *plan)
{
	const struct series *series;
	const struct row *row;

	vec_for_each(series, plan) {
		vec_for_each(row, &series->rows) {
			double share = row->result.share;

			if (!series->swept || share >= THIN_SHARE ||
			    (row->tally.reason && row->tally.reason != REASON_NO_COUNTER))
				continue;
			complain("the sweep is spread too thinly: %s had %.0f%% of the time; %s",
				 series->label, floor(100 * share), "sweep fewer values at once");
			return;
		}
	}
}

void session_read(struct session *session)
{
	double now = monotonic_seconds(), seconds = now - session->read_at;
	bool suspect = sources_read(seconds);
	struct series *series;

	session->read_at = now;
	machine_end_interval();
	if (suspect || session->waiting || now - session->refreshed_at >= REFRESH_SECONDS) {
		session->stale |= inventory_refresh();
		session->refreshed_at = now;
	}
	session->seconds = sources_judge(seconds);
	vec_for_each(series, &session->plan)
		series_update(series, session->seconds);
	if (!session->intervals++)
		warn_of_thin_sweep(&session->plan);
}

bool session_rescan(struct session *session)
{
	if (session->stale) {
		make_plan(session, PLAN_RUNNING);
		return true;
	}
	if (session->waiting || sources_any_broken()) {
		session->waiting = !plan_connect(&session->plan, PLAN_RUNNING);
		sources_start();
	}
	return false;
}
