// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/options.h"
#include "measure/plan.h"
#include "measure/session.h"

enum {
	OPTION_METRICS = 0x100,
	OPTION_LABELS,
	OPTION_DEVICE,
	OPTION_PER_SLICE,
	OPTION_PER_DEVICE,
};

void usage_error(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	verrx(EXIT_USAGE, fmt, args);
}

long whole_number(const char *option, const char *text, long least)
{
	char *end;
	long number = strtol(text, &end, 10);

	if (end == text || *end || number < least || number > INT_MAX)
		usage_error("%s takes a whole number from %ld to %d, not '%s'",
			    option, least, INT_MAX, text);
	return number;
}

static error_t parse_session_option(int key, char *arg, struct argp_state *state)
{
	struct session_options *options = state->input;

	switch (key) {
	case OPTION_METRICS:
		vec_add(&options->metric_paths, arg);
		return 0;
	case OPTION_LABELS:
		vec_add(&options->label_paths, arg);
		return 0;
	case OPTION_PER_SLICE:
		options->per_slice = true;
		return 0;
	case OPTION_PER_DEVICE:
		options->per_device = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp metrics_argp = {
	.options = (const struct argp_option[]){
		{ "metrics", OPTION_METRICS, "PATH", 0, "also read this metric file or folder", 0 },
		{}
	},
	.parser = parse_session_option,
};

const struct argp labels_argp = {
	.options = (const struct argp_option[]){
		{ "labels", OPTION_LABELS, "FILE", 0, "also read PMUs' labels and places", 0 },
		{}
	},
	.parser = parse_session_option,
};

const struct argp per_slice_argp = {
	.options = (const struct argp_option[]){
		{ "per-slice", OPTION_PER_SLICE, NULL, 0, "measure each slice of a PMU", 0 },
		{}
	},
	.parser = parse_session_option,
};

const struct argp per_device_argp = {
	.options = (const struct argp_option[]){
		{ "per-device", OPTION_PER_DEVICE, NULL, 0, "measure each PCI device", 0 },
		{}
	},
	.parser = parse_session_option,
};

static error_t parse_request(int key, char *arg, struct argp_state *state)
{
	struct session_options *options = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = options;
		state->child_inputs[1] = options;
		return 0;
	case ARGP_KEY_ARG:
		vec_add(&options->requests, arg);
		return 0;
	case 'e':
		split_requests(arg, &options->requests);
		return 0;
	case OPTION_DEVICE:
		vec_add(&options->devices, arg);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

const struct argp requests_argp = {
	.options = (const struct argp_option[]){
		{ "event", 'e', "NAME,...", 0, "measure these too, as perf's -e lists them", 0 },
		{ "device", OPTION_DEVICE, "DEVICE", 0,
		  "measure only this PCI address, network interface or disk", 0 },
		{}
	},
	.parser = parse_request,
	.children = (const struct argp_child[]){
		{ .argp = &metrics_argp }, { .argp = &labels_argp }, {}
	},
};

static error_t parse_pace(int key, char *arg, struct argp_state *state)
{
	struct pace *pace = state->input;

	if (key == 'I')
		pace->interval_ms = whole_number("--interval", arg, pace->least_ms);
	else if (key == 'n')
		pace->count = whole_number("--count", arg, 1);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

const struct argp pace_argp = {
	.options = (const struct argp_option[]){
		{ "interval", 'I', "MS", 0, "read the counters every MS milliseconds", 0 },
		{ "count", 'n', "N", 0, "stop after N intervals", 0 },
		{}
	},
	.parser = parse_pace,
};

static void add_long_options(const struct argp *argp, struct vec *names)
{
	for (const struct argp_option *each = argp->options; each && (each->name || each->doc);
	     each++)
		if (each->name)
			vec_add(names, format("--%s", each->name));
	for (const struct argp_child *child = argp->children; child && child->argp; child++)
		add_long_options(child->argp, names);
}

/* After argp's own message. */
static void suggest_option(const struct argp_state *state)
{
	const char *word = state->argv[state->next - 1], *hint;
	char *typed = must(strndup(word, strcspn(word, "=")));
	struct vec names = {};

	add_long_options(state->root_argp, &names);
	if (!starts_with(typed, "--") || vec_has_string(&names, typed))
		return;
	hint = suggest(typed, &names);
	if (*hint)
		warnx("%s", hint + strspn(hint, "; "));
}

static error_t parse_common(int key, char *arg __attribute__((unused)), struct argp_state *state)
{
	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = state->input;
		/* argp would advise --usage, which is not offered. */
		state->err_stream = NULL;
		return 0;
	case 'h':
		argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
		exit(EXIT_SUCCESS);
	case 'V':
		puts("mmio-pmu " VERSION);
		exit(EXIT_SUCCESS);
	case ARGP_KEY_ERROR:
		suggest_option(state);
		usage_error("see '%s --help'", state->name);
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

void options_parse(const struct argp *argp, int argc, char **argv, void *input)
{
	const struct argp root = {
		.options = (const struct argp_option[]){
			{ "help", 'h', NULL, 0, "show this help", -1 },
			{ "version", 'V', NULL, OPTION_HIDDEN, NULL, -1 },
			{}
		},
		.parser = parse_common,
		.children = (const struct argp_child[]){ { .argp = argp }, {} },
	};
	int unparsed;

	argv[1] = format("mmio-pmu %s", argv[1]);
	argp_parse(&root, argc - 1, argv + 1, ARGP_IN_ORDER | ARGP_NO_EXIT | ARGP_NO_HELP,
		   &unparsed, input);
	if (unparsed < argc - 1)
		usage_error("%s does not take '%s'", argv[1], argv[unparsed + 1]);
}
