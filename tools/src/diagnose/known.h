/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The devices that our drivers support. They come from devices.json, not from the modules'
 * aliases: advice matters most where the modules were never built.
 */
#ifndef KNOWN_H
#define KNOWN_H

#include "lib/json.h"

struct linux_driver {
	const char *module;	/* its name, if it is built as one */
	const char *initcall;
};

/* Two kinds of device can share an ID, and then this covers both. */
struct known_device {
	const char *description;
	struct vec modules;		/* ours */
	struct vec linux_drivers;	/* those that match the ID */
	const char *on_request;		/* why it is bound only on request, or NULL */
	bool switch_needs_reboot;
};

/* The file's entries, one for each module. */
const json_t *known_families(void);

/* Whether one of the "aliases" of an entry of devices.json or drivers.json matches. */
bool has_alias(const json_t *entry, const char *modalias);

/* These return NULL for a device that is not supported. */
const struct known_device *known_by_modalias(const char *modalias);
const struct known_device *known_by_name(const char *platform_device);

char *platform_device_dir(const char *device);

#endif
