// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "serve/samples.h"

/* The text format wants all samples of a family together. */
struct family_samples {
	char *name;
	char *heading;
	struct vec samples;
};

static int compare_families(const void *a, const void *b)
{
	const struct family_samples * const *first = a, * const *second = b;

	return strcmp((*first)->name, (*second)->name);
}

static struct family_samples *find_family(struct samples *samples, const struct family *family)
{
	struct family_samples *found = map_get(&samples->family_names, family->name);
	const char *type = ends_with(family->name, "_total") ? "counter" : "gauge";

	if (found)
		return found;
	found = zalloc(sizeof(*found));
	found->name = must(strdup(family->name));
	found->heading = format("# HELP %s %s\n# TYPE %s %s\n", family->name, family->help,
				family->name, type);
	map_set(&samples->family_names, found->name, found);
	vec_add(&samples->families, found);
	qsort(samples->families.at, samples->families.len, sizeof(found), compare_families);
	return found;
}

struct sample *samples_find(struct samples *samples, const struct family *family,
			    const char *labels)
{
	char *text = format(*labels ? "%s{%s}" : "%s%s", family->name, labels);
	struct sample *sample = map_get(&samples->sample_texts, text);

	if (sample) {
		free(text);
		return sample;
	}
	sample = zalloc(sizeof(*sample));
	sample->samples = samples;
	sample->text = text;
	map_set(&samples->sample_texts, text, sample);
	vec_add(&find_family(samples, family)->samples, sample);
	return sample;
}

void sample_set(struct sample *sample, double value)
{
	sample->value = value;
	sample->round = sample->samples->round;
}

/*
 * rate() reads a counter that stands still, or has no sample, as less traffic. So during a gap
 * the sample is NaN, which leaves no rate for a window that starts or ends there. For windows
 * that span the gap, it is filled at the lower of the rates on its two sides.
 */
void sample_count(struct sample *sample, double amount, double seconds)
{
	double rate = amount / seconds;

	if (!isfinite(rate) || rate < 0) {
		sample->gap += seconds;
		sample_set(sample, NAN);
		return;
	}
	sample->total += amount + sample->gap * fmin(sample->rate, rate);
	sample->rate = rate;
	sample->gap = 0;
	sample_set(sample, sample->total);
}

/* Printing a double costs several times more, and a fraction beyond twelve digits tells nothing. */
static bool prints_as_integer(double value)
{
	if (fabs(value) >= 1e18)
		return false;
	return value == floor(value) || fabs(value) >= 1e12;
}

static void print_sample(FILE *out, const struct sample *sample)
{
	if (sample->note)
		fprintf(out, "# Note: %s\n", sample->note);
	fputs(sample->text, out);
	if (isnan(sample->value))
		fputs(" NaN\n", out);
	else if (prints_as_integer(sample->value))
		fprintf(out, " %lld\n", llround(sample->value));
	else
		fprintf(out, " %.15g\n", sample->value);
}

static void print_family(FILE *out, const struct family_samples *family, unsigned long round)
{
	const struct sample *sample;
	bool first = true;

	vec_for_each(sample, &family->samples) {
		if (sample->round != round)
			continue;
		if (first)
			fputs(family->heading, out);
		first = false;
		print_sample(out, sample);
	}
}

char *samples_text(const struct samples *samples)
{
	const struct family_samples *family;
	size_t size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	vec_for_each(family, &samples->families)
		print_family(out, family, samples->round);
	fclose(out);
	return must(text);
}
