// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "machine/smbios.h"

#define HEADER_TYPE		0x00
#define HEADER_LENGTH		0x01
#define HEADER_HANDLE		0x02
#define HEADER_SIZE		4

#define TYPE_ARRAY		16
#define TYPE_DEVICE		17
#define TYPE_END		127

#define ARRAY_USE		0x05
#define USE_SYSTEM_MEMORY	3

#define DEVICE_ARRAY		0x04
#define DEVICE_DATA_WIDTH	0x0a
#define DEVICE_SIZE		0x0c
#define DEVICE_LOCATOR		0x10
#define DEVICE_BANK		0x11
#define DEVICE_RATED		0x15
#define DEVICE_CONFIGURED	0x20
#define DEVICE_RATED_32		0x54
#define DEVICE_CONFIGURED_32	0x58

#define NO_VALUE		0xffff
#define MAX_SLOTS		1024

/* A structure's fixed part, and the strings that follow it with their two final zeroes. */
struct structure {
	struct table fixed, strings;
};

/* Reads the one at @offset, and moves that on. False if it is cut short. */
static bool next_structure(const struct table *dmi, size_t *offset, struct structure *structure)
{
	size_t length = table_number(dmi, *offset + HEADER_LENGTH, 1);
	const unsigned char *start, *end;

	structure->fixed = table_part(dmi, *offset, length);
	if (structure->fixed.size < HEADER_SIZE)
		return false;
	start = structure->fixed.bytes + length;
	end = memmem(start, dmi->size - *offset - length, "\0", 2);
	if (!end)
		return false;
	structure->strings = (struct table){ start, end + 2 - start };
	*offset += length + structure->strings.size;
	return true;
}

static unsigned int type_of(const struct structure *structure)
{
	return table_number(&structure->fixed, HEADER_TYPE, 1);
}

/* The field holds the string's number, from 1. */
static char *string_at(const struct structure *structure, size_t field)
{
	const char *text = (const char *)structure->strings.bytes;
	unsigned int number = table_number(&structure->fixed, field, 1);

	if (!number)
		return must(strdup(""));
	while (*text && --number)
		text += strlen(text) + 1;
	return must(strdup(text));
}

static unsigned long speed_at(const struct structure *structure, size_t field, size_t wide_field)
{
	unsigned long speed = table_number(&structure->fixed, field, 2);

	if (speed == NO_VALUE)
		return table_number(&structure->fixed, wide_field, 4);
	return speed;
}

/* An array may be flash or video memory. */
static bool is_system_memory(const struct table *dmi, unsigned long array)
{
	struct structure each;
	size_t offset = 0;

	while (next_structure(dmi, &offset, &each))
		if (type_of(&each) == TYPE_ARRAY &&
		    table_number(&each.fixed, HEADER_HANDLE, 2) == array)
			return table_number(&each.fixed, ARRAY_USE, 1) == USE_SYSTEM_MEMORY;
	return true;
}

static void add_device(const struct table *dmi, const struct structure *device, struct vec *dimms)
{
	unsigned long array = table_number(&device->fixed, DEVICE_ARRAY, 2);
	struct dimm *dimm;

	if (!table_number(&device->fixed, DEVICE_SIZE, 2) || !is_system_memory(dmi, array))
		return;
	dimm = zalloc(sizeof(*dimm));
	dimm->locator = string_at(device, DEVICE_LOCATOR);
	dimm->bank = string_at(device, DEVICE_BANK);
	dimm->array = array;
	dimm->width = table_number(&device->fixed, DEVICE_DATA_WIDTH, 2);
	if (dimm->width == NO_VALUE)
		dimm->width = 0;
	dimm->rated = speed_at(device, DEVICE_RATED, DEVICE_RATED_32);
	dimm->configured = speed_at(device, DEVICE_CONFIGURED, DEVICE_CONFIGURED_32);
	vec_add(dimms, dimm);
}

static void dimm_free(struct dimm *dimm)
{
	free(dimm->locator);
	free(dimm->bank);
	free(dimm);
}

void dimms_free(struct vec *dimms)
{
	struct dimm *dimm;

	vec_for_each(dimm, dimms)
		dimm_free(dimm);
	free(dimms->at);
	*dimms = (struct vec){};
}

struct vec dimms_from_table(const struct table *dmi)
{
	struct structure structure;
	struct vec dimms = {};
	size_t offset = 0, slots = 0;

	while (slots <= MAX_SLOTS && next_structure(dmi, &offset, &structure)) {
		if (type_of(&structure) == TYPE_END)
			return dimms;
		if (type_of(&structure) == TYPE_DEVICE) {
			add_device(dmi, &structure, &dimms);
			slots++;
		}
	}
	dimms_free(&dimms);
	return dimms;
}

struct slot {
	struct dimm dimm;
	bool listed, filled;
};

static void set_text(char **text, const char *value)
{
	free(*text);
	*text = must(strdup(value));
}

static void set_property(struct slot *slot, const char *key, const char *value)
{
	unsigned long long number = strtoull(value, NULL, 10);

	slot->listed = true;
	if (streq(key, "SIZE"))
		slot->filled = number;
	else if (streq(key, "LOCATOR"))
		set_text(&slot->dimm.locator, value);
	else if (streq(key, "BANK_LOCATOR"))
		set_text(&slot->dimm.bank, value);
	else if (streq(key, "DATA_WIDTH"))
		slot->dimm.width = number;
	else if (streq(key, "SPEED_MTS"))
		slot->dimm.rated = number;
	else if (streq(key, "CONFIGURED_SPEED_MTS"))
		slot->dimm.configured = number;
}

/* Lines read "E:MEMORY_DEVICE_0_DATA_WIDTH=64". Returns the number of slots that udev states. */
static unsigned int read_slots(FILE *database, struct slot *slots)
{
	unsigned int number, stated = 0;
	char line[512], key[64], value[256];

	while (fgets(line, sizeof(line), database)) {
		if (sscanf(line, "E:MEMORY_ARRAY_NUM_DEVICES=%9u", &number) == 1)
			stated = number;
		if (sscanf(line, "E:MEMORY_DEVICE_%9u_%63[^=]=%255[^\n]", &number, key, value) != 3)
			continue;
		if (number >= MAX_SLOTS)
			return MAX_SLOTS + 1;
		set_property(&slots[number], key, value);
	}
	return stated;
}

struct vec dimms_from_udev(FILE *database)
{
	struct slot *slots = zalloc(MAX_SLOTS * sizeof(*slots));
	unsigned int stated = read_slots(database, slots), listed = 0;
	struct vec dimms = {};

	for (struct slot *slot = slots; slot < slots + MAX_SLOTS; slot++) {
		struct dimm *dimm;

		if (!slot->listed)
			continue;
		listed++;
		dimm = zalloc(sizeof(*dimm));
		*dimm = slot->dimm;
		dimm->locator = dimm->locator ?: must(strdup(""));
		dimm->bank = dimm->bank ?: must(strdup(""));
		if (slot->filled)
			vec_add(&dimms, dimm);
		else
			dimm_free(dimm);
	}
	free(slots);
	if (listed < stated)
		dimms_free(&dimms);
	return dimms;
}

struct vec dimms_read(void)
{
	struct table dmi = table_read(sysfs_path("firmware/dmi/tables"), "DMI");
	struct vec dimms = {};
	FILE *database;

	if (dmi.size)
		return dimms_from_table(&dmi);
	database = fopen(root_path("run/udev/data/+dmi:id"), "re");
	if (database) {
		dimms = dimms_from_udev(database);
		fclose(database);
	}
	return dimms;
}
