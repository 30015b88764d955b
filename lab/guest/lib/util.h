/* SPDX-License-Identifier: GPL-2.0-only */
/* Time, files and commands. */
#ifndef LAB_UTIL_H
#define LAB_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif
#define PRINTF_LIKE(string, first) __attribute__((__format__(__printf__, string, first)))

#define NS_PER_MS 1000000ULL
#define NS_PER_SECOND 1000000000ULL

/* Long enough for anything that must happen, even on an overloaded host. */
#define PATIENCE_NS (30 * NS_PER_SECOND)

/* Make room for one more element in an array of @count. */
void *grow(void *array, unsigned int count, size_t size);

uint64_t now_ns(void);
void sleep_ms(unsigned int ms);

/* Sleep for longer as a wait goes on: each wake-up has to be emulated. */
void back_off(uint64_t waited_ns);

/* Poll until @cond holds, and yield whether it did in time. */
#define EVENTUALLY(cond) ({						\
	uint64_t began_ = now_ns();					\
	bool held_;							\
									\
	while (!(held_ = (cond)) && now_ns() - began_ < PATIENCE_NS)	\
		back_off(now_ns() - began_);				\
	held_;								\
})

/* Strings returned below last for the thread's next 15 such calls. */
PRINTF_LIKE(1, 2) const char *text(const char *format, ...);
/* Without the final newline; NULL if it cannot be read. */
const char *file_read(const char *path);
/* Returns 0 or -errno. */
int file_write(const char *path, const char *value);
bool file_exists(const char *path);
/* Write @value now, and the old content back when the case ends. */
void file_override(const char *path, const char *value);

/* Run a shell command; both its outputs go to @output. Returns the exit status. */
int shell(const char *command, char *output, size_t size);
/* The same, but returns what wait() gives, which tells a signal from an exit status. */
int shell_wait_status(const char *command, char *output, size_t size);

/* Whether the function or module of a queued kernel timer has @needle in its name. */
bool timer_list_has(const char *needle);

#endif
