// SPDX-License-Identifier: GPL-2.0-only
/* How a device's CPUs lie in the machine's packages. */
#include "device.h"

/* Not topology_core_cpumask(), which has only the CPUs that are online. */
static int first_in_package(int cpu)
{
	int other;

	for_each_possible_cpu(other) {
		if (topology_physical_package_id(other) == topology_physical_package_id(cpu))
			return other;
	}
	return cpu;
}

static bool has_one_package(void)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		if (first_in_package(cpu) != 0)
			return false;
	}
	return true;
}

/* A device that is tied to only a part of a package may be out of the other CPUs' reach. */
bool mpmu_is_whole_packages(const struct cpumask *cpus)
{
	int cpu;

	for_each_present_cpu(cpu) {
		if (cpumask_test_cpu(cpu, cpus) != cpumask_test_cpu(first_in_package(cpu), cpus))
			return false;
	}
	return true;
}

/* Return the number of @cpu's socket, as it appears in PMU names. */
unsigned int mpmu_socket_of(int cpu)
{
	unsigned int package = topology_physical_package_id(cpu);
	unsigned int below = 0;
	int other;

	/* Linux's drivers take the NUMA node for the socket, which fails when NUMA is off. */
	if (num_online_nodes() > 1)
		return cpu_to_node(cpu);

	/* Package IDs can be large and sparse, so count the packages below this one. */
	for_each_possible_cpu(other) {
		if (other == first_in_package(other) &&
		    topology_physical_package_id(other) < package)
			below++;
	}
	return below;
}

/*
 * Firmware ties the device to CPUs that do not exist, which @why says. It describes
 * @nr_described CPUs in all. If those are one package, only one answer can be right.
 */
int mpmu_fix_empty_affinity(struct mpmu_device *device, unsigned int nr_described, const char *why)
{
	struct device *dev = device->probe.dev;

	if (!has_one_package() || nr_described > num_possible_cpus())
		return mpmu_refuse(dev, "%s", why);

	dev_warn_once(dev, FW_BUG "%s; taking such PMUs to belong to the only package\n", why);
	cpumask_copy(&device->affinity, cpu_possible_mask);
	return 0;
}
