// SPDX-License-Identifier: GPL-2.0-only
/* Whether Arm's CPU PMUs and SPE have the features that mmio_pmu_arch can add, and from whom. */
#include <stdio.h>
#include <stdlib.h>

#include "diagnose/cpu-pmus.h"
#include "lib/json.h"
#include "lib/text.h"

#define HOOKS "mmio_pmu_arch"

struct feature {
	const char *term;
	const char *limit_file;		/* 0 there says that the CPUs lack the feature */
};

static const struct feature pmuv3_features[] = {
	{ "threshold", "caps/threshold_max" },
	{ "threshold_edge", NULL },
	{ }
};

static const struct feature spe_features[] = {
	{ "inv_event_filter", NULL },
	{ }
};

static const struct feature *features_of(const char *pmu)
{
	if (starts_with(pmu, "armv8_") || starts_with(pmu, "armv9_"))
		return pmuv3_features;
	return starts_with(pmu, "arm_spe_") ? spe_features : NULL;
}

static json_t *describe_feature(const char *dir, const struct feature *feature)
{
	struct vec hooked = split(read_line(dir, "caps/" HOOKS) ?: "", " ");
	long limit = feature->limit_file ? read_number(dir, feature->limit_file, -1) : -1;
	const char *provider = NULL;

	if (limit && file_exists(dir, format("format/%s", feature->term)))
		provider = vec_has_string(&hooked, feature->term) ? HOOKS : "kernel";
	return json_pack("{ss,ss?,so}", "name", feature->term, "provider", provider,
			 "limit", json_index_or_null(limit));
}

json_t *cpu_pmus_describe(void)
{
	const char *devices = sysfs_path("bus/event_source/devices"), *name;
	struct vec names = list_dir(devices);
	json_t *pmus = json_array();

	vec_for_each(name, &names) {
		const struct feature *feature = features_of(name);
		const char *dir = format("%s/%s", devices, name), *cpus;
		json_t *features;

		if (!feature)
			continue;
		for (features = json_array(); feature->term; feature++)
			json_array_append_new(features, describe_feature(dir, feature));
		cpus = read_line(dir, "cpus") ?: read_line(dir, "cpumask");
		json_array_append_new(pmus, json_pack("{ss,ss?,so}", "name", name, "cpus", cpus,
						      "features", features));
	}
	return pmus;
}

static void print_feature(const json_t *feature)
{
	const char *provider = json_text(feature, "provider");
	const json_t *limit = json_object_get(feature, "limit");

	printf("  %s: ", json_text(feature, "name"));
	if (*provider && json_is_integer(limit))
		printf("up to %lld, ", json_integer_value(limit));

	if (*provider)
		printf("from %s\n", streq(provider, HOOKS) ? HOOKS : "the kernel");
	else if (json_is_integer(limit))
		puts("no; these CPUs lack it");
	else if (file_exists(sysfs_path("module"), HOOKS))
		puts("no");
	else
		puts("no; " HOOKS " adds it if these CPUs have it");
}

void cpu_pmus_print(const json_t *pmus)
{
	const json_t *pmu, *feature;
	size_t i, j;

	json_array_foreach(pmus, i, pmu) {
		printf("\n%s  CPUs %s\n", printable(json_text(pmu, "name")),
		       printable(json_text(pmu, "cpus")));
		json_array_foreach(json_object_get(pmu, "features"), j, feature)
			print_feature(feature);
	}
}
