// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/util.h"
#include "serve/textfile.h"

/* The collector reads only *.prom, so it never sees this file. */
static char *draft_template(const char *path)
{
	return format("%s.XXXXXX", path);
}

void textfile_check(const char *path)
{
	char *draft = draft_template(path);
	struct stat status;
	int fd;

	if (!lstat(path, &status) && !S_ISREG(status.st_mode))
		errx(EXIT_FAILURE, "cannot replace %s: it is not a regular file", path);
	fd = mkstemp(draft);
	if (fd < 0)
		err(EXIT_FAILURE, "cannot write %s", path);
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

void textfile_replace(struct textfile *file, const char *text)
{
	char *draft = draft_template(file->path);
	int fd = mkstemp(draft);
	bool failed = fd < 0 || !write_and_close(fd, text) || rename(draft, file->path);

	if (failed && !file->failing)
		warn("cannot write %s", file->path);
	if (failed && fd >= 0)
		unlink(draft);
	if (failed)
		unlink(file->path);
	file->failing = failed;
	free(draft);
}
