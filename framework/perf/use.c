// SPDX-License-Identifier: GPL-2.0-only
/* A PMU's first open and last close, between which its counters and shadows exist. */
#include "lock.h"
#include "perf.h"

/* Point a counter at its registers in each slice. Return the first part that is left. */
static struct mpmu_part *init_counter(struct mpmu *pmu, struct mpmu_hw_counter *counter,
				      const struct mpmu_layout *layout, struct mpmu_part *part)
{
	const struct mpmu_mapping *region = &pmu->regions[layout->low.region];
	const struct mpmu_counter *count = layout->count;

	counter->layout = layout;
	counter->uses_flag = pmu->has_irq && layout->overflow.reg;
	counter->parts = part;
	counter->nr_parts = region->nr_copies * layout->nr_parts;

	for (unsigned int slice = 0; slice < region->nr_copies; slice++) {
		for (unsigned int i = 0; i < layout->nr_parts; i++, part++) {
			u32 offset = layout->low.offset;

			if (i > 0)
				offset += count->plus[i - 1] - count->value.offset;
			part->addr = region->copies[slice] + offset;
		}
	}
	return part;
}

static void free_state(struct mpmu *pmu)
{
	kvfree(pmu->counters);
	kvfree(pmu->parts);
	kvfree(pmu->shadows);
	pmu->counters = NULL;
	pmu->parts = NULL;
	pmu->shadows = NULL;
}

/*
 * Get ready for the first event, under mpmu_open_lock. perf may yet refuse that event,
 * so no register is touched: the commit that first starts a counter sets the device up.
 */
int mpmu_begin_use(struct mpmu *pmu)
{
	const struct mpmu_table *table = pmu->table;
	struct mpmu_part *part;
	size_t nr_parts = 0;
	int ret = -ENOMEM;

	for (unsigned int i = 0; i < table->nr_counters; i++) {
		const struct mpmu_layout *layout = &table->layouts[i];

		nr_parts += pmu->regions[layout->low.region].nr_copies * layout->nr_parts;
	}

	pmu->counters = kvcalloc(table->nr_counters, sizeof(*pmu->counters), GFP_KERNEL);
	pmu->parts = kvcalloc(nr_parts, sizeof(*pmu->parts), GFP_KERNEL);
	pmu->shadows = kvcalloc(table->nr_controls, sizeof(*pmu->shadows), GFP_KERNEL);
	if (!pmu->counters || !pmu->parts || !pmu->shadows)
		goto err_free;

	part = pmu->parts;
	for (unsigned int i = 0; i < table->nr_counters; i++)
		part = init_counter(pmu, &pmu->counters[i], &table->layouts[i], part);
	pmu->next_audit = jiffies;

	ret = pmu->ops->first_open(pmu);
	if (ret)
		goto err_free;
	return 0;

err_free:
	free_state(pmu);
	return ret;
}

static void shut_down_on_owner(void *data)
{
	struct mpmu *pmu = data;

	mpmu_lock(pmu);
	mpmu_shut_down(pmu);
	pmu->logged_down = false;
	mpmu_unlock(pmu);
}

/* Undo mpmu_begin_use(). @closing is the last event, or NULL if that never came to be. */
void mpmu_end_use(struct mpmu *pmu, const struct perf_event *closing)
{
	mpmu_call_on_owner(pmu, shut_down_on_owner);
	hrtimer_cancel(&pmu->timer);
	irq_work_sync(&pmu->notify_work);
	free_state(pmu);
	pmu->ops->last_close(pmu, closing);
}
