/* SPDX-License-Identifier: GPL-2.0-only */
/* What this machine says of a kernel module. */
#ifndef MODULES_H
#define MODULES_H

#include "lib/util.h"

const char *kernel_release(void);
bool modules_need_signatures(void);

bool module_is_loaded(const char *module);
bool module_is_built_in(const char *module);
/* Whether it exists as a module, in memory or on disk. */
bool module_is_loadable(const char *module);
/* Whether the kernel has an index of its modules, which lacks this one. */
bool module_is_missing(const char *module);
/* The file that keeps it from loading, or NULL. */
const char *module_blacklist(const char *module);

#endif
