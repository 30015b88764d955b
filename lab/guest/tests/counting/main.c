// SPDX-License-Identifier: GPL-2.0-only
/* Usage: counting [PATTERN | !PATTERN]...; a case is called PMU/topic.behaviour. */
#include "counting.h"

int main(int argc, char **argv)
{
	static const struct device_case *const tables[] = {
		sysfs_cases, count_cases, name_cases, sharing_cases, multiplex_cases,
		wrap_cases, overflow_cases, split_read_cases, filter_cases, shared_filter_cases,
		group_cases, together_cases, refusal_cases, cpu_cases, idle_cases, NULL
	};

	return device_main(tables, argc, argv);
}
