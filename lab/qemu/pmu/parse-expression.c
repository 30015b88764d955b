/* SPDX-License-Identifier: GPL-2.0-only */
/* Expressions and names. What depends only on parameters becomes a constant. */
#include "qemu/osdep.h"
#include "parser.h"

#define MAX_ANY_COUNT 4096

LabExpr *lab_constant(uint64_t number)
{
    LabExpr *expr = g_new0(LabExpr, 1);

    expr->number = number;
    return expr;
}

/* A number that stands for a word, and that no one would write. */
uint64_t lab_word(const char *text)
{
    return 0x776f726400000000ULL | g_quark_from_string(text);
}

static LabExpr *leaf(LabOp op, unsigned uses, uint64_t number)
{
    LabExpr *expr = lab_constant(number);

    expr->op = op;
    expr->uses = uses;
    return expr;
}

void lab_define(LabParser *parser, const LabToken *name, const LabExpr *expr)
{
    if (!g_hash_table_insert(parser->names, (void *)name->text, (void *)expr)) {
        lab_map_error(name, "'%s' is already defined", name->text);
    }
}

void lab_define_builtins(LabParser *parser)
{
    const struct {
        const char *name;
        LabExpr *expr;
    } builtins[] = {
        { "on", lab_constant(1) },
        { "off", lab_constant(0) },
        { "base", lab_constant(parser->pmu->base) },
        { "s", leaf(LAB_OP_SLICE, LAB_USES_SLICE, 0) },
        { "n", leaf(LAB_OP_COUNTER, LAB_USES_COUNTER, 0) },
        { "i", leaf(LAB_OP_INDEX, LAB_USES_INDEX, 0) },
        { "fixed", leaf(LAB_OP_FIXED, LAB_USES_COUNTER, 0) },
        { "count", leaf(LAB_OP_COUNT, LAB_USES_SLICE | LAB_USES_COUNTER |
                                      LAB_USES_STATE, 0) },
        { "random", leaf(LAB_OP_RANDOM, LAB_USES_RANDOM, 0) },
        { "value", leaf(LAB_OP_VALUE, LAB_USES_VALUE, 0) },
        { "event", leaf(LAB_OP_TRAFFIC, LAB_USES_TRAFFIC,
                        offsetof(LabTraffic, event)) },
    };

    for (unsigned i = 0; i < ARRAY_SIZE(builtins); i++) {
        lab_define(parser, &(LabToken){ .text = builtins[i].name },
                   builtins[i].expr);
    }
}

static const LabExpr *combine(const LabToken *token, LabOp op, const LabExpr *a,
                              const LabExpr *b, const LabExpr *c)
{
    LabExpr expr = { .op = op, .arg = { a, b, c }, .token = token };

    /* The branch that a parameter rules out must not add to what is used. */
    if (!a->uses && op == LAB_OP_CHOOSE) {
        return a->number ? b : c;
    }
    if (!a->uses && op == (a->number ? LAB_OP_LOGICAL_OR
                                     : LAB_OP_LOGICAL_AND)) {
        return lab_constant(!!a->number);
    }
    expr.uses = a->uses | (b ? b->uses : 0) | (c ? c->uses : 0);
    if (op == LAB_OP_ANY) {
        expr.uses &= ~LAB_USES_INDEX;
    }
    if (!expr.uses) {
        return lab_constant(lab_evaluate(&expr, &(LabContext){ }));
    }
    return g_memdup2(&expr, sizeof(expr));
}

static const LabExpr *parse_choice(LabParser *parser);

static const LabExpr *parse_call(LabParser *parser, const LabToken *name)
{
    static const struct {
        const char *name;
        LabOp op;
        unsigned arguments;
    } functions[] = {
        { "bit", LAB_OP_BIT, 2 }, { "bits", LAB_OP_BITS, 3 },
        { "min", LAB_OP_MIN, 2 }, { "max", LAB_OP_MAX, 2 },
        { "any", LAB_OP_ANY, 2 },
    };
    const LabExpr *arg[3] = { };

    for (unsigned f = 0; f < ARRAY_SIZE(functions); f++) {
        if (!lab_token_is(name, functions[f].name)) {
            continue;
        }
        for (unsigned k = 0; k < functions[f].arguments; k++) {
            lab_expect(parser, k ? "," : "(");
            arg[k] = functions[f].op != LAB_OP_ANY || k ? parse_choice(parser) :
                lab_constant(lab_parse_number(parser, "the count of any()", 0,
                                              MAX_ANY_COUNT));
        }
        lab_expect(parser, ")");
        return combine(name, functions[f].op, arg[0], arg[1], arg[2]);
    }
    return NULL;
}

static const LabExpr *parse_attribute(LabParser *parser)
{
    const LabToken *name = lab_expect_type(parser, LAB_NAME, "an attribute");
    int offset = lab_traffic_attribute(parser->pmu, name->text);

    if (offset < 0) {
        lab_map_error(name, "traffic has no '%s'; declare it with 'attribute'",
                      name->text);
    }
    return leaf(LAB_OP_TRAFFIC, LAB_USES_TRAFFIC, offset);
}

static const LabExpr *parse_index(LabParser *parser, const LabToken *name,
                                  const LabExpr *array)
{
    const unsigned index = LAB_USES_COUNTER | LAB_USES_INDEX;
    LabExpr *element = g_memdup2(array, sizeof(*array));

    if ((array->op != LAB_OP_FIELD && array->op != LAB_OP_COUNT) ||
        array->arg[0] || !(array->uses & index)) {
        lab_map_error(name, "'%s' is not an array; for a bit, use bit()",
                      name->text);
    }
    element->arg[0] = parse_choice(parser);
    element->uses = (array->uses & ~index) | element->arg[0]->uses;
    lab_expect(parser, "]");
    return element;
}

static const LabExpr *parse_name(LabParser *parser)
{
    const LabToken *name = lab_expect_type(parser, LAB_NAME, "a value");
    const LabExpr *expr = NULL;

    if (lab_token_is(name, "traffic") && lab_accept(parser, ".")) {
        return parse_attribute(parser);
    }
    if (lab_token_is(parser->token, "(")) {
        expr = parse_call(parser, name);
    }
    expr = expr ?: g_hash_table_lookup(parser->names, name->text);
    if (!expr) {
        lab_map_error(name, "'%s' is not defined above this line", name->text);
    }
    return lab_accept(parser, "[") ? parse_index(parser, name, expr) : expr;
}

static const LabExpr *parse_operand(LabParser *parser)
{
    const LabToken *token = parser->token;
    const LabExpr *inner;

    if (token->type == LAB_NUMBER) {
        return lab_constant(parser->token++->number);
    }
    if (token->type == LAB_STRING) {
        if (!g_hash_table_contains(parser->words, token->text)) {
            lab_map_error(token, "no parameter can be \"%s\"", token->text);
        }
        return lab_constant(lab_word(parser->token++->text));
    }
    if (lab_accept(parser, "!") || lab_accept(parser, "~") ||
        lab_accept(parser, "-")) {
        return combine(token, *token->text == '!' ? LAB_OP_NOT :
                       *token->text == '~' ? LAB_OP_COMPLEMENT : LAB_OP_NEGATE,
                       parse_operand(parser), NULL, NULL);
    }
    if (!lab_accept(parser, "(")) {
        return parse_name(parser);
    }
    inner = parse_choice(parser);
    lab_expect(parser, ")");
    return inner;
}

/* Operands joined by operators that bind at least as tightly as @least. */
static const LabExpr *parse_binary(LabParser *parser, unsigned least)
{
    static const struct {
        const char *text;
        unsigned precedence;
        LabOp op;
    } operators[] = {
        { "||", 1, LAB_OP_LOGICAL_OR }, { "&&", 2, LAB_OP_LOGICAL_AND },
        { "|", 3, LAB_OP_OR }, { "^", 4, LAB_OP_XOR }, { "&", 5, LAB_OP_AND },
        { "==", 6, LAB_OP_EQUAL }, { "!=", 6, LAB_OP_UNEQUAL },
        { "<", 7, LAB_OP_LESS }, { "<=", 7, LAB_OP_AT_MOST },
        { ">", 7, LAB_OP_GREATER }, { ">=", 7, LAB_OP_AT_LEAST },
        { "<<", 8, LAB_OP_LEFT }, { ">>", 8, LAB_OP_RIGHT },
        { "+", 9, LAB_OP_ADD }, { "-", 9, LAB_OP_SUBTRACT },
        { "*", 10, LAB_OP_MULTIPLY }, { "/", 10, LAB_OP_DIVIDE },
        { "%", 10, LAB_OP_MODULO },
    };
    const LabExpr *left = parse_operand(parser);

    for (;;) {
        const LabToken *token = parser->token;
        unsigned k = 0;

        while (k < ARRAY_SIZE(operators) &&
               !lab_token_is(token, operators[k].text)) {
            k++;
        }
        if (k == ARRAY_SIZE(operators) || operators[k].precedence < least) {
            return left;
        }
        parser->token++;
        left = combine(token, operators[k].op, left,
                       parse_binary(parser, operators[k].precedence + 1), NULL);
    }
}

static const LabExpr *parse_choice(LabParser *parser)
{
    const LabExpr *condition = parse_binary(parser, 0), *then;
    const LabToken *token = parser->token;

    if (!lab_accept(parser, "?")) {
        return condition;
    }
    then = parse_choice(parser);
    lab_expect(parser, ":");
    return combine(token, LAB_OP_CHOOSE, condition, then, parse_choice(parser));
}

const LabExpr *lab_parse_expression(LabParser *parser, unsigned may_use)
{
    /* In the order of the LAB_USES bits */
    static const char *const inputs[] = {
        "the slice", "the counter", "i", "a field or count", "a flag", "random",
        "the traffic", "value",
    };
    const LabToken *start = parser->token;
    const LabExpr *expr = parse_choice(parser);
    unsigned excess = expr->uses & ~may_use;

    if (excess) {
        lab_map_error(start, "here an expression cannot depend on %s",
                      inputs[ctz32(excess & LAB_USES_STATE ?: excess)]);
    }
    return expr;
}

uint64_t lab_parse_number(LabParser *parser, const char *what, uint64_t least,
                          uint64_t most)
{
    const LabToken *start = parser->token;
    uint64_t number = lab_parse_expression(parser, 0)->number;

    if (number < least || number > most) {
        lab_map_error(start, "%s is %" PRIu64 ", but must be %" PRIu64 " to %"
                      PRIu64, what, number, least, most);
    }
    return number;
}
