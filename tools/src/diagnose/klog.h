/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's log, where a driver says why it refused a device. */
#ifndef KLOG_H
#define KLOG_H

#include "lib/util.h"

/* NULL without permission */
const struct vec *klog_lines(void);
bool klog_is_readable(void);

/* The last few lines that have @text, indented; NULL if there is none. */
char *klog_quote(const char *text);

#endif
