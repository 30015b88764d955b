// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "machine/channels.h"
#include "machine/inventory.h"
#include "machine/pci.h"
#include "machine/place.h"

#define FROM_LABELS "pmus.json"

enum traffic traffic_of(const char *metric_name)
{
	if (streq(metric_name, "memory_bandwidth") || streq(metric_name, "memory_read_bandwidth") ||
	    streq(metric_name, "memory_write_bandwidth"))
		return TRAFFIC_MEMORY;
	if (streq(metric_name, "pcie_inbound_bandwidth") ||
	    streq(metric_name, "pcie_outbound_bandwidth"))
		return TRAFFIC_PCIE;
	return TRAFFIC_OTHER;
}

/* A sum is unknown if any of its parts is. */
struct sum {
	struct peak peak;
	bool lacks_part;
};

static void add(struct sum *sum, struct peak part)
{
	if (!part.bytes_per_second) {
		sum->lacks_part = true;
		return;
	}
	if (!sum->peak.source)
		sum->peak.source = part.source;
	else if (!streq(sum->peak.source, part.source))
		sum->peak.source = "firmware and " FROM_LABELS;
	sum->peak.bytes_per_second += part.bytes_per_second;
	sum->peak.upper_bound |= part.upper_bound;
}

static struct peak result(const struct sum *sum)
{
	return sum->lacks_part ? (struct peak){} : sum->peak;
}

static struct peak from_labels(double bytes_per_second)
{
	return (struct peak){ .bytes_per_second = bytes_per_second, .source = FROM_LABELS };
}

/* A PMU that spans sockets has the user's peak in each. */
static struct peak own_peak(const struct pmu *pmu, int socket)
{
	if (pmu->spans_sockets && socket < 0)
		return from_labels(pmu->peak * socket_count());
	return from_labels(pmu->peak);
}

static bool has_device(const struct pci_function *port)
{
	const struct pci_function *function;

	vec_for_each(function, pci_functions())
		if (function->parent == port)
			return true;
	return false;
}

/* An empty slot adds nothing. */
static void add_links(struct sum *sum, const struct pmu *pmu)
{
	const char *name;

	sum->lacks_part |= !pmu->root_ports.len;
	vec_for_each(name, &pmu->root_ports) {
		const struct pci_function *port = pci_function_named(name);

		if (!port)
			sum->lacks_part = true;
		else if (has_device(port))
			add(sum, pci_link_peak(port));
	}
}

static struct peak pcie_peak(const struct vec *pmus, int socket)
{
	const struct pmu *pmu;
	struct sum sum = {};

	vec_for_each(pmu, pmus) {
		if (pmu->peak)
			add(&sum, own_peak(pmu, socket));
		else
			add_links(&sum, pmu);
	}
	return result(&sum);
}

struct peak memory_peak(int socket)
{
	struct sum sum = {};

	if (socket >= 0 && labels_memory_peak(socket))
		return from_labels(labels_memory_peak(socket));
	if (socket >= 0)
		return channels_of(socket).peak;
	for (int i = 0; i < socket_count(); i++)
		add(&sum, memory_peak(socket_at(i)));
	return result(&sum).bytes_per_second ? sum.peak : channels_of(-1).peak;
}

/* @socket is -1 for the whole machine, in which a PMU that spans sockets counts once for each. */
static unsigned int count_in(const struct vec *pmus, int distance, int socket)
{
	const struct pmu *pmu;
	unsigned int count = 0;

	vec_for_each(pmu, pmus) {
		if (pmu->memory_distance != distance)
			continue;
		if (pmu->spans_sockets)
			count += socket < 0 ? socket_count() : 1;
		else if (socket < 0 || pmu->socket == socket)
			count++;
	}
	return count;
}

static bool all_have_sockets(int distance)
{
	const struct pmu *pmu;

	vec_for_each(pmu, inventory_pmus())
		if (pmu->memory_distance == distance && !pmu->spans_sockets &&
		    !socket_exists(pmu->socket))
			return false;
	return true;
}

/*
 * Firmware ties no module to a PMU. But if there are as many controllers as equal channels, each
 * has one. If there are more, some are idle or have half of one, so a channel is an upper bound.
 */
static struct peak share_of(const struct vec *pmus, int distance, int socket)
{
	unsigned int chosen = count_in(pmus, distance, socket);
	unsigned int all = count_in(inventory_pmus(), distance, socket);
	struct channels channels = channels_of(socket);
	struct peak peak = memory_peak(socket);

	if (chosen == all && (all > 1 || distance || !pmu_absent_peers(pmus->at[0])->len))
		return peak;
	if (distance || !channels.equal || all < channels.count)
		return (struct peak){};
	if (chosen < channels.count)
		peak.bytes_per_second *= (double)chosen / channels.count;
	peak.upper_bound |= all > channels.count;
	return peak;
}

static struct peak controllers_peak(const struct vec *pmus, int socket)
{
	const struct pmu *pmu = pmus->at[0];
	int distance = pmu->memory_distance;
	struct sum sum = {};

	vec_for_each(pmu, pmus)
		add(&sum, own_peak(pmu, socket));
	if (!sum.lacks_part)
		return sum.peak;
	if (distance < 0)
		return (struct peak){};
	if (!all_have_sockets(distance))
		return share_of(pmus, distance, -1);

	sum = (struct sum){};
	for (int i = 0; i < socket_count(); i++) {
		int each = socket_at(i);

		if ((socket < 0 || socket == each) && count_in(pmus, distance, each))
			add(&sum, share_of(pmus, distance, each));
	}
	/* Firmware may give the machine's peak, but not how it is divided. */
	if (sum.lacks_part && socket < 0)
		return share_of(pmus, distance, -1);
	return result(&sum);
}

struct peak peak_of(enum traffic traffic, const struct vec *pmus, int socket)
{
	if (traffic == TRAFFIC_MEMORY && pmus->len)
		return controllers_peak(pmus, socket);
	if (traffic == TRAFFIC_PCIE)
		return pcie_peak(pmus, socket);
	return (struct peak){};
}
