// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/map.h"
#include "machine/pci.h"

#define PCI_CLASS_BRIDGE	0x0604
#define MAX_LANES		32

static struct map functions_by_name;

char *pci_address(unsigned int segment, unsigned int requester)
{
	return format("%04x:%02x:%02x.%x", segment, requester >> 8, requester >> 3 & 0x1f,
		      requester & 7);
}

static bool parse(const char *text, unsigned int *segment, unsigned int *requester)
{
	unsigned int bus, device, function;
	char more;

	if (sscanf(text, "%x:%x:%x.%x%c", segment, &bus, &device, &function, &more) != 4) {
		*segment = 0;
		if (sscanf(text, "%x:%x.%x%c", &bus, &device, &function, &more) != 3)
			return false;
	}
	*requester = bus << 8 | device << 3 | function;
	return bus <= 0xff && device <= 0x1f && function <= 7;
}

char *pci_parse_address(const char *text)
{
	unsigned int segment, requester;

	return parse(text, &segment, &requester) ? pci_address(segment, requester) : NULL;
}

bool pci_is_address(const char *text)
{
	unsigned int segment, requester;

	return parse(text, &segment, &requester);
}

bool is_within(const char *path, const char *top, char separator)
{
	return top && *top && starts_with(path, top) &&
	       (!path[strlen(top)] || path[strlen(top)] == separator);
}

static struct pci_function *read_function(const char *bus, const char *name)
{
	struct pci_function *function = zalloc(sizeof(*function));
	char *link = format("%s/%s", bus, name);

	function->name = name;
	parse(name, &function->segment, &function->requester);
	function->dir = realpath(link, NULL) ?: "/";
	function->is_bridge = read_number(function->dir, "class", 0) >> 8 == PCI_CLASS_BRIDGE;
	free(link);
	return function;
}

static char *parent_dir(const char *dir)
{
	return must(strndup(dir, strrchr(dir, '/') - dir));
}

static const struct pci_function *parent_of(const struct pci_function *function)
{
	char *dir = parent_dir(function->dir);
	const struct pci_function *parent = map_get(&functions_by_name, basename(dir));

	if (parent && !streq(parent->dir, dir))
		parent = NULL;
	free(dir);
	return parent;
}

static void find_ancestors(struct pci_function *function)
{
	const struct pci_function *top = function;

	function->parent = parent_of(function);
	while (parent_of(top))
		top = parent_of(top);
	function->host_bridge = parent_dir(top->dir);
	if (top->is_bridge)
		function->root_port = top;
}

static int compare_addresses(const void *a, const void *b)
{
	return strcmp((*(struct pci_function * const *)a)->name,
		      (*(struct pci_function * const *)b)->name);
}

const struct vec *pci_functions(void)
{
	struct pci_function *function;
	static struct vec functions;
	static const char *bus;
	struct vec names;
	const char *name;

	if (bus)
		return &functions;
	bus = sysfs_path("bus/pci/devices");
	names = list_dir(bus);
	vec_for_each(name, &names) {
		function = read_function(bus, name);
		vec_add(&functions, function);
		map_set(&functions_by_name, name, function);
	}
	vec_for_each(function, &functions)
		find_ancestors(function);
	qsort(vec_begin(&functions), functions.len, sizeof(function), compare_addresses);
	return &functions;
}

const struct pci_function *pci_function_named(const char *name)
{
	pci_functions();
	return map_get(&functions_by_name, name);
}

const struct pci_function *pci_function_above(const char *dir)
{
	const struct pci_function *nearest = NULL;
	struct vec parts = split(dir, "/");
	const char *part;

	vec_for_each(part, &parts)
		nearest = pci_function_named(part) ?: nearest;
	vec_free_items(&parts);
	return nearest;
}

/* In GT/s. The file reads "16.0 GT/s PCIe", or "Unknown". */
static double read_speed(const struct pci_function *function, const char *file)
{
	char *text = read_line(function->dir, file);
	double speed = strtod(text ?: "", NULL);

	free(text);
	return speed;
}

/* In B/s, less the line's coding; 0 if the numbers are absurd. */
static double link_rate(double speed, double lanes)
{
	double rate = speed * 1e9 / 8 * lanes;

	if (!(speed >= 2.5 && speed <= 256) || lanes < 1 || lanes > MAX_LANES)
		return 0;
	if (speed <= 5)
		return rate * 8 / 10;
	if (speed <= 32)
		return rate * 128 / 130;
	return rate;
}

static const struct pci_function *first_below(const struct pci_function *bridge)
{
	const struct pci_function *function;

	vec_for_each(function, pci_functions())
		if (function->parent == bridge)
			break;
	return function;
}

/*
 * An idle link may slow down, and speed up again under load. So the peak is the best that both
 * ends can do, and is only an upper bound if the link is slower at present.
 */
struct peak pci_link_peak(const struct pci_function *function)
{
	const struct pci_function *port = function->is_bridge ? function : function->parent;
	const struct pci_function *device = port ? first_below(port) : NULL;
	double speed, lanes, best, now;

	if (!device)
		return (struct peak){};
	speed = fmin(read_speed(port, "max_link_speed"), read_speed(device, "max_link_speed"));
	lanes = fmin(read_number(port->dir, "max_link_width", 0),
		     read_number(device->dir, "max_link_width", 0));
	best = link_rate(speed, lanes);
	now = link_rate(read_speed(port, "current_link_speed"),
			read_number(port->dir, "current_link_width", 0));
	if (!best || now > best)
		return (struct peak){};
	return (struct peak){ best, "PCIe link", now < best };
}
