/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a mesh's traffic looks like at each node and port. Home nodes and
 * devices get equal shares. Memory ports and gateways get shares of 1, 2, 3...
 * in the order of their crosspoints, so that no port can pass for another.
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "mesh.h"

enum { CMN_REQUESTS = 0, CMN_DATA = 3 };

/* The fields of a flit that the model does not set. */
#define CMN_OTHER_FIELDS    0x5a5a5a5a5a5a5a5aULL
/* Flits per second on each channel that no metric should look at. */
#define CMN_NOISE           77e6

static double cmn_home_rate(const CmnMesh *mesh, const CmnNode *node,
                            unsigned event)
{
    const uint64_t *set = mesh->settings;
    double hot = node->id == set[CMN_HOT_NODE] ? set[CMN_HOT_HITS] : 0;
    double nodes = mesh->home_nodes;

    switch (event) {
    case 0x1:
        return set[CMN_READS] / nodes;
    case 0x2:
    case 0x5:
        return (set[CMN_READS] + set[CMN_HITS]) / nodes + hot;
    case 0x4:
        return set[CMN_QUEUE_RETRIES] / nodes;
    case 0x6:
        return set[CMN_SNOOP_HITS] / nodes;
    case 0xc:
        return set[CMN_RETRIES] / nodes;
    case 0xd:
        return (set[CMN_READS] + set[CMN_WRITES] + set[CMN_RETRIES]) / nodes;
    }
    return 0;
}

/* An HN-S sends half as much again to other home nodes as to memory. */
static double cmn_by_target(const CmnMesh *mesh, const CmnNode *node,
                            double to_memory)
{
    static const double factors[] = { 1.5, 1, 0.5, 0 };
    unsigned lowest_bit = cmn_is_s3_r2(mesh) ? 40 : 39;

    return to_memory * factors[extract64(node->select[0], lowest_bit, 2)];
}

/* A quarter of an HN-S's requests to memory are "remote". */
static double cmn_hns_rate(const CmnMesh *mesh, const CmnNode *node,
                           unsigned event)
{
    double retries = cmn_home_rate(mesh, node, 0xc);
    double requests = cmn_home_rate(mesh, node, 0xd);
    bool r2 = cmn_is_s3_r2(mesh);
    unsigned narrowed;

    if (r2) {
        retries = cmn_by_target(mesh, node, retries);
    }
    switch (event) {
    case 0xc:
        return retries * 0.75;
    case 0x3a:
        return retries * 0.25;
    case 0xd:
        return cmn_by_target(mesh, node, requests) * 0.75;
    case 0x3b:
        return cmn_by_target(mesh, node, requests) * 0.25;
    }
    if (!r2) {
        narrowed = extract64(node->select[0], 37, 2);
    } else if (event == 0x4 || event == 0x5) {
        narrowed = extract64(node->select[0], 32, 4);
    } else {
        narrowed = extract64(node->select[0], 48, 4);
    }
    return cmn_home_rate(mesh, node, event) / (narrowed ? 2 : 1);
}

double cmn_event_rate(const CmnMesh *mesh, const CmnNode *node, unsigned slot)
{
    unsigned event = extract64(node->select[0], 8 * slot, 8);
    double devices = mesh->ports[CMN_DEVICE];

    if (node->type == CMN_HNF) {
        return cmn_home_rate(mesh, node, event);
    }
    if (node->type == CMN_HNS) {
        return cmn_hns_rate(mesh, node, event);
    }
    if (node->type != CMN_RNI && node->type != CMN_RND) {
        return 0;
    }
    if (event == 0x4) {
        return mesh->settings[CMN_DEVICE_READS] / devices;
    }
    return event == 0x5 ? mesh->settings[CMN_DEVICE_WRITES] / devices : 0;
}

static bool cmn_matches(const CmnWatchpoint *watchpoint, uint64_t fields)
{
    return !((fields ^ watchpoint->value) & ~watchpoint->mask);
}

static uint64_t cmn_request_fields(const CmnMesh *mesh, unsigned group,
                                   unsigned opcode, bool allow_retry)
{
    uint64_t fields = CMN_OTHER_FIELDS;

    if (group != (cmn_is_s3_r2(mesh) ? 2 : 0)) {
        return fields;
    }
    if (cmn_is_s3_r2(mesh)) {
        return deposit64(deposit64(fields, 11, 7, opcode), 35, 1, allow_retry);
    }
    if (mesh->part == CMN_600) {
        return deposit64(deposit64(fields, 31, 6, opcode), 41, 1, allow_retry);
    }
    return deposit64(deposit64(fields, 29, 7, opcode), 40, 1, allow_retry);
}

static double cmn_memory_requests(const CmnMesh *mesh, unsigned group,
                                  const CmnWatchpoint *watchpoint)
{
    const uint64_t *set = mesh->settings;
    const struct {
        unsigned opcode;
        bool allow_retry;
        double rate;
    } requests[] = {
        { 0x04, true, set[CMN_READS] * 0.75 },      /* ReadNoSnp */
        { 0x11, true, set[CMN_READS] * 0.25 },      /* ReadNoSnpSep */
        { 0x1d, true, set[CMN_WRITES] * 0.875 },    /* WriteNoSnpFull */
        { 0x1c, true, set[CMN_WRITES] * 0.125 },    /* WriteNoSnpPtl */
        { 0x04, false, set[CMN_RETRIES] * 0.5 },
        { 0x1d, false, set[CMN_RETRIES] * 0.5 },
        { 0x05, false, CMN_NOISE },                 /* PCrdReturn */
        { 0x3a, false, CMN_NOISE },                 /* PrefetchTgt */
    };
    double rate = 0;

    for (unsigned i = 0; i < ARRAY_SIZE(requests); i++) {
        uint64_t fields = cmn_request_fields(mesh, group, requests[i].opcode,
                                             requests[i].allow_retry);

        rate += cmn_matches(watchpoint, fields) ? requests[i].rate : 0;
    }
    return rate;
}

double cmn_flit_rate(const CmnMesh *mesh, const CmnPort *port, bool up,
                     unsigned channel, unsigned group,
                     const CmnWatchpoint *watchpoint)
{
    const uint64_t *set = mesh->settings;
    unsigned ports = mesh->ports[port->role];
    double share = (port->rank + 1) / (ports * (ports + 1) / 2.0);

    if (!port->code || extract64(set[CMN_BLIND], channel, 1)) {
        return 0;
    }
    if (port->role == CMN_MEMORY && channel == CMN_REQUESTS) {
        return up ? 0 : share * cmn_memory_requests(mesh, group, watchpoint);
    }
    if (!cmn_matches(watchpoint, CMN_OTHER_FIELDS)) {
        return 0;
    }
    if (port->role == CMN_MEMORY && channel == CMN_DATA) {
        return share * 2 * set[up ? CMN_READS : CMN_WRITES];
    }
    if (port->role == CMN_GATEWAY && channel == CMN_DATA) {
        return share * set[up ? CMN_LINK_IN : CMN_LINK_OUT];
    }
    return CMN_NOISE;
}
