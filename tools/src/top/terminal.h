/* SPDX-License-Identifier: GPL-2.0-only */
/* The terminal, through ncurses: taking it, giving it back, and drawing on it. */
#ifndef TOP_TERMINAL_H
#define TOP_TERMINAL_H

#include <stdbool.h>

#define NCURSES_WIDECHAR 1
#include <curses.h>

#define KEY_STOP	(KEY_MAX + 1)	/* a signal, or the terminal has gone */
#define LEVELS		8

enum colour {
	COLOUR_PLAIN,
	COLOUR_FIRST_PART,
	COLOUR_SECOND_PART,
	COLOUR_HEADING,
	COLOUR_WARNING,
};

struct glyphs {
	const char *parts[2];	/* of a bar; they differ without colour too */
	const char *levels[LEVELS + 1];	/* of a column, from empty to full */
	const char *track;	/* the rest of a bar, up to the peak */
	const char *rule;
	const char *at_least;
};

extern const struct glyphs *glyphs;

/* Until exit, messages for standard error are kept. Then they are printed. */
void terminal_hold_messages(void);
const char *terminal_messages(void);

bool terminal_exists(void);

/* Any exit after this restores the terminal, but by SIGKILL. Without one, drawing is unseen. */
void terminal_open(bool ascii);

/* Gives the terminal back, and prints those of the first @lines that are not blank. */
void terminal_print_screen(int lines);

/* Returns ERR if none comes by @deadline on monotonic_seconds(), or perhaps earlier. */
int terminal_key(double deadline);

/* At the cursor. What does not fit on the line is left out. */
void put(attr_t attributes, const char *fmt, ...) __attribute__((format(printf, 2, 3)));
void put_repeated(attr_t attributes, const char *glyph, int count);
/* Takes exactly @width columns: a longer name loses its middle. */
void put_name(attr_t attributes, const char *name, int width);
bool go_to(int y, int x);
int column_now(void);
attr_t tint(enum colour colour);

#endif
