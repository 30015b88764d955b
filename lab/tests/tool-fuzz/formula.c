// SPDX-License-Identifier: GPL-2.0-only
/* Any text as a formula. It is refused with a reason, or it has a value. */
#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "metric/expr.h"

struct world {
	const struct expr *expr;
	const bool *needed;	/* if not NULL, the other events are missing */
};

static double constant(const struct expr_node *leaf, const void *context)
{
	return leaf->kind == EXPR_HAS_EVENT ? strlen(leaf->name) % 2 : NAN;
}

static double measured(const struct expr_node *leaf, const void *context)
{
	const struct world *world = context;

	if (leaf->kind != EXPR_NAME)
		return leaf->kind == EXPR_HAS_EVENT ? constant(leaf, NULL) : 2;
	if (world->needed && !world->needed[leaf - world->expr->nodes])
		return NAN;
	return strlen(leaf->name) - 1;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size)
{
	char *text = strndup(data, size), *fault;
	struct expr *expr = expr_parse(text, &fault);
	bool needed[EXPR_MAX_LENGTH + 1];
	double of_all, of_needed;

	assert(!expr != !fault);
	if (expr) {
		/* Leaving out the events that are not needed must not change the value. */
		expr_find_needed(expr, constant, NULL, needed);
		of_all = expr_eval(expr, measured, &(struct world){ expr, NULL });
		of_needed = expr_eval(expr, measured, &(struct world){ expr, needed });
		assert(of_all == of_needed || (isnan(of_all) && isnan(of_needed)));
		expr_free(expr);
	}
	free(fault);
	free(text);
	return 0;
}
