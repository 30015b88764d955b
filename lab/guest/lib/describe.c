// SPDX-License-Identifier: GPL-2.0-only
/* Building a struct device, and encoding terms by its formats. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu.h"
#include "device.h"

struct field {
	unsigned int word;
	uint64_t mask;
};

/* Bit ranges are written like CPU lists. */
static struct field parse_field(const struct format *format)
{
	const char *colon = strchr(format->bits, ':');

	return (struct field){
		.word = colon[-1] == 'g' ? 0 : colon[-1] - '0',
		.mask = cpus_parse(colon + 1),
	};
}

static void encode_term(const struct device *dev, const char *name, uint64_t value,
			struct config *config)
{
	const struct format *format = dev->formats;
	struct field field;

	while (format->name && strcmp(format->name, name))
		format++;
	REQUIRE_MSG(format->name, "%s has no term %s", dev->name, name);

	field = parse_field(format);
	for (uint64_t bits = field.mask; bits; bits &= bits - 1, value >>= 1)
		if (value & 1)
			config->word[field.word] |= bits & -bits;
	REQUIRE_MSG(!value, "too large a value for %s", name);
}

struct config device_encode(const struct device *dev, const char *terms)
{
	struct config config = { };
	char *rest = strdupa(terms), *term;

	while ((term = strsep(&rest, ","))) {
		const char *name = strsep(&term, "=");

		encode_term(dev, name, term ? strtoull(term, NULL, 0) : 1, &config);
	}
	return config;
}

struct config device_format_bits(const struct device *dev)
{
	struct config bits = { };

	for (const struct format *format = dev->formats; format->name; format++) {
		struct field field = parse_field(format);

		bits.word[field.word] |= field.mask;
	}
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

void device_add_format(struct device *dev, const char *name, const char *bits)
{
	struct format *format = dev->formats;

	while (format->name)
		format++;
	REQUIRE(format < dev->formats + DEVICE_MAX_FORMATS);
	*format = (struct format){ name, bits };
}

void device_add_event(struct event_list *list, struct event event)
{
	list->at = grow(list->at, list->count, sizeof(event));
	list->at[list->count++] = event;
}

struct alias *device_add_alias(struct device *dev, const char *name, struct event event)
{
	dev->aliases = grow(dev->aliases, dev->alias_count, sizeof(*dev->aliases));
	dev->aliases[dev->alias_count] = (struct alias){ .name = name, .event = event };
	return &dev->aliases[dev->alias_count++];
}

void device_add_names(struct device *dev, const struct event_name *names, const char *terms,
		      struct event_list *list)
{
	for (; names->name; names++) {
		struct event event = device_event(dev, names->code, terms, names->code);

		device_add_alias(dev, names->name, event);
		if (list)
			device_add_event(list, event);
	}
}
