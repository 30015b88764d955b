// SPDX-License-Identifier: GPL-2.0-only
/* Encoding terms by a device's formats, as perf does. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu.h"
#include "device.h"

void device_add_format(struct device *dev, const char *name, const char *bits)
{
	const char *colon = strchr(bits, ':');
	struct format *format = dev->formats;

	REQUIRE_MSG(colon && !strncmp(bits, "config", 6), "format/%s cannot be %s", name, bits);
	while (format->name)
		format++;
	REQUIRE(format < dev->formats + DEVICE_MAX_FORMATS);
	format->name = name;
	format->word = atoi(bits + 6);
	REQUIRE(format->word < sizeof(struct config) / sizeof(uint64_t));
	/* Bit ranges are written like CPU lists. */
	format->mask = cpus_parse(colon + 1);
}

static const struct format *find_format(const struct device *dev, const char *name)
{
	static const struct format whole_words[] = {
		{ "config", 0, UINT64_MAX },
		{ "config1", 1, UINT64_MAX },
		{ "config2", 2, UINT64_MAX },
		{ "config3", 3, UINT64_MAX },
	};

	for (const struct format *format = dev->formats; format->name; format++)
		if (!strcmp(format->name, name))
			return format;
	for (unsigned int i = 0; i < ARRAY_SIZE(whole_words); i++)
		if (!strcmp(whole_words[i].name, name))
			return &whole_words[i];
	REQUIRE_MSG(false, "%s has no term %s", dev->name, name);
	return NULL;
}

struct config device_encode(const struct device *dev, const char *terms)
{
	struct config config = { };
	char *rest = strdupa(terms), *term;

	while ((term = strsep(&rest, ","))) {
		const struct format *format = find_format(dev, strsep(&term, "="));
		uint64_t value = term ? strtoull(term, NULL, 0) : 1;

		for (uint64_t bits = format->mask; bits && value; bits &= bits - 1, value >>= 1)
			if (value & 1)
				config.word[format->word] |= bits & -bits;
		REQUIRE_MSG(!value, "too large a value for %s", format->name);
	}
	return config;
}

uint64_t device_decode(const struct device *dev, struct config config, const char *term)
{
	const struct format *format = find_format(dev, term);
	uint64_t value = 0, weight = 1;

	for (uint64_t bits = format->mask; bits; bits &= bits - 1, weight <<= 1)
		if (config.word[format->word] & bits & -bits)
			value |= weight;
	return value;
}

struct config device_format_bits(const struct device *dev)
{
	struct config bits = { };

	for (const struct format *format = dev->formats; format->name; format++)
		bits.word[format->word] |= format->mask;
	return bits;
}

struct event device_event(const struct device *dev, uint64_t code, const char *terms, ...)
{
	struct event event = { .traffic.event = code };
	va_list args;
	size_t length;

	va_start(args, terms);
	length = vsnprintf(event.terms, sizeof(event.terms), terms, args);
	va_end(args);
	REQUIRE(length < sizeof(event.terms));
	event.config = device_encode(dev, event.terms);
	return event;
}
