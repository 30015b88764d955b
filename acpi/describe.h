/* SPDX-License-Identifier: GPL-2.0-only */
/* These exist only with CONFIG_ACPI. */
#ifndef MMIO_PMU_ACPI_DESCRIBE_H
#define MMIO_PMU_ACPI_DESCRIBE_H

#include <linux/types.h>

struct device;
struct mpmu_firmware;
struct mpmu_probe;

int mpmu_acpi_read(struct mpmu_firmware *firmware, struct mpmu_probe *probe);
bool mpmu_acpi_uid(struct device *dev, bool of_parent, u64 *uid);

#endif /* MMIO_PMU_ACPI_DESCRIBE_H */
