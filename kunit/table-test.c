// SPDX-License-Identifier: GPL-2.0-only
/*
 * What must hold for every table, on registers that are plain memory. Whether a
 * table matches its hardware is for the lab's models to say.
 */
#include "memory.h"
#include "table.h"

#define PMCFGR		0xe00
#define PMCNTENCLR	0xc20
#define PMCEID0		0xe20
#define TYPICAL_PMCFGR	0x5f07	/* seven 32-bit counters and a cycle counter */

/* Memory would read back what the CoreSight hook writes to test for EXT64. */
static void clear_enables(u32 offset)
{
	if (offset == PMCNTENCLR)
		memory_set(0, PMCNTENCLR, 0);
}

static void run_hook(struct kunit *test, const struct mpmu_cspmu_variant *variant)
{
	struct mpmu_probe probe = {
		.dev = root_device_register(KBUILD_MODNAME),
		.base = fixture->pages[0],
		.desc = &fixture->desc,
		.implementer = variant ? variant->iidr : 0,
		.nr_ranges = 1,
	};

	KUNIT_ASSERT_NOT_ERR_OR_NULL(test, probe.dev);
	if (fixture->desc.window > PMCEID0) {
		memory_set(0, PMCFGR, TYPICAL_PMCFGR);
		memory_set(0, PMCEID0, U32_MAX);
	}
	memory.after_write = clear_enables;
	KUNIT_EXPECT_EQ(test, probe.desc->probe(&probe), 0);
	memory.after_write = NULL;
	root_device_unregister(probe.dev);
	fixture->storage = probe.storage;
	if (variant)
		KUNIT_EXPECT_STREQ(test, probe.desc->name, variant->name);
}

static void try_table(struct kunit *test, const void *desc,
		      const struct mpmu_cspmu_variant *variant, void (*check)(struct kunit *test))
{
	KUNIT_ASSERT_NOT_NULL(test, desc);
	memory_describe(desc);
	if (fixture->desc.probe)
		run_hook(test, variant);
	fixture_bind();
	check(test);
	fixture_unbind();
}

static void try_tables(struct kunit *test, void (*check)(struct kunit *test))
{
	const void *coresight = table_file_arm__cspmu.driver->of_ids->data;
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
		config[field->word] |= mpmu_scatter(value, field->bits);
}

static void configure(u64 *config, const struct mpmu_event *event)
{
	memset(config, 0, MPMU_CONFIG_WORDS * sizeof(*config));
	set_field(config, fixture->table.event, event->code);
	set_field(config, fixture->table.bank, event->bank);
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

static struct mpmu_user *user_of(struct perf_event *event)
{
	return event->pmu_private;
}

static u64 get_part(const struct mpmu_place *place)
{
	u64 value = 0;

	memcpy(&value, memory_at(place->page, place->offset), place->size);
	return mpmu_gather(value, place->mask);
}

static void set_part(const struct mpmu_place *place, u64 value)
{
	value = mpmu_scatter(value, place->mask);
	memcpy(memory_at(place->page, place->offset), &value, place->size);
}

static void advance(const struct mpmu_wiring *wiring, u64 count)
{
	unsigned int low_bits = hweight64(wiring->low.mask) % 64;
	u64 value = get_part(&wiring->low) | get_part(&wiring->high) << low_bits;

	value = wiring->saturates ? min(value + count, wiring->max) : (value + count) & wiring->max;
	set_part(&wiring->low, value);
	set_part(&wiring->high, value >> low_bits);
}

static void check_events(struct kunit *test)
{
	const struct mpmu_event *named;

	for (unsigned int i = 0; (named = mpmu_nth_event(&fixture->table, i)); i++) {
		struct perf_event *event = run_named(test, named);

		/* Two codes that gave one config would count the same thing. */
		if (!named->unit)
			KUNIT_EXPECT_EQ_MSG(test, user_of(event)->shared->events, 1, "%s",
					    named->name);
		advance(user_of(event)->counter->wiring, 100 + i);
		fixture_disable(event);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(event), 100 + i, "%s", named->name);
	}
}

void table_events_count(struct kunit *test)
{
	try_tables(test, check_events);
}

/* The highest that its register has room for */
static void set_highest_bit(u64 *config, const struct mpmu_field *field)
{
	unsigned int width = hweight64(field->bits), room = hweight64(mpmu_reg_mask(&field->to));

	set_field(config, field, BIT_ULL(min_not_zero(width, room) - 1));
}

/* Whether some named event, or a raw code, takes the field's highest bit, and differs for it. */
static bool has_effect(const struct mpmu_field *field)
{
	const struct mpmu_event unnamed = { .code = field->first_event ?: 1 };
	const struct mpmu_table *table = &fixture->table;
	const struct mpmu_event *event;

	for (unsigned int i = 0; ; i++) {
		struct mpmu_hw_config without, with;
		u64 base[MPMU_CONFIG_WORDS], config[MPMU_CONFIG_WORDS];

		event = mpmu_nth_event(table, i);
		configure(base, event ?: &unnamed);
		for (const struct mpmu_field *each = field; each->needs;) {
			each = mpmu_field_find(table->desc.fields, each->needs);
			if (mpmu_field_get(each, base))
				break;
			set_highest_bit(base, each);
		}
		memcpy(config, base, sizeof(config));
		set_highest_bit(config, field);
		if (!mpmu_encode(table, base, NULL, &without) &&
		    !mpmu_encode(table, config, NULL, &with) &&
		    memcmp(&with, &without, sizeof(with)))
			return true;
		if (!event)
			return false;
	}
}

static bool is_routed(const struct mpmu_field *field)
{
	mpmu_for_each_field(row, fixture->desc.fields)
		if (row->word == field->word && row->bits & field->bits && mpmu_reg_mask(&row->to))
			return true;
	return false;
}

static void check_filters(struct kunit *test)
{
	const struct mpmu_table *table = &fixture->table;

	mpmu_for_each_field(field, fixture->desc.fields)
		if (field->name && field != table->event && is_routed(field))
			KUNIT_EXPECT_TRUE_MSG(test, has_effect(field), "%s", field->name);

	for (int word = 0; word < MPMU_CONFIG_WORDS; word++) {
		u64 config[MPMU_CONFIG_WORDS] = { };
		struct mpmu_hw_config hw;

		config[word] = ~table->named[word];
		if (!config[word])
			continue;
		KUNIT_EXPECT_NOT_NULL(test, mpmu_encode(table, config, NULL, &hw));
	}
}

void table_filters_reach_registers(struct kunit *test)
{
	try_tables(test, check_filters);
}

/* Memory does not zero a count by itself. */
static void restart_counts(u32 offset)
{
	const struct mpmu_table *table = &fixture->table;

	mpmu_for_each_wiring(wiring, table) {
		struct mpmu_place zero = mpmu_locate(&table->desc.restart.zero->reg, wiring);

		if (wiring->saturates && offset == zero.offset &&
		    get_part(&zero) == table->desc.restart.zero->value) {
			set_part(&wiring->low, 0);
			set_part(&wiring->high, 0);
		}
	}
}

static void check_wraps_of(struct kunit *test, const struct mpmu_event *named)
{
	struct perf_event *event = run_named(test, named);
	const struct mpmu_wiring *wiring = user_of(event)->counter->wiring;
	u64 step = wiring->max / 8, total = 0;

	for (int i = 0; i < 10; i++, total += step) {
		advance(wiring, step);
		if (fixture->timer_due && wiring->max != U64_MAX)
			fixture_fire_timer(0);
		else
			fixture_count(event);
	}
	KUNIT_EXPECT_EQ_MSG(test, fixture_count(event), total, "%s", named->name);
	fixture_disable(event);
}

/* Try each fixed counter, and a programmed one. */
static void check_wraps(struct kunit *test)
{
	const struct mpmu_table *table = &fixture->table;
	static const struct mpmu_event unnamed = { "event 1", 1 };
	unsigned int nr_fixed = table->nr_counters - table->nr_programmed;

	memory.after_write = table->desc.restart.zero ? restart_counts : NULL;
	for (unsigned int i = 0; i < nr_fixed + !!table->nr_programmed; i++)
		check_wraps_of(test, mpmu_nth_event(table, i) ?: &unnamed);
}

void table_wraps_are_caught(struct kunit *test)
{
	try_tables(test, check_wraps);
}
