/* SPDX-License-Identifier: GPL-2.0-only */
/* Additions to the virt machine's ACPI: a board's tables, and containers. */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qemu/bswap.h"
#include "sysemu/numa.h"
#include "acpi.h"

#define TYPE_LAB_ACPI_TABLE "lab-acpi-table"
OBJECT_DECLARE_SIMPLE_TYPE(LabAcpiTable, LAB_ACPI_TABLE)

#define HEADER_SIZE 36
#define HEADER_LENGTH 4
#define HEADER_CHECKSUM 9

/* As NVIDIA's firmware numbers its sockets. */
#define CONTAINER_UID(n) (0x10000000 + ((n) << 24))

struct LabAcpiTable {
    DeviceState parent;
    char *file;
    char *data;
    size_t size;
};

static GSList *tables;

static int container_of_cpu(MachineState *machine, int cpu)
{
    if (machine->numa_state->num_nodes) {
        return machine->possible_cpus->cpus[cpu].props.node_id;
    }
    return machine->possible_cpus->cpus[cpu].props.socket_id;
}

static Aml *identified(Aml *device, const char *hid, uint64_t uid)
{
    aml_append(device, aml_name_decl("_HID", aml_string("%s", hid)));
    aml_append(device, aml_name_decl("_UID", aml_int(uid)));
    return device;
}

void lab_acpi_add_cpus(Aml *scope, MachineState *machine)
{
    int containers = machine->numa_state->num_nodes ?: machine->smp.sockets;

    for (int n = 0; n < containers; n++) {
        Aml *container = identified(aml_device("SK%02X", n), "ACPI0010",
                                    CONTAINER_UID(n));

        for (int cpu = 0; cpu < machine->smp.cpus; cpu++) {
            if (container_of_cpu(machine, cpu) == n) {
                aml_append(container, identified(aml_device("C%03X", cpu),
                                                 "ACPI0007", cpu));
            }
        }
        aml_append(scope, container);
    }
}

void lab_acpi_add_tables(GArray *offsets, GArray *blob)
{
    for (GSList *item = tables; item; item = item->next) {
        LabAcpiTable *table = item->data;
        uint32_t offset = blob->len;

        /* Linux reads only the first IORT, so a board's goes before QEMU's. */
        if (!memcmp(table->data, "IORT", 4)) {
            g_array_insert_val(offsets, 1, offset);
        } else {
            acpi_add_table(offsets, blob);
        }
        g_array_append_vals(blob, table->data, table->size);
    }
}

/* UEFI would silently drop a table with a wrong length or checksum. */
static void table_realize(DeviceState *dev, Error **errp)
{
    LabAcpiTable *table = LAB_ACPI_TABLE(dev);
    g_autoptr(GError) error = NULL;
    uint8_t sum = 0;

    if (!table->file) {
        error_setg(errp, "file= is required");
        return;
    }
    if (!g_file_get_contents(table->file, &table->data, &table->size, &error)) {
        error_setg(errp, "%s", error->message);
        return;
    }
    if (table->size < HEADER_SIZE ||
        ldl_le_p(table->data + HEADER_LENGTH) != table->size) {
        error_setg(errp, "%s has no ACPI header that gives its size, %zu",
                   table->file, table->size);
        return;
    }
    for (size_t i = 0; i < table->size; i++) {
        sum += table->data[i];
    }
    table->data[HEADER_CHECKSUM] -= sum;
    tables = g_slist_append(tables, table);
}

static Property table_properties[] = {
    DEFINE_PROP_STRING("file", LabAcpiTable, file),
    DEFINE_PROP_END_OF_LIST(),
};

static void table_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);

    dc->desc = "An additional ACPI table";
    dc->realize = table_realize;
    dc->hotpluggable = false;
    device_class_set_props(dc, table_properties);
}

static const TypeInfo table_types[] = {
    {
        .name = TYPE_LAB_ACPI_TABLE,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(LabAcpiTable),
        .class_init = table_class_init,
    },
};

DEFINE_TYPES(table_types)
