// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/text.h"
#include "lib/util.h"
#include "serve/textfile.h"

/* Every release's textfile starts with these words. */
#define SIGNATURE "# HELP mmio_pmu_"

/* Returns why the file at @path must be left alone, or NULL if it may be replaced or removed. */
static const char *why_keep(const char *path)
{
	char start[sizeof(SIGNATURE)] = "";
	struct stat status;
	FILE *file;

	if (lstat(path, &status))
		return NULL;
	if (!S_ISREG(status.st_mode))
		return "it is not a regular file";
	if (!status.st_size)
		return NULL;
	file = fopen(path, "re");
	if (!file)
		return strerror(errno);
	start[fread(start, 1, sizeof(start) - 1, file)] = '\0';
	fclose(file);
	if (!streq(start, SIGNATURE))
		return "it is not a textfile that mmio-pmu wrote";
	return NULL;
}

/* The collector reads only *.prom, so it never sees this file. */
static char *draft_template(const char *path)
{
	return format("%s.XXXXXX", path);
}

void textfile_check(const char *path)
{
	const char *reason = why_keep(path);
	char *draft = draft_template(path);
	int fd;

	if (reason)
		fail("will not replace %s: %s", path, reason);
	fd = mkstemp(draft);
	if (fd < 0)
		fail("cannot write %s: %m", path);
	close(fd);
	unlink(draft);
	free(draft);
}

static bool write_and_close(int fd, const char *text)
{
	FILE *out = must(fdopen(fd, "w"));
	/* The collector runs as another user. */
	bool written = !fchmod(fd, 0644) && fputs(text, out) != EOF;

	return !fclose(out) && written;
}

/* Returns the cause of a failure, or NULL. */
static const char *replace(const char *path, const char *text)
{
	const char *fault = why_keep(path);
	char *draft;
	int fd;

	if (fault)
		return fault;
	draft = draft_template(path);
	fd = mkstemp(draft);
	if (fd < 0) {
		fault = strerror(errno);
	} else if (!write_and_close(fd, text) || rename(draft, path)) {
		fault = strerror(errno);
		unlink(draft);
	}
	free(draft);
	return fault;
}

void textfile_replace(struct textfile *file, const char *text)
{
	const char *fault = replace(file->path, text);

	if (fault && !file->failing)
		complain("cannot write %s: %s", file->path, fault);
	file->failing = fault;
	if (fault)
		textfile_remove(file);
}

void textfile_remove(const struct textfile *file)
{
	if (!why_keep(file->path))
		unlink(file->path);
}
