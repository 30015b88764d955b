/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's log, and its trace. */
#ifndef LAB_KLOG_H
#define LAB_KLOG_H

#define TRACING "/sys/kernel/tracing/"

/* Empty the trace buffer. It takes an argument for ktap_defer()'s sake. */
void trace_clear(void *unused);

/* Forget everything logged so far. */
void klog_skip(void);
/* The text of the next message that contains @part, or NULL; see text(). */
const char *klog_next(const char *part);

#endif
