// SPDX-License-Identifier: GPL-2.0-only
/* Between PCI functions and the names of their network interfaces and disks. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "machine/device.h"

#define MAX_STACK_DEPTH	8
#define NAMES_SHOWN	3

/* The first two give a function the names that are shown. */
static const char * const classes[] = { "net", "block", "nvme", "infiniband" };
#define SHOWN_CLASSES 2

static bool has_item(const struct vec *list, const void *item)
{
	const void *each;

	vec_for_each(each, list)
		if (each == item)
			return true;
	return false;
}

static void add_functions(const char *path, const char *links, int depth, struct vec *functions);

static void follow_links(const char *dir, const char *links, int depth, struct vec *functions)
{
	char *pattern = format("%s/%s", dir, links);
	glob_t found = {};

	glob(pattern, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		add_functions(found.gl_pathv[i], links, depth + 1, functions);
	globfree(&found);
	free(pattern);
}

/* Adds the function that a device is on, or else those of the devices that @links lead to. */
static void add_functions(const char *path, const char *links, int depth, struct vec *functions)
{
	char *dir = realpath(path, NULL);
	const struct pci_function *function = dir ? pci_function_above(dir) : NULL;

	if (function && !has_item(functions, function))
		vec_add(functions, function);
	if (dir && !function && depth < MAX_STACK_DEPTH) {
		if (file_exists(dir, "partition"))
			*strrchr(dir, '/') = '\0';
		follow_links(dir, links, depth, functions);
	}
	free(dir);
}

/* With multipath, an NVMe disk is in a virtual subsystem, which links to its controllers. */
#define NVME_LINKS	"../nvme{[0-9],[0-9][0-9],[0-9][0-9][0-9]}"
/* RAID, LVM, bonds and VLANs are stacked on other devices. */
#define ALL_LINKS	"{slaves/*,lower_*," NVME_LINKS "}"

static char *class_dir(size_t class)
{
	char *name = format("class/%s", classes[class]);
	char *dir = sysfs_path(name);

	free(name);
	return dir;
}

static void learn_name(struct map *names, const char *dir, const char *name)
{
	const struct pci_function *function;
	struct vec functions = {};

	if (file_exists(dir, "partition") || read_number(dir, "hidden", 0))
		return;
	add_functions(dir, NVME_LINKS, 0, &functions);
	vec_for_each(function, &functions) {
		if (!map_get(names, function->name))
			map_set(names, function->name, zalloc(sizeof(struct vec)));
		vec_add(map_get(names, function->name), name);
	}
	free(functions.at);
}

/* A struct vec of names for each function that has any. */
static const struct map *names_by_function(void)
{
	static struct map names;
	static bool known;

	for (size_t class = 0; !known && class < SHOWN_CLASSES; class++) {
		const char *top = class_dir(class), *name;
		struct vec members = list_dir(top);

		vec_for_each(name, &members)
			learn_name(&names, format("%s/%s", top, name), name);
	}
	known = true;
	return &names;
}

/* "eth0, eth1", or "sda, sdb and 22 more". A function without names has its address. Free it. */
char *function_names(const struct vec *functions)
{
	const struct pci_function *function;
	struct vec names = {};
	const char *name;
	char *text;

	vec_for_each(function, functions) {
		const struct vec *own = map_get(names_by_function(), function->name);

		if (!own) {
			vec_add(&names, function->name);
			continue;
		}
		vec_for_each(name, own)
			vec_add(&names, name);
	}
	if (names.len > NAMES_SHOWN)
		text = format("%s, %s and %zu more", (char *)names.at[0], (char *)names.at[1],
			      names.len - 2);
	else
		text = vec_join(&names, ", ");
	free(names.at);
	return text;
}

/* "/dev/sda", and any link to it as in /dev/disk, is "sda". */
static const char *kernel_name(const char *word)
{
	if (!strchr(word, '/'))
		return word;
	return basename(realpath(word, NULL) ?: word);
}

static char *unknown_name(const char *word)
{
	struct vec known = {};
	const char *name;

	for (size_t class = 0; class < ARRAY_LEN(classes); class++) {
		struct vec members = list_dir(class_dir(class));

		vec_for_each(name, &members)
			vec_add(&known, name);
	}
	return format("'%s' is no PCI address, network interface or disk here%s", word,
		      suggest(kernel_name(word), &known));
}

static char *spread_over(const char *word, const struct vec *functions)
{
	const struct pci_function *function;
	struct vec addresses = {};

	vec_for_each(function, functions)
		vec_add(&addresses, function->name);
	return format("%s is on several PCI devices; name one of %s", word,
		      vec_join(&addresses, ", "));
}

const struct pci_function *function_for_word(const char *word, char **fault)
{
	const char *address = pci_parse_address(word), *name = kernel_name(word);
	struct vec functions = {};
	size_t class = 0;

	if (address && !pci_function_named(address))
		*fault = format("there is no PCI device %s here", address);
	if (address)
		return pci_function_named(address);

	while (class < ARRAY_LEN(classes) && !file_exists(class_dir(class), name))
		class++;
	if (!*name || *name == '.' || class == ARRAY_LEN(classes)) {
		*fault = unknown_name(word);
		return NULL;
	}
	add_functions(format("%s/%s", class_dir(class), name), ALL_LINKS, 0, &functions);
	if (functions.len == 1)
		return functions.at[0];
	if (functions.len)
		*fault = spread_over(word, &functions);
	else
		*fault = format("%s is not on a PCI device, so no PMU can single it out", word);
	return NULL;
}
