/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Arm's CMN mesh under Linux's arm-cmn driver. To the rest of the command it is a PMU whose slices
 * are its nodes and ports, and which has a few events that are sums over ports.
 */
#ifndef CMN_H
#define CMN_H

#include "machine/slices.h"

#define MESH_PMU_PREFIX "arm_cmn_"

bool pmu_is_mesh(const struct pmu *pmu);

/* Adds the events of a mesh's ports, and bars those that the driver gets wrong. */
void cmn_define_events(struct pmu *pmu);

/* Those of machine/slices.h, for a mesh. */
struct slices cmn_slices(const struct formula *formula);
struct vec cmn_parts(const struct pmu *pmu, const char *terms, int slice);
const struct formula *cmn_by_channel(const struct formula *formula);

#endif
