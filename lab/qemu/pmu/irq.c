/* SPDX-License-Identifier: GPL-2.0-only */
/* The models' interrupt outputs. Those on one SPI are wired together. */
#include "qemu/osdep.h"
#include "hw/arm/virt.h"
#include "hw/irq.h"
#include "hw/pci/pci.h"
#include "internal.h"

static qemu_irq gic_input(LabPmu *pmu)
{
    return qdev_get_gpio_in(VIRT_MACHINE(qdev_get_machine())->gic, pmu->irq);
}

void lab_irq_drive(LabPmu *pmu)
{
    bool level = false;

    if (pmu->irq < 0) {
        return;
    }
    if (pmu->function) {
        pci_set_irq(pmu->function, pmu->stats.irq_level);
        return;
    }
    if (pmu->edge) {
        if (pmu->stats.irq_level) {
            qemu_irq_pulse(gic_input(pmu));
        }
        return;
    }
    for (unsigned i = 0; i < lab_pmu_total(); i++) {
        LabPmu *other = lab_pmu_at(i);

        level |= other->irq == pmu->irq && other->stats.irq_level;
    }
    qemu_set_irq(gic_input(pmu), level);
}

static bool line_is_blocked(LabPmu *pmu)
{
    return pmu->presence == MODEL_POWERED_OFF ||
           pmu->presence == MODEL_UNREACHABLE ||
           (pmu->quirks & MODEL_QUIRK_IRQ_HELD) ||
           lab_has_flaw(pmu, MODEL_FLAW_DEAD_INTERRUPT);
}

static bool wants_interrupt(LabPmu *pmu)
{
    if (pmu->presence == MODEL_DEAD ||
        (pmu->quirks & (MODEL_QUIRK_IRQ_STUCK | MODEL_QUIRK_IRQ_SPURIOUS))) {
        return true;
    }
    for (unsigned n = 0; n < pmu->slots; n++) {
        bool has_line = pmu->counters[n].rules[LAB_RULE_INTERRUPT];

        for (unsigned slice = 0; has_line && slice < pmu->slices; slice++) {
            if (lab_counter_interrupts(pmu, slice, n, LAB_RULE_INTERRUPT)) {
                return true;
            }
        }
    }
    return false;
}

static void set_level(LabPmu *pmu, bool level)
{
    if (level != pmu->stats.irq_level) {
        pmu->stats.irq_level = level;
        pmu->stats.irq_raises += level;
        lab_irq_drive(pmu);
    }
}

void lab_irq_update(LabPmu *pmu)
{
    bool blocked = line_is_blocked(pmu);

    if (pmu->edge_due && !blocked) {
        pmu->edge_due = false;
        set_level(pmu, true);
    }
    set_level(pmu, !blocked && wants_interrupt(pmu));
}
