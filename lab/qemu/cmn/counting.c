/* SPDX-License-Identifier: GPL-2.0-only */
/* The local counters of each monitor, and the global ones that they feed. */
#include "qemu/osdep.h"
#include <math.h>
#include "qemu/bitops.h"
#include "qemu/timer.h"
#include "mesh.h"

#define CMN_LOCAL_RANGE     65536
#define CMN_FIRST_DEVICE    0x10    /* of a local counter's inputs */

static double cmn_watchpoint_rate(const CmnMesh *mesh, const CmnNode *xp,
                                  unsigned monitor, unsigned n)
{
    const CmnWatchpoint *watchpoint = &xp->monitors[monitor].watchpoints[n];
    uint64_t config = watchpoint->config;
    unsigned group = extract64(config, 4, mesh->part == CMN_600 ? 1 : 2);
    unsigned port = extract64(config, 0, 1);

    port += 2 * (mesh->multi_dtm ? monitor : extract64(config, 17, 2));
    if (port >= CMN_PORTS) {
        return 0;
    }
    return cmn_flit_rate(mesh, &xp->ports[port], n < 2, extract64(config, 1, 3),
                         group, watchpoint);
}

static double cmn_input_rate(const CmnMesh *mesh, const CmnNode *xp,
                             unsigned monitor, unsigned input)
{
    unsigned port = input / 16 - 1 + 2 * monitor;
    const CmnNode *node;

    if (input < CMN_WATCHPOINTS) {
        return cmn_watchpoint_rate(mesh, xp, monitor, input);
    }
    /* The model has none of a crosspoint's own events. */
    if (input < CMN_FIRST_DEVICE || port >= CMN_PORTS) {
        return 0;
    }
    if (mesh->multi_dtm && port / 2 != monitor) {
        return 0;
    }
    node = xp->ports[port].devices[input / 4 % 4];
    return node ? cmn_event_rate(mesh, node, input % 4) : 0;
}

static void cmn_count_monitor(CmnMesh *mesh, CmnNode *xp, unsigned index,
                              double seconds)
{
    CmnController *dtc = &mesh->controllers[xp->domain];
    CmnMonitor *monitor = &xp->monitors[index];

    if (!(monitor->config & 1) || !(dtc->control & 1)) {
        return;
    }
    for (unsigned n = 0; n < CMN_LOCAL_COUNTERS; n++) {
        unsigned input = extract64(monitor->config, 32 + 8 * n, 8);
        unsigned global = extract64(monitor->config, 16 + 4 * n, 3);
        double count = monitor->counts[n] +
                       seconds * cmn_input_rate(mesh, xp, index, input);

        monitor->counts[n] = fmod(count, CMN_LOCAL_RANGE);
        if (extract64(monitor->config, 4 + n, 1) && (dtc->pmcr & 1)) {
            dtc->counts[global] += (uint64_t)count / CMN_LOCAL_RANGE;
        }
    }
}

void cmn_count(CmnMesh *mesh)
{
    int64_t now = qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
    double seconds = (now - mesh->counted_until) / 1e9;
    GPtrArray *crosspoints = mesh->root->children;

    mesh->counted_until = now;
    /* The first controller starts and stops the whole mesh. */
    if (!(mesh->controllers[0].pmcr & 1)) {
        return;
    }
    for (unsigned i = 0; i < CMN_DTCS; i++) {
        mesh->controllers[i].cycles += seconds * mesh->settings[CMN_CLOCK];
    }
    for (unsigned i = 0; i < crosspoints->len; i++) {
        cmn_count_monitor(mesh, crosspoints->pdata[i], 0, seconds);
        cmn_count_monitor(mesh, crosspoints->pdata[i], 1, seconds);
    }
}
