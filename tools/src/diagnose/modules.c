// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <libkmod.h>
#include <string.h>
#include <sys/utsname.h>

#include "diagnose/modules.h"

/* As modprobe has them: a file hides those of its name in later folders. */
#define CONFIG_FOLDERS "{etc,run,usr/local/lib,usr/lib,lib}/modprobe.d"

bool module_is_loaded(const char *module)
{
	return file_exists(sysfs_path("bus/platform/drivers"), module) ||
	       file_exists(sysfs_path("module"), module);
}

const char *kernel_release(void)
{
	static struct utsname kernel;

	uname(&kernel);
	return kernel.release;
}

static char *index_dir(void)
{
	return root_path(format("lib/modules/%s", kernel_release()));
}

/* The paths below the root that match, as a list that ends in NULL. */
static const char **find_paths(const char *pattern)
{
	static const char *none;
	glob_t found = {};

	if (glob(root_path(pattern), GLOB_BRACE, NULL, &found))
		return &none;
	return (const char **)found.gl_pathv;
}

static struct kmod_ctx *modprobe(void)
{
	static struct kmod_ctx *context;

	if (!context)
		context = must(kmod_new(index_dir(), find_paths(CONFIG_FOLDERS)));
	return context;
}

static struct kmod_module *module_named(const char *name)
{
	struct kmod_module *module = NULL;

	kmod_module_new_from_name(modprobe(), name, &module);
	return must(module);
}

static bool is_on_disk(const char *module)
{
	return kmod_module_get_path(module_named(module));
}

bool module_is_built_in(const char *module)
{
	return kmod_module_get_initstate(module_named(module)) == KMOD_MODULE_BUILTIN;
}

/* What is built in has no count of its users. */
bool module_is_loadable(const char *module)
{
	if (file_exists(sysfs_path("module"), module))
		return file_exists(sysfs_path("module"), format("%s/refcnt", module));
	return is_on_disk(module);
}

bool module_is_missing(const char *module)
{
	return file_exists(index_dir(), "modules.dep.bin") && !module_is_loaded(module) &&
	       !is_on_disk(module) && !module_is_built_in(module);
}

/* By "blacklist", or by an "install" that does nothing. */
static bool forbids(struct kmod_ctx *context, const char *module)
{
	struct kmod_config_iter *lines = must(kmod_config_get_blacklists(context));
	bool found = false;

	while (kmod_config_iter_next(lines))
		found |= streq(kmod_config_iter_get_key(lines), module);
	kmod_config_iter_free_iter(lines);

	lines = must(kmod_config_get_install_commands(context));
	while (kmod_config_iter_next(lines)) {
		const char *command = kmod_config_iter_get_value(lines);

		if (streq(kmod_config_iter_get_key(lines), module) && !strchr(command, ' '))
			found |= ends_with(command, "false") || ends_with(command, "true");
	}
	kmod_config_iter_free_iter(lines);
	return found;
}

/* libkmod does not know the kernel's own module_blacklist. */
static bool command_line_forbids(const char *module)
{
	struct vec words = split(read_line(root_path("proc"), "cmdline") ?: "", " ");
	char *word, *dash;

	vec_for_each(word, &words) {
		struct vec names;

		if (!starts_with(word, "modprobe.blacklist=") &&
		    !starts_with(word, "module_blacklist="))
			continue;
		while ((dash = strchr(word, '-')))
			*dash = '_';
		names = split(strchr(word, '=') + 1, ",");
		if (vec_has_string(&names, module))
			return true;
	}
	return false;
}

const char *module_blacklist(const char *module)
{
	if (command_line_forbids(module))
		return "/proc/cmdline";
	if (!forbids(modprobe(), module))
		return NULL;
	for (const char **file = find_paths(CONFIG_FOLDERS "/*.conf"); *file; file++) {
		const char *paths[2] = { *file, NULL };
		struct kmod_ctx *alone = must(kmod_new(index_dir(), paths));
		bool found = forbids(alone, module);

		kmod_unref(alone);
		if (found)
			return *file + strlen(root_path("")) - 1;
	}
	return "modprobe's configuration";
}

bool modules_need_signatures(void)
{
	const char *lockdown = read_line(sysfs_path("kernel/security"), "lockdown");

	return (lockdown && !strstr(lockdown, "[none]")) ||
	       streq(read_line(sysfs_path("module/module/parameters"), "sig_enforce") ?: "", "Y");
}
