/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef EXPORT_H
#define EXPORT_H

#include "measure/session.h"
#include "serve/samples.h"

/* Adds the session's latest interval, as a new round. */
void export_interval(struct samples *samples, const struct session *session);

#endif
