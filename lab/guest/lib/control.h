/* SPDX-License-Identifier: GPL-2.0-only */
/* Modules, suspend, and the commands of lab/modules/. */
#ifndef LAB_CONTROL_H
#define LAB_CONTROL_H

#include "device.h"

bool kernel_is_at_least(int major, int minor);
/* These return 0 or -errno. */
int module_try_load(const char *name, const char *parameters);
int module_try_unload(const char *name);
int lab_try(const char *module, const char *command, const char *word);
void module_need(const char *name);
void lab_do(const char *module, const char *command, const char *word);
/* All of the project's modules. They come back when the case ends, at the latest. */
void drivers_unload(void);
void drivers_load(void);
/* Run a command of lab_device on @dev. */
int platform_try(const char *command, const struct device *dev);
/* Both are undone when the case ends, at the latest; the undoing waits for the PMU. */
void platform_unbind(struct device *dev);
void platform_bind(struct device *dev);
void platform_remove(struct device *dev);
void platform_restore(struct device *dev);
bool takes_event(struct device *dev, const struct event *event);
/* Wait for a PMU of the device's name that accepts events. */
void await_pmu(struct device *dev);

/* Wait until the core has no timer queued, and return whether that came to pass. */
bool driver_timers_lapse(void);

/* The models lose power meanwhile. Dead ones come back too. */
void system_suspend(bool wake_dirty);

#endif
