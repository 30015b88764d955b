/* SPDX-License-Identifier: GPL-2.0-only */
/* perf's event for the length of an interval. As in perf, it is of a PMU "tool" with no device. */
#ifndef DURATION_H
#define DURATION_H

#include "machine/pmu.h"

#define DURATION_EVENT "duration_time"

const struct pmu *tool_pmu(void);

#endif
