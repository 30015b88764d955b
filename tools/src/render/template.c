// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "render/template.h"

struct hole {
	size_t offset;		/* in the text */
	hole_fn *fill;
	const void *subject, *detail;
};

static const double powers[] = {
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
	1e17, 1e18,
};

void template_init(struct template *template)
{
	obstack_init(&template->text);
	obstack_init(&template->store);
	obstack_init(&template->holes);
}

void template_release(struct template *template)
{
	obstack_free(&template->text, NULL);
	obstack_free(&template->store, NULL);
	obstack_free(&template->holes, NULL);
}

void template_add_hole(struct template *template, hole_fn *fill, const void *subject,
		       const void *detail)
{
	struct hole hole = { obstack_object_size(&template->text), fill, subject, detail };

	obstack_grow(&template->holes, &hole, sizeof(hole));
}

void template_print(struct template *template, struct obstack *out)
{
	const struct hole *hole = obstack_base(&template->holes);
	const struct hole *end = (void *)obstack_next_free(&template->holes);
	const char *text = obstack_base(&template->text);
	size_t done = 0;

	/* Nearly always enough. Growing by steps would copy a large report several times. */
	obstack_make_room(out, 2 * obstack_object_size(&template->text) +
			       4 * obstack_object_size(&template->holes));
	for (; hole < end; hole++) {
		obstack_grow(out, text + done, hole->offset - done);
		done = hole->offset;
		hole->fill(out, hole->subject, hole->detail);
	}
	obstack_grow(out, text + done, obstack_object_size(&template->text) - done);
}

void put_text(struct obstack *out, const char *text)
{
	obstack_grow(out, text, strlen(text));
}

/* Puts a point before the last @decimals digits. */
static void put_digits(struct obstack *out, uint64_t digits, int decimals)
{
	char text[48], *end = text + sizeof(text), *at = end;

	for (int i = 0; i < decimals; i++, digits /= 10)
		*--at = '0' + digits % 10;
	if (decimals)
		*--at = '.';
	do {
		*--at = '0' + digits % 10;
		digits /= 10;
	} while (digits);
	obstack_grow(out, at, end - at);
}

void put_integer(struct obstack *out, uint64_t number)
{
	put_digits(out, number, 0);
}

void put_fixed(struct obstack *out, double number, int decimals)
{
	double scaled = number * powers[decimals];

	if (scaled >= 0 && scaled < 1e18)
		put_digits(out, (int64_t)(scaled + 0.5), decimals);
	else
		obstack_printf(out, "%.*f", decimals, number);
}

void put_general(struct obstack *out, double number, int digits)
{
	int decimals = digits - 1;
	uint64_t scaled;

	if (number >= 0 && number < 1e18 && number == (int64_t)number) {
		put_digits(out, (int64_t)number, 0);
		return;
	}
	if (!(number >= 0.0001 && number < powers[digits])) {
		obstack_printf(out, "%.*g", digits, number);
		return;
	}

	while (number >= powers[digits - decimals])
		decimals--;
	while (number * powers[decimals] < powers[digits - 1])
		decimals++;
	scaled = (int64_t)(number * powers[decimals] + 0.5);
	for (; decimals && !(scaled % 10); decimals--)
		scaled /= 10;
	put_digits(out, scaled, decimals);
}
