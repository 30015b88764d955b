/* SPDX-License-Identifier: GPL-2.0-only */
/* A mesh's registers. Any other access is reported, which fails the run. */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "mesh.h"

#define CMN_CHILD_POINTERS  0x100
#define CMN_MONITOR_STRIDE  0x200

/* Each function below returns false if it has no such register. */
typedef struct CmnAccess {
    unsigned size;
    bool write;
    uint64_t value;
} CmnAccess;

static bool cmn_read_only(CmnAccess *access, uint64_t value)
{
    if (!access->write) {
        access->value = extract64(value, 0, access->size * 8);
    }
    return !access->write;
}

/* @offset is 4 for the upper half of the register. */
static bool cmn_storage(CmnAccess *access, uint64_t *reg, unsigned offset)
{
    if (access->write) {
        *reg = deposit64(*reg, offset * 8, access->size * 8, access->value);
    } else {
        access->value = extract64(*reg, offset * 8, access->size * 8);
    }
    return true;
}

static bool cmn_root_register(CmnMesh *mesh, uint64_t offset, CmnAccess *access)
{
    uint64_t multi_dtm = mesh->multi_dtm;
    uint64_t part = mesh->part;

    switch (offset) {
    case 0x8:
        return cmn_read_only(access, (part & 0xff) | part >> 8 << 32);
    case 0x10:
        return cmn_read_only(access, mesh->revision << 4);
    case 0x900:
        return cmn_read_only(access,
                             multi_dtm << (cmn_is_s3_r2(mesh) ? 59 : 63));
    case 0x908:
        return cmn_read_only(access, 0);
    }
    return false;
}

static bool cmn_crosspoint_register(CmnMesh *mesh, CmnNode *xp, uint64_t offset,
                                    CmnAccess *access)
{
    unsigned port = offset / 8 - 1;

    if (offset == (mesh->part == CMN_650 ? 0x910 : 0x960)) {
        return mesh->part != CMN_600 && cmn_read_only(access, xp->domain);
    }
    if (offset % 8 || port >= (mesh->part < CMN_700 ? 2 : 6)) {
        return false;
    }
    return cmn_read_only(access, port < CMN_PORTS ? xp->ports[port].code : 0);
}

static bool cmn_monitor_register(CmnMonitor *monitor, uint64_t offset,
                                 CmnAccess *access)
{
    uint64_t counts = 0;

    for (unsigned n = 0; n < CMN_WATCHPOINTS; n++) {
        CmnWatchpoint *watchpoint = &monitor->watchpoints[n];

        switch (offset - 0x18 * n) {
        case 0x1a0:
            return cmn_storage(access, &watchpoint->config, 0);
        case 0x1a8:
            return cmn_storage(access, &watchpoint->value, 0);
        case 0x1b0:
            return cmn_storage(access, &watchpoint->mask, 0);
        }
    }
    if (offset == 0x210) {
        return cmn_storage(access, &monitor->config, 0);
    }
    for (unsigned n = 0; n < CMN_LOCAL_COUNTERS; n++) {
        counts |= (uint64_t)monitor->counts[n] << 16 * n;
    }
    return offset == 0x220 && cmn_read_only(access, counts);
}

static bool cmn_controller_register(CmnController *dtc, uint64_t offset,
                                    CmnAccess *access)
{
    uint64_t value;

    for (unsigned n = 0; n < CMN_GLOBAL_COUNTERS; n++) {
        if (offset == 16 * (n / 2) + 4 * (n % 2) && access->size == 4) {
            value = dtc->counts[n];
            cmn_storage(access, &value, 0);
            dtc->counts[n] = value;
            return true;
        }
    }
    switch (offset) {
    case 0x40:
        value = extract64(dtc->cycles, 0, 40);
        cmn_storage(access, &value, 0);
        dtc->cycles = value;
        return true;
    case 0x100:
        return cmn_storage(access, &dtc->pmcr, 0);
    case 0x118:
        return cmn_read_only(access, 0);
    case 0x120:
        return access->write;
    }
    return false;
}

static bool cmn_pmu_register(CmnMesh *mesh, CmnNode *node, uint64_t offset,
                             CmnAccess *access)
{
    bool has_upper_ports = node->ports[2].code || node->ports[3].code;
    unsigned monitors = mesh->multi_dtm && has_upper_ports ? 2 : 1;

    if (node->type == CMN_DTC) {
        return cmn_controller_register(&mesh->controllers[node->logical_id],
                                       offset, access);
    }
    if (offset < sizeof(node->select)) {
        return cmn_storage(access, &node->select[offset / 8], offset % 8);
    }
    for (unsigned i = 0; node->type == CMN_XP && i < monitors; i++) {
        if (cmn_monitor_register(&node->monitors[i],
                                 offset - i * CMN_MONITOR_STRIDE, access)) {
            return true;
        }
    }
    return false;
}

static uint64_t cmn_pmu_page(const CmnMesh *mesh, const CmnNode *node)
{
    if (mesh->part != CMN_S3) {
        return 0x2000;
    }
    return node->type == CMN_XP && mesh->revision >= 2 ? 0xa000 : 0xd900;
}

static bool cmn_node_register(CmnMesh *mesh, CmnNode *node, uint64_t offset,
                              CmnAccess *access)
{
    uint64_t child = (offset - CMN_CHILD_POINTERS) / 8;
    uint64_t pmu_page = cmn_pmu_page(mesh, node);

    if (offset == 0) {
        return cmn_read_only(access, node->type | node->id << 16 |
                                     (uint64_t)node->logical_id << 32);
    }
    if (offset == 0x80) {
        return cmn_read_only(access,
                             node->children->len | CMN_CHILD_POINTERS << 16);
    }
    if (child < node->children->len) {
        CmnNode *pointed_to = node->children->pdata[child];

        return cmn_read_only(access, pointed_to->offset);
    }
    if (node->type == CMN_ROOT) {
        return cmn_root_register(mesh, offset, access);
    }
    if (offset >= pmu_page) {
        return cmn_pmu_register(mesh, node, offset - pmu_page, access);
    }
    if (node->type == CMN_DTC && offset == 0xa00) {
        return cmn_storage(access, &mesh->controllers[node->logical_id].control,
                           0);
    }
    return node->type == CMN_XP &&
           cmn_crosspoint_register(mesh, node, offset, access);
}

static bool cmn_decode(CmnMesh *mesh, uint64_t offset, CmnAccess *access)
{
    uint64_t setting = (offset - CMN_SETTINGS) / 8;
    uint64_t page = offset / cmn_page_size(mesh);

    if (access->size < 4 || offset % access->size) {
        return false;
    }
    if (setting < CMN_SETTING_COUNT) {
        return cmn_storage(access, &mesh->settings[setting], offset % 8);
    }
    if (page >= mesh->pages->len || !mesh->pages->pdata[page]) {
        return false;
    }
    return cmn_node_register(mesh, mesh->pages->pdata[page],
                             offset % cmn_page_size(mesh), access);
}

static uint64_t cmn_access(CmnMesh *mesh, uint64_t offset, CmnAccess access)
{
    cmn_count(mesh);
    if (!cmn_decode(mesh, offset, &access)) {
        fprintf(stderr, "lab-cmn: FAULT: mesh at 0x%" PRIx64 " takes no %u-bit "
                "%s at +0x%" PRIx64 "\n", mesh->base, access.size * 8,
                access.write ? "write" : "read", offset);
    }
    return access.value;
}

static uint64_t cmn_read(void *mesh, hwaddr offset, unsigned size)
{
    return cmn_access(mesh, offset, (CmnAccess){ .size = size });
}

static void cmn_write(void *mesh, hwaddr offset, uint64_t value, unsigned size)
{
    cmn_access(mesh, offset,
               (CmnAccess){ .size = size, .write = true, .value = value });
}

const MemoryRegionOps cmn_ops = {
    .read = cmn_read,
    .write = cmn_write,
    .endianness = DEVICE_LITTLE_ENDIAN,
    .valid = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
    .impl = { .min_access_size = 1, .max_access_size = 8, .unaligned = true },
};
