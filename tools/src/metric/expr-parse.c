// SPDX-License-Identifier: GPL-2.0-only
/* The grammar is that of perf's expr.y. Unlike perf, this passes over no stray character. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "lib/util.h"
#include "metric/expr.h"

struct parser {
	const char *text;
	const char *at;
	char *fault;	/* the first one; parsing then runs out without effect */
	unsigned int len;
	struct expr_node nodes[EXPR_MAX_LENGTH + 1];
};

/* Those of a higher level bind more tightly. */
static const struct binary {
	char token;
	int level;
	enum expr_kind kind;
} binaries[] = {
	{ '|', 1, EXPR_OR },
	{ '^', 2, EXPR_XOR },
	{ '&', 3, EXPR_AND },
	{ '<', 4, EXPR_LESS },
	{ '>', 4, EXPR_GREATER },
	{ '+', 5, EXPR_ADD },
	{ '-', 5, EXPR_SUBTRACT },
	{ '*', 6, EXPR_MULTIPLY },
	{ '/', 6, EXPR_DIVIDE },
	{ '%', 6, EXPR_REMAINDER },
};

static const struct function {
	const char *name;
	enum expr_kind kind;
	int operands;	/* 0 if it takes a name */
} functions[] = {
	{ "d_ratio", EXPR_RATIO, 2 },
	{ "min", EXPR_MIN, 2 },
	{ "max", EXPR_MAX, 2 },
	{ "source_count", EXPR_SOURCES, 1 },
	{ "aggr_nr", EXPR_AGGREGATED, 1 },
	{ "has_event", EXPR_HAS_EVENT, 0 },
	{ "strcmp_cpuid_str", EXPR_CPUID, 0 },
};

static unsigned int parse_choice(struct parser *p);

/* Every node takes at least one character, so there is room. */
static unsigned int add(struct parser *p, enum expr_kind kind, unsigned int first,
			unsigned int second, unsigned int third)
{
	if (p->fault)
		return 0;
	p->nodes[p->len] = (struct expr_node){ .kind = kind, .operands = { first, second, third } };
	return p->len++;
}

static unsigned int add_number(struct parser *p, double number)
{
	unsigned int node = add(p, EXPR_NUMBER, 0, 0, 0);

	p->nodes[node].number = number;
	return node;
}

/* Consumes @name. */
static unsigned int add_name(struct parser *p, enum expr_kind kind, char *name)
{
	unsigned int node = add(p, kind, 0, 0, 0);

	if (node)
		p->nodes[node].name = name;
	else
		free(name);
	return node;
}

static unsigned int lacking(struct parser *p, const char *what)
{
	if (!p->fault && *p->at)
		p->fault = format("expected %s at character %td, found '%s'",
				  what, p->at - p->text + 1, p->at);
	else if (!p->fault)
		p->fault = format("expected %s at the end", what);
	p->at = "";
	return 0;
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
		lacking(p, (char []){ '\'', token, '\'', '\0' });
}

static bool is_name_char(char c)
{
	return c && (isalnum((unsigned char)c) || strchr("_.:@?\\", c));
}

static bool take_word(struct parser *p, const char *word)
{
	if (!peek(p) || !starts_with(p->at, word) || is_name_char(p->at[strlen(word)]))
		return false;
	p->at += strlen(word);
	return true;
}

/* A backslash makes any character part of a name. Between two @, terms need none. */
static char *parse_name(struct parser *p)
{
	static char name[EXPR_MAX_LENGTH + 1];
	bool in_terms = false;
	size_t len = 0;

	for (peek(p); *p->at; p->at++) {
		if (*p->at == '\\' && p->at[1]) {
			name[len++] = *++p->at;
		} else if (is_name_char(*p->at) || (in_terms && strchr(",=-", *p->at))) {
			in_terms ^= *p->at == '@';
			/* perf puts the number of a POWER chip for '?', and elsewhere 0. */
			name[len++] = *p->at == '?' ? '0' : *p->at;
		} else {
			break;
		}
	}
	if (!len)
		lacking(p, "a number, a name or '('");
	else if (in_terms)
		lacking(p, "'@'");
	return must(strndup(name, len));
}

static unsigned int parse_call(struct parser *p, const char *name)
{
	for (const struct function *f = functions; f < functions + ARRAY_LEN(functions); f++) {
		unsigned int first, second = 0;

		if (!streq(name, f->name))
			continue;
		first = f->operands ? parse_choice(p) : add_name(p, f->kind, parse_name(p));
		if (f->operands == 2) {
			require(p, ',');
			second = parse_choice(p);
		}
		require(p, ')');
		return f->operands ? add(p, f->kind, first, second, 0) : first;
	}
	if (!p->fault)
		p->fault = format("%s() is not one of d_ratio, min, max, source_count, aggr_nr, %s",
				  name, "has_event and strcmp_cpuid_str");
	p->at = "";
	return 0;
}

static unsigned int parse_word(struct parser *p)
{
	char *name = parse_name(p);
	unsigned int node;

	if (take(p, '('))
		node = parse_call(p, name);
	else if (streq(name, "NaN"))
		node = add_number(p, NAN);
	else if (!strcasecmp(name, "duration_time"))
		node = add(p, EXPR_DURATION, 0, 0, 0);
	else
		return add_name(p, EXPR_NAME, name);
	free(name);
	return node;
}

static unsigned int parse_operand(struct parser *p)
{
	unsigned int node;
	double number;
	char *end;

	if (take(p, '-'))
		return add(p, EXPR_NEGATE, parse_operand(p), 0, 0);
	if (take(p, '(')) {
		node = parse_choice(p);
		require(p, ')');
		return node;
	}
	if (take(p, '#'))
		return add_name(p, EXPR_LITERAL, parse_name(p));
	if (!isdigit((unsigned char)*p->at) && *p->at != '.')
		return parse_word(p);

	number = strtod(p->at, &end);
	/* A name may start with a digit. */
	if (is_name_char(*end))
		return parse_word(p);
	if (!isfinite(number))
		return lacking(p, "a number");
	p->at = end;
	return add_number(p, number);
}

static const struct binary *next_binary(struct parser *p)
{
	for (size_t i = 0; i < ARRAY_LEN(binaries); i++)
		if (binaries[i].token == peek(p))
			return &binaries[i];
	return NULL;
}

/* Operands joined by operators of at least @level. */
static unsigned int parse_binary(struct parser *p, int level)
{
	unsigned int left = parse_operand(p);
	const struct binary *binary;

	while ((binary = next_binary(p)) && binary->level >= level) {
		p->at++;
		left = add(p, binary->kind, left, parse_binary(p, binary->level + 1), 0);
	}
	return left;
}

static unsigned int parse_choice(struct parser *p)
{
	unsigned int value = parse_binary(p, 0), condition;

	if (!take_word(p, "if"))
		return value;
	condition = parse_binary(p, 0);
	if (!take_word(p, "else"))
		return lacking(p, "'else'");
	return add(p, EXPR_IF, value, condition, parse_choice(p));
}

static struct expr *copy_nodes(const struct expr_node *nodes, unsigned int len)
{
	struct expr *expr = zalloc(sizeof(*expr) + len * sizeof(*nodes));

	expr->len = len;
	memcpy(expr->nodes, nodes, len * sizeof(*nodes));
	return expr;
}

/* Returns NULL and sets @fault if @text is not a formula. */
struct expr *expr_parse(const char *text, char **fault)
{
	static struct parser p;
	struct expr *expr;

	if (strlen(text) > EXPR_MAX_LENGTH) {
		*fault = format("longer than %d characters", EXPR_MAX_LENGTH);
		return NULL;
	}
	p.text = text;
	p.at = text;
	p.fault = NULL;
	p.len = 1;
	parse_choice(&p);
	if (peek(&p))
		lacking(&p, "an operator, such as +, -, * or /,");

	expr = copy_nodes(p.nodes, p.len);
	*fault = p.fault;
	if (!p.fault)
		return expr;
	expr_free(expr);
	return NULL;
}

/* A formula of one name, whatever characters it has. */
struct expr *expr_of_name(const char *name)
{
	const struct expr_node nodes[] = { {}, { .kind = EXPR_NAME, .name = must(strdup(name)) } };

	return copy_nodes(nodes, ARRAY_LEN(nodes));
}

void expr_free(struct expr *expr)
{
	for (unsigned int i = 1; i < expr->len; i++)
		if (expr->nodes[i].kind != EXPR_NUMBER)
			free((char *)expr->nodes[i].name);
	free(expr);
}
