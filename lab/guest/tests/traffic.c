// SPDX-License-Identifier: GPL-2.0-only
/* Like "model inject", but events have their names in sysfs. */
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

static const struct event *event_called(const struct device *dev, const char *name)
{
	for (unsigned int i = 0; i < dev->alias_count; i++)
		if (!strcmp(dev->aliases[i].name, name))
			return &dev->aliases[i].event;
	errx(2, "%s has no event %s", dev->name, name);
}

int main(int argc, char **argv)
{
	const struct model *model = argc > 2 ? model_by_pmu(argv[1]) : NULL;
	struct device dev;

	if (!model)
		errx(2, "usage: traffic PMU EVENT=COUNT...; \"model list\" shows the PMUs");
	device_describe(&dev, model);
	for (int i = 2; i < argc; i++) {
		char *count = argv[i], *end = NULL;
		const char *name = strsep(&count, "=");
		uint64_t amount = count ? strtoull(count, &end, 0) : 0;

		if (end == count || *end)
			errx(2, "%s needs =COUNT", name);
		device_inject(&dev, event_called(&dev, name), amount);
	}
	return 0;
}
