// SPDX-License-Identifier: GPL-2.0-only
/* Hardware that is less obliging than its description. The guest must run under -icount. */
#include <string.h>

#include "hardware.h"
#include "klog.h"

void check_gain(const struct device *dev, const struct event *event, int fd, uint64_t count)
{
	uint64_t before = event_count(fd);

	device_inject(dev, event, count);
	CHECK_EQ(event_count(fd) - before, count);
}

void check_one_use(const struct device *dev, const struct event *event)
{
	int fd = device_open(dev, event, NO_GROUP, 0);

	device_inject(dev, event, 1000);
	CHECK_EQ(event_count(fd), 1000);
	event_close(fd);
}

static bool has_caught_up(const struct device *dev, uint64_t reads_before)
{
	struct model_stats stats = model_stats(dev->model);

	if (!strcmp(pmu_file(dev->name, "caps/overflow"), "irq"))
		return !stats.irq_level;
	return stats.counter_reads > reads_before;
}

void check_unread_wrap(const struct device *dev, const struct event *event, int fd)
{
	const int steps = 5;
	uint64_t before = event_count(fd), step = device_range(dev) / (steps - 1);

	for (int i = 0; i < steps; i++) {
		uint64_t reads = model_stats(dev->model).counter_reads;

		device_inject(dev, event, step);
		REQUIRE(EVENTUALLY(has_caught_up(dev, reads)));
	}
	CHECK_EQ(event_count(fd) - before, steps * step);
}

static bool is_about_a_pmu(const char *line)
{
	for_each_device(dev)
		if (strstr(line, dev->name))
			return true;
	return strstr(line, "mmio_pmu") || strstr(line, "irq");
}

unsigned int lines_logged(void)
{
	unsigned int lines = 0;

	for (const char *line; (line = klog_next("")); lines += is_about_a_pmu(line))
		ktap_note("logged: %s", line);
	return lines;
}

int main(int argc, char **argv)
{
	static const struct device_case *const tables[] = {
		new_line_cases, programming_cases, forgetful_cases, ordering_cases, overflow_cases,
		reuse_cases, recovery_cases, line_cases, NULL
	};

	return device_main(tables, argc, argv);
}
