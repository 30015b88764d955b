/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef MMIO_PMU_APMT_H
#define MMIO_PMU_APMT_H

#include "apmt_decode.h"

#define MPMU_APMT_SIGNATURE	"APMT"
/* What Linux calls a node's platform device. Its data is a pointer to the node. */
#define MPMU_APMT_DEVICE	"arm-cs-arch-pmu"

#endif /* MMIO_PMU_APMT_H */
