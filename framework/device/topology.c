// SPDX-License-Identifier: GPL-2.0-only
/* How a device's CPUs lie in the machine's packages. */
#include "device.h"

/* Not topology_core_cpumask(), which has only online CPUs. */
static int first_in_package(int of_cpu)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (topology_physical_package_id(cpu) == topology_physical_package_id(of_cpu))
			break;
	return cpu;
}

/* A device that is tied to only a part of a package may be out of the other CPUs' reach. */
bool mpmu_is_whole_packages(const struct cpumask *cpus)
{
	int cpu;

	for_each_present_cpu(cpu)
		if (cpumask_test_cpu(cpu, cpus) != cpumask_test_cpu(first_in_package(cpu), cpus))
			return false;
	return true;
}

/*
 * Linux's drivers call the NUMA node the socket, which fails when NUMA is off. Package
 * IDs can be large and sparse, so count the packages below this CPU's.
 */
unsigned int mpmu_socket_of(int of_cpu)
{
	unsigned int cpu, below = 0, id = topology_physical_package_id(of_cpu);

	for_each_possible_cpu(cpu)
		below += cpu == first_in_package(cpu) && topology_physical_package_id(cpu) < id;
	return num_online_nodes() > 1 ? cpu_to_node(of_cpu) : below;
}

/*
 * Firmware has @described CPUs, in this boot or not. @why is the fault if its affinity
 * names none of them. With one package, only one answer can be right.
 */
int mpmu_check_affinity(struct mpmu_device *device, unsigned int described, bool names_described,
			const char *why)
{
	struct device *dev = device->probe.dev;
	int cpu;

	if (!cpumask_empty(&device->affinity))
		return 0;
	if (names_described)
		return -ENODEV;
	for_each_possible_cpu(cpu)
		if (first_in_package(cpu) || described > num_possible_cpus())
			return mpmu_refuse(dev, "%s", why);
	dev_warn_once(dev, FW_BUG "%s; taking such PMUs to belong to the only package\n", why);
	cpumask_copy(&device->affinity, cpu_possible_mask);
	return 0;
}
