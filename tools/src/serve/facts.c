// SPDX-License-Identifier: GPL-2.0-only
/* The samples that change only with the plan. */
#include <stdlib.h>

#include "lib/text.h"
#include "machine/inventory.h"
#include "serve/export.h"
#include "serve/labels.h"

static const struct family up = {
	"mmio_pmu_up", "1 if the PMU counts, and 0 if it does not or its device has no driver.",
}, device_info = {
	"mmio_pmu_device_info", "What and where a PMU is, and its name in this boot.",
}, pci_device_info = {
	"mmio_pmu_pci_device_info", "A PCI device's name, and if others' traffic is in its counts.",
}, memory_peak_family = {
	"mmio_pmu_memory_peak_bytes_per_second", "The most that memory can read and write.",
}, pcie_peak_family = {
	"mmio_pmu_pcie_peak_bytes_per_second", "The most that the links can carry each way.",
}, assumption_info = {
	"mmio_pmu_assumption_info", "A metric whose formula rests on an assumption.",
}, build_info = {
	"mmio_pmu_build_info", "The version of the exporter.",
};

/* Frees @labels. Of several facts with the same labels, the first holds. */
static struct sample *add_fact(struct export *export, const struct family *family, char *labels,
			       double value)
{
	struct sample *sample = samples_find(&export->samples, family, labels);

	free(labels);
	if (sample->plan != export->plan) {
		sample->plan = export->plan;
		sample->value = value;
		vec_add(&export->facts, sample);
	}
	return sample;
}

struct sample *up_sample(struct export *export, const struct row *row)
{
	char *labels = pmu_labels(row);
	struct sample *sample = samples_find(&export->samples, &up, labels);

	free(labels);
	return sample;
}

static void add_list_label(char **labels, const char *name, const struct vec *words)
{
	char *text = vec_join(words, " ");

	add_label(labels, name, text);
	free(text);
}

static void add_pmu(struct export *export, const struct row *row)
{
	const struct pmu *pmu = row->pmu;
	char *labels = pmu_labels(row);

	add_label(&labels, "name", pmu->name);
	add_label(&labels, "identifier", pmu->identifier);
	add_label(&labels, "address", pmu->address);
	add_label(&labels, "label", pmu->label);
	add_list_label(&labels, "root_ports", &pmu->root_ports);
	add_list_label(&labels, "pci_devices", &pmu->pci_devices);
	add_fact(export, &device_info, labels, 1);
}

static void add_pci_device(struct export *export, const struct row *row)
{
	char *labels = pmu_labels(row);

	add_label(&labels, "device", row->device->address);
	add_label(&labels, "name", row->device->name);
	add_label(&labels, "scope", *row->view->scope ? "shared" : "device");
	add_fact(export, &pci_device_info, labels, 1);
}

/* Frees @labels. Returns whether there is a peak. */
static bool add_peak(struct export *export, const struct family *family, char *labels,
		     const struct peak *peak)
{
	if (!peak->bytes_per_second) {
		free(labels);
		return false;
	}
	add_label(&labels, "bound", peak->upper_bound ? "upper" : "exact");
	add_fact(export, family, labels, peak->bytes_per_second);
	return true;
}

/* Firmware may give the machine's peak, but not how the sockets divide it. */
static void add_memory_peaks(struct export *export, const struct series *series)
{
	const struct subtotal *socket;
	bool by_socket = false;

	vec_for_each(socket, &series->sockets)
		if (socket->id >= 0)
			by_socket |= add_peak(export, &memory_peak_family,
					      place_labels("", -1, socket->id),
					      &socket->result.peak);
	if (!by_socket)
		add_peak(export, &memory_peak_family, place_labels("", -1, -1),
			 &series->total.peak);
}

static void add_assumption(struct export *export, const struct series *series)
{
	char *labels = place_labels("", -1, -1);
	struct sample *sample;

	add_label(&labels, "metric", series->name);
	sample = add_fact(export, &assumption_info, labels, 1);
	free(sample->note);
	sample->note = printable(series->assumption);
}

/* A device that was unbound while it was measured keeps its row, and that row's "up". */
static bool has_row(const struct series *series, const struct absent_device *absent)
{
	const struct row *row;

	vec_for_each(row, &series->rows)
		if (streq(row->pmu->platform_device, absent->name) ||
		    streq(row->pmu->device, absent->name))
			return true;
	return false;
}

static void add_series(struct export *export, const struct series *series)
{
	enum traffic traffic = traffic_of(series->metric->name);
	const struct absent_device *absent;
	const struct row *row;

	if (*series->assumption)
		add_assumption(export, series);
	if (traffic == TRAFFIC_MEMORY)
		add_memory_peaks(export, series);
	vec_for_each(absent, &series->absent)
		if (!has_row(series, absent))
			add_fact(export, &up,
				 place_labels(absent->name, absent->node, absent->socket), 0);
	vec_for_each(row, &series->rows) {
		if (!row->pmu->gone)
			add_pmu(export, row);
		if (row->device)
			add_pci_device(export, row);
		if (traffic == TRAFFIC_PCIE)
			add_peak(export, &pcie_peak_family, row_labels(row), &row->result.peak);
	}
}

void export_facts(struct export *export, const struct vec *plan)
{
	const struct series *series;

	free(export->facts.at);
	export->facts = (struct vec){};
	vec_for_each(series, plan)
		add_series(export, series);
	add_fact(export, &build_info, format("version=\"%s\"", VERSION), 1);
}
