/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a device has no PMU of ours, and what to do about it. Each answer has several lines. */
#ifndef ADVICE_H
#define ADVICE_H

#include "diagnose/known.h"

const char *advise_on_module(const char *module);
const char *advise_on_free_device(const char *device, const char *module,
				  const struct known_device *known);
const char *advise_from_log(const char *text);

#endif
