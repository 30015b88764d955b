/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of a map about the device as a whole, and its conditions. */
#include "qemu/osdep.h"
#include "qapi/util.h"
#include "qemu/cutils.h"
#include "parser.h"

typedef struct LabBranch {
    const LabToken *token;
    DECLARE_BITMAP(outer, LAB_MAX_COUNTERS);
    DECLARE_BITMAP(untaken, LAB_MAX_COUNTERS);
    bool had_else;
} LabBranch;

static void skip_line(LabParser *parser)
{
    while (parser->token->type != LAB_END) {
        parser->token++;
    }
}

/* The words after "one of", wherever they are on the line; NULL-terminated. */
static GPtrArray *collect_words(LabParser *parser)
{
    GPtrArray *words = g_ptr_array_new();
    bool listing = false;

    for (const LabToken *each = parser->token; each->type != LAB_END; each++) {
        if (listing && each->type == LAB_STRING) {
            g_ptr_array_add(words, (void *)each->text);
            g_hash_table_add(parser->words, (void *)each->text);
        }
        listing |= lab_token_is(each, "of");
    }
    g_ptr_array_add(words, NULL);
    return words;
}

static uint64_t param_value(const LabToken *name, const char *text,
                            char **words)
{
    uint64_t number;
    bool truth;

    if (*words) {
        if (!text || !g_strv_contains((const char **)words, text)) {
            lab_map_error(name, "%s=%s: it must be one of %s", name->text,
                          text ?: "", g_strjoinv(", ", words));
        }
        return lab_word(text);
    }
    if (!text) {
        lab_map_error(name, "the board must give %s=", name->text);
    }
    if (qapi_bool_parse(name->text, text, &truth, NULL)) {
        return truth;
    }
    if (qemu_strtou64(text, NULL, 0, &number)) {
        lab_map_error(name, "%s=%s: it must be a number, on or off",
                      name->text, text);
    }
    return number;
}

static void parse_param(LabParser *parser)
{
    const LabToken *name = lab_expect_type(parser, LAB_NAME, "a name");
    g_autoptr(GPtrArray) words = collect_words(parser);
    bool is_variant = lab_token_is(name, "variant");
    LabPmu *pmu = parser->pmu;
    const char *text = is_variant ? pmu->variant :
                       g_hash_table_lookup(pmu->params, name->text);
    const LabExpr *value = NULL;

    if (lab_accept(parser, "=")) {
        if (!text && parser->token->type == LAB_STRING) {
            text = parser->token->text;
        }
        value = lab_parse_expression(parser, 0);
    }
    while (lab_accept(parser, ",")) {
        lab_expect(parser, "one");
        lab_expect(parser, "of");
        do {
            lab_expect_type(parser, LAB_STRING, "a word in quotes");
        } while (parser->token->type == LAB_STRING);
    }
    if (!g_hash_table_add(parser->params, (void *)name->text)) {
        return;
    }
    if (text || !value) {
        value = lab_constant(param_value(name, text, (char **)words->pdata));
    }
    lab_define(parser, name, value);
    if (is_variant && !pmu->variant) {
        pmu->variant = g_strdup(text);
    }
}

static void parse_let(LabParser *parser)
{
    const LabToken *name = lab_expect_type(parser, LAB_NAME, "a name");

    lab_expect(parser, "=");
    lab_define(parser, name, lab_parse_expression(parser, ~0U));
}

static void parse_require(LabParser *parser)
{
    bool holds = lab_parse_expression(parser, 0)->number;
    const LabToken *message;

    lab_expect(parser, ",");
    message = lab_expect_type(parser, LAB_STRING, "a message in quotes");
    if (!holds) {
        lab_map_error(parser->statement, "%s", message->text);
    }
}

static LabRange parse_range(LabParser *parser)
{
    LabRange range = { .offset = lab_parse_expression(parser, 0)->number };

    lab_expect(parser, ",");
    lab_expect(parser, "size");
    range.size = lab_parse_number(parser, "the size", 4, BIT_ULL(48));
    return range;
}

static void parse_window(LabParser *parser)
{
    LabRange range = parse_range(parser);

    g_array_append_val(parser->windows, range);
    lab_bus_add_window(parser->pmu, range.offset, range.size);
}

static void parse_unused(LabParser *parser)
{
    LabRange range = parse_range(parser);

    g_array_append_val(parser->pmu->unused, range);
}

static void require_open_shape(LabParser *parser)
{
    if (parser->shape_is_final) {
        lab_map_error(parser->statement,
                      "'%s' must come before registers, state and rules",
                      parser->statement->text);
    }
}

static void parse_slices(LabParser *parser)
{
    require_open_shape(parser);
    parser->pmu->slices = lab_parse_number(parser, "the number of slices", 1,
                                           LAB_MAX_SLICES);
}

static void parse_counters(LabParser *parser)
{
    unsigned count = lab_parse_number(parser, "the number of counters", 0,
                                      LAB_MAX_COUNTERS);
    LabPmu *pmu = parser->pmu;
    unsigned first = pmu->slots;
    LabCounter counter = { };

    require_open_shape(parser);
    while (lab_accept(parser, ",")) {
        if (lab_accept(parser, "width")) {
            counter.width = lab_parse_number(parser, "the width", 1, 64);
        } else if (lab_accept(parser, "fixed")) {
            counter.fixed = true;
        } else if (lab_accept(parser, "first")) {
            first = lab_parse_number(parser, "the first counter's number",
                                     pmu->slots, LAB_MAX_COUNTERS - 1);
        } else if (lab_accept(parser, "saturates")) {
            counter.saturates = lab_parse_expression(parser, LAB_USES_DEVICE);
        } else {
            lab_unexpected(parser, "width, fixed, first or saturates");
        }
    }
    if (!counter.width) {
        lab_unexpected(parser, "', width BITS'");
    }
    if (first + count > LAB_MAX_COUNTERS) {
        lab_map_error(parser->statement, "counters are numbered up to %d",
                      LAB_MAX_COUNTERS - 1);
    }
    for (unsigned n = first; n < first + count; n++) {
        pmu->counters[n] = counter;
        pmu->slots = n + 1;
    }
    /* The device's width is that of its first programmable counter, if any. */
    if (count && (!pmu->width ||
                  (!counter.fixed && !pmu->programmable_counters))) {
        pmu->width = counter.width;
    }
    pmu->fixed_counters += counter.fixed ? count : 0;
    pmu->programmable_counters += counter.fixed ? 0 : count;
}

static void parse_attribute_line(LabParser *parser)
{
    const LabToken *name = lab_expect_type(parser, LAB_NAME, "a name");
    const char **attributes = parser->pmu->attributes;
    unsigned k = 0;

    if (lab_traffic_attribute(parser->pmu, name->text) >= 0) {
        return;
    }
    while (k < MODEL_MAX_ATTRIBUTES && attributes[k]) {
        k++;
    }
    if (k == MODEL_MAX_ATTRIBUTES) {
        lab_map_error(name, "a map can add only %d attributes", k);
    }
    attributes[k] = name->text;
}

static void parse_feature(LabParser *parser)
{
    uint32_t feature = lab_accept(parser, "cycles") ? MODEL_HAS_CYCLES :
                       lab_accept(parser, "atomic64") ? MODEL_HAS_ATOMIC64 :
                       lab_accept(parser, "ext64") ? MODEL_HAS_EXT64 :
                       lab_accept(parser, "page1") ? MODEL_HAS_PAGE1 : 0;

    if (!feature) {
        lab_unexpected(parser, "cycles, atomic64, ext64 or page1");
    }
    parser->pmu->features |= feature;
}

static void parse_hooks(LabParser *parser)
{
    const LabToken *name = lab_expect_type(parser, LAB_STRING,
                                           "a name in quotes");
    const LabHooks *hooks = lab_hooks_find(name->text);

    if (!hooks) {
        lab_map_error(name, "no model.c has hooks called \"%s\"", name->text);
    }
    parser->pmu->hooks = *hooks;
}

static void parse_rule(LabParser *parser, LabRule rule, unsigned may_use)
{
    const LabExpr *expr = lab_parse_expression(parser,
                                               LAB_USES_DEVICE | may_use);
    LabPmu *pmu = parser->pmu;

    if (rule == LAB_RULE_INTERRUPT && lab_accept(parser, ",")) {
        lab_expect(parser, "on");
        lab_expect(parser, "overflow");
        rule = LAB_RULE_EDGE;
    }
    parser->shape_is_final = true;
    for (unsigned n = 0; n < pmu->slots; n++) {
        GSList **rules = &pmu->counters[n].rules[rule];

        if (pmu->counters[n].width && test_bit(n, parser->scope)) {
            *rules = g_slist_append(*rules, (void *)expr);
        }
    }
}

static void parse_running(LabParser *parser)
{
    parse_rule(parser, LAB_RULE_RUNNING, 0);
    parser->pmu->features |= MODEL_HAS_GLOBAL_GATE;
}

static void parse_enabled(LabParser *parser)
{
    parse_rule(parser, LAB_RULE_ENABLED, 0);
}

static void parse_selects(LabParser *parser)
{
    parse_rule(parser, LAB_RULE_SELECTS, LAB_USES_TRAFFIC);
}

static void parse_passes(LabParser *parser)
{
    parse_rule(parser, LAB_RULE_PASSES, LAB_USES_TRAFFIC);
}

static void parse_interrupt(LabParser *parser)
{
    parse_rule(parser, LAB_RULE_INTERRUPT, 0);
}

/* Of the counters that no earlier branch took, take those that qualify. */
static void take_branch(LabParser *parser, LabBranch *branch)
{
    LabPmu *pmu = parser->pmu;
    const LabExpr *condition;

    bitmap_zero(parser->scope, LAB_MAX_COUNTERS);
    if (bitmap_empty(branch->untaken, LAB_MAX_COUNTERS)) {
        skip_line(parser);
        return;
    }
    condition = lab_parse_expression(parser, LAB_USES_COUNTER);
    parser->shape_is_final |= condition->uses;
    for (unsigned n = 0; n < LAB_MAX_COUNTERS; n++) {
        LabContext *context = LAB_CONTEXT(pmu, .at.n = n);

        if (condition->uses && !pmu->counters[n].width) {
            clear_bit(n, branch->untaken);
        }
        if (test_bit(n, branch->untaken) && lab_evaluate(condition, context)) {
            clear_bit(n, branch->untaken);
            set_bit(n, parser->scope);
        }
    }
}

static bool parse_condition(LabParser *parser)
{
    const LabToken *token = parser->token;
    GArray *branches = parser->branches;
    LabBranch *branch;

    if (lab_accept(parser, "if")) {
        g_array_set_size(branches, branches->len + 1);
    } else if (!lab_accept(parser, "elif") && !lab_accept(parser, "else") &&
               !lab_accept(parser, "end")) {
        return false;
    } else if (!branches->len) {
        lab_map_error(token, "'%s' without 'if'", token->text);
    }

    branch = &g_array_index(branches, LabBranch, branches->len - 1);
    if (lab_token_is(token, "if")) {
        *branch = (LabBranch){ .token = token };
        bitmap_copy(branch->outer, parser->scope, LAB_MAX_COUNTERS);
        bitmap_copy(branch->untaken, parser->scope, LAB_MAX_COUNTERS);
        take_branch(parser, branch);
    } else if (lab_token_is(token, "end")) {
        bitmap_copy(parser->scope, branch->outer, LAB_MAX_COUNTERS);
        g_array_set_size(branches, branches->len - 1);
    } else if (branch->had_else) {
        lab_map_error(token, "'%s' after 'else'", token->text);
    } else if (lab_token_is(token, "else")) {
        bitmap_copy(parser->scope, branch->untaken, LAB_MAX_COUNTERS);
        branch->had_else = true;
    } else {
        take_branch(parser, branch);
    }
    return true;
}

static void parse_statement(LabParser *parser)
{
    static const struct {
        const char *keyword;
        void (*parse)(LabParser *parser);
    } statements[] = {
        { "param", parse_param }, { "let", parse_let },
        { "require", parse_require }, { "window", parse_window },
        { "unused", parse_unused }, { "slices", parse_slices },
        { "counters", parse_counters }, { "attribute", parse_attribute_line },
        { "feature", parse_feature }, { "hooks", parse_hooks },
        { "running", parse_running }, { "enabled", parse_enabled },
        { "selects", parse_selects }, { "passes", parse_passes },
        { "interrupt", parse_interrupt },
    };

    if (parse_condition(parser)) {
        return;
    }
    if (bitmap_empty(parser->scope, LAB_MAX_COUNTERS)) {
        skip_line(parser);
        return;
    }
    for (unsigned k = 0; k < ARRAY_SIZE(statements); k++) {
        if (lab_accept(parser, statements[k].keyword)) {
            statements[k].parse(parser);
            return;
        }
    }
    if (!lab_parse_register_statement(parser)) {
        lab_map_error(parser->token, "no statement starts with '%s'",
                      parser->token->text);
    }
}

static void check_complete(LabParser *parser, const LabToken *last)
{
    LabPmu *pmu = parser->pmu;

    if (parser->branches->len) {
        lab_map_error(g_array_index(parser->branches, LabBranch, 0).token,
                      "'if' without 'end'");
    }
    if (!pmu->slots) {
        lab_map_error(last, "the map has no 'counters'");
    }
    for (unsigned n = 0; n < pmu->slots; n++) {
        const LabCounter *counter = &pmu->counters[n];

        if (counter->width && !counter->readable) {
            lab_map_error(last, "no register has the 'count' of counter %u", n);
        }
        if (counter->width && !counter->rules[LAB_RULE_SELECTS]) {
            lab_map_error(last, "no 'selects' applies to counter %u", n);
        }
    }
}

void lab_map_load(LabPmu *pmu, const GArray *tokens)
{
    const LabToken *last = &g_array_index(tokens, LabToken, tokens->len - 1);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) params = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) words = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) windows = g_array_new(false, false, sizeof(LabRange));
    g_autoptr(GArray) branches = g_array_new(false, false, sizeof(LabBranch));
    LabParser parser = {
        .pmu = pmu, .token = &g_array_index(tokens, LabToken, 0),
        .names = names, .params = params, .words = words, .windows = windows,
        .branches = branches, .access = -1,
    };

    pmu->slices = 1;
    pmu->registers = g_hash_table_new(NULL, NULL);
    pmu->unused = g_array_new(false, false, sizeof(LabRange));
    pmu->fields = g_ptr_array_new();
    pmu->implemented = g_array_new(false, true, sizeof(uint64_t));
    bitmap_fill(parser.scope, LAB_MAX_COUNTERS);
    lab_define_builtins(&parser);

    while (parser.token <= last) {
        parser.statement = parser.token;
        parse_statement(&parser);
        lab_expect_type(&parser, LAB_END, "a comma or the end of the line");
    }
    check_complete(&parser, last);
    lab_finish_registers(&parser);
}
