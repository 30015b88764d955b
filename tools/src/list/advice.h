/* SPDX-License-Identifier: GPL-2.0-only */
/* Why a device has no PMU of ours, and what to do about it. Each answer has several lines. */
#ifndef ADVICE_H
#define ADVICE_H

#include <stdbool.h>

const char *advise_on_module(const char *module);
const char *advise_on_free_device(const char *device, const char *module);
const char *advise_on_taken_device(const char *device, const char *module, bool needs_reboot);
const char *advise_from_log(const char *text);

#endif
