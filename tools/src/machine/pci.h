/* SPDX-License-Identifier: GPL-2.0-only */
/* The machine's PCI functions and their links. They are read once. */
#ifndef PCI_H
#define PCI_H

#include "lib/util.h"
#include "machine/peak.h"

struct pci_function {
	const char *name;		/* "0000:01:00.0" */
	unsigned int segment;
	unsigned int requester;		/* bus, device and function, in 16 bits */
	const char *dir;		/* under /sys/devices, which shows the hierarchy */
	bool is_bridge;
	const struct pci_function *parent;	/* the bridge above it, or NULL */
	const struct pci_function *root_port;	/* which may be itself; NULL if it has none */
	const char *host_bridge;	/* that one's directory */
};

/* In the order of their addresses. */
const struct vec *pci_functions(void);
const struct pci_function *pci_function_named(const char *name);
/* The nearest one above a directory of /sys/devices, or NULL. */
const struct pci_function *pci_function_above(const char *dir);

char *pci_address(unsigned int segment, unsigned int requester);
/* As sysfs spells it, or NULL if it is no address. The segment may be left out. */
char *pci_parse_address(const char *text);
bool pci_is_address(const char *text);

/* For each direction, of the link below a bridge, or of the one above any other function. */
struct peak pci_link_peak(const struct pci_function *function);

/* Whether @path is @top, or below it in a hierarchy with that separator. */
bool is_within(const char *path, const char *top, char separator);

#endif
