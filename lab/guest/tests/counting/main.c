// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: counting [--facts | --distinct] [PATTERN | !PATTERN]...
 * A case is called PMU/topic.behaviour.
 */
#include <fnmatch.h>
#include <string.h>

#include "counting.h"

/* These show each fact of a table at work. The other cases test the core. */
static const char *const facts[] = {
	"sysfs.*", "names.*",
	"count.restart", "count.every_*", "count.another_starts", "count.bystander",
	"wrap.once", "wrap.between_reads", "wrap.seen_by_a_poll",
	"overflow.each_counter", "overflow.during_the_handler",
	"split.no_64bit_access", "split.carry_between_halves",
	"filter.passes_only_its_traffic", "filter.none_passes_everything",
	"filter.beside_the_unfiltered", "filter.leaves_nothing_behind",
	"shared_filter.conflict_in_a_group", "shared_filter.cycles_never_conflict",
	"group.full", "together.full_group", "refusal.every_*", "idle.counters_stop",
	"slice.all_at_once", "constraint.*",
};

/* A device that is just like an earlier one has only to be the right one. */
static bool shows_a_fact(const struct device *dev, const struct device_case *test)
{
	if (!strcmp(test->name, "count.once") || !strcmp(test->name, "sysfs.identity"))
		return true;
	for (unsigned int i = 0; i < ARRAY_SIZE(facts); i++)
		if (!fnmatch(facts[i], test->name, 0))
			return device_is_first_of_its_shape(dev);
	return false;
}

int main(int argc, char **argv)
{
	static const struct device_case *const tables[] = {
		sysfs_cases, count_cases, name_cases, sharing_cases, multiplex_cases,
		wrap_cases, overflow_cases, split_read_cases, filter_cases, shared_filter_cases,
		group_cases, together_cases, refusal_cases, cpu_cases, idle_cases,
		slice_cases, constraint_cases, NULL
	};

	if (argc > 1 && !strcmp(argv[1], "--facts"))
		return device_main_if(tables, shows_a_fact, argc - 1, argv + 1);
	return device_main(tables, argc, argv);
}
