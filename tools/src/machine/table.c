// SPDX-License-Identifier: GPL-2.0-only
#include <stdio.h>
#include <stdlib.h>

#include "lib/util.h"
#include "machine/table.h"

#define MAX_TABLE_SIZE (1 << 20)

struct table table_read(const char *dir, const char *name)
{
	char *path = format("%s/%s", dir, name);
	FILE *file = fopen(path, "re");
	unsigned char *bytes;
	size_t size;

	free(path);
	if (!file)
		return (struct table){};
	bytes = must(malloc(MAX_TABLE_SIZE));
	size = fread(bytes, 1, MAX_TABLE_SIZE, file);
	fclose(file);
	return (struct table){ must(realloc(bytes, size + 1)), size };
}

struct table table_of_acpi(const char *name)
{
	return table_read(sysfs_path("firmware/acpi/tables"), name);
}

struct table table_part(const struct table *table, size_t offset, size_t size)
{
	if (!size || offset > table->size || size > table->size - offset)
		return (struct table){};
	return (struct table){ table->bytes + offset, size };
}

uint64_t table_number(const struct table *table, size_t offset, size_t size)
{
	struct table part = table_part(table, offset, size);
	uint64_t number = 0;

	while (part.size--)
		number = number << 8 | part.bytes[part.size];
	return number;
}
