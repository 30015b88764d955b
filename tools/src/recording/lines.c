// SPDX-License-Identifier: GPL-2.0-only
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/text.h"
#include "recording/lines.h"

#define MAX_LINE_BYTES	(64 << 20)
#define READ_BYTES	(64 << 10)

void lines_open(struct lines *lines, const char *path)
{
	*lines = (struct lines){ .name = path, .size = 2 * READ_BYTES };
	if (streq(path, "-")) {
		lines->name = "standard input";
		lines->file = gzdopen(STDIN_FILENO, "r");
	} else {
		lines->file = gzopen(path, "re");
	}
	if (!lines->file)
		fail("%s: %s", lines->name, strerror(errno));
	lines->buffer = must(malloc(lines->size));
	lines->text = lines->buffer;
}

/* Moves the unfinished line to the front of the buffer, and reads on. False at the end. */
static bool read_more(struct lines *lines)
{
	int got, error;

	if (lines->text != lines->buffer)
		memmove(lines->buffer, lines->text, lines->len);
	if (lines->len + READ_BYTES > lines->size) {
		lines->size += lines->size / 2;
		lines->buffer = must(realloc(lines->buffer, lines->size));
	}
	lines->text = lines->buffer;
	lines->filled = lines->len;

	got = gzread(lines->file, lines->buffer + lines->len, READ_BYTES);
	if (got >= 0) {
		lines->filled += got;
		return got > 0;
	}
	gzerror(lines->file, &error);
	if (error == Z_ERRNO)
		fail("%s: %s", lines->name, strerror(errno));
	lines_refuse(lines, "the compressed data is damaged");
}

bool lines_next(struct lines *lines)
{
	lines->text += lines->len;
	lines->len = 0;
	lines->number++;
	do {
		size_t available = lines->buffer + lines->filled - lines->text;
		char *newline = memchr(lines->text + lines->len, '\n', available - lines->len);

		if (newline) {
			lines->len = newline + 1 - lines->text;
			return true;
		}
		lines->len = available;
		if (lines->len > MAX_LINE_BYTES)
			lines_refuse(lines, "the line is longer than %d MiB", MAX_LINE_BYTES >> 20);
	} while (read_more(lines));
	return lines->len > 0;
}

void lines_skip(struct lines *lines, const char *fmt, ...)
{
	va_list args;

	if (!lines->len || lines->text[lines->len - 1] != '\n') {
		lines->cut = lines->number - !lines->len;
		return;
	}
	if (lines->skipped++)
		return;
	lines->first_skipped = lines->number;
	if (memchr(lines->text, '\0', lines->len)) {
		lines->first_cause = "is not text in UTF-8";
		return;
	}
	va_start(args, fmt);
	lines->first_cause = vformat(fmt, args);
	va_end(args);
}

void lines_refuse(const struct lines *lines, const char *fmt, ...)
{
	va_list args;
	char *cause;

	va_start(args, fmt);
	cause = vformat(fmt, args);
	va_end(args);
	fail("%s:%lu: %s", lines->name, lines->number, cause);
}

void lines_close(struct lines *lines, struct vec *notes)
{
	bool unfinished = gzclose(lines->file) == Z_BUF_ERROR;

	if (lines->skipped)
		vec_add(notes, format("line %lu %s, and is left out (%lu in all)",
				      lines->first_skipped, lines->first_cause, lines->skipped));
	if (lines->cut)
		vec_add(notes, format("line %lu is cut short, and is left out", lines->cut));
	else if (unfinished)
		vec_add(notes, "the compressed data is cut short");
	free(lines->buffer);
}
