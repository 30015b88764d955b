// SPDX-License-Identifier: GPL-2.0-only
/* Fujitsu memory (MAC) and PCI controllers */
#include <string.h>

#include "device.h"

static const struct event_name mac_names[] = {
	{ "cycles", 0x00 },
	{ "read-count", 0x10 },
	{ "read-count-request", 0x11 },
	{ "read-count-return", 0x12 },
	{ "read-count-request-pftgt", 0x13 },
	{ "read-count-request-normal", 0x14 },
	{ "read-count-return-pftgt-hit", 0x15 },
	{ "read-count-return-pftgt-miss", 0x16 },
	{ "read-wait", 0x17 },
	{ "write-count", 0x20 },
	{ "write-count-write", 0x21 },
	{ "write-count-pwrite", 0x22 },
	{ "memory-read-count", 0x40 },
	{ "memory-write-count", 0x50 },
	{ "memory-pwrite-count", 0x60 },
	{ "ea-mac", 0x80 },
	{ "ea-memory", 0x90 },
	{ "ea-memory-mac-write", 0x92 },
	{ "ea-ha", 0xa0 },
	{ }
};

static const struct event_name pci_names[] = {
	{ "pci-port0-cycles", 0x00 },
	{ "pci-port0-read-count", 0x10 },
	{ "pci-port0-read-count-bus", 0x14 },
	{ "pci-port0-write-count", 0x20 },
	{ "pci-port0-write-count-bus", 0x24 },
	{ "pci-port1-cycles", 0x40 },
	{ "pci-port1-read-count", 0x50 },
	{ "pci-port1-read-count-bus", 0x54 },
	{ "pci-port1-write-count", 0x60 },
	{ "pci-port1-write-count-bus", 0x64 },
	{ "ea-pci", 0x80 },
	{ }
};

static void describe_fujitsu(struct device *dev)
{
	bool mac = !strcmp(dev->model->info.variant, "mac");

	dev->identifier = mac ? "fujitsu_mac" : "fujitsu_pci";
	device_add_format(dev, "event", "config:0-7");
	device_add_names(dev, mac ? mac_names : pci_names, "event=0x%02lx", &dev->programmed);
	device_add_event(&dev->programmed, device_event(dev, 0xfe, "event=0xfe"));
	device_add_event(&dev->unnamed, device_event(dev, 0xff, "event=0xff"));
}

DEVICE_KIND("fujitsu", describe_fujitsu)
