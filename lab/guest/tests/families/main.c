// SPDX-License-Identifier: GPL-2.0-only
/*
 * Usage: families [PATTERN | !PATTERN]...
 * The lab links in the cases.c of every folder in lab/families/ and lab/shapes/.
 */
#include <fnmatch.h>
#include <string.h>

#include "families.h"

static const struct device_case **tables;
static const char **kinds;
static unsigned int table_count;

void family_register(const char *kind, const struct device_case *table)
{
	tables = grow(tables, table_count + 1, sizeof(*tables));
	kinds = grow(kinds, table_count, sizeof(*kinds));
	kinds[table_count] = kind;
	tables[table_count++] = table;
	tables[table_count] = NULL;
}

bool is_first(const struct device *dev)
{
	return dev->model == model_by_kind(dev->model->info.kind, 0);
}

bool is_ours(const struct device *dev)
{
	(void)dev;
	return !drivers_in_tree();
}

bool is_our_first(const struct device *dev)
{
	return is_ours(dev) && is_first(dev);
}

bool is_variant(const struct device *dev, const char *variant)
{
	return !strcmp(dev->model->info.variant, variant);
}

static bool is_for_its_kind(const struct device *dev, const struct device_case *test)
{
	for (unsigned int i = 0; i < table_count; i++)
		for (const struct device_case *each = tables[i]; each->name; each++)
			if (each == test)
				return !fnmatch(kinds[i], dev->model->info.kind, 0);
	return false;
}

int main(int argc, char **argv)
{
	return device_main_if(tables, is_for_its_kind, argc, argv);
}
