// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "metric/expr.h"

/* Bounds the recursion of the parser and of everything that walks its result. */
#define MAX_LENGTH 4096

struct parser {
	const char *text;
	const char *at;
	char *fault;	/* the first one; parsing then runs out without effect */
};

static struct expr *parse_sum(struct parser *p);

static struct expr *node(enum expr_kind kind, struct expr *left, struct expr *right)
{
	struct expr *expr = zalloc(sizeof(*expr));

	*expr = (struct expr){ .kind = kind, .left = left, .right = right };
	return expr;
}

static struct expr *complain(struct parser *p, const char *what)
{
	if (!p->fault && *p->at)
		p->fault = format("expected %s at character %td, found '%s'",
				  what, p->at - p->text + 1, p->at);
	else if (!p->fault)
		p->fault = format("expected %s at the end", what);
	p->at = "";
	return NULL;
}

static char peek(struct parser *p)
{
	while (isspace((unsigned char)*p->at))
		p->at++;
	return *p->at;
}

static bool take(struct parser *p, char token)
{
	if (peek(p) != token)
		return false;
	p->at++;
	return true;
}

static void require(struct parser *p, char token)
{
	if (!take(p, token))
		complain(p, format("'%c'", token));
}

/* A backslash makes any character part of the name: pmu@act_sent\,rank\=1@. */
static char *parse_name(struct parser *p, const char *punctuation)
{
	char *name = zalloc(strlen(p->at) + 1), *end = name;

	while (*p->at) {
		if (p->at[0] == '\\' && p->at[1])
			p->at++;
		else if (!isalnum((unsigned char)*p->at) && !strchr(punctuation, *p->at))
			break;
		*end++ = *p->at++;
	}
	if (!*name)
		complain(p, "a number, a name or '('");
	return name;
}

static struct expr *parse_call(struct parser *p, const char *name)
{
	static const struct {
		const char *name;
		enum expr_kind kind;
	} functions[] = {
		{ "d_ratio", EXPR_DIVIDE },
		{ "min", EXPR_MIN },
		{ "max", EXPR_MAX },
		{ "source_count", EXPR_SOURCES },
	};

	for (size_t i = 0; i < ARRAY_LEN(functions); i++) {
		struct expr *call;

		if (!streq(name, functions[i].name))
			continue;
		call = node(functions[i].kind, parse_sum(p), NULL);
		if (call->kind != EXPR_SOURCES) {
			require(p, ',');
			call->right = parse_sum(p);
		}
		require(p, ')');
		return call;
	}
	p->fault = format("%s() is not one of d_ratio, min, max and source_count", name);
	p->at = "";
	return NULL;
}

static struct expr *parse_operand(struct parser *p)
{
	struct expr *expr;
	char *end;

	if (take(p, '-'))
		return node(EXPR_SUBTRACT, node(EXPR_NUMBER, NULL, NULL), parse_operand(p));
	if (take(p, '(')) {
		expr = parse_sum(p);
		require(p, ')');
		return expr;
	}
	if (isdigit((unsigned char)*p->at) || *p->at == '.') {
		expr = node(EXPR_NUMBER, NULL, NULL);
		expr->number = strtod(p->at, &end);
		if (end == p->at || !isfinite(expr->number))
			return complain(p, "a number");
		p->at = end;
		return expr;
	}

	expr = node(take(p, '#') ? EXPR_CAP : EXPR_NAME, NULL, NULL);
	expr->name = parse_name(p, "_");
	if (expr->kind == EXPR_CAP)
		return expr;
	if (take(p, '('))
		return parse_call(p, expr->name);
	if (take(p, '@')) {
		expr->pmu = expr->name;
		expr->name = parse_name(p, "_,=");
		require(p, '@');
	} else if (streq(expr->name, "duration_time")) {
		expr->kind = EXPR_DURATION;
	}
	return expr;
}

static struct expr *parse_product(struct parser *p)
{
	struct expr *expr = parse_operand(p);

	for (;;) {
		if (take(p, '*'))
			expr = node(EXPR_MULTIPLY, expr, parse_operand(p));
		else if (take(p, '/'))
			expr = node(EXPR_DIVIDE, expr, parse_operand(p));
		else
			return expr;
	}
}

static struct expr *parse_sum(struct parser *p)
{
	struct expr *expr = parse_product(p);

	for (;;) {
		if (take(p, '+'))
			expr = node(EXPR_ADD, expr, parse_product(p));
		else if (take(p, '-'))
			expr = node(EXPR_SUBTRACT, expr, parse_product(p));
		else
			return expr;
	}
}

/* Returns NULL and sets @fault if @text is not a formula. */
struct expr *expr_parse(const char *text, char **fault)
{
	struct parser p = { .text = text, .at = text };
	struct expr *expr;

	if (strlen(text) > MAX_LENGTH) {
		*fault = format("longer than %d characters", MAX_LENGTH);
		return NULL;
	}
	expr = parse_sum(&p);
	if (peek(&p))
		complain(&p, "+, -, * or /");
	*fault = p.fault;
	return p.fault ? NULL : expr;
}

/* NAN means missing. It results from a missing operand or a division by zero. */
double expr_eval(const struct expr *expr,
		 double (*lookup)(const struct expr *leaf, const void *context),
		 const void *context)
{
	double left, right;

	if (expr->kind == EXPR_NUMBER)
		return expr->number;
	if (expr->kind >= EXPR_NAME)
		return lookup(expr, context);

	left = expr_eval(expr->left, lookup, context);
	right = expr_eval(expr->right, lookup, context);
	if (isnan(left) || isnan(right))
		return NAN;
	switch (expr->kind) {
	case EXPR_ADD:
		return left + right;
	case EXPR_SUBTRACT:
		return left - right;
	case EXPR_MULTIPLY:
		return left * right;
	case EXPR_DIVIDE:
		return right ? left / right : NAN;
	case EXPR_MIN:
		return left < right ? left : right;
	default:
		return left > right ? left : right;
	}
}
