// SPDX-License-Identifier: GPL-2.0-only
/*
 * What must hold for every table, on registers that are plain memory. Whether a
 * table matches its hardware is for the lab's models to say.
 */
#include <linux/jhash.h>

#include "memory.h"
#include "table.h"

#define PMCFGR		0xe00
#define PMCNTENCLR	0xc20
#define PMCEID0		0xe20
#define TYPICAL_PMCFGR	0x5f07	/* seven 32-bit counters and a cycle counter */
#define BMU_CONFIG	0x000
#define ONE_IMU_IN_PAGE_0 0x100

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
		memory_set(0, BMU_CONFIG, ONE_IMU_IN_PAGE_0);
		memory_set(0, PMCFGR, TYPICAL_PMCFGR);
		memory_set(0, PMCEID0, U32_MAX);
	}
	memory.after_write = clear_enables;
	KUNIT_EXPECT_EQ(test, probe.desc->probe(&probe), 0);
	memory.after_write = NULL;
	root_device_unregister(probe.dev);
	fixture->storage = probe.storage;
	if (variant && variant->name)
		KUNIT_EXPECT_STREQ(test, probe.desc->name, variant->name);
}

static void act_like_hardware(u32 offset);

static void try_table(struct kunit *test, const void *desc,
		      const struct mpmu_cspmu_variant *variant, void (*check)(struct kunit *test))
{
	KUNIT_ASSERT_NOT_NULL(test, desc);
	memory_describe(desc);
	if (fixture->desc.probe)
		run_hook(test, variant);
	memory.after_write = act_like_hardware;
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
		try_table(test, coresight, each, check);
	for (const struct of_device_id *id = driver->of_ids; id && *id->compatible; id++)
		try_table(test, id->data, NULL, check);
	for (const struct acpi_device_id *id = driver->acpi_ids; id && *id->id; id++)
		try_table(test, (const void *)id->driver_data, NULL, check);
	for (const struct platform_device_id *id = driver->platform_ids; id && *id->name; id++)
		try_table(test, (const void *)id->driver_data, NULL, check);
}

static struct perf_event *try_run(const u64 *config)
{
	struct perf_event_attr attr = {
		.config = config[0],
		.config1 = config[1],
		.config2 = config[2],
#if MPMU_HAVE_ATTR_CONFIG3
		.config3 = config[3],
#endif
	};
	struct perf_event *event = fixture_try_open(NULL, &attr);

	if (IS_ERR(event))
		return NULL;
	fixture_enable(event);
	return event;
}

static struct perf_event *run_named(struct kunit *test, const struct mpmu_named_event *named)
{
	struct perf_event *event = try_run(named->config);

	KUNIT_ASSERT_TRUE_MSG(test, event && fixture_is_running(event), "%s", named->event->name);
	return event;
}

/* Return named event @nr; or after the last of those, one with the @code and no name. */
static struct mpmu_named_event nth_event(unsigned int nr, u64 code)
{
	static const struct mpmu_event no_name = { "an unnamed event" };
	struct mpmu_named_event unnamed = { &no_name };

	if (nr < fixture->table->nr_events)
		return fixture->table->events[nr];
	mpmu_field_set(fixture->table->event_field, unnamed.config, code);
	return unnamed;
}

static struct mpmu_hw_event *state_of(struct perf_event *event)
{
	return event->pmu_private;
}

static u64 get_part(const struct mpmu_loc *loc)
{
	u64 value = 0;

	memcpy(&value, memory_at(loc->region, loc->offset), loc->size);
	return mpmu_gather(value, loc->mask);
}

static void set_part(const struct mpmu_loc *loc, u64 value)
{
	value = mpmu_scatter(value, loc->mask);
	memcpy(memory_at(loc->region, loc->offset), &value, loc->size);
}

static void advance(const struct mpmu_layout *layout, u64 count)
{
	unsigned int low_bits = layout->low_bits % 64;
	u64 value = get_part(&layout->low) | get_part(&layout->high) << low_bits;

	value = layout->saturates ? min(value + count, layout->max) : (value + count) & layout->max;
	set_part(&layout->low, value);
	set_part(&layout->high, value >> low_bits);
}

static void check_events(struct kunit *test)
{
	for (unsigned int i = 0; i < fixture->table->nr_events; i++) {
		const struct mpmu_event *named = fixture->table->events[i].event;
		struct perf_event *event = run_named(test, &fixture->table->events[i]);

		/* Two codes that gave one config would count the same thing. */
		if (!named->unit)
			KUNIT_EXPECT_EQ_MSG(test, state_of(event)->config->nr_open, 1, "%s",
					    named->name);
		advance(state_of(event)->counter->layout, 100 + i);
		fixture_disable(event);
		KUNIT_EXPECT_EQ_MSG(test, fixture_count(event), 100 + i, "%s", named->name);
	}
}

void table_events_count(struct kunit *test)
{
	try_tables(test, check_events);
}

/* Give a term the highest bit that it, and the register of any row for it, has room for. */
static void set_highest_bit(u64 *config, const struct mpmu_field *term)
{
	unsigned int bits = hweight64(term->bits);

	for (const struct mpmu_field *row = fixture->desc.fields; mpmu_is_field(row); row++)
		if (mpmu_field_input(fixture->table, row) == term && !row->if_set)
			bits = min_not_zero(bits, (unsigned int)hweight64(mpmu_reg_mask(&row->to)));
	mpmu_field_set(term, config, BIT_ULL(bits - 1));
}

/* Run an event alone, and return a hash of the control registers; or 0 if it is refused. */
static u32 registers_with(const u64 *config)
{
	const struct mpmu_hw_reg *reg;
	u32 hash = 1;

	if (!try_run(config))
		return 0;
	list_for_each_entry(reg, &fixture->table->regs[MPMU_REG_CONTROL], node)
		hash = jhash(memory_at(reg->loc.region, reg->loc.offset), reg->loc.size, hash);
	fixture_close_all();
	return hash;
}

/* Whether some named event, or a raw code, takes the term, and the registers differ for it. */
static bool reaches_a_register(const struct mpmu_field *term)
{
	for (unsigned int i = 0; i <= fixture->table->nr_events; i++) {
		struct mpmu_named_event event = nth_event(i, term->first_event ?: 1);
		u32 without, with;

		for (const struct mpmu_field *each = term; each->needs;) {
			each = mpmu_field_find(fixture->desc.fields, each->needs);
			if (mpmu_field_get(each, event.config))
				break;
			set_highest_bit(event.config, each);
		}
		without = registers_with(event.config);
		set_highest_bit(event.config, term);
		with = registers_with(event.config);
		if (without && with && with != without)
			return true;
	}
	return false;
}

static bool is_routed(const struct mpmu_field *term)
{
	for (const struct mpmu_field *row = fixture->desc.fields; mpmu_is_field(row); row++) {
		const struct mpmu_field *input = mpmu_field_input(fixture->table, row);

		if (input->word == term->word && input->bits & term->bits && row->to.size)
			return true;
	}
	return false;
}

static void check_filters(struct kunit *test)
{
	const struct mpmu_table *table = fixture->table;

	for (const struct mpmu_field *term = fixture->desc.fields; mpmu_is_field(term); term++)
		if (term->name && term != table->event_field && term->word < MPMU_ATTR_WORDS &&
		    is_routed(term))
			KUNIT_EXPECT_TRUE_MSG(test, reaches_a_register(term), "%s", term->name);

	for (int word = 0; word < MPMU_CONFIG_WORDS; word++) {
		struct mpmu_encoding encoding = { };

		encoding.config[word] = ~table->term_bits[word];
		if (encoding.config[word])
			KUNIT_EXPECT_NOT_NULL(test, mpmu_encode(table, &encoding));
	}
}

void table_filters_reach_registers(struct kunit *test)
{
	try_tables(test, check_filters);
}

static void restart_counts(u32 offset)
{
	const struct mpmu_table *table = fixture->table;

	for (unsigned int i = 0; i < table->nr_counters; i++) {
		const struct mpmu_layout *layout = &table->layouts[i];
		struct mpmu_loc zero = mpmu_locate(&table->desc.restart.zero->reg, layout);

		if (layout->saturates && offset == zero.offset &&
		    get_part(&zero) == table->desc.restart.zero->value) {
			set_part(&layout->low, 0);
			set_part(&layout->high, 0);
		}
	}
}

/* Memory does not zero a count, or answer a handshake, by itself. */
static void act_like_hardware(u32 offset)
{
	const struct mpmu_table *table = fixture->table;

	if (table->desc.restart.zero)
		restart_counts(offset);

	for (const struct mpmu_write *step = table->desc.stop; step && step->reg.size; step++) {
		struct mpmu_loc loc = mpmu_locate(&step->reg, table->layouts);

		if (step->wait)
			set_part(&loc, step->value);
	}
}

static void check_wraps_of(struct kunit *test, const struct mpmu_named_event *named)
{
	struct perf_event *event = run_named(test, named);
	const struct mpmu_layout *layout = state_of(event)->counter->layout;
	u64 step = layout->max / 8, total = 0;

	/* A wide counter that wraps with a huge gain has fallen, so begin near the end. */
	if (step >= BIT_ULL(48) && !layout->saturates) {
		step = BIT_ULL(40);
		total = layout->max - 5 * step;
		advance(layout, total);
	}

	for (int i = 0; i < 10; i++, total += step) {
		advance(layout, step);
		if (mpmu_poll_period(&fixture->pmu))
			fixture_fire_timer(0);
		else
			fixture_count(event);
	}
	KUNIT_EXPECT_EQ_MSG(test, fixture_count(event), total, "%s", named->event->name);
	fixture_disable(event);
}

/* Try each fixed counter, and a programmed one. */
static void check_wraps(struct kunit *test)
{
	const struct mpmu_table *table = fixture->table;

	for (unsigned int i = 0; i < table->nr_fixed + !!table->nr_programmed; i++) {
		struct mpmu_named_event named = nth_event(i, 1);

		check_wraps_of(test, &named);
	}
}

void table_wraps_are_caught(struct kunit *test)
{
	try_tables(test, check_wraps);
}
