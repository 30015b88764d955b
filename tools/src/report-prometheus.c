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

#include "report.h"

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

static void print_families(FILE *out, const struct vec *plan)
{
	static const struct {
		const char *name;
		const char *help;
		size_t offset;
	} families[] = {
		{ "mmio_pmu_value", "A metric or event of one PMU over the latest interval.",
		  offsetof(struct result, value) },
		{ "mmio_pmu_measured_ratio", "The share of the interval that was counted.",
		  offsetof(struct result, share) },
		{ "mmio_pmu_interval_seconds", "The length of the interval.",
		  offsetof(struct result, seconds) },
	};
	const struct series *series;
	const struct row *row;

	for (size_t i = 0; i < ARRAY_LEN(families); i++) {
		print_heading(out, families[i].name, families[i].help);
		vec_for_each(series, plan)
			vec_for_each(row, &series->rows)
				print_sample(out, families[i].name, series, row->pmu->name,
					     *(double *)((char *)&row->result + families[i].offset));
	}
	print_heading(out, "mmio_pmu_overall_value", "A metric or event over all of its PMUs.");
	vec_for_each(series, plan)
		print_sample(out, "mmio_pmu_overall_value", series, "", series->total.value);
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
