// SPDX-License-Identifier: GPL-2.0-only
#include <err.h>
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "lib/text.h"
#include "lib/util.h"
#include "top/terminal.h"

/* A signal that comes just before the wait for a key is noticed this much later. */
#define LONGEST_WAIT_MS 250

static const struct glyphs unicode_glyphs = {
	{ "■", "□" }, { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" }, "─",
};

static const struct glyphs ascii_glyphs = {
	{ "#", "=" }, { " ", "_", ".", ",", "-", "+", "*", "%", "#" }, "-",
};

const struct glyphs *glyphs;

static volatile sig_atomic_t stopped;
static bool coloured;
static FILE *real_stderr;
static char *messages;
static size_t messages_size;
/* ncurses would carry on in the next line. */
static int line, column;

static void release_messages(void)
{
	fputs(terminal_messages(), real_stderr);
	stderr = real_stderr;
}

void terminal_hold_messages(void)
{
	real_stderr = stderr;
	stderr = must(open_memstream(&messages, &messages_size));
	atexit(release_messages);
}

const char *terminal_messages(void)
{
	fflush(stderr);
	return messages;
}

static void restore(void)
{
	endwin();
}

/* A second signal kills, should the terminal have stopped taking output. */
static void stop(int number __attribute__((unused)))
{
	stopped = true;
}

static void restore_and_die(int number)
{
	restore();
	raise(number);
}

static void catch_signals(void)
{
	static const int endings[] = { SIGINT, SIGTERM, SIGHUP };
	static const int deaths[] = {
		SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGUSR1, SIGUSR2,
		SIGPIPE, SIGALRM, SIGXCPU, SIGXFSZ, SIGSYS,
	};
	struct sigaction action = { .sa_handler = stop, .sa_flags = SA_RESETHAND };

	for (size_t i = 0; i < ARRAY_LEN(endings); i++)
		sigaction(endings[i], &action, NULL);
	action.sa_handler = restore_and_die;
	for (size_t i = 0; i < ARRAY_LEN(deaths); i++)
		sigaction(deaths[i], &action, NULL);
}

static void start_colours(void)
{
	coloured = has_colors() && !*(getenv("NO_COLOR") ?: "");
	if (!coloured)
		return;
	start_color();
	use_default_colors();
	init_pair(COLOUR_FIRST_PART, COLOR_GREEN, -1);
	init_pair(COLOUR_SECOND_PART, COLOR_MAGENTA, -1);
	init_pair(COLOUR_HEADING, COLOR_CYAN, -1);
	init_pair(COLOUR_WARNING, COLOR_YELLOW, -1);
}

void terminal_open(bool ascii)
{
	/* Only the character set: numbers keep their decimal point. */
	setlocale(LC_CTYPE, "");
	glyphs = !ascii && streq(nl_langinfo(CODESET), "UTF-8") ? &unicode_glyphs : &ascii_glyphs;
	catch_signals();
	if (!newterm(NULL, stdout, stdin) || !tigetstr("cup")) {
		restore();
		fail("top cannot draw on a terminal of type '%s'; set TERM, or try 'stat --line'",
		     getenv("TERM") ?: "");
	}
	atexit(restore);
	cbreak();
	noecho();
	curs_set(0);
	keypad(stdscr, true);
	set_escdelay(50);
	start_colours();
}

int terminal_key(double deadline)
{
	struct pollfd input = { .fd = STDIN_FILENO };
	int key;

	timeout(fmin(fmax(ceil((deadline - monotonic_seconds()) * 1e3), 0), LONGEST_WAIT_MS));
	key = getch();
	/* With no events asked for, poll() reports only a hang-up or an error. */
	return stopped || poll(&input, 1, 0) > 0 ? KEY_STOP : key;
}

attr_t tint(enum colour colour)
{
	return coloured ? COLOR_PAIR(colour) : A_NORMAL;
}

/* Returns false if that is off the screen. */
bool go_to(int y, int x)
{
	line = y;
	column = x;
	return y < LINES && x < COLS;
}

int column_now(void)
{
	return column;
}

static void put_text(attr_t attributes, const char *text)
{
	attrset(attributes);
	while (*text) {
		wchar_t character;
		int len = mbtowc(&character, text, MB_CUR_MAX);

		if (len < 1 || wcwidth(character) < 1)
			character = '?';
		text += len < 1 ? 1 : len;
		if (column + wcwidth(character) <= COLS)
			mvaddnwstr(line, column, &character, 1);
		column += wcwidth(character);
	}
}

void put(attr_t attributes, const char *fmt, ...)
{
	char text[1024];
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);
	put_text(attributes, text);
}

void put_repeated(attr_t attributes, const char *glyph, int count)
{
	while (count-- > 0)
		put_text(attributes, glyph);
}
