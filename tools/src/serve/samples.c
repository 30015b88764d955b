// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <search.h>
#include <stdio.h>
#include <string.h>

#include "lib/util.h"
#include "serve/samples.h"

struct sample {
	struct family family;
	const char *labels;
	double value;
	unsigned long round;
};

struct printer {
	FILE *out;
	unsigned long round;
	const char *family;
};

static int compare(const void *a, const void *b)
{
	const struct sample *first = a, *second = b;

	return strcmp(first->family.name, second->family.name) ?:
	       strcmp(first->labels, second->labels);
}

static struct sample *find(struct samples *samples, const struct family *family, const char *labels)
{
	struct sample key = { .family = *family, .labels = labels }, *sample;
	struct sample **found = tfind(&key, &samples->tree, compare);

	if (found)
		return *found;
	sample = zalloc(sizeof(*sample));
	sample->family.name = must(strdup(family->name));
	sample->family.help = must(strdup(family->help));
	sample->family.kind = family->kind;
	sample->labels = must(strdup(labels));
	must(tsearch(sample, &samples->tree, compare));
	return sample;
}

bool samples_put(struct samples *samples, const struct family *family, const char *labels,
		 double value)
{
	struct sample *sample = find(samples, family, labels);

	if (sample->round == samples->round)
		return false;
	sample->round = samples->round;
	/* A formula that subtracts can come out below zero, which would read as a restart. */
	sample->value = family->kind == FAMILY_COUNTER ? sample->value + fmax(value, 0) : value;
	return true;
}

static void print_sample(const void *node, VISIT visit, void *context)
{
	const struct sample *sample = *(struct sample * const *)node;
	const struct family *family = &sample->family;
	struct printer *printer = context;
	bool current = sample->round == printer->round;

	if ((visit != postorder && visit != leaf) || (!current && family->kind != FAMILY_PRESENCE))
		return;
	if (!streq(family->name, printer->family))
		fprintf(printer->out, "# HELP %s %s\n# TYPE %s %s\n", family->name, family->help,
			family->name, family->kind == FAMILY_COUNTER ? "counter" : "gauge");
	printer->family = family->name;
	fprintf(printer->out, *sample->labels ? "%s{%s} %.15g\n" : "%s%s %.15g\n",
		family->name, sample->labels, current ? sample->value : 0);
}

char *samples_text(const struct samples *samples)
{
	struct printer printer = { .round = samples->round, .family = "" };
	size_t size;
	char *text;

	printer.out = must(open_memstream(&text, &size));
	twalk_r(samples->tree, print_sample, &printer);
	fclose(printer.out);
	return must(text);
}
