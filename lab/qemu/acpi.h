/* SPDX-License-Identifier: GPL-2.0-only */
/* What acpi.patch calls while the virt machine builds its ACPI tables. */
#ifndef LAB_ACPI_H
#define LAB_ACPI_H

#include "hw/acpi/aml-build.h"
#include "hw/boards.h"

void lab_acpi_add_cpus(Aml *scope, MachineState *machine);
void lab_acpi_add_tables(GArray *offsets, GArray *blob);

#endif
