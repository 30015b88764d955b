/* SPDX-License-Identifier: GPL-2.0-only */
/* Binary files of firmware's, which may be cut short or absurd. */
#ifndef TABLE_H
#define TABLE_H

#include <stddef.h>
#include <stdint.h>

struct table {
	const unsigned char *bytes;
	size_t size;
};

/* Empty if the file cannot be read, as most of them can only by root. */
struct table table_read(const char *dir, const char *name);
/* Of firmware/acpi/tables. */
struct table table_of_acpi(const char *name);

/* The part of @table at @offset. Empty unless all of it is inside. */
struct table table_part(const struct table *table, size_t offset, size_t size);
/* Little-endian. Beyond the table's end it is 0. */
uint64_t table_number(const struct table *table, size_t offset, size_t size);

#endif
