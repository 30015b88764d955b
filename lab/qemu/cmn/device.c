/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The QEMU devices. Each "lab-cmn-row" describes a row of crosspoints, from
 * the top, and the next "lab-cmn" makes a mesh of those rows.
 */
#include "qemu/osdep.h"
#include "exec/address-spaces.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "mesh.h"

#define TYPE_LAB_CMN_ROW "lab-cmn-row"
OBJECT_DECLARE_SIMPLE_TYPE(CmnRow, LAB_CMN_ROW)
struct CmnRow {
    DeviceState parent;

    char *ports;
};

static GPtrArray *cmn_pending_rows;

static void cmn_row_realize(DeviceState *dev, Error **errp)
{
    char **words = g_regex_split_simple(" +", LAB_CMN_ROW(dev)->ports ?: "",
                                        0, 0);

    g_ptr_array_insert(cmn_pending_rows, 0, words);
}

static void cmn_realize(DeviceState *dev, Error **errp)
{
    CmnMesh *mesh = LAB_CMN(dev);

    if (!cmn_lay_out(mesh, cmn_pending_rows, errp)) {
        return;
    }
    g_ptr_array_set_size(cmn_pending_rows, 0);
    memory_region_init_io(&mesh->region, OBJECT(mesh), &cmn_ops, mesh,
                          TYPE_LAB_CMN, CMN_RANGE);
    memory_region_add_subregion(get_system_memory(), mesh->base, &mesh->region);
}

#define CMN_SETTING(name, index) \
    DEFINE_PROP_UINT64(name, CmnMesh, settings[index], 0)

static Property cmn_properties[] = {
    DEFINE_PROP_UINT64("base", CmnMesh, base, 0),
    DEFINE_PROP_UINT32("part", CmnMesh, part, CMN_700),
    DEFINE_PROP_UINT32("revision", CmnMesh, revision, 0),
    DEFINE_PROP_BOOL("multi-dtm", CmnMesh, multi_dtm, false),
    CMN_SETTING("reads", CMN_READS),
    CMN_SETTING("writes", CMN_WRITES),
    CMN_SETTING("retries", CMN_RETRIES),
    CMN_SETTING("hits", CMN_HITS),
    CMN_SETTING("hot-hits", CMN_HOT_HITS),
    CMN_SETTING("hot-node", CMN_HOT_NODE),
    CMN_SETTING("snoop-hits", CMN_SNOOP_HITS),
    CMN_SETTING("queue-retries", CMN_QUEUE_RETRIES),
    CMN_SETTING("device-reads", CMN_DEVICE_READS),
    CMN_SETTING("device-writes", CMN_DEVICE_WRITES),
    CMN_SETTING("link-in", CMN_LINK_IN),
    CMN_SETTING("link-out", CMN_LINK_OUT),
    CMN_SETTING("clock", CMN_CLOCK),
    CMN_SETTING("blind", CMN_BLIND),
    DEFINE_PROP_END_OF_LIST(),
};

static Property cmn_row_properties[] = {
    DEFINE_PROP_STRING("ports", CmnRow, ports),
    DEFINE_PROP_END_OF_LIST(),
};

static void cmn_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);

    dc->realize = cmn_realize;
    dc->hotpluggable = false;
    device_class_set_props(dc, cmn_properties);
}

static void cmn_row_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);

    dc->realize = cmn_row_realize;
    dc->hotpluggable = false;
    device_class_set_props(dc, cmn_row_properties);
}

static const TypeInfo cmn_types[] = {
    {
        .name = TYPE_LAB_CMN,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(CmnMesh),
        .class_init = cmn_class_init,
    }, {
        .name = TYPE_LAB_CMN_ROW,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(CmnRow),
        .class_init = cmn_row_class_init,
    },
};

static void cmn_register_types(void)
{
    cmn_pending_rows = g_ptr_array_new_with_free_func((void *)g_strfreev);
    type_register_static_array(cmn_types, ARRAY_SIZE(cmn_types));
}

type_init(cmn_register_types)
