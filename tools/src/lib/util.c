// SPDX-License-Identifier: GPL-2.0-only
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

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

char *format(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	va_end(args);
	return must(text);
}

bool streq(const char *a, const char *b)
{
	return !strcmp(a, b);
}

bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

void **vec_begin(const struct vec *vec)
{
	static void *empty;

	return vec->at ?: &empty;
}

void vec_add(struct vec *vec, const void *item)
{
	vec->at = must(reallocarray(vec->at, vec->len + 2, sizeof(*vec->at)));
	vec->at[vec->len++] = (void *)item;
	vec->at[vec->len] = NULL;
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

struct vec split(const char *text, const char *separators)
{
	char *rest = must(strdup(text));
	struct vec words = {};
	char *word;

	while ((word = strsep(&rest, separators)))
		if (*word)
			vec_add(&words, word);
	return words;
}

/* SYSFS_PATH is the variable that perf honours. */
char *sysfs_path(const char *path)
{
	return format("%s/%s", secure_getenv("SYSFS_PATH") ?: "/sys", path);
}

/* Found from the program itself, so that it works under any prefix. */
const char *data_dir(void)
{
	char *program = realpath("/proc/self/exe", NULL);

	if (!program)
		err(EXIT_FAILURE, "/proc/self/exe");
	return format("%s/share/mmio-pmu", dirname(dirname(program)));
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
		warn("%s", dir);
	for (int i = 0; i < count; i++)
		vec_add(&names, entries[i]->d_name);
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
