// SPDX-License-Identifier: GPL-2.0-only
/* Why a request stands for nothing on this machine. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "machine/inventory.h"
#include "measure/duration.h"
#include "measure/plan.h"

static bool is_program(const char *name)
{
	struct vec dirs = split(getenv("PATH") ?: "", ":");
	const char *dir;

	vec_for_each(dir, &dirs)
		if (!access(format("%s/%s", dir, name), X_OK))
			return true;
	return false;
}

static void fail_for_metric(const struct metric *metric)
{
	const char *advice = "it needs Unit (a PMU's name) or Compat (its identifier)";

	if (metric->common)
		fail("no PMU here measures %s; 'mmio-pmu list' shows what each does", metric->name);
	if (metric->target.unit || metric->target.compat)
		advice = "see its Unit and Compat";
	fail("%s: metric '%s' is for no PMU here; %s", metric->file->path, metric->name, advice);
}

void fail_for_name(const struct planner *planner, const char *name)
{
	const struct metric *metric = metric_named(bandwidth_name(name) ?: name);
	const struct subject *first = *vec_begin(&planner->subjects);
	struct vec known = {};
	const struct pmu *pmu;

	if (planner->options->devices.len)
		fail("'%s' is not measured by %s, which sees %s", name, first->pmu->name,
		     first->device->name);
	if (metric)
		fail_for_metric(metric);
	if (streq(name, ALL_METRICS))
		fail_for_empty_plan(planner);
	if (metric_group_exists(name))
		fail("no PMU here has a metric in the group '%s'; see 'mmio-pmu list'", name);
	if (file_exists(pmu_bus(), name))
		fail("%s does not count for the whole system; use perf for it", name);
	if (is_program(name))
		fail("no PMU, metric or event here is called '%s'; a command goes after '--'",
		     name);

	vec_for_each(pmu, inventory_pmus()) {
		pmu_add_names(pmu, &known);
		plan_add_names(pmu, &known);
	}
	fail("no PMU, metric or event here is called '%s'%s", name,
	     strchr(name, ',') ? "; a list with commas goes after -e" : suggest(name, &known));
}

void fail_for_empty_plan(const struct planner *planner)
{
	const struct vec *files = metric_files();
	const struct metric_file *last = files->len ? files->at[files->len - 1] : NULL;
	const struct subject *subject;

	if (vec_has_string(&planner->options->requests, DURATION_EVENT))
		fail("duration_time alone measures nothing; name a metric or an event too");
	/* The last file that the user gave may simply be for another machine. */
	vec_for_each(subject, &planner->subjects)
		if (subject->pmu->metrics.len && !planner->options->own_metrics)
			fail("none of those metrics can be measured here");
	if (last && last->origin == ORIGIN_FILE && last->metrics.len)
		fail_for_metric(last->metrics.at[0]);
	if (planner->options->own_metrics)
		fail("--metrics gives no metric for a PMU here; name what to measure");
	fail("no PMU here has metrics; name an event from 'mmio-pmu list'");
}
