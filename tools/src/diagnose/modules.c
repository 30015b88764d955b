// SPDX-License-Identifier: GPL-2.0-only
#include <glob.h>
#include <string.h>
#include <sys/utsname.h>

#include "diagnose/modules.h"

bool module_is_loaded(const char *module)
{
	return file_exists(sysfs_path("bus/platform/drivers"), module) ||
	       file_exists(sysfs_path("module"), module);
}

static bool is_file_of(const struct vec *words, const char *module)
{
	const char *file = basename(words->at[0]);

	return starts_with(file, module) && starts_with(file + strlen(module), ".ko");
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

static bool is_listed(const char *index, const char *module)
{
	return find_line(format("%s/%s", index_dir(), index), is_file_of, module).len;
}

/* modprobe takes '-' and '_' for the same. */
static bool names_module(const char *list, const char *module)
{
	struct vec names = split(list, ",");
	char *name;

	vec_for_each(name, &names)
		for (char *dash = name; (dash = strchr(dash, '-')); )
			*dash = '_';
	return vec_has_string(&names, module);
}

static bool blacklists(const struct vec *words, const char *module)
{
	const char *word;

	if (words->len > 1 && streq(words->at[0], "blacklist"))
		return names_module(words->at[1], module);
	if (words->len == 3 && streq(words->at[0], "install"))
		return names_module(words->at[1], module) &&
		       (ends_with(words->at[2], "false") || ends_with(words->at[2], "true"));
	if (*(char *)words->at[0] == '#')
		return false;
	vec_for_each(word, words)
		if (starts_with(word, "modprobe.blacklist=") ||
		    starts_with(word, "module_blacklist="))
			if (names_module(strchr(word, '=') + 1, module))
				return true;
	return false;
}

const char *module_blacklist(const char *module)
{
	glob_t files = {};

	glob(root_path("{proc/cmdline,{etc,run,lib,usr/lib}/modprobe.d/*.conf}"), GLOB_BRACE, NULL,
	     &files);
	for (size_t i = 0; i < files.gl_pathc; i++)
		if (find_line(files.gl_pathv[i], blacklists, module).len)
			return files.gl_pathv[i] + strlen(root_path("")) - 1;
	return NULL;
}

bool module_is_built_in(const char *module)
{
	return is_listed("modules.builtin", module);
}

/* What is built in has no count of its users. */
bool module_is_loadable(const char *module)
{
	if (file_exists(sysfs_path("module"), module))
		return file_exists(sysfs_path("module"), format("%s/refcnt", module));
	return is_listed("modules.dep", module);
}

bool module_is_missing(const char *module)
{
	return file_exists(index_dir(), "modules.dep") && !module_is_loaded(module) &&
	       !is_listed("modules.dep", module) && !module_is_built_in(module);
}

bool modules_need_signatures(void)
{
	const char *lockdown = read_line(sysfs_path("kernel/security"), "lockdown");

	return (lockdown && !strstr(lockdown, "[none]")) ||
	       streq(read_line(sysfs_path("module/module/parameters"), "sig_enforce") ?: "", "Y");
}
