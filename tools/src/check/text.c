// SPDX-License-Identifier: GPL-2.0-only
/* The results of a check, for people. */
#include <ctype.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "check/check.h"
#include "lib/text.h"

#define DIGITS		"0123456789"
#define HEX_DIGITS	DIGITS "abcdef"

/* PMUs of one kind, with the same results */
struct fold {
	const char *key;
	struct vec pmus;	/* struct checked_pmu */
};

/* On a terminal, replaces the last such line. The stream stderr would spell the escapes out. */
void show_progress(const char *fmt, ...)
{
	va_list args;

	if (!isatty(STDERR_FILENO))
		return;
	dprintf(STDERR_FILENO, "\r\033[K");
	va_start(args, fmt);
	vdprintf(STDERR_FILENO, fmt, args);
	va_end(args);
}

static void print_line(const char *label, const char *text)
{
	char *plain = printable(text);

	printf("  %-12s  %s\n", label, plain);
	free(plain);
}

static const char *label_of(const struct finding *finding)
{
	return finding->verdict == VERIFIED ? "passed" : verdict_names[finding->verdict];
}

/* @checks names the checks that share the finding's text. */
static void print_finding(const struct finding *finding, const char *checks, const char *remedy)
{
	const char *members = finding->verdict == FAILED ? strstr(finding->text, "; ") : NULL;
	int length = members ? members - finding->text : (int)strlen(finding->text);

	print_line(label_of(finding), format("%s: %.*s", checks, length, finding->text));
	if (remedy)
		print_line("", format("To do: %s", remedy));
	if (members)
		print_line("", format("In the table: %s", members + strlen("; ")));
}

static void print_all_findings(const struct vec *pmus)
{
	const struct checked_pmu *checked = pmus->at[0];
	const struct finding *finding;

	vec_for_each(finding, &checked->findings)
		print_finding(finding, finding->check, remedy_for(finding, pmus));
}

/* The first failure of each check */
static void print_failures(const struct vec *pmus)
{
	const struct checked_pmu *checked = pmus->at[0];
	const struct finding *finding;
	struct vec printed = {};

	vec_for_each(finding, &checked->findings) {
		if (finding->verdict != FAILED || vec_has_string(&printed, finding->check))
			continue;
		vec_add(&printed, finding->check);
		print_finding(finding, finding->check, remedy_for(finding, pmus));
	}
}

/* What could not be tried, with one line for each reason */
static void print_gaps(const struct vec *pmus)
{
	const struct checked_pmu *checked = pmus->at[0];
	const struct finding *finding, *other;
	struct vec printed = {};

	vec_for_each(finding, &checked->findings) {
		struct vec checks = {};

		if (finding->verdict != NOT_VERIFIED || vec_has_string(&printed, finding->text))
			continue;
		vec_add(&printed, finding->text);

		vec_for_each(other, &checked->findings)
			if (streq(other->text, finding->text))
				vec_add(&checks, other->check);
		print_finding(finding, vec_join(&checks, ", "), remedy_for(finding, pmus));
	}
}

/* PMUs that need attention are all named. */
static char *names_of(const struct vec *pmus, enum verdict verdict)
{
	const struct checked_pmu *checked, *first = pmus->at[0];
	struct vec names = {};

	if (verdict == VERIFIED && pmus->len > 2)
		return format("%s and %zu like it", first->pmu->name, pmus->len - 1);
	vec_for_each(checked, pmus)
		vec_add(&names, checked->pmu->name);
	return vec_join(&names, ", ");
}

/* The first of @pmus speaks for all. */
static void print_pmus(const struct vec *pmus, bool verbose)
{
	const struct checked_pmu *checked = pmus->at[0];
	const struct finding *gap = why_not_verified(checked);
	enum verdict verdict = pmu_verdict(checked);

	printf("%s: %s\n", printable(names_of(pmus, verdict)), verdict_names[verdict]);
	if (verbose || (verdict == VERIFIED && !checked->table_was_tried))
		print_all_findings(pmus);
	else if (verdict == FAILED)
		print_failures(pmus);
	else if (verdict == NOT_VERIFIED)
		print_finding(gap, gap->check, remedy_for(gap, pmus));
	else
		print_gaps(pmus);
}

/* Writes @text without its numbers, which may be addresses in hex. */
static void put_without_numbers(FILE *out, const char *text)
{
	while (*text) {
		size_t length = strspn(text, HEX_DIGITS);

		if (strcspn(text, DIGITS) < length && !isalpha((unsigned char)text[length]))
			text += length;
		else
			putc(*text++, out);
	}
}

static char *fold_key(const struct checked_pmu *checked)
{
	const struct finding *finding;
	size_t size;
	char *key;
	FILE *out = must(open_memstream(&key, &size));

	fprintf(out, "%s\n", checked->pmu->identifier);
	put_without_numbers(out, checked->pmu->name);
	vec_for_each(finding, &checked->findings) {
		fprintf(out, "\n%s %d ", finding->check, finding->verdict);
		if (finding->verdict != VERIFIED)
			put_without_numbers(out, finding->text);
	}
	fclose(out);
	return key;
}

/* With @verbose, each PMU has a fold of its own. */
static struct vec fold_pmus(const struct check *check, bool verbose)
{
	const struct checked_pmu *checked;
	struct vec folds = {};
	struct fold *fold;

	vec_for_each(checked, &check->pmus) {
		const char *key = verbose ? checked->pmu->name : fold_key(checked);

		vec_for_each(fold, &folds)
			if (streq(fold->key, key))
				break;
		if (!fold) {
			fold = zalloc(sizeof(*fold));
			fold->key = key;
			vec_add(&folds, fold);
		}
		vec_add(&fold->pmus, checked);
	}
	return folds;
}

static void print_metric(const struct check *check, const char *name, bool verbose)
{
	const struct finding *finding;

	printf("%s: %s\n", printable(name), verdict_names[metric_verdict(check, name)]);
	vec_for_each(finding, &check->metrics) {
		if (!streq(finding->check, name))
			continue;
		print_line(label_of(finding), finding->text);
		if (verbose && finding->answered.len)
			print_line("", format("Seen by %s", vec_join(&finding->answered, ", ")));
		if (finding->remedy)
			print_line("", format("To do: %s", finding->remedy));
	}
}

static void print_tally(const char *subject, const size_t *counts)
{
	printf("%s: %zu verified, %zu failed, %zu not verified\n", subject, counts[VERIFIED],
	       counts[FAILED], counts[NOT_VERIFIED]);
}

void print_verdicts(const struct check *check, bool verbose)
{
	struct vec folds = fold_pmus(check, verbose), metrics = metric_names(check);
	size_t pmu_counts[VERDICTS] = {}, metric_counts[VERDICTS] = {};
	const struct fold *fold;
	const char *name;

	vec_for_each(fold, &folds) {
		print_pmus(&fold->pmus, verbose);
		pmu_counts[pmu_verdict(fold->pmus.at[0])] += fold->pmus.len;
	}
	if (metrics.len)
		putchar('\n');
	vec_for_each(name, &metrics) {
		print_metric(check, name, verbose);
		metric_counts[metric_verdict(check, name)]++;
	}

	putchar('\n');
	print_tally("PMUs", pmu_counts);
	if (metrics.len)
		print_tally("Metrics", metric_counts);
}
