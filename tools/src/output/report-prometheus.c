// SPDX-License-Identifier: GPL-2.0-only
/*
 * A file for node_exporter's textfile collector. Metric names are free text,
 * so they are labels. Totals have a family of their own, so that sum() does
 * not count them twice.
 */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "output/report.h"

static void print_label(FILE *out, const char *name, const char *value)
{
	if (!*value)
		return;
	fprintf(out, "%s=\"", name);
	for (; *value; value++) {
		if (strchr("\\\"\n", *value))
			fputc('\\', out);
		fputc(*value == '\n' ? 'n' : *value, out);
	}
	fputc('"', out);
}

/* A missing value has no sample. */
static void print_sample(FILE *out, const char *family, const struct series *series,
			 const char *pmu, double value)
{
	if (isnan(value))
		return;
	fputs(family, out);
	print_label(out, "{metric", series->metric->name);
	print_label(out, ",filter", series->filter);
	print_label(out, ",pmu", pmu);
	print_label(out, ",unit", series->metric->unit);
	print_label(out, ",assumption", series->assumption);
	fprintf(out, "} %.15g\n", value);
}

static void print_heading(FILE *out, const char *family, const char *help)
{
	fprintf(out, "# HELP %s %s\n# TYPE %s gauge\n", family, help, family);
}

/*
 * Two kinds of PMU can each have a metric of one name. The collector drops a
 * file that repeats a set of labels, so each total then names its first PMU.
 */
static const char *overall_pmu(const struct vec *plan, const struct series *series)
{
	const struct row *first = series->rows.at[0];
	const struct series *other;

	vec_for_each(other, plan)
		if (other != series && streq(other->label, series->label))
			return first->pmu->name;
	return "";
}

static void print_rows(FILE *out, const struct vec *plan, const char *family, size_t member,
		       const char *help)
{
	const struct series *series;
	const struct row *row;

	print_heading(out, family, help);
	vec_for_each(series, plan)
		vec_for_each(row, &series->rows)
			print_sample(out, family, series, row->pmu->name,
				     *(const double *)((const char *)&row->result + member));
}

static void print_families(FILE *out, const struct vec *plan)
{
	const struct series *series;

	print_rows(out, plan, "mmio_pmu_value", offsetof(struct result, value),
		   "A metric or event of one PMU over the latest interval.");
	print_rows(out, plan, "mmio_pmu_measured_ratio", offsetof(struct result, share),
		   "The share of the interval that was counted.");
	print_rows(out, plan, "mmio_pmu_interval_seconds", offsetof(struct result, seconds),
		   "The length of the interval.");
	print_heading(out, "mmio_pmu_overall_value", "A metric or event over all of its PMUs.");
	vec_for_each(series, plan)
		print_sample(out, "mmio_pmu_overall_value", series, overall_pmu(plan, series),
			     series->total.value);
}

/* The collector reads only *.prom, so it never sees this file. */
static FILE *create_draft(const char *path, char **draft)
{
	int fd;

	*draft = format("%s.XXXXXX", path);
	fd = mkstemp(*draft);
	/* The exporter runs as another user. */
	if (fd < 0 || fchmod(fd, 0644))
		err(EXIT_FAILURE, "cannot write %s", path);
	return must(fdopen(fd, "w"));
}

/* Fails before a long measurement rather than after it. */
void prometheus_check(const char *path)
{
	struct stat status;
	char *draft;

	if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		errx(EXIT_FAILURE, "cannot replace %s: it is not a regular file", path);
	fclose(create_draft(path, &draft));
	unlink(draft);
	free(draft);
}

void prometheus_replace(const char *path, const struct vec *plan)
{
	char *draft;
	FILE *out = create_draft(path, &draft);

	print_families(out, plan);
	if (ferror(out) || fclose(out) || rename(draft, path)) {
		warn("cannot write %s", path);
		unlink(draft);
		exit(EXIT_FAILURE);
	}
	free(draft);
}
