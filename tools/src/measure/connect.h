/* SPDX-License-Identifier: GPL-2.0-only */
/* Gets a plan's events opened, and explains why the kernel refused one. */
#ifndef CONNECT_H
#define CONNECT_H

#include "measure/plan.h"

/* Also opens again what broke off, where it can. */
void plan_connect(const struct vec *plan, enum strictness strictness);

#endif
