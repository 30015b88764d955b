/* SPDX-License-Identifier: GPL-2.0-only */
/* A model as a PCI function: its windows are in BAR 0, and its line is INTA. */
#include "qemu/osdep.h"
#include "hw/arm/virt.h"
#include "hw/pci/pci.h"
#include "qapi/error.h"
#include "qemu/cutils.h"
#include "internal.h"

#define TYPE_LAB_PCI_FUNCTION "lab-pci-function"

#define MIN_BAR_SIZE 0x10000
#define MAX_BAR_SIZE 0x1000000
#define PCI_CLASS_PERFORMANCE_COUNTERS 0x1101
/* The machine rotates the slots' INTA over four SPIs from this one. */
#define VIRT_FIRST_PCI_SPI 3

void lab_pci_add_window(LabPmu *pmu, uint64_t offset, MemoryRegion *region)
{
    uint64_t end = offset + memory_region_size(region);

    if (offset >= MAX_BAR_SIZE || end > MAX_BAR_SIZE) {
        error_setg(&error_fatal, "with pci=, windows must end by offset 0x%x",
                   MAX_BAR_SIZE);
    }
    if (!pmu->bar) {
        pmu->bar = g_new0(MemoryRegion, 1);
        memory_region_init(pmu->bar, OBJECT(pmu), "lab-bar", MIN_BAR_SIZE);
    }
    memory_region_set_size(pmu->bar,
                           MAX(memory_region_size(pmu->bar), pow2ceil(end)));
    memory_region_add_subregion(pmu->bar, offset, region);
}

bool lab_pci_plug(LabPmu *pmu, Error **errp)
{
    unsigned vendor, device;
    const char *rest;

    if (qemu_strtoui(pmu->pci_id, &rest, 16, &vendor) || *rest != ':' ||
        qemu_strtoui(rest + 1, NULL, 16, &device) ||
        (vendor | device) > UINT16_MAX) {
        error_setg(errp, "pci= takes VENDOR:DEVICE, in hexadecimal");
        return false;
    }
    if (pmu->irq >= 0 || pmu->edge) {
        error_setg(errp, "with pci=, the interrupt is INTA: drop irq and edge");
        return false;
    }
    pmu->function = pci_create_simple(VIRT_MACHINE(qdev_get_machine())->bus, -1,
                                      TYPE_LAB_PCI_FUNCTION);
    pci_config_set_vendor_id(pmu->function->config, vendor);
    pci_config_set_device_id(pmu->function->config, device);
    pci_config_set_interrupt_pin(pmu->function->config, 1);
    pci_register_bar(pmu->function, 0, PCI_BASE_ADDRESS_SPACE_MEMORY, pmu->bar);
    pmu->irq = VIRT_FIRST_PCI_SPI +
               PCI_SLOT(pmu->function->devfn) % PCI_NUM_PINS;
    return true;
}

static void function_class_init(ObjectClass *class, void *data)
{
    PCI_DEVICE_CLASS(class)->class_id = PCI_CLASS_PERFORMANCE_COUNTERS;
    DEVICE_CLASS(class)->user_creatable = false;
}

static const TypeInfo function_types[] = {
    {
        .name = TYPE_LAB_PCI_FUNCTION,
        .parent = TYPE_PCI_DEVICE,
        .instance_size = sizeof(PCIDevice),
        .class_init = function_class_init,
        .interfaces = (InterfaceInfo[]){
            { INTERFACE_CONVENTIONAL_PCI_DEVICE }, { }
        },
    },
};

DEFINE_TYPES(function_types)
