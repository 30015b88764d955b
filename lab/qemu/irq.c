/* SPDX-License-Identifier: GPL-2.0-only */
/* The models' interrupt outputs. Those on one SPI are wired together. */
#include "qemu/osdep.h"
#include "hw/arm/virt.h"
#include "hw/irq.h"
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

static bool wants_interrupt(LabPmu *pmu)
{
    LabPmuClass *class = LAB_PMU_GET_CLASS(pmu);

    if (pmu->presence == MODEL_POWERED_OFF ||
        (pmu->quirks & MODEL_QUIRK_IRQ_HELD)) {
        return false;
    }
    return (pmu->quirks & (MODEL_QUIRK_IRQ_STUCK | MODEL_QUIRK_IRQ_SPURIOUS)) ||
           (class->irq_pending && class->irq_pending(pmu));
}

void lab_irq_update(LabPmu *pmu)
{
    bool level = wants_interrupt(pmu);

    if (level != pmu->stats.irq_level) {
        pmu->stats.irq_level = level;
        pmu->stats.irq_raises += level;
        lab_irq_drive(pmu);
    }
}
