// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "diagnose/unbound.h"
#include "lib/text.h"
#include "machine/inventory.h"
#include "measure/connect.h"
#include "measure/session.h"
#include "measure/source.h"
#include "metric/machine.h"

/* Below this share of the time, a scaled-up value is little better than a guess. */
#define THIN_SHARE 0.1

struct vec session_find_pmus(const struct session_options *options)
{
	inventory_load(&options->label_paths, &options->metric_paths);
	return *inventory_pmus();
}

static void make_plan(struct session *session, enum strictness strictness)
{
	struct planner planner = {
		.pmus = &session->pmus,
		.strictness = strictness,
		.per_slice = session->options.per_slice,
	};

	plan_requests(&planner, &session->options.requests);
	plan_free(&session->plan);
	session->plan = planner.plan;
	sources_mark_unused();
	plan_connect(&session->plan, strictness);
	sources_close_unused();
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
	session->pmus = session_find_pmus(options);
	if (!session->pmus.len && !options->if_present)
		fail("%s", why_no_pmus());
	make_plan(session, options->if_present ? PLAN_IF_PRESENT : PLAN_STRICT);
	if (options->per_slice && !options->if_present)
		warn_of_no_slices(&session->plan);
	sources_start();
	session_restart(session);
	return session;
}

void session_restart(struct session *session)
{
	sources_read();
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

			if (!series->swept || !row->result.seconds || share >= THIN_SHARE)
				continue;
			complain("the sweep is spread too thinly: %s had %.0f%% of the time; %s",
				 series->label, floor(100 * share), "sweep fewer values at once");
			return;
		}
	}
}

void session_read(struct session *session)
{
	struct series *series;

	sources_read();
	machine_end_interval();
	vec_for_each(series, &session->plan)
		series_update(series);
	if (!session->intervals++)
		warn_of_thin_sweep(&session->plan);
}

bool session_rescan(struct session *session)
{
	bool changed = inventory_refresh();

	session->pmus = *inventory_pmus();
	if (changed)
		make_plan(session, PLAN_RUNNING);
	else
		plan_connect(&session->plan, PLAN_RUNNING);
	sources_start();
	return changed;
}
