// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "machine/device.h"
#include "machine/inventory.h"
#include "machine/iort.h"
#include "machine/ports.h"
#include "metric/metric.h"

static bool is_pcie_pmu(const struct pmu *pmu)
{
	return !pmu->gone && pmu_metric(pmu, "pcie_inbound_bandwidth");
}

static const struct pmu *pmu_of_port(const struct pci_function *port)
{
	const struct pmu *pmu;

	if (!port)
		return NULL;
	vec_for_each(pmu, inventory_pmus())
		if (vec_has_string(&pmu->root_ports, port->name) && is_pcie_pmu(pmu))
			break;
	return pmu;
}

static bool is_alone_on_port(const struct pci_function *function)
{
	const struct pci_function *other;

	vec_for_each(other, pci_functions())
		if (other != function && !other->is_bridge &&
		    other->root_port == function->root_port)
			return false;
	return !function->is_bridge;
}

static char *id_filter(const struct pmu *pmu, const char *term, unsigned int id)
{
	const char *enable = pmu->driver->enable_term;

	if (!term || !pmu_field(pmu, term))
		return NULL;
	if (enable)
		return format("%s=0x%x,%s=1", term, id, enable);
	return format("%s=0x%x", term, id);
}

static struct device_view *new_view(const struct pmu *pmu, const char *filter, const char *scope)
{
	struct device_view *view = zalloc(sizeof(*view));

	*view = (struct device_view){ .pmu = pmu, .filter = filter, .scope = scope };
	return view;
}

/*
 * A port's filter is the better one for a device that has the port to itself: it also sees what
 * the host sends, and each counter has its own, where a requester filter may be one for all.
 */
static struct device_view *pcie_view(const struct pmu *pmu, const struct pci_function *function)
{
	const struct pci_function *port = function->root_port;
	const char *requester = NULL, *filter = NULL;
	bool alone = is_alone_on_port(function);
	int bit = port_bit(pmu, port);

	if (!function->is_bridge)
		requester = id_filter(pmu, pmu->driver->requester_term, function->requester);
	if (bit >= 0)
		filter = format("%s=%#llx", pmu->driver->port_term, 1ull << bit);

	if (requester && !(alone && filter))
		return new_view(pmu, requester, "");
	if (filter && alone)
		return new_view(pmu, filter, "");
	if (filter || pmu->root_ports.len == 1)
		return new_view(pmu, filter ?: "", format("whole port %s", port->name));
	return new_view(pmu, "", format("all %zu ports of %s", pmu->root_ports.len, pmu->name));
}

/* Behind a switch, a device is held to the slowest link on its way. */
static struct peak path_peak(const struct pci_function *function)
{
	struct peak slowest = pci_link_peak(function->root_port);
	struct peak own = pci_link_peak(function);

	if (own.bytes_per_second && own.bytes_per_second < slowest.bytes_per_second)
		return own;
	return slowest;
}

static struct peak view_peak(const struct device_view *view, const struct pci_function *function)
{
	const struct vec pmus = { (void *[]){ (void *)view->pmu, NULL }, 1 };

	if (!*view->filter)
		return peak_of(TRAFFIC_PCIE, &pmus, -1);
	if (*view->scope)
		return pci_link_peak(function->root_port);
	return path_peak(function);
}

/* With the view of its PCIe PMU, if it has one. */
static struct device *new_device(const struct pci_function *function)
{
	const struct vec functions = { (void *[]){ (void *)function, NULL }, 1 };
	const struct pmu *pmu = pmu_of_port(function->root_port);
	struct device *device = zalloc(sizeof(*device));

	device->name = function_names(&functions);
	device->address = function->name;
	if (pmu) {
		vec_add(&device->views, pcie_view(pmu, function));
		device->peak = view_peak(device->views.at[0], function);
	}
	return device;
}

static void add_smmu_views(struct device *device, const struct pci_function *function)
{
	const struct pmu *pmu;
	uint32_t id;

	vec_for_each(pmu, inventory_pmus()) {
		const char *term = pmu->driver->stream_term;

		if (!term || pmu->gone || !pmu_field(pmu, term))
			continue;
		if (stream_through(pmu, function, &id))
			vec_add(&device->views, new_view(pmu, id_filter(pmu, term, id), ""));
	}
}

static const char *why_unseen(const struct pci_function *function)
{
	bool has_pcie = false, has_smmu = false;
	const struct pmu *pmu;

	vec_for_each(pmu, inventory_pmus()) {
		if (is_pcie_pmu(pmu) && function->root_port && !pmu->root_ports.len)
			return format("the root ports of %s are unknown; if %s is one, %s",
				      pmu->name, function->root_port->name,
				      "give it as root_ports in pmus.json");
		has_pcie |= is_pcie_pmu(pmu);
		has_smmu |= !!pmu->driver->stream_term;
	}
	if (has_smmu && !iort_table()->size &&
	    file_exists(sysfs_path("firmware/acpi/tables"), "IORT"))
		return "only root can read which SMMU it is behind";
	if (!has_pcie && !has_smmu)
		return "there is no PCIe or SMMU PMU here; 'mmio-pmu list' may say why";
	if (!has_pcie)
		return "it is behind no SMMU that has counters";
	if (!function->root_port)
		return "it is below no root port";
	return format("its root port, %s, has none", function->root_port->name);
}

const struct device *device_find(const char *word, char **fault)
{
	const struct pci_function *function = function_for_word(word, fault);
	struct device *device;

	if (!function)
		return NULL;
	device = new_device(function);
	if (!function->is_bridge)
		add_smmu_views(device, function);
	if (device->views.len)
		return device;
	if (pci_is_address(word))
		*fault = format("no PMU sees %s: %s", function->name, why_unseen(function));
	else
		*fault = format("no PMU sees %s (%s): %s", word, function->name,
				why_unseen(function));
	return NULL;
}

/* An entry of the list, with the functions that it stands for. */
struct listed {
	struct device *device;
	struct vec functions;
};

static struct listed *with_same_view(const struct vec *list, const struct device *device)
{
	const struct device_view *view = device->views.at[0];
	struct listed *listed;

	vec_for_each(listed, list) {
		const struct device_view *other = listed->device->views.at[0];

		if (other->pmu == view->pmu && streq(other->filter, view->filter))
			break;
	}
	return listed;
}

const struct vec *device_list(void)
{
	struct vec *devices = zalloc(sizeof(*devices));
	const struct pci_function *function;
	struct listed *listed;
	struct vec list = {};

	vec_for_each(function, pci_functions()) {
		struct device *device;

		if (function->is_bridge || !pmu_of_port(function->root_port))
			continue;
		device = new_device(function);
		listed = with_same_view(&list, device);
		if (!listed) {
			listed = zalloc(sizeof(*listed));
			listed->device = device;
			vec_add(&list, listed);
			vec_add(devices, device);
		}
		vec_add(&listed->functions, function);
	}
	vec_for_each(listed, &list) {
		listed->device->name = function_names(&listed->functions);
		free(listed->functions.at);
	}
	vec_free_items(&list);
	return devices;
}

char *pmu_device_names(const struct pmu *pmu)
{
	struct vec functions = {};
	const char *address;
	char *names;

	vec_for_each(address, &pmu->pci_devices)
		vec_add(&functions, pci_function_named(address));
	names = function_names(&functions);
	free(functions.at);
	return names;
}
