/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Allocation, lists and small files. What is read at start lives until exit and is never freed;
 * whatever is allocated at each interval is.
 */
#ifndef UTIL_H
#define UTIL_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define ARRAY_LEN(array) (sizeof(array) / sizeof(*(array)))

/* A growing, NULL-terminated list of pointers. All zeroes is the empty list. */
struct vec {
	void **at;
	size_t len;
};

/* Leaves @item NULL when the loop runs to its end. */
#define vec_for_each(item, vec) \
	for (void **next_ = vec_begin(vec); ((item) = *next_); next_++)

void **vec_begin(const struct vec *vec);
void vec_add(struct vec *vec, const void *item);
void vec_free_items(struct vec *vec);
bool vec_has_string(const struct vec *strings, const char *string);
char *vec_join(const struct vec *strings, const char *separator);
struct vec split(const char *text, const char *separators);

void *must(void *allocation);
void *zalloc(size_t size);
char *format(const char *fmt, ...) __attribute__((format(printf, 1, 2)));
char *vformat(const char *fmt, va_list args) __attribute__((format(printf, 1, 0)));
bool streq(const char *a, const char *b);
bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

char *sysfs_path(const char *path);
char *root_path(const char *path);
char *own_file(const char *as_built, const char *as_installed);
const char *data_dir(void);
const char *config_dir(void);
char *read_line(const char *dir, const char *name);
struct vec find_line(const char *path, bool (*matches)(const struct vec *, const char *),
		     const char *name);
long read_number(const char *dir, const char *name, long otherwise);
bool file_exists(const char *dir, const char *name);
char *link_name(const char *dir, const char *name);
struct vec list_dir(const char *dir);

double monotonic_seconds(void);
void allow_many_files(void);
void restore_file_limit(void);

char *suggest(const char *typo, const struct vec *names);

#endif
