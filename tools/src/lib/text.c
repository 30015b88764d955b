// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/map.h"
#include "lib/text.h"
#include "lib/util.h"

/* The length of the control character that starts @text in UTF-8, or 0. */
static size_t control_length(const unsigned char *text)
{
	if (*text < ' ' || *text == 0x7f)
		return 1;
	if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] <= 0x9f)
		return 2;
	/* Line separators, and the marks that reverse the direction of writing. */
	if (text[0] == 0xe2 && ((text[1] == 0x80 && text[2] >= 0xa8 && text[2] <= 0xae) ||
				(text[1] == 0x81 && text[2] >= 0xa6 && text[2] <= 0xa9)))
		return 3;
	return 0;
}

static char *spell_controls(const char *text, bool keep_newlines)
{
	const unsigned char *at = (const unsigned char *)text;
	char *copy = zalloc(4 * strlen(text) + 1), *end = copy;

	while (*at) {
		size_t len = keep_newlines && *at == '\n' ? 0 : control_length(at);

		if (!len)
			*end++ = *at++;
		while (len--)
			end += sprintf(end, "\\x%02x", *at++);
	}
	return copy;
}

char *printable(const char *text)
{
	return spell_controls(text, false);
}

char *csv_cell(const char *text)
{
	char *plain = spell_controls(text, true);
	char *cell = zalloc(2 * strlen(plain) + 4), *end = cell;
	char first = plain[strspn(plain, "\n ")];
	bool quoted = strpbrk(plain, "\",\n");

	if (quoted)
		*end++ = '"';
	/* A spreadsheet would run the cell as a formula. */
	if (first && strchr("=+-@", first))
		*end++ = '\'';
	for (const char *at = plain; *at; at++) {
		if (*at == '"')
			*end++ = '"';
		*end++ = *at;
	}
	if (quoted)
		*end = '"';
	free(plain);
	return cell;
}

static ssize_t write_printable(void *cookie __attribute__((unused)), const char *bytes, size_t len)
{
	char *text = must(strndup(bytes, len)), *plain = spell_controls(text, true);

	dprintf(STDERR_FILENO, "%s", plain);
	free(plain);
	free(text);
	return len;
}

/* Messages of the C library quote arguments and file names too. */
void guard_stderr(void)
{
	stderr = must(fopencookie(NULL, "w", (cookie_io_functions_t){ .write = write_printable }));
	setlinebuf(stderr);
}

static void print_message(bool once, const char *fmt, va_list args)
{
	static struct map said;
	char *text, *plain;

	if (vasprintf(&text, fmt, args) < 0)
		text = NULL;
	plain = printable(must(text));
	free(text);
	if (!once || !map_get(&said, plain))
		warnx("%s", plain);
	if (once && !map_get(&said, plain))
		map_set(&said, plain, plain);
	else
		free(plain);
}

void complain_once(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	print_message(true, fmt, args);
	va_end(args);
}

void complain(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	print_message(false, fmt, args);
	va_end(args);
}

void fail(const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	print_message(false, fmt, args);
	va_end(args);
	exit(EXIT_FAILURE);
}
