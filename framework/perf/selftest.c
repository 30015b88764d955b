// SPDX-License-Identifier: GPL-2.0-only
/*
 * Lending a PMU to the self-test, which runs the steps that perf's commits run.
 *
 * mpmu.nr_assigned stays zero, so nothing polls the device or recovers it behind the
 * self-test's back. The interrupt handler runs as usual.
 */
#include "device/device.h"
#include "lock.h"
#include "selftest.h"

/* Every driver that the core registers has the same shutdown callback. */
static bool is_ours(struct device *dev)
{
	return dev->driver && to_platform_driver(dev->driver)->shutdown == mpmu_shutdown;
}

static struct mpmu *selftest_begin(struct device *dev)
{
	struct mpmu *pmu = dev_get_drvdata(dev);
	int ret;

	if (!is_ours(dev))
		return ERR_PTR(-ENXIO);

	mutex_lock(&mpmu_open_lock);
	if (pmu->nr_events)
		ret = -EBUSY;
	else if (READ_ONCE(pmu->down) & MPMU_HALTED)
		ret = -EHOSTDOWN;
	else
		ret = mpmu_begin_use(pmu);
	pmu->in_selftest = !ret;
	mutex_unlock(&mpmu_open_lock);

	if (ret)
		return ERR_PTR(ret);
	return pmu;
}

static const char *selftest_end(struct mpmu *pmu)
{
	const char *why = mpmu_why_down(pmu);

	mutex_lock(&mpmu_open_lock);
	mpmu_end_use(pmu, NULL);
	pmu->in_selftest = false;
	mutex_unlock(&mpmu_open_lock);
	return why;
}

static void selftest_set_up(struct mpmu *pmu)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	mpmu_for_each_counter(counter, pmu)
		counter->settings = NULL;
	if (!(pmu->down & MPMU_HALTED))
		mpmu_set_up(pmu);
	mpmu_enable_irq_later(pmu);
	mpmu_unlock_irqrestore(pmu, flags);
}

static void stop_unwanted(struct mpmu *pmu, const struct mpmu_settings *const *wanted)
{
	LIST_HEAD(counters);

	mpmu_for_each_counter(counter, pmu) {
		if (counter->settings && counter->settings != wanted[counter - pmu->counters]) {
			counter->settings = NULL;
			list_add_tail(&counter->node, &counters);
		}
	}
	mpmu_stop_counters(pmu, &counters);
}

static void start_wanted(struct mpmu *pmu, const struct mpmu_settings *const *wanted)
{
	LIST_HEAD(counters);

	mpmu_for_each_counter(counter, pmu) {
		if (!counter->settings && wanted[counter - pmu->counters]) {
			counter->settings = wanted[counter - pmu->counters];
			list_add_tail(&counter->node, &counters);
		}
	}
	mpmu_start_counters(pmu, &counters);
}

static void selftest_commit(struct mpmu *pmu, const struct mpmu_settings *const *wanted)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	if (!pmu->down) {
		mpmu_invalidate_readings(pmu);
		stop_unwanted(pmu, wanted);
		start_wanted(pmu, wanted);
		mpmu_finish_switching(pmu);
		mpmu_watch_free_counters(pmu);
	}
	mpmu_unlock_irqrestore(pmu, flags);
}

static void selftest_pause(struct mpmu *pmu)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	if (!pmu->down)
		mpmu_pause(pmu);
	mpmu_unlock_irqrestore(pmu, flags);
}

static void selftest_restart(struct mpmu *pmu, struct mpmu_hw_counter *counter)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);

	if (!pmu->down)
		mpmu_restart(pmu, counter);
	mpmu_unlock_irqrestore(pmu, flags);
}

static u64 selftest_read_part(struct mpmu *pmu, const struct mpmu_hw_counter *counter,
			      unsigned int part)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);
	u64 raw = 0;

	if (!pmu->down)
		raw = mpmu_read_part(pmu, counter, &counter->parts[part]);
	mpmu_unlock_irqrestore(pmu, flags);
	return raw;
}

static u64 selftest_read_reg(struct mpmu *pmu, const struct mpmu_loc *loc, unsigned int slice)
{
	unsigned long flags = mpmu_lock_irqsave(pmu);
	u64 value = 0;

	if (!(pmu->down & MPMU_HALTED))
		value = mpmu_read_reg(pmu, loc, slice);
	mpmu_unlock_irqrestore(pmu, flags);
	return value;
}

static void write_count_bits(struct mpmu *pmu, const struct mpmu_loc *loc, u64 value)
{
	mpmu_write_reg(pmu, loc, mpmu_scatter(value, loc->mask), mpmu_all_ones(loc) & ~loc->mask);
}

static void selftest_write_count(struct mpmu *pmu, const struct mpmu_hw_counter *counter, u64 value)
{
	const struct mpmu_layout *layout = counter->layout;
	unsigned long flags;

	if (layout->count->value.invert)
		value = ~value & layout->max;

	flags = mpmu_lock_irqsave(pmu);
	if (!pmu->down) {
		if (layout->high.size)
			write_count_bits(pmu, &layout->high, value >> layout->low_bits);
		write_count_bits(pmu, &layout->low, value);
	}
	mpmu_unlock_irqrestore(pmu, flags);
}

const struct mpmu_selftest_ops mpmu_selftest = {
	.begin		= selftest_begin,
	.end		= selftest_end,
	.set_up		= selftest_set_up,
	.commit		= selftest_commit,
	.pause		= selftest_pause,
	.restart	= selftest_restart,
	.read_part	= selftest_read_part,
	.read_reg	= selftest_read_reg,
	.write_count	= selftest_write_count,
	.encode		= mpmu_encode,
	.settings_agree	= mpmu_settings_agree,
	.is_field	= mpmu_is_field,
	.field_find	= mpmu_field_find,
	.field_set	= mpmu_field_set,
	.pool_contains	= mpmu_pool_contains,
};
EXPORT_SYMBOL_GPL(mpmu_selftest);
