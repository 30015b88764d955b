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
	"       model clear|disarm|dirty|reset|idle|die|revive|mend PMU\n"
	"       model flaw PMU FLAW [NUMBER]\n"
	"       model flaws\n"
	"       model trace PMU on|off\n"
	"       model quirks|allow|presence|reset-in-gap PMU NUMBER\n"
	"       model peek PMU OFFSET SIZE\n"
	"       model poke PMU OFFSET SIZE VALUE\n"
	"PMU is a name, a base address or \"all\". EVENT is the event's code.\n";

struct member {
	const char *name;
	size_t offset;
};

#define MEMBER(type, name) { #name, offsetof(struct type, name) }

static const struct member statistics[] = {
	MEMBER(model_stats, reads), MEMBER(model_stats, writes),
	MEMBER(model_stats, accesses64), MEMBER(model_stats, counter_reads),
	MEMBER(model_stats, longest_gap_ns), MEMBER(model_stats, cpus),
	MEMBER(model_stats, irq_raises), MEMBER(model_stats, faults),
	MEMBER(model_stats, last_cpu), MEMBER(model_stats, irq_level),
	MEMBER(model_stats, enabled), MEMBER(model_stats, armed),
	MEMBER(model_stats, uncounted),
	{ }
};

static const char *const flaws[MODEL_FLAWS] = {
	[MODEL_FLAW_DEAD_COUNTER] = "dead-counter",
	[MODEL_FLAW_DEAD_SLICE] = "dead-slice",
	[MODEL_FLAW_DEAD_INTERRUPT] = "dead-interrupt",
	[MODEL_FLAW_STUCK_GATE] = "stuck-gate",
	[MODEL_FLAW_STUCK_GLOBAL_GATE] = "stuck-global-gate",
	[MODEL_FLAW_SELECT_CLEARS] = "select-clears",
	[MODEL_FLAW_STOP_CLEARS] = "stop-clears",
	[MODEL_FLAW_SATURATES] = "saturates",
	[MODEL_FLAW_WRAPS] = "wraps",
	[MODEL_FLAW_NARROW] = "narrow",
	[MODEL_FLAW_COUNTS_DOUBLE] = "counts-double",
	[MODEL_FLAW_SELECTOR_ALIAS] = "selector-alias",
	[MODEL_FLAW_SELECTOR_READS_ZERO] = "selector-reads-zero",
	[MODEL_FLAW_FILTER_READS_ZERO] = "filter-reads-zero",
	[MODEL_FLAW_FILTER_IGNORED] = "filter-ignored",
	[MODEL_FLAW_SELECT_CLEARS_OTHERS] = "select-clears-others",
	[MODEL_FLAW_SELECT_NEEDS_STOP] = "select-needs-stop",
	[MODEL_FLAW_LATE_FLAG] = "late-flag",
	[MODEL_FLAW_STRAY_STATUS] = "stray-status",
};

/* Commands whose arguments go into the request as they are. */
static const struct {
	const char *name;
	enum model_op op;
	int arguments;
	uint64_t implied;	/* the argument of a command that takes none */
} plain_commands[] = {
	{ "clear", MODEL_OP_CLEAR_STATS, 0, 0 },
	{ "disarm", MODEL_OP_DISARM, 0, 0 },
	{ "dirty", MODEL_OP_DIRTY, 0, 0 },
	{ "reset", MODEL_OP_RESET, 0, 0 },
	{ "idle", MODEL_OP_IDLE, 0, 0 },
	{ "quirks", MODEL_OP_QUIRKS, 1, 0 },
	{ "allow", MODEL_OP_ALLOW, 1, 0 },
	{ "trace", MODEL_OP_TRACE, 1, 0 },
	{ "presence", MODEL_OP_PRESENCE, 1, 0 },
	{ "reset-in-gap", MODEL_OP_RESET_IN_GAP, 1, 0 },
	{ "mend", MODEL_OP_MEND, 0, 0 },
	{ "die", MODEL_OP_PRESENCE, 0, MODEL_DEAD },
	{ "revive", MODEL_OP_PRESENCE, 0, MODEL_PRESENT },
	{ "peek", MODEL_OP_PEEK, 2, 0 },
	{ "poke", MODEL_OP_POKE, 3, 0 },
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

	if (!strcmp(text, "on") || !strcmp(text, "off"))
		return !strcmp(text, "on");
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

static void set_attribute(const struct model *m, struct model_traffic *traffic, const char *word)
{
	const char *value = strchr(word, '=');
	const char *name = strndupa(word, value - word);

	if (!model_traffic_set(m, traffic, name, number(value + 1)))
		errx(2, "the traffic of %s has no \"%s\"", m->info.kind, name);
}

static int send_traffic(char **words, bool flow)
{
	do {
		const char *name = words[0];
		char **end = words + 3;

		if (!name || !words[1] || !words[2])
			return misused();
		while (*end && strchr(*end, '='))
			end++;
		for (const struct model *m = first_named(name); m; m = next_named(m, name)) {
			struct model_traffic traffic = {
				.event = number(words[1]),
				.count = number(words[2]),
			};

			for (char **word = words + 3; word < end; word++)
				set_attribute(m, &traffic, *word);
			if (flow)
				model_flow_start(m, MODEL_PER_SECOND, &traffic);
			else
				model_inject_traffic(m, &traffic);
		}
		words = end;
	} while (*words);
	return 0;
}

static int plant(const char *name, const char *flaw_name, const char *argument)
{
	enum model_flaw flaw = 0;

	while (flaw < MODEL_FLAWS && strcmp(flaws[flaw], flaw_name))
		flaw++;
	if (flaw == MODEL_FLAWS)
		errx(2, "there is no flaw \"%s\"; see \"model flaws\"", flaw_name);
	for (const struct model *m = first_named(name); m; m = next_named(m, name))
		model_plant(m, flaw, argument ? number(argument) : MODEL_EVERY);
	return 0;
}

static int list_flaws(void)
{
	for (enum model_flaw flaw = 0; flaw < MODEL_FLAWS; flaw++)
		puts(flaws[flaw]);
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

static int call(enum model_op op, uint64_t implied, const char *name, char **arguments)
{
	for (const struct model *m = first_named(name); m; m = next_named(m, name)) {
		struct model_request request = { .op = op, .model = m->index, .arg = { implied } };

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
	if (!strcmp(command, "flaw") && (argc == 4 || argc == 5))
		return plant(argv[2], argv[3], argv[4]);
	if (!strcmp(command, "flaws") && argc == 2)
		return list_flaws();
	for (int i = 0; plain_commands[i].name; i++)
		if (!strcmp(command, plain_commands[i].name) &&
		    argc == 3 + plain_commands[i].arguments)
			return call(plain_commands[i].op, plain_commands[i].implied, argv[2],
				    argv + 3);
	return misused();
}
