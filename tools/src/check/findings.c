// SPDX-License-Identifier: GPL-2.0-only
/* From the findings of single checks to a verdict on each PMU, each metric and the whole. */
#include <math.h>
#include <sys/param.h>

#include "check/check.h"

/* Of one check, as the module and the JSON spell them */
const char *const result_keywords[VERDICTS] = {
	[VERIFIED] = "passed",
	[NOT_VERIFIED] = "not testable",
	[FAILED] = "failed",
};

const char *const verdict_names[VERDICTS] = {
	[VERIFIED] = "verified",
	[NOT_VERIFIED] = "not verified",
	[FAILED] = "failed",
};

struct finding *add_finding(struct vec *findings, const char *check, enum verdict verdict,
			    const char *text)
{
	struct finding *finding = zalloc(sizeof(*finding));

	finding->check = check;
	finding->verdict = verdict;
	finding->text = text;
	finding->node = -1;
	finding->ratio = NAN;
	vec_add(findings, finding);
	return finding;
}

size_t count_findings(const struct vec *findings, enum verdict verdict)
{
	const struct finding *finding;
	size_t count = 0;

	vec_for_each(finding, findings)
		count += finding->verdict == verdict;
	return count;
}

/* These show whether a PMU counts at all. Any other check may go untried on a verified one. */
static bool is_decisive(const struct finding *finding)
{
	static const char *const names[] = { "device", "traffic", "banks", "counters", "counting" };

	for (size_t i = 0; i < ARRAY_LEN(names); i++)
		if (streq(finding->check, names[i]))
			return true;
	return false;
}

/* Returns NULL if the PMU was seen to count. */
const struct finding *why_not_verified(const struct checked_pmu *checked)
{
	static const struct finding no_result = {
		.check = "device", .verdict = NOT_VERIFIED, .text = "its check gave no result",
	};
	const struct finding *finding;
	bool seen = false;

	vec_for_each(finding, &checked->findings) {
		if (!is_decisive(finding))
			continue;
		if (finding->verdict != VERIFIED)
			return finding;
		seen = true;
	}
	return seen ? NULL : &no_result;
}

enum verdict pmu_verdict(const struct checked_pmu *checked)
{
	if (count_findings(&checked->findings, FAILED))
		return FAILED;
	if (why_not_verified(checked))
		return NOT_VERIFIED;
	return VERIFIED;
}

/* Each once, though it may have a finding for each node */
struct vec metric_names(const struct check *check)
{
	const struct finding *finding;
	struct vec names = {};

	vec_for_each(finding, &check->metrics)
		if (!vec_has_string(&names, finding->check))
			vec_add(&names, finding->check);
	return names;
}

enum verdict metric_verdict(const struct check *check, const char *name)
{
	enum verdict worst = VERIFIED;
	const struct finding *finding;

	vec_for_each(finding, &check->metrics)
		if (streq(finding->check, name))
			worst = MAX(worst, finding->verdict);
	return worst;
}

/* A metric that has no test counts only if it fails, or no machine would ever be verified. */
enum verdict overall_verdict(const struct check *check)
{
	enum verdict worst = check->pmus.len ? VERIFIED : NOT_VERIFIED;
	const struct checked_pmu *checked;
	const struct finding *finding;

	vec_for_each(checked, &check->pmus)
		worst = MAX(worst, pmu_verdict(checked));
	vec_for_each(finding, &check->metrics)
		if (finding->verdict == FAILED || !finding->has_no_test)
			worst = MAX(worst, finding->verdict);
	return worst;
}
