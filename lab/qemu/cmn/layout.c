/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Builds a mesh's nodes from its rows. A row has a word for each crosspoint,
 * and the word has a letter for each port.
 */
#include "qemu/osdep.h"
#include "qapi/error.h"
#include "qemu/host-utils.h"
#include "mesh.h"

/* CMN-600's root node may be anywhere, so firmware says where. */
#define CMN_600_ROOT_PAGE 4

static const struct CmnPortKind {
    char letter;
    unsigned code;
    enum cmn_role role;
    unsigned devices;               /* each with all of the nodes */
    enum cmn_node_type nodes[3];
} cmn_port_kinds[] = {
    { '-' },
    { 'c', 0x05, CMN_OTHER, 1, { CMN_RNSAM } },
    { 'm', 0x0f, CMN_MEMORY },
    { 'e', 0x0e, CMN_HOME, 1, { CMN_HNF } },
    { 'f', 0x0e, CMN_HOME, 2, { CMN_HNF } },
    { 's', 0x1a, CMN_HOME, 2, { CMN_HNS } },
    { 'q', 0x1a, CMN_HOME, 4, { CMN_HNS } },
    { 'i', 0x01, CMN_DEVICE, 1, { CMN_RNI, CMN_RNSAM } },
    { 'd', 0x02, CMN_DEVICE, 1, { CMN_RND, CMN_RNSAM } },
    { 'p', 0x0b, CMN_OTHER, 1, { CMN_HNP } },
    { 'x', 0x13, CMN_GATEWAY, 1, { CMN_CXRA, CMN_CXHA } },
    { 'g', 0x1e, CMN_GATEWAY, 1, { CMN_CCRA, CMN_CCHA, CMN_CCLA } },
    { 'D', 0x0a, CMN_OTHER, 1, { CMN_HNI, CMN_DVM, CMN_DTC } },
    { 'T', 0x08, CMN_OTHER, 1, { CMN_HNI, CMN_DTC } },
};

static unsigned cmn_nodes_of_type(const CmnMesh *mesh, enum cmn_node_type type)
{
    unsigned count = 0;

    for (unsigned i = 0; i < mesh->pages->len; i++) {
        const CmnNode *node = mesh->pages->pdata[i];

        count += node && node->type == type;
    }
    return count;
}

static CmnNode *cmn_add_node(CmnMesh *mesh, CmnNode *parent,
                             enum cmn_node_type type, unsigned id)
{
    CmnNode *node = g_new0(CmnNode, 1);

    node->type = type;
    node->id = id;
    node->logical_id = cmn_nodes_of_type(mesh, type);
    node->offset = mesh->pages->len * cmn_page_size(mesh);
    node->children = g_ptr_array_new();
    g_ptr_array_add(mesh->pages, node);
    if (parent) {
        g_ptr_array_add(parent->children, node);
    }
    return node;
}

static const struct CmnPortKind *cmn_port_kind(char letter)
{
    for (unsigned i = 0; i < ARRAY_SIZE(cmn_port_kinds); i++) {
        if (cmn_port_kinds[i].letter == letter) {
            return &cmn_port_kinds[i];
        }
    }
    return NULL;
}

static void cmn_connect(CmnMesh *mesh, CmnNode *xp, CmnPort *port, unsigned id,
                        const struct CmnPortKind *kind)
{
    port->code = kind->code;
    port->role = kind->role;
    port->rank = mesh->ports[kind->role]++;
    mesh->home_nodes += kind->role == CMN_HOME ? kind->devices : 0;
    for (unsigned device = 0; device < kind->devices; device++) {
        port->devices[device] = cmn_add_node(mesh, xp, kind->nodes[0],
                                             id | device);
        for (unsigned i = 1; i < ARRAY_SIZE(kind->nodes) && kind->nodes[i];
             i++) {
            cmn_add_node(mesh, xp, kind->nodes[i], id | device);
        }
    }
}

static bool cmn_add_crosspoint(CmnMesh *mesh, unsigned id, const char *letters,
                               Error **errp)
{
    unsigned most_ports = mesh->part < CMN_700 ? 2 : CMN_PORTS;
    unsigned device_bits = strlen(letters) > 2 ? 1 : 2;
    CmnNode *xp = cmn_add_node(mesh, mesh->root, CMN_XP, id);

    for (unsigned p = 0; letters[p]; p++) {
        const struct CmnPortKind *kind = cmn_port_kind(letters[p]);

        if (!kind || p == most_ports || kind->devices > 1 << device_bits) {
            error_setg(errp, "this mesh can have no crosspoint '%s'", letters);
            return false;
        }
        cmn_connect(mesh, xp, &xp->ports[p], id | p << device_bits, kind);
    }
    /* The driver never writes these, so they start anywhere. */
    for (unsigned n = 0; n < CMN_LOCAL_COUNTERS; n++) {
        xp->monitors[0].counts[n] = (id + n) * 40503 % 65536;
    }
    return true;
}

/* Each controller gets an equal run of the crosspoints. */
static bool cmn_share_out(CmnMesh *mesh, Error **errp)
{
    unsigned controllers = cmn_nodes_of_type(mesh, CMN_DTC);
    GPtrArray *crosspoints = mesh->root->children;

    if (!controllers || controllers > CMN_DTCS) {
        error_setg(errp, "a mesh needs a port D, and at most three ports T");
        return false;
    }
    for (unsigned i = 0; i < crosspoints->len; i++) {
        CmnNode *xp = crosspoints->pdata[i];

        xp->domain = i * controllers / crosspoints->len;
    }
    return true;
}

bool cmn_lay_out(CmnMesh *mesh, GPtrArray *rows, Error **errp)
{
    unsigned width = rows->len ? g_strv_length(rows->pdata[0]) : 0;
    unsigned bits = 32 - clz32((width - 1) | (rows->len - 1));

    mesh->pages = g_ptr_array_new();
    if (mesh->part == CMN_600) {
        g_ptr_array_set_size(mesh->pages, CMN_600_ROOT_PAGE);
    }
    mesh->root = cmn_add_node(mesh, NULL, CMN_ROOT, 0);
    for (unsigned y = 0; y < rows->len; y++) {
        char **words = rows->pdata[y];

        if (g_strv_length(words) != width) {
            error_setg(errp, "the rows of a mesh must be equally long");
            return false;
        }
        for (unsigned x = 0; x < width; x++) {
            if (!cmn_add_crosspoint(mesh, (x << bits | y) << 3, words[x],
                                    errp)) {
                return false;
            }
        }
    }
    return cmn_share_out(mesh, errp);
}
