/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The QEMU devices. "-device lab-map,file=NAME.map" adds the device type
 * lab-NAME, whose properties are those of lab-pmu and the map's parameters.
 */
#include "qemu/osdep.h"
#include "hw/qdev-properties.h"
#include "qapi/error.h"
#include "qapi/visitor.h"
#include "qemu/cutils.h"
#include "parser.h"

#define VIRT_SPIS 256

#define TYPE_LAB_PMU "lab-pmu"
typedef struct LabPmuClass {
    DeviceClass parent;

    const GArray *tokens;
} LabPmuClass;
DECLARE_OBJ_CHECKERS(LabPmu, LabPmuClass, LAB_PMU, TYPE_LAB_PMU)

#define TYPE_LAB_MAP "lab-map"
OBJECT_DECLARE_SIMPLE_TYPE(LabMap, LAB_MAP)
struct LabMap {
    DeviceState parent;

    char *file;
};

static GPtrArray *models;
static GSList *all_hooks;

unsigned lab_pmu_total(void)
{
    return models->len;
}

LabPmu *lab_pmu_at(unsigned index)
{
    return index < models->len ? models->pdata[index] : NULL;
}

void lab_hooks_register(const LabHooks *hooks)
{
    all_hooks = g_slist_prepend(all_hooks, (void *)hooks);
}

const LabHooks *lab_hooks_find(const char *name)
{
    for (GSList *each = all_hooks; each; each = each->next) {
        const LabHooks *hooks = each->data;

        if (!strcmp(hooks->name, name)) {
            return hooks;
        }
    }
    return NULL;
}

static void start_initial_flows(LabPmu *pmu, Error **errp)
{
    g_auto(GStrv) flows = g_strsplit(pmu->initial_flows ?: "", "+", 0);

    for (char **flow = flows; *flow; flow++) {
        LabTraffic traffic = { };
        const char *rest;

        if (qemu_strtou64(*flow, &rest, 0, &traffic.event) || *rest != ':' ||
            qemu_strtou64(rest + 1, NULL, 0, &traffic.count) ||
            lab_flow_start(pmu, MODEL_PER_SECOND, &traffic) < 0) {
            error_setg(errp, "flows= takes up to %d CODE:PER_SECOND, joined by "
                       "+; '%s' is not one of them", MODEL_MAX_FLOWS, *flow);
            return;
        }
    }
}

static void lab_pmu_realize(DeviceState *dev, Error **errp)
{
    LabPmu *pmu = LAB_PMU(dev);

    if (!pmu->base && !pmu->pci_id) {
        error_setg(errp, "base= is required");
        return;
    }
    if (pmu->irq < -1 || pmu->irq >= VIRT_SPIS) {
        error_setg(errp, "irq=%d is not an SPI of this machine", pmu->irq);
        return;
    }
    pmu->random = pmu->base * 0x9e3779b97f4a7c15ULL | 1;
    lab_map_load(pmu, LAB_PMU_GET_CLASS(pmu)->tokens);
    if (pmu->pci_id && !lab_pci_plug(pmu, errp)) {
        return;
    }

    pmu->state = g_new0(uint64_t, pmu->implemented->len);
    pmu->counts = g_new0(LabCount, pmu->slices * pmu->slots);
    pmu->features |= pmu->edge ? MODEL_HAS_EDGE_IRQ : 0;
    pmu->presence = pmu->absent ? MODEL_POWERED_OFF : MODEL_PRESENT;
    pmu->stats.last_cpu = -1;
    pmu->flow_timer = timer_new_ns(QEMU_CLOCK_VIRTUAL, lab_flows_tick, pmu);
    g_ptr_array_add(models, pmu);

    lab_pmu_reset(pmu);
    if (pmu->start_dirty && !pmu->absent) {
        lab_pmu_dirty(pmu);
    }
    lab_irq_update(pmu);
    start_initial_flows(pmu, errp);
}

static Property lab_pmu_properties[] = {
    DEFINE_PROP_UINT64("base", LabPmu, base, 0),
    DEFINE_PROP_STRING("pmu", LabPmu, label),
    DEFINE_PROP_STRING("variant", LabPmu, variant),
    DEFINE_PROP_STRING("flows", LabPmu, initial_flows),
    DEFINE_PROP_STRING("pci", LabPmu, pci_id),
    DEFINE_PROP_INT32("irq", LabPmu, irq, -1),
    DEFINE_PROP_BOOL("edge", LabPmu, edge, false),
    DEFINE_PROP_BOOL("dirty", LabPmu, start_dirty, true),
    DEFINE_PROP_BOOL("absent", LabPmu, absent, false),
    DEFINE_PROP_BOOL("trace", LabPmu, trace, false),
    DEFINE_PROP_BOOL("counter-writes", LabPmu, counter_writes, false),
    DEFINE_PROP_UINT32("quirks", LabPmu, quirks, 0),
    DEFINE_PROP_END_OF_LIST(),
};

static void lab_pmu_init(Object *object)
{
    LAB_PMU(object)->params = g_hash_table_new(g_str_hash, g_str_equal);
}

static void lab_pmu_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);

    dc->realize = lab_pmu_realize;
    dc->hotpluggable = false;
    device_class_set_props(dc, lab_pmu_properties);
}

static void set_param(Object *object, Visitor *visitor, const char *name,
                      void *opaque, Error **errp)
{
    char *text;

    if (visit_type_str(visitor, name, &text, errp)) {
        g_hash_table_insert(LAB_PMU(object)->params, g_strdup(name), text);
    }
}

static void add_param(ObjectClass *class, const LabToken *name)
{
    ObjectProperty *known = object_class_property_find(class, name->text);

    if (!known) {
        object_class_property_add(class, name->text, "str", NULL, set_param,
                                  NULL, NULL);
    } else if (known->set != set_param && !lab_token_is(name, "variant")) {
        lab_map_error(name, "every model has a property '%s' already",
                      name->text);
    }
}

static void map_type_class_init(ObjectClass *class, void *data)
{
    const GArray *tokens = data;
    const LabToken *token = &g_array_index(tokens, LabToken, 0);

    LAB_PMU_CLASS(class)->tokens = tokens;
    for (unsigned k = 0; k + 1 < tokens->len; k++) {
        if ((!k || token[k - 1].type == LAB_END) &&
            lab_token_is(&token[k], "param") && token[k + 1].type == LAB_NAME) {
            add_param(class, &token[k + 1]);
        }
    }
}

static void lab_map_realize(DeviceState *dev, Error **errp)
{
    const char *file = LAB_MAP(dev)->file;
    g_autofree char *stem = NULL, *name = NULL;

    if (!file || !g_str_has_suffix(file, ".map")) {
        error_setg(errp, "file= must name a .map file");
        return;
    }
    stem = g_path_get_basename(file);
    *strrchr(stem, '.') = '\0';
    name = g_strconcat("lab-", stem, NULL);
    if (object_class_by_name(name)) {
        error_setg(errp, "there is a device %s already; rename the map", name);
        return;
    }
    type_register(&(TypeInfo){
        .name = name,
        .parent = TYPE_LAB_PMU,
        .class_init = map_type_class_init,
        .class_data = lab_map_read(file),
    });
}

static Property lab_map_properties[] = {
    DEFINE_PROP_STRING("file", LabMap, file),
    DEFINE_PROP_END_OF_LIST(),
};

static void lab_map_class_init(ObjectClass *class, void *data)
{
    DeviceClass *dc = DEVICE_CLASS(class);

    dc->desc = "Adds the PMU that a register map describes, as a device type";
    dc->realize = lab_map_realize;
    dc->hotpluggable = false;
    device_class_set_props(dc, lab_map_properties);
}

static const TypeInfo lab_pmu_types[] = {
    {
        .name = TYPE_LAB_PMU,
        .parent = TYPE_DEVICE,
        .abstract = true,
        .instance_size = sizeof(LabPmu),
        .instance_init = lab_pmu_init,
        .class_size = sizeof(LabPmuClass),
        .class_init = lab_pmu_class_init,
    }, {
        .name = TYPE_LAB_MAP,
        .parent = TYPE_DEVICE,
        .instance_size = sizeof(LabMap),
        .class_init = lab_map_class_init,
    },
};

static void lab_pmu_register(void)
{
    models = g_ptr_array_new();
    type_register_static_array(lab_pmu_types, ARRAY_SIZE(lab_pmu_types));
}

type_init(lab_pmu_register)
