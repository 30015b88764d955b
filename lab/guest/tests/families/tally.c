// SPDX-License-Identifier: GPL-2.0-only
#include "cpu.h"
#include "families.h"

struct tally tally_open(const struct device *dev, struct event event, int group)
{
	return (struct tally){ dev, event, device_open(dev, &event, group, 0), 0 };
}

void tally_inject(struct tally *tally, uint64_t count)
{
	device_inject(tally->dev, &tally->event, count);
	tally->expected += count;
}

void tally_check(const struct tally *tallies, unsigned int count)
{
	for (const struct tally *tally = tallies; tally < tallies + count; tally++) {
		uint64_t counted = event_count(tally->fd);

		CHECK_MSG(counted == tally->expected, "%s/%s/ counted %lu, not %lu",
			  tally->dev->name, tally->event.terms, counted, tally->expected);
	}
}

void tally_run_unread(struct tally *tallies, unsigned int count, unsigned int eighths)
{
	const struct device *dev = tallies->dev;
	uint64_t step = 1ULL << (dev->width - 3);

	/* A slow host then delays the driver's timer no more than it delays us. */
	cpu_run_on(pmu_owner(dev->name));
	while (eighths--) {
		sleep_ms(step * 1000 / dev->max_rate + 1);
		for (unsigned int i = 0; i < count; i++)
			tally_inject(&tallies[i], step - i);
	}
}

void wraps_under_traffic(struct device *dev)
{
	struct tally tally = tally_open(dev, *device_nth(dev, 1), NO_GROUP);
	struct model_traffic one = tally.event.traffic;
	int flow;

	one.count = 1;
	flow = model_flow_start(dev->model, MODEL_PER_ACCESS, &one);
	for (int i = 0; i < 12; i++) {
		tally_inject(&tally, device_range(dev) / 4);
		event_count(tally.fd);
	}
	tally.expected += model_flow_stop(dev->model, flow);
	tally_check(&tally, 1);
}
