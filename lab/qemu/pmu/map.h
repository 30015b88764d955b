/* SPDX-License-Identifier: GPL-2.0-only */
/* What a register map becomes: expressions, fields and registers. */
#ifndef LAB_MAP_H
#define LAB_MAP_H

#include "internal.h"

/* What the value of an expression, or the place of a field, depends on. */
enum {
    LAB_USES_SLICE = 1 << 0,
    LAB_USES_COUNTER = 1 << 1,
    LAB_USES_INDEX = 1 << 2,
    LAB_USES_STATE = 1 << 3,
    LAB_USES_FLAG = 1 << 4,     /* always with LAB_USES_STATE */
    LAB_USES_RANDOM = 1 << 5,
    LAB_USES_TRAFFIC = 1 << 6,
    LAB_USES_VALUE = 1 << 7,

    LAB_USES_PLACE = LAB_USES_SLICE | LAB_USES_COUNTER | LAB_USES_INDEX,
    LAB_USES_DEVICE = LAB_USES_SLICE | LAB_USES_COUNTER | LAB_USES_STATE |
                      LAB_USES_FLAG | LAB_USES_RANDOM,
};

/* The values of a map's s, n and i. */
typedef struct LabPlace {
    unsigned slice, n, i;
} LabPlace;

typedef struct LabToken {
    enum { LAB_END, LAB_NAME, LAB_NUMBER, LAB_STRING, LAB_PUNCTUATION } type;
    const char *text;
    uint64_t number;
    const char *file;
    unsigned line;
} LabToken;

typedef enum LabKind {
    LAB_SELECTOR,
    LAB_FILTER,
    LAB_GATE,
    LAB_FLAG,
    LAB_PLAIN,
    LAB_STROBE,
    LAB_STATE,
    /* These are bits of a register, but have no LabField. */
    LAB_COUNT,
    LAB_READS,
    LAB_FOREIGN,
    LAB_IGNORED,
} LabKind;

/* Named storage, with an entry for each place that it depends on. */
typedef struct LabField {
    const char *name;
    LabKind kind;
    unsigned uses;          /* within LAB_USES_PLACE */
    unsigned first;         /* its first entry in LabPmu.state */
    unsigned entries;       /* in each slice */
    const LabExpr *reset, *dirty;
} LabField;

typedef enum LabOp {
    LAB_OP_CONSTANT, LAB_OP_SLICE, LAB_OP_COUNTER, LAB_OP_INDEX, LAB_OP_FIXED,
    LAB_OP_COUNT, LAB_OP_RANDOM, LAB_OP_VALUE, LAB_OP_TRAFFIC, LAB_OP_FIELD,
    LAB_OP_NOT, LAB_OP_COMPLEMENT, LAB_OP_NEGATE,
    LAB_OP_CHOOSE, LAB_OP_ANY, LAB_OP_LOGICAL_OR, LAB_OP_LOGICAL_AND,
    LAB_OP_OR, LAB_OP_XOR, LAB_OP_AND, LAB_OP_EQUAL, LAB_OP_UNEQUAL,
    LAB_OP_LESS, LAB_OP_AT_MOST, LAB_OP_GREATER, LAB_OP_AT_LEAST,
    LAB_OP_LEFT, LAB_OP_RIGHT, LAB_OP_ADD, LAB_OP_SUBTRACT, LAB_OP_MULTIPLY,
    LAB_OP_DIVIDE, LAB_OP_MODULO, LAB_OP_MIN, LAB_OP_MAX, LAB_OP_BIT,
    LAB_OP_BITS,
} LabOp;

struct LabExpr {
    LabOp op;
    unsigned uses;
    uint64_t number;        /* a constant, or an offset in LabTraffic */
    const LabField *field;
    const LabExpr *arg[3];
    const LabToken *token;  /* for messages */
};

/* All that an expression can see. */
typedef struct LabContext {
    LabPmu *pmu;
    LabPlace at;
    const uint64_t *state;
    const LabTraffic *traffic;
    uint64_t value;
} LabContext;

#define LAB_CONTEXT(device, ...) \
    (&(LabContext){ .pmu = (device), .state = (device)->state, __VA_ARGS__ })

/* Some adjacent bits of a register. */
typedef struct LabBits {
    LabKind kind;
    const LabField *field;
    LabPlace at;
    unsigned shift, width;
    unsigned from;          /* the bit of the field or count that is lowest */
    bool set, clear, readonly, writeonly, inverted;
    const LabExpr *locked;
    const LabExpr *reads;
} LabBits;

/* An "on write" or "on read" line, for one place. */
typedef struct LabAction {
    bool on_write;
    LabPlace at;
    const LabExpr *condition;
    const LabExpr *target, *value;
    const char *fault;
} LabAction;

typedef enum LabWidth {
    LAB_ACCESS_32,
    LAB_ACCESS_64,
    LAB_ACCESS_HALVES,
    LAB_ACCESS_EITHER,
    LAB_ACCESS_TORN,
} LabWidth;

typedef struct LabRegister {
    const char *name;
    uint64_t offset;
    LabWidth access;
    LabPlace at;
    bool writeonly;
    const LabExpr *needs;
    GArray *bits;           /* of LabBits */
    GArray *actions;        /* of LabAction */
    uint64_t read_bits, write_bits;
    uint64_t foreign_bits, foreign_value;
    bool rest_foreign, rest_ignored;
    bool is_status;         /* it shows overflow flags */
} LabRegister;

typedef struct LabRange {
    uint64_t offset, size;
} LabRange;

static inline unsigned lab_register_width(const LabRegister *reg)
{
    return reg->access == LAB_ACCESS_32 ? 32 : 64;
}

static inline LabRegister *lab_register_at(LabPmu *pmu, uint64_t offset)
{
    return g_hash_table_lookup(pmu->registers, GSIZE_TO_POINTER(offset & ~3));
}

/* Its index in LabPmu.state; -1 if the field has no entry there. */
static inline int lab_field_entry(const LabField *field, LabPlace at)
{
    unsigned index = field->uses & LAB_USES_COUNTER ? at.n :
                     field->uses & LAB_USES_INDEX ? at.i : 0;
    unsigned slice = field->uses & LAB_USES_SLICE ? at.slice : 0;

    if (index >= field->entries) {
        return -1;
    }
    return field->first + slice * field->entries + index;
}

/* tokens.c */
GArray *lab_map_read(const char *path);
G_NORETURN void lab_map_error(const LabToken *where, const char *format, ...)
    G_GNUC_PRINTF(2, 3);

/* parse-device.c */
void lab_map_load(LabPmu *pmu, const GArray *tokens);

/* evaluate.c */
uint64_t lab_evaluate(const LabExpr *expr, const LabContext *context);
void lab_assign(const LabExpr *target, const LabContext *context,
                uint64_t value);

/* state.c */
void lab_field_store(LabPmu *pmu, const LabField *field, LabPlace at,
                     uint64_t value);

/* flaws.c */
bool lab_flaw_drops_write(LabPmu *pmu, const LabBits *bits);
bool lab_flaw_hides(LabPmu *pmu, const LabBits *bits);
uint64_t *lab_flaws_before_write(LabPmu *pmu);
void lab_flaws_after_write(LabPmu *pmu, const LabBits **written,
                           unsigned count, const uint64_t *before);

/* counters.c */
bool lab_rules_hold(LabRule rule, const LabContext *context);

#endif
