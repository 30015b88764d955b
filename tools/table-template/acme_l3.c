// SPDX-License-Identifier: GPL-2.0-only
/* The outline of a table, for no real device. "Adding a SoC" in the manual explains each part. */
#include "mmio_pmu.h"

MPMU_LIST(struct mpmu_event, l3_events, {
	{ "read_hit", 0x20 },
	{ "read_miss", 0x21 },
});

MPMU_LIST(struct mpmu_field, l3_fields, {
	{ MPMU_FORMAT("event", 0, 7, 0), .to = MPMU_ARRAY32(0x220, 8) },
});

MPMU_LIST(struct mpmu_write, l3_init, {
	{ MPMU_REG32(0x504), 0 },	/* wrap rather than saturate */
});

static const struct mpmu_desc l3 = {
	.name = "acme_l3_{index}",
	.identifier = "acme_l3",
	.window = 0x510,
	.counter = { .value = MPMU_ARRAY32(0x420, 8), .width = 32 },
	.banks = { { .count = 8 } },
	.fields = l3_fields,
	.events = l3_events,
	.gate = { MPMU_SET_CLEAR, .on = MPMU_REG32(0x508), .off = MPMU_REG32(0x50c) },
	.global = MPMU_REG32(0x500, .mask = BIT(0)),
	.init = l3_init,
	.max_rate = BIT_ULL(32),
};

static const struct of_device_id l3_of_ids[] = {
	{ .compatible = "acme,l3-pmu", .data = &l3 },
	{ }
};
MODULE_DEVICE_TABLE(of, l3_of_ids);

static const struct acpi_device_id l3_acpi_ids[] = {
	{ "ACME0001", (kernel_ulong_t)&l3 },
	{ }
};
MODULE_DEVICE_TABLE(acpi, l3_acpi_ids);

module_mpmu_driver(.of_ids = l3_of_ids, .acpi_ids = l3_acpi_ids);
MODULE_DESCRIPTION("Acme L3 cache PMU");
MODULE_LICENSE("GPL");
