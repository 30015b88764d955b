// SPDX-License-Identifier: GPL-2.0-only
#include "fixture.h"

/* Addresses are never dereferenced: they only carry a slice and an offset. */
#define SLICE_SHIFT	28
#define PMU_TYPE	77

#define for_each_event(event)		for_each_in_group(event, NULL)
#define for_each_in_group(event, leader) \
	for (struct perf_event *event, **at = fixture->events; (event = next_event(&at, leader));)

struct fixture *fixture;
static struct pmu other_pmu;

/* The next event; with a @leader, the next of its group that belongs to our PMU. */
static struct perf_event *next_event(struct perf_event ***at, struct perf_event *leader)
{
	while (*at < fixture->events + fixture->nr_events) {
		struct perf_event *event = *(*at)++;

		if (!leader || (event->group_leader == leader && event->pmu == &fixture->pmu.pmu))
			return event;
	}
	return NULL;
}

int fixture_init(struct kunit *test)
{
	fixture = kunit_kzalloc(test, sizeof(*fixture), GFP_KERNEL);
	if (!fixture)
		return -ENOMEM;
	fixture->test = test;
	fixture->now = 1;
	fixture->called_cpu = -1;
	fixture->nr_slices = 1;
	raw_spin_lock_init(&fixture->context.lock);
	mutex_init(&fixture->context.mutex);
	for (unsigned long slice = 0; slice < FIXTURE_SLICES; slice++)
		fixture->pages[slice] = (void __iomem *)((slice + 1) << SLICE_SHIFT);
	mpmu_strict_groups = false;
	return 0;
}

void fixture_exit(struct kunit *test)
{
	if (fixture)
		fixture_unbind();
}

static void access(void __iomem *at, unsigned int size, u64 *value, bool write)
{
	unsigned long address = (__force unsigned long)at;

	if (!fixture->access((address >> SLICE_SHIFT) - 1, address & GENMASK(SLICE_SHIFT - 1, 0),
			     size, value, write))
		fixture->faults++;
}

u64 fixture_read(void __iomem *at, unsigned int size)
{
	u64 value = 0;

	fixture->reads++;
	access(at, size, &value, false);
	return value;
}

void fixture_write(void __iomem *at, unsigned int size, u64 value)
{
	fixture->writes++;
	access(at, size, &value, true);
}

void fixture_forget_accesses(void)
{
	fixture->reads = 0;
	fixture->writes = 0;
}

void fixture_log(const char *format, ...)
{
	size_t length = strlen(fixture->log);
	va_list args;

	va_start(args, format);
	vscnprintf(fixture->log + length, sizeof(fixture->log) - length, format, args);
	va_end(args);
	fixture->warnings++;
}

static int first_open(struct mpmu *pmu)
{
	return 0;
}

static void last_close(struct mpmu *pmu, const struct perf_event *event)
{
}

static void count_irq_enable(struct mpmu *pmu)
{
	fixture->irq_enables++;
	if (fixture->line_disabled)
		mpmu_set_irq_works(pmu, true);
	fixture->line_disabled = false;
}

static const struct mpmu_ops fixture_ops = { first_open, last_close, count_irq_enable };

static void map_regions(void)
{
	const struct mpmu_desc *desc = &fixture->desc;
	struct mpmu_mapping *regions = fixture->regions;

	regions[0] = (struct mpmu_mapping){ fixture->pages, fixture->nr_slices };
	for (unsigned int nr = 1; nr < mpmu_nr_regions(desc); nr++) {
		unsigned int page = desc->two_pages ? 0 : fixture->nr_slices + nr - 1;

		KUNIT_ASSERT_LT(fixture->test, page, FIXTURE_SLICES);
		regions[nr] = (struct mpmu_mapping){ &fixture->pages[page], 1 };
		if (mpmu_region(desc, nr).role == MPMU_BROADCAST)
			regions[0].broadcast = fixture->pages[page];
	}
}

void fixture_bind(void)
{
	struct mpmu_table *table = mpmu_table_create(&fixture->desc, NULL);
	struct mpmu *pmu = &fixture->pmu;

	KUNIT_ASSERT_FALSE_MSG(fixture->test, IS_ERR(table), "%s", fixture->log);
	fixture->table = table;
	fixture_forget_accesses();
	map_regions();

	pmu->table = table;
	pmu->regions = fixture->regions;
	pmu->ops = &fixture_ops;
	pmu->irq_works = pmu->has_irq;
	mpmu_init(pmu);
	pmu->pmu.type = PMU_TYPE;
	pmu->pmu.name = fixture->desc.name;
	EXPECT_ACCESSES(0, 0);
}

void fixture_set_up(void)
{
	struct mpmu *pmu = &fixture->pmu;
	unsigned long flags = mpmu_lock_irqsave(pmu);

	mpmu_set_up(pmu);
	mpmu_unpause(pmu);
	mpmu_choose_witness(pmu);
	mpmu_unlock_irqrestore(pmu, flags);
	fixture_forget_accesses();
}

/* An irq_work runs as soon as interrupts are on again. */
void fixture_run_work(void)
{
	while (fixture->work_queued) {
		fixture->work_queued = false;
		mpmu_notify(&fixture->pmu.notify_work);
	}
}

void fixture_call_on(int cpu, smp_call_func_t function, void *data)
{
	unsigned long flags;

	local_irq_save(flags);
	fixture->called_cpu = cpu;
	function(data);
	fixture->called_cpu = -1;
	local_irq_restore(flags);
}

void fixture_close_all(void)
{
	for_each_event(event)
		fixture_disable(event);
	for_each_event(event)
		if (event->destroy)
			event->destroy(event);
	fixture->nr_events = 0;
}

/* Every case ends by showing that it leaves nothing behind. */
void fixture_unbind(void)
{
	fixture_close_all();
	KUNIT_EXPECT_EQ(fixture->test, fixture->faults, 0);
	KUNIT_EXPECT_EQ(fixture->test, fixture->pmu.nr_assigned, 0);
	KUNIT_EXPECT_EQ(fixture->test, fixture->timer_due, 0);
	KUNIT_EXPECT_NULL(fixture->test,
			  memchr_inv(&fixture->pmu.plan, 0, sizeof(fixture->pmu.plan)));
	if (fixture->table) {
		KUNIT_EXPECT_TRUE(fixture->test, list_empty(&fixture->pmu.events));
		KUNIT_EXPECT_TRUE(fixture->test, list_empty(&fixture->pmu.configs));
	}

	mpmu_table_free(fixture->table);
	fixture->table = NULL;
	kfree(fixture->storage);
	fixture->storage = NULL;
	fixture->nr_slices = 1;
	memset(&fixture->pmu, 0, sizeof(fixture->pmu));
}

bool fixture_interrupt(void)
{
	bool handled = mpmu_handle_overflow(&fixture->pmu);

	fixture_run_work();
	return handled;
}

static unsigned long enter_perf(void)
	__acquires(&fixture->context.lock)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&fixture->context.lock, flags);
	fixture_update_context_time();
	return flags;
}

static void leave_perf(unsigned long flags)
	__releases(&fixture->context.lock)
{
	raw_spin_unlock_irqrestore(&fixture->context.lock, flags);
	fixture_run_work();
}

static void update_times(struct perf_event *event)
{
	u64 elapsed = fixture->now - event->tstamp;

	if (event->state >= PERF_EVENT_STATE_INACTIVE)
		event->total_time_enabled += elapsed;
	if (event->state == PERF_EVENT_STATE_ACTIVE)
		event->total_time_running += elapsed;
	event->tstamp = fixture->now;
}

static void set_state(struct perf_event *event, enum perf_event_state state)
{
	update_times(event);
	event->state = state;
}

static struct perf_event *new_event(struct perf_event *leader, struct pmu *pmu)
{
	struct perf_event *event = kunit_kzalloc(fixture->test, sizeof(*event), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(fixture->test, event);
	KUNIT_ASSERT_LT(fixture->test, fixture->nr_events, FIXTURE_EVENTS);
	event->pmu = pmu;
	event->group_leader = leader ?: event;
	event->state = PERF_EVENT_STATE_OFF;
	INIT_LIST_HEAD(&event->sibling_list);
	return event;
}

static struct perf_event *install(struct perf_event *event)
{
	event->ctx = &fixture->context;
	if (event->group_leader != event) {
		list_add_tail(&event->sibling_list, &event->group_leader->sibling_list);
		event->group_leader->nr_siblings++;
	}
	fixture->events[fixture->nr_events++] = event;
	return event;
}

struct perf_event *fixture_try_open(struct perf_event *leader, const struct perf_event_attr *attr)
{
	struct perf_event *event = new_event(leader, &fixture->pmu.pmu);
	int ret;

	event->attr = *attr;
	event->attr.type = attr->type ?: PMU_TYPE;
	mutex_lock(&fixture->context.mutex);
	ret = event->pmu->event_init(event);
	mutex_unlock(&fixture->context.mutex);
	return ret ? ERR_PTR(ret) : install(event);
}

struct perf_event *fixture_open(struct perf_event *leader, u64 config, u64 config1)
{
	struct perf_event_attr attr = { .config = config, .config1 = config1 };
	struct perf_event *event = fixture_try_open(leader, &attr);

	KUNIT_ASSERT_NOT_ERR_OR_NULL(fixture->test, event);
	return event;
}

/* Its config would be a bad one here, so it must not be looked at. */
struct perf_event *fixture_open_foreign(struct perf_event *leader, bool software)
{
	struct perf_event *event = new_event(leader, &other_pmu);

	event->attr.config = U64_MAX;
	event->attr.config1 = U64_MAX;
	event->event_caps = software ? PERF_EV_CAP_SOFTWARE : 0;
	return install(event);
}

int fixture_refusal(struct perf_event *leader, u64 config, u64 config1)
{
	struct perf_event_attr attr = { .config = config, .config1 = config1 };

	return PTR_ERR_OR_ZERO(fixture_try_open(leader, &attr));
}

bool fixture_is_running(struct perf_event *event)
{
	return event->state == PERF_EVENT_STATE_ACTIVE;
}

static void group_out(struct perf_event *leader)
{
	for_each_in_group(event, leader) {
		if (!fixture_is_running(event))
			continue;
		event->pmu->del(event, 0);
		set_state(event, PERF_EVENT_STATE_INACTIVE);
	}
}

static bool group_in(struct perf_event *leader)
{
	struct pmu *pmu = &fixture->pmu.pmu;

	pmu->start_txn(pmu, PERF_PMU_TXN_ADD);
	for_each_in_group(event, leader) {
		set_state(event, PERF_EVENT_STATE_ACTIVE);
		if (pmu->add(event, PERF_EF_START)) {
			set_state(event, PERF_EVENT_STATE_INACTIVE);
			group_out(leader);
			pmu->cancel_txn(pmu);
			return false;
		}
	}
	return !pmu->commit_txn(pmu);
}

/* Take all groups out, give @changed its @state, and put them in until one fails. */
static void reschedule(struct perf_event *changed, enum perf_event_state state)
{
	struct pmu *pmu = &fixture->pmu.pmu;
	unsigned long flags = enter_perf();

	pmu->pmu_disable(pmu);
	for_each_event(leader)
		group_out(leader);
	if (fixture->while_deleted)
		fixture->while_deleted();
	set_state(changed, state);
	for_each_event(leader)
		if (leader->group_leader == leader && leader->state != PERF_EVENT_STATE_OFF &&
		    !group_in(leader))
			break;
	pmu->pmu_enable(pmu);
	leave_perf(flags);
}

void fixture_enable(struct perf_event *leader)
{
	reschedule(leader, PERF_EVENT_STATE_INACTIVE);
}

void fixture_disable(struct perf_event *leader)
{
	reschedule(leader, PERF_EVENT_STATE_OFF);
}

void fixture_disable_member(struct perf_event *event)
{
	unsigned long flags = enter_perf();

	event->pmu->del(event, 0);
	set_state(event, PERF_EVENT_STATE_OFF);
	event->pmu->pmu_enable(event->pmu);
	leave_perf(flags);
}

/* For events that are each alone in their group */
void fixture_rotate(void)
{
	struct perf_event *first = fixture->events[0];

	memmove(fixture->events, fixture->events + 1,
		(fixture->nr_events - 1) * sizeof(*fixture->events));
	fixture->events[fixture->nr_events - 1] = first;
	fixture_enable(first);
}

struct perf_event *fixture_run(u64 config, u64 config1)
{
	struct perf_event *event = fixture_open(NULL, config, config1);

	fixture_enable(event);
	return event;
}

u64 fixture_count(struct perf_event *event)
{
	unsigned long flags = enter_perf();

	update_times(event);
	if (fixture_is_running(event))
		event->pmu->read(event);
	leave_perf(flags);
	return local64_read(&event->count);
}

u64 fixture_time_lost(struct perf_event *event)
{
	fixture_count(event);
	return event->total_time_enabled - event->total_time_running;
}

void fixture_read_group(struct perf_event *leader)
{
	struct pmu *pmu = &fixture->pmu.pmu;
	unsigned long flags = enter_perf();

	pmu->start_txn(pmu, PERF_PMU_TXN_READ);
	for_each_in_group(event, leader) {
		update_times(event);
		pmu->read(event);
	}
	pmu->commit_txn(pmu);
	leave_perf(flags);
}

void fixture_throttle(struct perf_event *event, bool throttled)
{
	unsigned long flags = enter_perf();

	if (throttled)
		event->pmu->stop(event, 0);
	else
		event->pmu->start(event, 0);
	leave_perf(flags);
}

MODULE_DESCRIPTION("KUnit tests of mmio-pmu");
MODULE_LICENSE("GPL");
