// SPDX-License-Identifier: GPL-2.0-only
/* The results of a check, as text and as JSON. */
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "check/check.h"
#include "lib/text.h"

const char *const verdict_names[VERDICTS] = { "passed", "failed", "not testable" };

struct finding *add_finding(struct vec *findings, const char *check, enum verdict verdict,
			    const char *text)
{
	struct finding *finding = zalloc(sizeof(*finding));

	*finding = (struct finding){ check, verdict, text, .node = -1, .ratio = NAN };
	vec_add(findings, finding);
	return finding;
}

static size_t count_in(const struct vec *findings, enum verdict verdict)
{
	const struct finding *finding;
	size_t count = 0;

	vec_for_each(finding, findings)
		count += finding->verdict == verdict;
	return count;
}

size_t count_findings(const struct check *check, enum verdict verdict)
{
	size_t count = count_in(&check->metrics, verdict);
	const struct checked_pmu *checked;

	vec_for_each(checked, &check->pmus)
		count += count_in(&checked->findings, verdict);
	return count;
}

/* On a terminal, replaces the last such line. */
void show_progress(const char *fmt, ...)
{
	va_list args;

	if (!isatty(STDERR_FILENO))
		return;
	fputs("\r\033[K", stderr);
	va_start(args, fmt);
	vfprintf(stderr, fmt, args);
	va_end(args);
}

static void print_section(const char *title, const struct vec *findings, int width)
{
	const struct finding *finding;

	if (!findings->len)
		return;
	puts(title);
	vec_for_each(finding, findings) {
		char *text = printable(finding->text);

		printf("  %-12s  %-*s  %s\n", verdict_names[finding->verdict], width,
		       finding->check, text);
		free(text);
	}
	putchar('\n');
}

void print_findings(const struct check *check)
{
	const struct checked_pmu *checked;

	vec_for_each(checked, &check->pmus)
		print_section(checked->pmu->name, &checked->findings, 16);
	print_section("Metrics", &check->metrics, sizeof(MEMORY_WRITE_BANDWIDTH) - 1);
	printf("%zu passed, %zu failed, %zu not testable\n", count_findings(check, PASSED),
	       count_findings(check, FAILED), count_findings(check, NOT_TESTABLE));
}

static json_t *list_json(const struct vec *findings, bool of_metrics)
{
	const struct finding *finding;
	json_t *list = json_array();

	vec_for_each(finding, findings) {
		json_t *entry = json_pack("{ss ss so}", "check", finding->check,
					  "result", verdict_names[finding->verdict],
					  "text", json_text_or_null(finding->text));
		json_t *ratio = isnan(finding->ratio) ? json_null() : json_real(finding->ratio);

		if (of_metrics) {
			json_object_set_new(entry, "node", json_index_or_null(finding->node));
			json_object_set_new(entry, "ratio", ratio);
			json_object_set_new(entry, "pmus", json_texts(&finding->answered));
		}
		json_array_append_new(list, entry);
	}
	return list;
}

static json_t *pmu_json(const struct checked_pmu *checked)
{
	return json_pack("{ss sf so so}", "name", checked->pmu->name, "seconds", checked->seconds,
			 "ids", json_texts(&checked->ids),
			 "checks", list_json(&checked->findings, false));
}

json_t *findings_json(const struct check *check)
{
	const struct checked_pmu *checked;
	json_t *pmus = json_array();

	vec_for_each(checked, &check->pmus)
		json_array_append_new(pmus, pmu_json(checked));
	return json_pack("{si sI sI sI so so}", "version", 1,
			 "passed", (json_int_t)count_findings(check, PASSED),
			 "failed", (json_int_t)count_findings(check, FAILED),
			 "not_testable", (json_int_t)count_findings(check, NOT_TESTABLE),
			 "pmus", pmus, "metrics", list_json(&check->metrics, true));
}
