// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdlib.h>

#include "list/unbound.h"
#include "measure/session.h"

struct session *session_open(const struct session_options *options)
{
	struct session *session = zalloc(sizeof(*session));

	session->options = *options;
	session->pmus = pmu_scan();
	metrics_attach(&session->pmus, &options->metric_paths);
	if (!session->pmus.len)
		errx(EXIT_FAILURE, "%s", why_no_pmus());
	session->plan = plan_series(&session->pmus, &options->requests);
	allow_many_files();
	counters_open(&session->plan);
	/* Discard what was counted while the later events were being started. */
	session_read(session);
	return session;
}

void session_read(struct session *session)
{
	struct series *series;

	vec_for_each(series, &session->plan)
		series_update(series);
}

bool session_rescan(struct session *session)
{
	(void)session;
	return false;
}
