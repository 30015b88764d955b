/* SPDX-License-Identifier: GPL-2.0-only */
/* The kernel's log. */
#ifndef LAB_KLOG_H
#define LAB_KLOG_H

/* Forget everything logged so far. */
void klog_skip(void);
/* The text of the next message that contains @part, or NULL; see text(). */
const char *klog_next(const char *part);

#endif
