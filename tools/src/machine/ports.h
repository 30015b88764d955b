/* SPDX-License-Identifier: GPL-2.0-only */
/* The root ports whose traffic a PMU sees, and the devices below them. */
#ifndef PORTS_H
#define PORTS_H

#include "machine/pci.h"
#include "machine/pmu.h"

void ports_find(struct pmu *pmu);
void ports_find_devices(struct pmu *pmu);

/* The NUMA node of the PMU's first root port, or -1. */
int ports_node(const struct pmu *pmu);

/* The port's bit in the PMU's mask of ports, or -1. */
int port_bit(const struct pmu *pmu, const struct pci_function *port);

#endif
