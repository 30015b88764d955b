/* SPDX-License-Identifier: GPL-2.0-only */
/* The lines of a map about registers, their fields and their effects. */
#include "qemu/osdep.h"
#include "parser.h"

#define MAX_REPEAT 4096
/* Ones and zeros, so that a driver that writes either is caught. */
#define FOREIGN_PATTERN 0x5a3cc3a55a3cc3a5ULL

#define FIELD_INPUTS (LAB_USES_DEVICE | LAB_USES_INDEX)

static const char *const kind_keywords[] = {
    [LAB_SELECTOR] = "selector", [LAB_FILTER] = "filter", [LAB_GATE] = "gate",
    [LAB_FLAG] = "flag", [LAB_PLAIN] = "field", [LAB_STROBE] = "strobe",
    [LAB_STATE] = "state", [LAB_COUNT] = "count", [LAB_READS] = "reads",
    [LAB_FOREIGN] = "foreign", [LAB_IGNORED] = "ignored",
};

/* Each combination of the s, n and i that matter, within the open "if"s. */
static GArray *list_places(LabParser *parser, unsigned uses)
{
    GArray *places = g_array_new(false, false, sizeof(LabPlace));
    LabPmu *pmu = parser->pmu;
    unsigned slices = uses & LAB_USES_SLICE ? pmu->slices : 1;
    unsigned repeat = parser->reg.repeat ?: 1;
    LabPlace at;

    if (!pmu->slots) {
        lab_map_error(parser->statement, "'counters' must come before this");
    }
    if ((uses & LAB_USES_INDEX) && !parser->reg.repeat) {
        lab_map_error(parser->statement, "'i' needs a register with 'repeat'");
    }
    for (at.n = 0; at.n < pmu->slots; at.n++) {
        if (!pmu->counters[at.n].width || !test_bit(at.n, parser->scope) ||
            !test_bit(at.n, parser->reg.scope)) {
            continue;
        }
        for (at.slice = 0; at.slice < slices; at.slice++) {
            for (at.i = 0; at.i < repeat; at.i++) {
                g_array_append_val(places, at);
            }
        }
        if (!(uses & LAB_USES_COUNTER)) {
            break;
        }
    }
    return places;
}

#define for_each_place(at, places)                                      \
    for (LabPlace *at = (LabPlace *)(places)->data;                     \
         at < (LabPlace *)(places)->data + (places)->len; at++)

static uint64_t value_at(LabParser *parser, const LabExpr *expr, LabPlace at)
{
    return lab_evaluate(expr, LAB_CONTEXT(parser->pmu, .at = at));
}

/* What the place of the current register depends on. */
static unsigned register_uses(LabParser *parser)
{
    if (!parser->reg.offset) {
        lab_map_error(parser->statement, "'%s' must follow a 'register'",
                      parser->statement->text);
    }
    return parser->reg.offset->uses | parser->reg.lane->uses |
           (parser->reg.repeat ? LAB_USES_INDEX : 0);
}

static LabRegister *current_register(LabParser *parser, LabPlace at)
{
    return lab_register_at(parser->pmu,
                           value_at(parser, parser->reg.offset, at));
}

static void parse_access(LabParser *parser)
{
    static const char *const words[] = {
        [LAB_ACCESS_32] = "32", [LAB_ACCESS_64] = "64",
        [LAB_ACCESS_HALVES] = "halves", [LAB_ACCESS_EITHER] = "either",
        [LAB_ACCESS_TORN] = "torn",
    };

    for (unsigned k = 0; k < ARRAY_SIZE(words); k++) {
        if (parser->token->type != LAB_END &&
            !strcmp(parser->token->text, words[k])) {
            parser->access = k;
            parser->token++;
            return;
        }
    }
    lab_unexpected(parser, "32, 64, halves, either or torn");
}

static bool is_in_window(LabParser *parser, uint64_t offset, unsigned size)
{
    for (unsigned k = 0; k < parser->windows->len; k++) {
        LabRange window = g_array_index(parser->windows, LabRange, k);

        if (offset - window.offset < window.size &&
            offset - window.offset + size <= window.size) {
            return true;
        }
    }
    return false;
}

static void add_register(LabParser *parser, const LabRegister *wanted)
{
    unsigned size = lab_register_width(wanted) / 8;
    uint64_t offset = wanted->offset, last = offset + size - 4;
    LabPmu *pmu = parser->pmu;
    LabRegister *reg = lab_register_at(pmu, offset) ?:
                       lab_register_at(pmu, last);

    if (offset % (wanted->access == LAB_ACCESS_HALVES ? 4 : size)) {
        lab_map_error(parser->statement, "%s at 0x%" PRIx64 " is not aligned",
                      wanted->name, offset);
    }
    if (!is_in_window(parser, offset, size)) {
        lab_map_error(parser->statement, "%s at 0x%" PRIx64 " is in no window",
                      wanted->name, offset);
    }
    if (reg && (strcmp(reg->name, wanted->name) || reg->offset != offset ||
                reg->access != wanted->access)) {
        lab_map_error(parser->statement,
                      "%s at 0x%" PRIx64 " overlaps %s at 0x%" PRIx64,
                      wanted->name, offset, reg->name, reg->offset);
    }
    if (!reg) {
        reg = g_memdup2(wanted, sizeof(*wanted));
        reg->bits = g_array_new(false, false, sizeof(LabBits));
        reg->actions = g_array_new(false, false, sizeof(LabAction));
        g_hash_table_insert(pmu->registers, GSIZE_TO_POINTER(offset), reg);
        g_hash_table_insert(pmu->registers, GSIZE_TO_POINTER(last), reg);
    }
}

static void parse_register(LabParser *parser)
{
    LabRegister reg = {
        .name = lab_expect_type(parser, LAB_NAME, "a name")->text,
        .access = parser->access,
    };
    LabRegisterLine *line = &parser->reg;
    g_autoptr(GArray) places = NULL;

    if (parser->access < 0) {
        lab_map_error(parser->statement, "'access' must come before this");
    }
    lab_expect(parser, "at");
    *line = (LabRegisterLine){
        .offset = lab_parse_expression(parser, LAB_USES_PLACE),
        .lane = lab_constant(0),
    };
    bitmap_copy(line->scope, parser->scope, LAB_MAX_COUNTERS);
    while (lab_accept(parser, ",")) {
        if (lab_accept(parser, "lane")) {
            line->lane = lab_parse_expression(parser, LAB_USES_PLACE);
        } else if (lab_accept(parser, "repeat")) {
            line->repeat = lab_parse_number(parser, "repeat", 1, MAX_REPEAT);
        } else if (lab_accept(parser, "writeonly")) {
            reg.writeonly = true;
        } else if (lab_accept(parser, "needs")) {
            reg.needs = lab_parse_expression(parser, FIELD_INPUTS);
        } else {
            lab_unexpected(parser, "lane, repeat, writeonly or needs");
        }
    }
    places = list_places(parser, register_uses(parser));
    for_each_place(at, places) {
        reg.at = *at;
        reg.offset = value_at(parser, line->offset, *at);
        add_register(parser, &reg);
    }
}

static LabField *new_field(LabParser *parser, const LabToken *name,
                           LabKind kind, unsigned uses)
{
    LabField *field = g_new0(LabField, 1);
    LabExpr *expr = lab_constant(0);
    LabPmu *pmu = parser->pmu;

    if ((uses & LAB_USES_COUNTER) && (uses & LAB_USES_INDEX)) {
        lab_map_error(name, "a field cannot depend on both n and i");
    }
    *field = (LabField){
        .name = name->text, .kind = kind, .uses = uses,
        .first = pmu->implemented->len,
        .entries = uses & LAB_USES_COUNTER ? pmu->slots :
                   uses & LAB_USES_INDEX ? parser->reg.repeat : 1,
    };
    g_ptr_array_add(pmu->fields, field);
    g_array_set_size(pmu->implemented, field->first + field->entries *
                     (uses & LAB_USES_SLICE ? pmu->slices : 1));

    expr->op = LAB_OP_FIELD;
    expr->field = field;
    expr->uses = uses | LAB_USES_STATE | (kind == LAB_FLAG ? LAB_USES_FLAG : 0);
    lab_define(parser, name, expr);
    return field;
}

/* The field of this name that an earlier register has, or else a new one. */
static LabField *find_field(LabParser *parser, const LabToken *name,
                            LabKind kind, unsigned uses)
{
    const LabExpr *known = g_hash_table_lookup(parser->names, name->text);
    LabField *field;

    if (!known || !known->field || strcmp(known->field->name, name->text)) {
        return new_field(parser, name, kind, uses);
    }
    field = (LabField *)known->field;
    if (field->kind != kind) {
        lab_map_error(name, "'%s' was a %s above", name->text,
                      kind_keywords[field->kind]);
    }
    if ((uses & ~field->uses) ||
        ((field->uses & LAB_USES_INDEX) &&
         field->entries != parser->reg.repeat)) {
        lab_map_error(name, "'%s' varied otherwise with n, s and i above",
                      name->text);
    }
    return field;
}

static void implement(LabPmu *pmu, const LabField *field, LabPlace at,
                      uint64_t mask)
{
    g_array_index(pmu->implemented, uint64_t,
                  lab_field_entry(field, at)) |= mask;
}

static bool accept_initial_value(LabParser *parser, LabField *field)
{
    const LabExpr **value = lab_accept(parser, "reset") ? &field->reset :
                            lab_accept(parser, "dirty") ? &field->dirty : NULL;

    if (value) {
        *value = lab_parse_expression(parser, LAB_USES_PLACE | LAB_USES_RANDOM);
    }
    return value;
}

static void parse_state(LabParser *parser)
{
    const LabToken *name = lab_expect_type(parser, LAB_NAME, "a name");
    LabField options = { }, *field;
    LabPmu *pmu = parser->pmu;

    while (lab_accept(parser, ",")) {
        if (accept_initial_value(parser, &options)) {
            continue;
        }
        if (!lab_accept(parser, "per")) {
            lab_unexpected(parser, "per, reset or dirty");
        }
        if (lab_accept(parser, "slice")) {
            options.uses |= LAB_USES_SLICE;
        } else {
            lab_expect(parser, "counter");
            options.uses |= LAB_USES_COUNTER;
        }
    }
    field = new_field(parser, name, LAB_STATE, options.uses);
    field->reset = options.reset;
    field->dirty = options.dirty;
    for (unsigned k = field->first; k < pmu->implemented->len; k++) {
        g_array_index(pmu->implemented, uint64_t, k) = UINT64_MAX;
    }
}

/* @initial receives the "reset" and "dirty" options. */
static void parse_bits_options(LabParser *parser, LabBits *bits,
                               LabField *initial)
{
    while (lab_accept(parser, ",")) {
        if (lab_accept(parser, "set")) {
            bits->set = true;
        } else if (lab_accept(parser, "clear")) {
            bits->clear = true;
        } else if (lab_accept(parser, "readonly")) {
            bits->readonly = true;
        } else if (lab_accept(parser, "writeonly")) {
            bits->writeonly = true;
        } else if (lab_accept(parser, "inverted")) {
            bits->inverted = true;
        } else if (lab_accept(parser, "from")) {
            bits->from = lab_parse_number(parser, "from", 0, 63);
        } else if (lab_accept(parser, "locked")) {
            bits->locked = lab_parse_expression(parser, FIELD_INPUTS);
        } else if (bits->kind == LAB_COUNT ||
                   !accept_initial_value(parser, initial)) {
            lab_unexpected(parser, "set, clear, readonly, writeonly, inverted, "
                           "from, locked or, for a field, reset or dirty");
        }
    }
    if (bits->set + bits->clear + bits->readonly > 1) {
        lab_map_error(parser->statement,
                      "set, clear and readonly exclude each other");
    }
}

static void place_bits(LabParser *parser, LabRegister *reg, const LabBits *bits)
{
    uint64_t mask = MAKE_64BIT_MASK(bits->shift, bits->width);
    uint64_t read = bits->writeonly ? 0 : mask;
    uint64_t written = bits->readonly ? 0 : mask;
    LabPmu *pmu = parser->pmu;

    if ((reg->read_bits & read) || (reg->write_bits & written)) {
        lab_map_error(parser->statement,
                      "bits %u:%u of %s at 0x%" PRIx64 " are already taken",
                      bits->shift + bits->width - 1, bits->shift, reg->name,
                      reg->offset);
    }
    reg->read_bits |= read;
    reg->write_bits |= written;
    reg->rest_ignored |= bits->set || bits->clear;
    reg->is_status |= bits->kind == LAB_FLAG ||
                      (bits->reads && (bits->reads->uses & LAB_USES_FLAG));
    g_array_append_vals(reg->bits, bits, 1);

    if (bits->field) {
        implement(pmu, bits->field, bits->at,
                  MAKE_64BIT_MASK(bits->from, bits->width));
    }
    if (bits->kind == LAB_COUNT) {
        pmu->counters[bits->at.n].readable = true;
        if (reg->access == LAB_ACCESS_64 || reg->access == LAB_ACCESS_EITHER) {
            pmu->features |= MODEL_HAS_ATOMIC64;
        }
    }
}

static void locate_bits(LabParser *parser, const LabRegister *reg,
                        LabBits *bits, const LabExpr *high, const LabExpr *low)
{
    uint64_t lane = value_at(parser, parser->reg.lane, bits->at);
    uint64_t top = lane + value_at(parser, high, bits->at);
    uint64_t bottom = lane + value_at(parser, low, bits->at);

    if (top < bottom) {
        lab_map_error(parser->statement, "bits are written HIGH:LOW");
    }
    if (top >= lab_register_width(reg)) {
        lab_map_error(parser->statement, "%s has no bit %" PRIu64 ", only %u "
                      "bits", reg->name, top, lab_register_width(reg));
    }
    bits->shift = bottom;
    bits->width = top - bottom + 1;
    if (bits->from + bits->width > 64) {
        lab_map_error(parser->statement, "a field has at most 64 bits");
    }
}

static const LabExpr *parse_foreign_value(LabParser *parser, LabKind kind)
{
    if (kind != LAB_FOREIGN || !lab_accept(parser, ",")) {
        return NULL;
    }
    lab_expect(parser, "reset");
    return lab_parse_expression(parser, LAB_USES_PLACE);
}

static void parse_rest(LabParser *parser, LabKind kind)
{
    g_autoptr(GArray) places = list_places(parser, register_uses(parser));
    const LabExpr *value = parse_foreign_value(parser, kind);

    for_each_place(at, places) {
        LabRegister *reg = current_register(parser, *at);

        reg->rest_ignored |= kind == LAB_IGNORED;
        reg->rest_foreign |= kind == LAB_FOREIGN;
        if (kind == LAB_FOREIGN) {
            reg->foreign_value &= reg->foreign_bits;
            reg->foreign_value |= ~reg->foreign_bits &
                (value ? value_at(parser, value, *at) : FOREIGN_PATTERN);
        }
    }
}

static void parse_bits(LabParser *parser, LabKind kind)
{
    unsigned uses = register_uses(parser);
    const LabToken *name = kind >= LAB_COUNT ? NULL :
                           lab_expect_type(parser, LAB_NAME, "a name");
    const LabExpr *high = lab_parse_expression(parser, LAB_USES_PLACE);
    const LabExpr *low = !lab_accept(parser, ":") ? high :
                         lab_parse_expression(parser, LAB_USES_PLACE);
    const LabExpr *foreign_value = parse_foreign_value(parser, kind);
    LabBits bits = { .kind = kind, .writeonly = kind == LAB_STROBE };
    g_autoptr(GArray) places = NULL;
    LabField initial = { };

    uses |= high->uses | low->uses;
    if (kind == LAB_READS) {
        lab_expect(parser, "=");
        bits.reads = lab_parse_expression(parser, FIELD_INPUTS);
        bits.readonly = true;
        uses |= bits.reads->uses & LAB_USES_PLACE;
    } else if (kind <= LAB_COUNT) {
        parse_bits_options(parser, &bits, &initial);
    }
    if (kind == LAB_COUNT || kind == LAB_FLAG) {
        uses |= LAB_USES_COUNTER | (kind == LAB_COUNT ? LAB_USES_SLICE : 0);
    }
    if (name) {
        LabField *field = find_field(parser, name, kind, uses);

        field->reset = initial.reset ?: field->reset;
        field->dirty = initial.dirty ?: field->dirty;
        bits.field = field;
        uses = field->uses;
    }

    places = list_places(parser, uses);
    for_each_place(at, places) {
        LabRegister *reg = current_register(parser, *at);

        bits.at = *at;
        locate_bits(parser, reg, &bits, high, low);
        place_bits(parser, reg, &bits);
        if (kind == LAB_FOREIGN) {
            reg->foreign_bits |= MAKE_64BIT_MASK(bits.shift, bits.width);
            reg->foreign_value = deposit64(reg->foreign_value, bits.shift,
                bits.width, foreign_value ? value_at(parser, foreign_value, *at)
                                          : FOREIGN_PATTERN);
        }
    }
}

static void parse_action(LabParser *parser)
{
    const unsigned inputs = FIELD_INPUTS | LAB_USES_VALUE;
    unsigned uses = register_uses(parser);
    LabAction action = { .on_write = lab_accept(parser, "write") };
    g_autoptr(GArray) places = NULL;

    if (!action.on_write && !lab_accept(parser, "read")) {
        lab_unexpected(parser, "write or read");
    }
    action.condition = lab_token_is(parser->token, ":") ? lab_constant(1) :
                       lab_parse_expression(parser, inputs);
    lab_expect(parser, ":");
    if (lab_accept(parser, "fault")) {
        action.fault = lab_expect_type(parser, LAB_STRING,
                                       "a message in quotes")->text;
    } else {
        action.target = lab_parse_expression(parser, inputs);
        if (action.target->op != LAB_OP_FIELD &&
            action.target->op != LAB_OP_COUNT) {
            lab_map_error(parser->statement,
                          "only a field or 'count' can be assigned to");
        }
        lab_expect(parser, "=");
        action.value = lab_parse_expression(parser, inputs);
        uses |= action.target->uses | action.value->uses;
    }

    places = list_places(parser, uses | action.condition->uses);
    for_each_place(at, places) {
        action.at = *at;
        g_array_append_val(current_register(parser, *at)->actions, action);
    }
}

static void parse_field_line(LabParser *parser, LabKind kind)
{
    if (kind == LAB_STATE) {
        parse_state(parser);
    } else if (kind >= LAB_FOREIGN && lab_accept(parser, "rest")) {
        parse_rest(parser, kind);
    } else {
        parse_bits(parser, kind);
    }
}

bool lab_parse_register_statement(LabParser *parser)
{
    if (lab_accept(parser, "access")) {
        parse_access(parser);
        return true;
    }
    parser->shape_is_final = true;
    if (lab_accept(parser, "register")) {
        parse_register(parser);
        return true;
    }
    if (lab_accept(parser, "on")) {
        parse_action(parser);
        return true;
    }
    for (LabKind kind = 0; kind < ARRAY_SIZE(kind_keywords); kind++) {
        if (lab_accept(parser, kind_keywords[kind])) {
            parse_field_line(parser, kind);
            return true;
        }
    }
    return false;
}

static void resolve_rest(void *offset, void *value, void *data)
{
    LabRegister *reg = value;
    uint64_t rest = ~(reg->read_bits | reg->write_bits) &
                    MAKE_64BIT_MASK(0, lab_register_width(reg));

    reg->foreign_bits |= reg->rest_foreign ? rest : 0;
    reg->foreign_value &= reg->foreign_bits;
}

void lab_finish_registers(LabParser *parser)
{
    g_hash_table_foreach(parser->pmu->registers, resolve_rest, NULL);
}
