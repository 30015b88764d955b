// SPDX-License-Identifier: GPL-2.0-only
#include <stdlib.h>

#include "lib/text.h"
#include "serve/labels.h"

void print_label(FILE *out, const char *separator, const char *name, const char *value)
{
	if (!*value)
		return;
	fprintf(out, "%s%s=\"", separator, name);
	print_label_value(out, value);
	fputc('"', out);
}

void print_id_label(FILE *out, const char *name, int id)
{
	if (id >= 0)
		fprintf(out, ",%s=\"%d\"", name, id);
}

void print_device_labels(FILE *out, const struct pmu *pmu)
{
	char *ports = vec_join(&pmu->root_ports, " "), *devices = vec_join(&pmu->pci_devices, " ");

	print_label(out, ",", "address", pmu->address);
	print_label(out, ",", "label", pmu->label);
	print_label(out, ",", "root_ports", ports);
	print_label(out, ",", "pci_devices", devices);
	free(ports);
	free(devices);
}
