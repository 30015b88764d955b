// SPDX-License-Identifier: GPL-2.0-only
/* The results of a check, as JSON. */
#include <math.h>

#include "check/check.h"

#define FORMAT_VERSION 1

static json_t *finding_json(const struct finding *finding, const char *remedy)
{
	return json_pack("{ss ss so so}", "check", finding->check,
			 "result", result_keywords[finding->verdict],
			 "text", json_text_or_null(finding->text),
			 "remedy", remedy ? json_text_or_null(remedy) : json_null());
}

static json_t *pmu_json(const struct checked_pmu *checked)
{
	const struct finding *finding;
	json_t *checks = json_array();
	struct vec alone = {};

	vec_add(&alone, checked);
	vec_for_each(finding, &checked->findings)
		json_array_append_new(checks, finding_json(finding, remedy_for(finding, &alone)));

	return json_pack("{so ss sf so so}", "name", json_text_or_null(checked->pmu->name),
			 "verdict", verdict_names[pmu_verdict(checked)],
			 "seconds", checked->seconds, "ids", json_texts(&checked->ids),
			 "checks", checks);
}

static json_t *metric_json(const struct check *check, const struct finding *finding)
{
	const char *verdict = verdict_names[metric_verdict(check, finding->check)];
	json_t *entry = finding_json(finding, finding->remedy);

	json_object_set_new(entry, "verdict", json_string(verdict));
	json_object_set_new(entry, "node", json_index_or_null(finding->node));
	json_object_set_new(entry, "ratio",
			    isnan(finding->ratio) ? json_null() : json_real(finding->ratio));
	json_object_set_new(entry, "pmus", json_texts(&finding->answered));
	return entry;
}

static json_int_t count_all(const struct check *check, enum verdict verdict)
{
	size_t count = count_findings(&check->metrics, verdict);
	const struct checked_pmu *checked;

	vec_for_each(checked, &check->pmus)
		count += count_findings(&checked->findings, verdict);
	return count;
}

json_t *findings_json(const struct check *check)
{
	json_t *pmus = json_array(), *metrics = json_array();
	const struct checked_pmu *checked;
	const struct finding *finding;

	vec_for_each(checked, &check->pmus)
		json_array_append_new(pmus, pmu_json(checked));
	vec_for_each(finding, &check->metrics)
		json_array_append_new(metrics, metric_json(check, finding));

	return json_pack("{si ss sI sI sI so so}", "version", FORMAT_VERSION,
			 "verdict", verdict_names[overall_verdict(check)],
			 "passed", count_all(check, VERIFIED),
			 "failed", count_all(check, FAILED),
			 "not_testable", count_all(check, NOT_VERIFIED),
			 "pmus", pmus, "metrics", metrics);
}
