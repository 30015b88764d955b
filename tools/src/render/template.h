/* SPDX-License-Identifier: GPL-2.0-only */
/* Text with holes. Most of a report is the same in each interval, and is formatted only once. */
#ifndef TEMPLATE_H
#define TEMPLATE_H

#include <obstack.h>
#include <stdint.h>
#include <stdlib.h>

#include "lib/util.h"

#define obstack_chunk_alloc	malloc
#define obstack_chunk_free	free

typedef void hole_fn(struct obstack *out, const void *subject, const void *detail);

struct template {
	struct obstack text;	/* what is added to it is constant */
	struct obstack store;	/* for the subjects of the holes */
	struct obstack holes;
};

void template_init(struct template *template);
void template_release(struct template *template);
void template_add_hole(struct template *template, hole_fn *fill, const void *subject,
		       const void *detail);
void template_print(struct template *template, struct obstack *out);

void put_text(struct obstack *out, const char *text);
void put_integer(struct obstack *out, uint64_t number);

/* As printf()'s "%.*f" and "%.*g" do, in a tenth of the time. */
void put_fixed(struct obstack *out, double number, int decimals);
void put_general(struct obstack *out, double number, int digits);

#endif
