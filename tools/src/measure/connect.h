/* SPDX-License-Identifier: GPL-2.0-only */
/* Gets a plan's events opened. */
#ifndef CONNECT_H
#define CONNECT_H

#include "measure/plan.h"

/* Also opens again what broke off. Returns false if some row is still waiting for its PMU. */
bool plan_connect(const struct vec *plan, enum strictness strictness);

#endif
