// SPDX-License-Identifier: GPL-2.0-only
/*
 * What must hold for every table, on registers that are plain memory. Whether a
 * table matches its hardware is for the lab's models to say.
 */
#include "table.h"

#define PMCFGR		0xe00
#define PMCNTENCLR	0xc20
#define TYPICAL_PMCFGR	0x5f07	/* seven 32-bit counters and a cycle counter */

static u8 *memory;

static bool access(unsigned int slice, u32 offset, unsigned int size, u64 *value, bool write)
{
	const struct mpmu_desc *desc = &fixture->pmu.desc;

	if (offset + size > desc->window || offset % size || (size == 8 && desc->only_32bit))
		return false;
	/* Memory would read back what the CoreSight hook writes to test for EXT64. */
	if (desc->probe && offset == PMCNTENCLR)
		return true;
	memcpy(write ? (void *)memory + offset : value, write ? (void *)value : memory + offset,
	       size);
	return true;
}

static void run_hook(struct kunit *test, const struct mpmu_cspmu_variant *variant)
{
	struct mpmu_probe probe = {
		.base = fixture->pages[0],
		.desc = &fixture->pmu.desc,
		.implementer = variant ? variant->iidr : 0,
	};

	fixture_write(probe.base + PMCFGR, 4, TYPICAL_PMCFGR);
	KUNIT_ASSERT_EQ(test, probe.desc->probe(&probe), 0);
	fixture->pmu.storage = probe.storage;
	if (variant)
		KUNIT_EXPECT_STREQ(test, probe.desc->name, variant->name);
}

static void try_table(struct kunit *test, const void *desc,
		      const struct mpmu_cspmu_variant *variant, void (*check)(struct kunit *test))
{
	KUNIT_ASSERT_NOT_NULL(test, desc);
	fixture->pmu.desc = *(const struct mpmu_desc *)desc;
	fixture->access = access;
	memory = kunit_kzalloc(test, fixture->pmu.desc.window, GFP_KERNEL);
	KUNIT_ASSERT_NOT_NULL(test, memory);
	if (fixture->pmu.desc.probe)
		run_hook(test, variant);
	fixture_bind();
	check(test);
	fixture_unbind();
}

static void try_tables(struct kunit *test, void (*check)(struct kunit *test))
{
	const void *coresight = table_file_arm__coresight.driver->of_ids->data;
	const struct table_file *file = test->priv;
	const struct mpmu_driver *driver = file->driver;

	KUNIT_ASSERT_TRUE(test, file->variants->iidr_mask || driver->of_ids || driver->acpi_ids ||
			  driver->platform_ids);
	for (const struct mpmu_cspmu_variant *each = file->variants; each->iidr_mask; each++)
		if (!each->unsupported)
			try_table(test, coresight, each, check);
	for (const struct of_device_id *id = driver->of_ids; id && *id->compatible; id++)
		try_table(test, id->data, NULL, check);
	for (const struct acpi_device_id *id = driver->acpi_ids; id && *id->id; id++)
		try_table(test, (const void *)id->driver_data, NULL, check);
	for (const struct platform_device_id *id = driver->platform_ids; id && *id->name; id++)
		try_table(test, (const void *)id->driver_data, NULL, check);
}

static void set_field(u64 *config, const struct mpmu_field *field, u64 value)
{
	if (field)
		config[field->word] |= value << __ffs64(field->bits);
}

static void configure(u64 *config, const struct mpmu_event *event)
{
	memset(config, 0, MPMU_CONFIG_WORDS * sizeof(*config));
	set_field(config, fixture->pmu.layout.event, event->code);
	set_field(config, fixture->pmu.layout.bank, event->bank);
}

static struct perf_event *run_named(struct kunit *test, const struct mpmu_event *named)
{
	struct perf_event_attr attr = { };
	u64 config[MPMU_CONFIG_WORDS];
	struct perf_event *event;

	configure(config, named);
	attr.config = config[0];
	attr.config1 = config[1];
	attr.config2 = config[2];
	event = fixture_try_open(NULL, &attr);
	KUNIT_ASSERT_FALSE_MSG(test, IS_ERR(event), "%s", named->name);
	fixture_enable(event);
	KUNIT_ASSERT_TRUE_MSG(test, fixture_is_running(event), "%s", named->name);
	return event;
}

static struct mpmu_request *request_of(struct perf_event *event)
{
	return ((struct mpmu_user *)event->pmu_private)->request;
}

static void advance(struct perf_event *event, u64 count)
{
	const struct mpmu_slot *slot = request_of(event)->slot;
	u8 *at = memory + slot->value->offset + slot->index * slot->value->stride;
	u64 value = 0;

	memcpy(&value, at, slot->value->size);
	value = (value + count) & slot->max;
	memcpy(at, &value, slot->value->size);
}

static void check_events(struct kunit *test)
{
	const struct mpmu_event *named;

	for (unsigned int i = 0; (named = mpmu_layout_event(&fixture->pmu.layout, i)); i++) {
		struct perf_event *event = run_named(test, named);

		/* Two codes that gave one setting would count the same thing. */
		if (!named->unit)
			KUNIT_EXPECT_EQ_MSG(test, request_of(event)->events, 1, "%s", named->name);
		advance(event, 100 + i);
		fixture_disable(event);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(event), 100 + i, "%s", named->name);
	}
}

void table_events_count(struct kunit *test)
{
	try_tables(test, check_events);
}

/* Whether some named event, or code 1, takes the field's highest bit, and differs for it. */
static bool has_effect(const struct mpmu_field *field)
{
	static const struct mpmu_event unnamed = { .code = 1 };
	const struct mpmu_layout *layout = &fixture->pmu.layout;
	const struct mpmu_event *event;

	for (unsigned int i = 0; ; i++) {
		struct mpmu_setting without, with;
		u64 base[MPMU_CONFIG_WORDS], config[MPMU_CONFIG_WORDS];

		event = mpmu_layout_event(layout, i);
		configure(base, event ?: &unnamed);
		if (field->needs)
			set_field(base, mpmu_field_find(layout->desc->fields, field->needs), 1);
		memcpy(config, base, sizeof(config));
		config[field->word] |= BIT_ULL(fls64(field->bits) - 1);
		if (!mpmu_setting_init(&without, layout, base, NULL) &&
		    !mpmu_setting_init(&with, layout, config, NULL) &&
		    memcmp(&with, &without, sizeof(with)))
			return true;
		if (!event)
			return false;
	}
}

static bool is_routed(const struct mpmu_field *field)
{
	mpmu_for_each_field(row, fixture->pmu.desc.fields)
		if (row->word == field->word && row->bits & field->bits && mpmu_reg_mask(&row->to))
			return true;
	return false;
}

static void check_filters(struct kunit *test)
{
	const struct mpmu_layout *layout = &fixture->pmu.layout;

	mpmu_for_each_field(field, fixture->pmu.desc.fields)
		if (field->name && field != layout->event && is_routed(field))
			KUNIT_EXPECT_TRUE_MSG(test, has_effect(field), "%s", field->name);

	for (int word = 0; word < MPMU_CONFIG_WORDS; word++) {
		u64 config[MPMU_CONFIG_WORDS] = { };
		struct mpmu_setting setting;

		config[word] = ~layout->named[word];
		if (!config[word])
			continue;
		KUNIT_EXPECT_NOT_NULL(test, mpmu_setting_init(&setting, layout, config, NULL));
	}
}

void table_filters_reach_registers(struct kunit *test)
{
	try_tables(test, check_filters);
}

static void check_wraps(struct kunit *test)
{
	struct perf_event *event = run_named(test, mpmu_layout_event(&fixture->pmu.layout, 0));
	const struct mpmu_slot *slot = request_of(event)->slot;
	u64 step = slot->max / 8, total = 0;

	/* Firmware may leave out the interrupt, so every narrow table can be polled. */
	KUNIT_EXPECT_EQ(test, fixture->timer_due != 0, fixture->pmu.layout.width < 64);
	for (int i = 0; i < 10 && !slot->sticks; i++, total += step) {
		advance(event, step);
		if (fixture->timer_due)
			fixture_fire_timer(0);
	}
	KUNIT_EXPECT_EQ(test, fixture_count(event), total);
}

void table_wraps_are_caught(struct kunit *test)
{
	try_tables(test, check_wraps);
}
