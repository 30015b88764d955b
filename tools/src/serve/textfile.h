/* SPDX-License-Identifier: GPL-2.0-only */
/* A file for node_exporter's textfile collector, which may read it at any moment. */
#ifndef TEXTFILE_H
#define TEXTFILE_H

#include <stdbool.h>

struct textfile {
	const char *path;
	bool failing;	/* the latest write */
};

/* Exits unless the file can be replaced: before a long measurement rather than after it. */
void textfile_check(const char *path);

/* If that fails, it warns once and removes the file, whose values would be stale. */
void textfile_replace(struct textfile *file, const char *text);

/* Like textfile_replace(), it never touches a file that mmio-pmu did not write. */
void textfile_remove(const struct textfile *file);

#endif
