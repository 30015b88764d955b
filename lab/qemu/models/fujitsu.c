/* SPDX-License-Identifier: GPL-2.0-only */
/* Fujitsu's MAC and PCI PMUs, which differ only in what their events mean. */
#include "qemu/osdep.h"
#include "counter-block.h"

static const LabBlockLayout fujitsu_layout = {
    .size = 8,
    .count = 0x000, .counter_control = 0x100, .type = 0x200,
    .control = 0x400,
    .enable_set = 0x410, .enable_clear = 0x418,
    .irq_set = 0x420, .irq_clear = 0x428,
    .overflow = 0x440,
};

static void fujitsu_class_init(ObjectClass *klass, void *data)
{
    LAB_COUNTER_BLOCK_CLASS(klass)->layout = &fujitsu_layout;
}

static const TypeInfo fujitsu_types[] = {
    {
        .name = "lab-fujitsu",
        .parent = TYPE_LAB_COUNTER_BLOCK,
        .class_init = fujitsu_class_init,
    },
};

DEFINE_TYPES(fujitsu_types)
