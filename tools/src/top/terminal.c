// SPDX-License-Identifier: GPL-2.0-only
#include <langinfo.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <wchar.h>

#include "lib/text.h"
#include "lib/util.h"
#include "render/quantity.h"
#include "top/terminal.h"

/* A signal that comes just before the wait for a key is noticed this much later. */
#define LONGEST_WAIT_MS	250
#define LONGEST_TEXT	1024

static const struct glyphs unicode_glyphs = {
	.parts = { "■", "□" },
	.levels = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" },
	.track = "·",
	.rule = "─",
	.at_least = "≥",
};

static const struct glyphs ascii_glyphs = {
	.parts = { "#", "=" },
	.levels = { " ", "_", ".", ",", "-", "+", "*", "%", "#" },
	.track = ".",
	.rule = "-",
	.at_least = ">=",
};

const struct glyphs *glyphs;

static volatile sig_atomic_t stopped;
static bool coloured, unseen;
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
	if (!isendwin())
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

bool terminal_exists(void)
{
	return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

/* LINES and COLUMNS in the environment give its size. */
static void open_unseen_screen(void)
{
	FILE *nothing = fopen("/dev/null", "r+e");

	if (!nothing || !newterm("vt100", nothing, nothing))
		fail("top cannot draw: terminfo has no vt100");
	unseen = true;
}

void terminal_open(bool ascii)
{
	/* Only the character set: numbers keep their decimal point. */
	setlocale(LC_CTYPE, "");
	glyphs = !ascii && streq(nl_langinfo(CODESET), "UTF-8") ? &unicode_glyphs : &ascii_glyphs;
	catch_signals();
	if (!terminal_exists()) {
		open_unseen_screen();
		return;
	}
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

void terminal_print_screen(int lines)
{
	/* A cell can hold combining characters too. */
	int room = COLS * CCHARW_MAX;
	wchar_t *text = zalloc((room + 1) * sizeof(*text));

	restore();
	for (int y = 0; y < lines; y++) {
		int len;

		mvinnwstr(y, 0, text, room);
		for (len = wcslen(text); len && text[len - 1] == L' '; len--)
			text[len - 1] = L'\0';
		if (len)
			printf("%ls\n", text);
	}
	free(text);
}

int terminal_key(double deadline)
{
	int wait_ms = fmin(fmax(ceil((deadline - monotonic_seconds()) * 1e3), 0), LONGEST_WAIT_MS);
	struct pollfd input = { .fd = STDIN_FILENO };
	int key;

	if (unseen) {
		napms(wait_ms);
		return stopped ? KEY_STOP : ERR;
	}
	timeout(wait_ms);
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
	wchar_t fitting[LONGEST_TEXT];
	int start = column, count = 0;

	while (*text) {
		wchar_t character;
		int len = mbtowc(&character, text, MB_CUR_MAX);

		if (len < 1 || wcwidth(character) < 0)
			character = '?';
		text += MAX(len, 1);
		column += wcwidth(character);
		if (column <= COLS && count < LONGEST_TEXT)
			fitting[count++] = character;
	}
	attrset(attributes);
	if (count)
		mvaddnwstr(line, start, fitting, count);
}

void put(attr_t attributes, const char *fmt, ...)
{
	char text[LONGEST_TEXT];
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

void put_name(attr_t attributes, const char *name, int width)
{
	char *shorter = elided(name, width);
	int end = column + width;

	put_text(attributes, shorter);
	put_repeated(attributes, " ", end - column);
	column = end;
	free(shorter);
}
