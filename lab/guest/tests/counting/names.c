// SPDX-License-Identifier: GPL-2.0-only
/* Each name counts what the hardware's documentation says it does. */
#include "counting.h"

static uint64_t amount(unsigned int alias)
{
	return 1009 * (alias + 1);
}

/* Traffic for every name flows each time, so a code that is swapped shows. */
static void count_by_name(const struct device *dev, const struct alias *alias)
{
	const char *terms = pmu_file(dev->name, text("events/%s", alias->name));
	uint64_t expected = 0, count;
	struct event event;
	int fd;

	if (!CHECK_MSG(terms, "there is no events/%s", alias->name))
		return;
	event = device_event(dev, 0, "%s", terms);
	fd = start(dev, &event);
	for (unsigned int i = 0; i < dev->alias_count; i++) {
		const struct event *other = &dev->aliases[i].event;

		device_inject(dev, other, amount(i));
		if (other->traffic.event == alias->event.traffic.event && !alias->silent)
			expected += amount(i) * (alias->event.multiplier ?: 1);
	}
	count = event_count(fd);
	CHECK_MSG(count == expected, "%s counts %lu, not %lu", alias->name, count, expected);
	event_close(fd);
}

static bool has_names(const struct device *dev)
{
	return dev->alias_count;
}

static void each_counts_its_own(struct device *dev)
{
	keep_in_use(dev);
	for (unsigned int i = 0; i < dev->alias_count; i++)
		count_by_name(dev, &dev->aliases[i]);
}

static bool has_unnamed(const struct device *dev)
{
	return dev->unnamed.count;
}

static void raw_codes(struct device *dev)
{
	keep_in_use(dev);
	for (unsigned int i = 0; i < dev->unnamed.count; i++) {
		const struct event *event = &dev->unnamed.at[i];
		int fd = start(dev, event);

		device_inject(dev, device_nth(dev, 0), 5);
		device_inject(dev, event, 100);
		CHECK_EQ(event_count(fd), 100);
		event_close(fd);
	}
}

const struct device_case name_cases[] = {
	{ "names.each_counts_its_own", each_counts_its_own, has_names },
	{ "names.raw_codes", raw_codes, has_unnamed },
	{ }
};
