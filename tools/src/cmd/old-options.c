// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cmd/options.h"
#include "lib/util.h"

long option_number(const char *option, long least)
{
	char *end;
	long number = strtol(optarg, &end, 10);

	if (end == optarg || *end || number < least || number > INT_MAX)
		errx(EXIT_USAGE, "%s takes a whole number from %ld to %d, not '%s'",
		     option, least, INT_MAX, optarg);
	return number;
}

void exit_wrong_option(int code, const char *word, const struct option *known)
{
	struct vec names = {};

	if (code == ':')
		errx(EXIT_USAGE, "%s needs a value", word);
	if (starts_with(word, "--") && optopt)
		errx(EXIT_USAGE, "%.*s takes no value", (int)strcspn(word, "="), word);
	if (optopt)
		errx(EXIT_USAGE, "unknown option '-%c'; see 'mmio-pmu --help'", optopt);
	for (; known->name; known++)
		vec_add(&names, format("--%s", known->name));
	errx(EXIT_USAGE, "unknown option '%s'%s", word, suggest(word, &names));
}

int next_option(int argc, char **argv, const char *letters, const struct option *known,
		struct vec *operands)
{
	char *in_order = format("-:%s", letters);
	static bool has_name;
	int option, word;

	do {
		word = optind ?: 1;
		option = getopt_long(argc, argv, in_order, known, NULL);
		if (option == 1 && has_name)
			vec_add(operands, optarg);
		has_name |= option == 1;
	} while (option == 1);
	free(in_order);
	if (option == ':' || option == '?')
		exit_wrong_option(option, argv[word], known);
	while (option == -1 && optind < argc)
		vec_add(operands, argv[optind++]);
	return option;
}
