// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "lib/text.h"
#include "lib/util.h"

void *must(void *allocation)
{
	if (!allocation)
		errx(EXIT_FAILURE, "out of memory");
	return allocation;
}

void *zalloc(size_t size)
{
	return must(calloc(1, size));
}

char *vformat(const char *fmt, va_list args)
{
	char *text;

	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	return must(text);
}

char *format(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = vformat(fmt, args);
	va_end(args);
	return text;
}

bool streq(const char *a, const char *b)
{
	return !strcmp(a, b);
}

bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

bool ends_with(const char *text, const char *suffix)
{
	size_t len = strlen(text);

	return len >= strlen(suffix) && streq(text + len - strlen(suffix), suffix);
}

void **vec_begin(const struct vec *vec)
{
	static void *empty;

	return vec->at ?: &empty;
}

/* The room doubles whenever the list and its NULL have filled a power of two. */
void vec_add(struct vec *vec, const void *item)
{
	if (!(vec->len & (vec->len + 1)))
		vec->at = must(reallocarray(vec->at, 2 * (vec->len + 1), sizeof(*vec->at)));
	vec->at[vec->len++] = (void *)item;
	vec->at[vec->len] = NULL;
}

/* Leaves the list empty. */
void vec_free_items(struct vec *vec)
{
	void *item;

	vec_for_each(item, vec)
		free(item);
	free(vec->at);
	*vec = (struct vec){};
}

bool vec_has_string(const struct vec *strings, const char *string)
{
	const char *each;

	vec_for_each(each, strings)
		if (streq(each, string))
			return true;
	return false;
}

char *vec_join(const struct vec *strings, const char *separator)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 0; i < strings->len; i++)
		fprintf(out, "%s%s", i ? separator : "", (char *)strings->at[i]);
	fclose(out);
	return must(text);
}

/* Each word is a copy, and none is empty. */
struct vec split(const char *text, const char *separators)
{
	struct vec words = {};

	while (*(text += strspn(text, separators))) {
		size_t len = strcspn(text, separators);

		vec_add(&words, must(strndup(text, len)));
		text += len;
	}
	return words;
}

/* SYSFS_PATH is the variable that perf honours. */
char *sysfs_path(const char *path)
{
	return format("%s/%s", secure_getenv("SYSFS_PATH") ?: "/sys", path);
}

/* Of the system that has that sysfs: a container may see both under /host. */
char *root_path(const char *path)
{
	return sysfs_path(format("../%s", path));
}

/*
 * Found from the program itself: @as_built is beside it where it was built, and @as_installed is
 * under its prefix, whichever that is.
 */
char *own_file(const char *as_built, const char *as_installed)
{
	char *place = realpath("/proc/self/exe", NULL);

	if (!place)
		err(EXIT_FAILURE, "/proc/self/exe");
	*strrchr(place, '/') = '\0';
	if (file_exists(place, as_built))
		return format("%s/%s", place, as_built);
	return format("%.*s/%s", (int)(basename(place) - place) - 1, place, as_installed);
}

const char *data_dir(void)
{
	static char *dir;

	if (!dir)
		dir = own_file("mmio-pmu-data", "share/mmio-pmu");
	return dir;
}

/* The user's own counterpart of /etc/mmio-pmu. */
const char *config_dir(void)
{
	const char *config = getenv("XDG_CONFIG_HOME");

	if (config && *config)
		return format("%s/mmio-pmu", config);
	return format("%s/.config/mmio-pmu", getenv("HOME") ?: "");
}

/* The first line without its newline, or NULL if the file cannot be read. */
char *read_line(const char *dir, const char *name)
{
	char *path = format("%s/%s", dir, name);
	FILE *file = fopen(path, "re");
	char line[4096] = "";

	free(path);
	if (!file)
		return NULL;
	if (fgets(line, sizeof(line), file))
		line[strcspn(line, "\n")] = '\0';
	fclose(file);
	return must(strdup(line));
}

/* The first line of a file that @matches, as words, or an empty list. */
struct vec find_line(const char *path, bool (*matches)(const struct vec *, const char *),
		     const char *name)
{
	FILE *file = fopen(path, "re");
	struct vec words = {};
	char *line = NULL;
	size_t size;

	while (file && getline(&line, &size, file) > 0) {
		words = split(line, " \t\n");
		if (words.len && matches(&words, name))
			break;
		vec_free_items(&words);
	}
	if (file)
		fclose(file);
	return words;
}

long read_number(const char *dir, const char *name, long otherwise)
{
	char *text = read_line(dir, name), *end = text;
	long number = text ? strtol(text, &end, 0) : 0;

	if (end == text)
		number = otherwise;
	free(text);
	return number;
}

bool file_exists(const char *dir, const char *name)
{
	char *path = format("%s/%s", dir, name);
	bool exists = !access(path, F_OK);

	free(path);
	return exists;
}

/* The last part of where a link points, or NULL. */
char *link_name(const char *dir, const char *name)
{
	char *path = format("%s/%s", dir, name), target[PATH_MAX] = "";
	ssize_t len = readlink(path, target, sizeof(target) - 1);

	free(path);
	return len < 0 ? NULL : must(strdup(basename(target)));
}

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* Names in natural order, pmu_2 before pmu_10. An absent directory is empty. */
struct vec list_dir(const char *dir)
{
	struct dirent **entries;
	struct vec names = {};
	int count = scandir(dir, &entries, is_visible, versionsort);

	if (count < 0 && errno != ENOENT)
		complain("%s: %s", dir, strerror(errno));
	for (int i = 0; i < count; i++) {
		vec_add(&names, must(strdup(entries[i]->d_name)));
		free(entries[i]);
	}
	if (count >= 0)
		free(entries);
	return names;
}

double monotonic_seconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec / 1e9;
}

static struct rlimit original_files;

/* Every event of every PMU is a file, and a large machine has more than 1024. */
void allow_many_files(void)
{
	if (!original_files.rlim_max)
		getrlimit(RLIMIT_NOFILE, &original_files);
	setrlimit(RLIMIT_NOFILE,
		  &(struct rlimit){ original_files.rlim_max, original_files.rlim_max });
}

/* For a child, which may rely on select(). */
void restore_file_limit(void)
{
	if (original_files.rlim_max)
		setrlimit(RLIMIT_NOFILE, &original_files);
}
