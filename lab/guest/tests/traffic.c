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

static void inject(const struct device *dev, char *count)
{
	const char *name = strsep(&count, "=");
	char *end;
	uint64_t amount = strtoull(count, &end, 0);

	if (end == count || *end)
		errx(2, "\"%s\" is not a count", count);
	device_inject(dev, event_called(dev, name), amount);
}

int main(int argc, char **argv)
{
	struct device dev;

	if (argc < 3 || strchr(argv[1], '='))
		errx(2, "usage: traffic {PMU EVENT=COUNT...}...");
	/* A metric file may define a name that only the project's driver has in sysfs. */
	unsetenv("LAB_IN_TREE");
	for (int i = 1; i < argc; i++) {
		if (strchr(argv[i], '='))
			inject(&dev, argv[i]);
		else if (model_by_pmu(argv[i]))
			device_describe(&dev, model_by_pmu(argv[i]));
		else
			errx(2, "no model is called \"%s\"; see \"model list\"", argv[i]);
	}
	return 0;
}
