/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * An Arm CMN mesh, for Linux's arm-cmn driver to run on. It has the registers
 * that the driver uses, and steady traffic. It raises no interrupt: the first
 * overflow is 2^39 cycles after a read.
 */
#ifndef LAB_CMN_MESH_H
#define LAB_CMN_MESH_H

#include "exec/memory.h"
#include "hw/qdev-core.h"
#include "qemu/units.h"

#define CMN_RANGE           (64 * MiB)
/* No part of the hardware: 64 bits for each enum cmn_setting, for tests. */
#define CMN_SETTINGS        (CMN_RANGE - 64 * KiB)

#define CMN_PORTS           4
#define CMN_DTCS            4
#define CMN_LOCAL_COUNTERS  4
#define CMN_GLOBAL_COUNTERS 8
#define CMN_WATCHPOINTS     4

enum cmn_part {
    CMN_600 = 0x434,
    CMN_650 = 0x436,
    CMN_700 = 0x43c,
    CMN_S3 = 0x43e,
};

enum cmn_node_type {
    CMN_DVM = 1,
    CMN_ROOT = 2,
    CMN_DTC = 3,
    CMN_HNI = 4,
    CMN_HNF = 5,
    CMN_XP = 6,
    CMN_RNI = 0xa,
    CMN_RND = 0xd,
    CMN_RNSAM = 0xf,
    CMN_HNP = 0x11,
    CMN_CXRA = 0x100,
    CMN_CXHA = 0x101,
    CMN_CCRA = 0x103,
    CMN_CCHA = 0x104,
    CMN_CCLA = 0x105,
    CMN_HNS = 0x200,
};

/* What shares a kind of traffic. */
enum cmn_role {
    CMN_OTHER,
    CMN_HOME,
    CMN_MEMORY,
    CMN_DEVICE,
    CMN_GATEWAY,
    CMN_ROLES
};

/* Traffic is a rate per second for the whole mesh. */
enum cmn_setting {
    CMN_READS,          /* lookups that miss, and read a line from memory */
    CMN_WRITES,         /* lines written to memory */
    CMN_RETRIES,        /* requests that memory turns away */
    CMN_HITS,           /* lookups that hit */
    CMN_HOT_HITS,       /* further hits, all in one home node */
    CMN_HOT_NODE,       /* the node ID of that one */
    CMN_SNOOP_HITS,
    CMN_QUEUE_RETRIES,  /* requests that a home node turns away */
    CMN_DEVICE_READS,   /* data flits, as are the next three */
    CMN_DEVICE_WRITES,
    CMN_LINK_IN,
    CMN_LINK_OUT,
    CMN_CLOCK,
    CMN_BLIND,          /* a bit for each channel that watchpoints miss */
    CMN_SETTING_COUNT
};

typedef struct CmnNode CmnNode;

typedef struct CmnPort {
    unsigned code;          /* 0 if nothing is connected */
    enum cmn_role role;
    unsigned rank;          /* among the ports of its role */
    CmnNode *devices[4];    /* those with events that the model makes */
} CmnPort;

typedef struct CmnWatchpoint {
    uint64_t config, value, mask;
} CmnWatchpoint;

typedef struct CmnMonitor {
    uint64_t config;
    CmnWatchpoint watchpoints[CMN_WATCHPOINTS];
    double counts[CMN_LOCAL_COUNTERS];      /* below 65536 */
} CmnMonitor;

typedef struct CmnController {
    uint64_t control, pmcr;
    uint32_t counts[CMN_GLOBAL_COUNTERS];
    double cycles;
} CmnController;

struct CmnNode {
    enum cmn_node_type type;
    unsigned id, logical_id;
    uint64_t offset;
    uint64_t select[2];     /* the event IDs and selectors */
    GPtrArray *children;
    /* Of a crosspoint: */
    CmnPort ports[CMN_PORTS];
    CmnMonitor monitors[CMN_PORTS / 2];
    unsigned domain;
};

#define TYPE_LAB_CMN "lab-cmn"
OBJECT_DECLARE_SIMPLE_TYPE(CmnMesh, LAB_CMN)
struct CmnMesh {
    DeviceState parent;

    uint64_t base;
    uint32_t part, revision;
    bool multi_dtm;
    uint64_t settings[CMN_SETTING_COUNT];

    MemoryRegion region;
    GPtrArray *pages;       /* the node of each, or NULL */
    CmnNode *root;
    CmnController controllers[CMN_DTCS];
    unsigned ports[CMN_ROLES], home_nodes;
    int64_t counted_until;
};

static inline bool cmn_is_s3_r2(const CmnMesh *mesh)
{
    return mesh->part == CMN_S3 && mesh->revision >= 3;
}

static inline uint64_t cmn_page_size(const CmnMesh *mesh)
{
    return mesh->part == CMN_600 ? 16 * KiB : 64 * KiB;
}

/* counting.c: brings every counter up to the present. */
void cmn_count(CmnMesh *mesh);

/* layout.c */
bool cmn_lay_out(CmnMesh *mesh, GPtrArray *rows, Error **errp);

/* registers.c */
extern const MemoryRegionOps cmn_ops;

/* traffic.c: rates per second */
double cmn_event_rate(const CmnMesh *mesh, const CmnNode *node, unsigned slot);
double cmn_flit_rate(const CmnMesh *mesh, const CmnPort *port, bool up,
                     unsigned channel, unsigned group,
                     const CmnWatchpoint *watchpoint);

#endif
