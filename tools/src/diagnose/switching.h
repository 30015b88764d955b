/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines that give a device to our driver. Each that is to be typed is indented. */
#ifndef SWITCHING_H
#define SWITCHING_H

#include "diagnose/known.h"

/* @driver has the device, or keeps ours from it. */
const char *advise_on_switching(const char *device, const char *driver,
				const struct known_device *known);

/* For a device that is bound only on request. NULL if that has been made. */
const char *advise_on_request(const char *device, const struct known_device *known);

#endif
