// SPDX-License-Identifier: GPL-2.0-only
#include <string.h>

#include "families.h"

bool is_kind(const struct device *dev, const char *kind)
{
	return !strcmp(dev->model->info.kind, kind);
}

bool is_variant(const struct device *dev, const char *variant)
{
	return !strcmp(dev->model->info.variant, variant);
}

int main(int argc, char **argv)
{
	static const struct device_case *const tables[] = {
		ddr_cases, dmc620_cases, nvidia_cases, qcom_l3_cases, NULL
	};

	return device_main(tables, argc, argv);
}
