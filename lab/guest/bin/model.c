// SPDX-License-Identifier: GPL-2.0-only
/* Control the device models from a shell. */
#include <err.h>
#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

static const char usage[] =
	"usage: model list\n"
	"       model inject {PMU EVENT COUNT [ATTRIBUTE=NUMBER]...}...\n"
	"       model flow {PMU EVENT PER_SECOND [ATTRIBUTE=NUMBER]...}...\n"
	"       model stats PMU [FIELD]\n"
	"       model clear|disarm|dirty|reset|idle PMU\n"
	"       model quirks|allow|trace|presence|reset-in-gap PMU NUMBER\n"
	"       model peek PMU OFFSET SIZE\n"
	"       model poke PMU OFFSET SIZE VALUE\n"
	"PMU is a name, a base address or \"all\". EVENT is the event's code.\n";

struct member {
	const char *name;
	size_t offset;
};

#define MEMBER(type, name) { #name, offsetof(struct type, name) }

static const struct member attributes[] = {
	MEMBER(model_traffic, slice), MEMBER(model_traffic, rank),
	MEMBER(model_traffic, bank), MEMBER(model_traffic, depth),
	MEMBER(model_traffic, partid), MEMBER(model_traffic, secure),
	MEMBER(model_traffic, source), MEMBER(model_traffic, destination),
	MEMBER(model_traffic, port), MEMBER(model_traffic, bdf),
	MEMBER(model_traffic, tag), MEMBER(model_traffic, tag2),
	{ }
};

static const struct member statistics[] = {
	MEMBER(model_stats, reads), MEMBER(model_stats, writes),
	MEMBER(model_stats, accesses64), MEMBER(model_stats, counter_reads),
	MEMBER(model_stats, longest_gap_ns), MEMBER(model_stats, cpus),
	MEMBER(model_stats, irq_raises), MEMBER(model_stats, faults),
	MEMBER(model_stats, last_cpu), MEMBER(model_stats, irq_level),
	MEMBER(model_stats, enabled), MEMBER(model_stats, armed),
	{ }
};

/* Commands whose arguments go into the request as they are. */
static const struct {
	const char *name;
	enum model_op op;
	int arguments;
} plain_commands[] = {
	{ "clear", MODEL_OP_CLEAR_STATS, 0 },
	{ "disarm", MODEL_OP_DISARM, 0 },
	{ "dirty", MODEL_OP_DIRTY, 0 },
	{ "reset", MODEL_OP_RESET, 0 },
	{ "idle", MODEL_OP_IDLE, 0 },
	{ "quirks", MODEL_OP_QUIRKS, 1 },
	{ "allow", MODEL_OP_ALLOW, 1 },
	{ "trace", MODEL_OP_TRACE, 1 },
	{ "presence", MODEL_OP_PRESENCE, 1 },
	{ "reset-in-gap", MODEL_OP_RESET_IN_GAP, 1 },
	{ "peek", MODEL_OP_PEEK, 2 },
	{ "poke", MODEL_OP_POKE, 3 },
	{ }
};

static int misused(void)
{
	fputs(usage, stderr);
	return 2;
}

static uint64_t number(const char *text)
{
	uint64_t value;
	char *end;

	errno = 0;
	value = strtoull(text, &end, 0);
	if (errno || end == text || *end || *text == '-')
		errx(2, "\"%s\" is not an unsigned 64-bit integer", text);
	return value;
}

static uint64_t *member(void *object, const struct member *list, const char *name)
{
	for (; list->name; list++)
		if (!strcmp(list->name, name))
			return object + list->offset;
	errx(2, "there is no \"%s\"", name);
}

static const struct model *first_named(const char *name)
{
	const struct model *m = model_by_pmu(name);

	if (!strcmp(name, "all"))
		return model_at(0);
	if (!strncmp(name, "0x", 2))
		m = model_by_base(number(name));
	if (!m)
		errx(2, "no model is called \"%s\"; see \"model list\"", name);
	return m;
}

static const struct model *next_named(const struct model *m, const char *name)
{
	return strcmp(name, "all") ? NULL : model_at(m->index + 1);
}

static int list(void)
{
	for_each_model(m) {
		const struct model_info *info = &m->info;

		printf("%s %s %s %#lx %u %u %u %u %d\n", info->kind,
		       *info->variant ? info->variant : "-", *info->pmu ? info->pmu : "-",
		       info->base, info->counters, info->fixed_counters, info->width,
		       info->slices, info->irq);
	}
	return 0;
}

static int send_traffic(char **words, bool flow)
{
	do {
		struct model_traffic traffic = { };
		const char *name = words[0];

		if (!name || !words[1] || !words[2])
			return misused();
		traffic.event = number(words[1]);
		traffic.count = number(words[2]);
		for (words += 3; *words && strchr(*words, '='); words++) {
			char *value = *words;
			const char *attribute = strsep(&value, "=");

			*member(&traffic, attributes, attribute) = number(value);
			if (!strcmp(attribute, "slice"))
				traffic.placement = MODEL_ONE_SLICE;
		}
		for (const struct model *m = first_named(name); m; m = next_named(m, name)) {
			if (flow)
				model_flow_start(m, MODEL_PER_SECOND, &traffic);
			else
				model_inject_traffic(m, &traffic);
		}
	} while (*words);
	return 0;
}

static int print_stats(const char *name, const char *field)
{
	for (const struct model *m = first_named(name); m; m = next_named(m, name)) {
		struct model_stats stats = model_stats(m);

		/* The shell sees one total of all kinds. */
		stats.faults[0] = model_faults(m);
		if (field)
			printf("%ld\n", *member(&stats, statistics, field));
		for (const struct member *each = statistics; !field && each->name; each++)
			printf("%s %ld\n", each->name, *member(&stats, statistics, each->name));
	}
	return 0;
}

static int call(enum model_op op, const char *name, char **arguments)
{
	for (const struct model *m = first_named(name); m; m = next_named(m, name)) {
		struct model_request request = { .op = op, .model = m->index };

		for (int i = 0; arguments[i]; i++)
			request.arg[i] = number(arguments[i]);
		model_call(&request);
		if (op == MODEL_OP_PEEK)
			printf("%#lx\n", request.result);
	}
	return 0;
}

int main(int argc, char **argv)
{
	const char *command = argc > 1 ? argv[1] : "";

	if (!strcmp(command, "list") && argc == 2)
		return list();
	if (!strcmp(command, "inject") || !strcmp(command, "flow"))
		return send_traffic(argv + 2, !strcmp(command, "flow"));
	if (!strcmp(command, "stats") && (argc == 3 || argc == 4))
		return print_stats(argv[2], argv[3]);
	for (int i = 0; plain_commands[i].name; i++)
		if (!strcmp(command, plain_commands[i].name) &&
		    argc == 3 + plain_commands[i].arguments)
			return call(plain_commands[i].op, argv[2], argv + 3);
	return misused();
}
