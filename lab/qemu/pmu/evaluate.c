/* SPDX-License-Identifier: GPL-2.0-only */
/* The value of an expression. */
#include "qemu/osdep.h"
#include "qemu/bswap.h"
#include "map.h"

static uint64_t shift_left(uint64_t value, uint64_t by)
{
    return by < 64 ? value << by : 0;
}

static uint64_t shift_right(uint64_t value, uint64_t by)
{
    return by < 64 ? value >> by : 0;
}

static uint64_t arithmetic(const LabExpr *expr, uint64_t a, uint64_t b)
{
    if (!b && (expr->op == LAB_OP_DIVIDE || expr->op == LAB_OP_MODULO)) {
        lab_map_error(expr->token, "division by zero");
    }
    switch (expr->op) {
    case LAB_OP_OR:
        return a | b;
    case LAB_OP_XOR:
        return a ^ b;
    case LAB_OP_AND:
        return a & b;
    case LAB_OP_EQUAL:
        return a == b;
    case LAB_OP_UNEQUAL:
        return a != b;
    case LAB_OP_LESS:
        return a < b;
    case LAB_OP_AT_MOST:
        return a <= b;
    case LAB_OP_GREATER:
        return a > b;
    case LAB_OP_AT_LEAST:
        return a >= b;
    case LAB_OP_LEFT:
        return shift_left(a, b);
    case LAB_OP_RIGHT:
        return shift_right(a, b);
    case LAB_OP_ADD:
        return a + b;
    case LAB_OP_SUBTRACT:
        return a - b;
    case LAB_OP_MULTIPLY:
        return a * b;
    case LAB_OP_DIVIDE:
        return a / b;
    case LAB_OP_MODULO:
        return a % b;
    case LAB_OP_MIN:
        return MIN(a, b);
    case LAB_OP_MAX:
        return MAX(a, b);
    case LAB_OP_BIT:
        return shift_right(a, b) & 1;
    default:
        g_assert_not_reached();
    }
}

/* The place of a field or count, which an index in brackets overrides. */
static LabPlace place_of(const LabExpr *expr, const LabContext *context)
{
    LabPlace at = context->at;

    if (expr->arg[0]) {
        at.n = at.i = MIN(lab_evaluate(expr->arg[0], context), UINT_MAX);
    }
    return at;
}

static bool holds_for_any(const LabExpr *expr, const LabContext *context)
{
    uint64_t count = expr->arg[0]->number;
    LabContext inner = *context;

    for (inner.at.i = 0; inner.at.i < count; inner.at.i++) {
        if (lab_evaluate(expr->arg[1], &inner)) {
            return true;
        }
    }
    return false;
}

uint64_t lab_evaluate(const LabExpr *expr, const LabContext *context)
{
#define ARG(k) lab_evaluate(expr->arg[k], context)
    LabPmu *pmu = context->pmu;
    LabPlace at;
    uint64_t a;
    int entry;

    switch (expr->op) {
    case LAB_OP_CONSTANT:
        return expr->number;
    case LAB_OP_SLICE:
        return context->at.slice;
    case LAB_OP_COUNTER:
        return context->at.n;
    case LAB_OP_INDEX:
        return context->at.i;
    case LAB_OP_FIXED:
        return pmu->counters[context->at.n].fixed;
    case LAB_OP_RANDOM:
        return lab_pmu_random(pmu);
    case LAB_OP_VALUE:
        return context->value;
    case LAB_OP_TRAFFIC:
        return ldq_he_p((const char *)context->traffic + expr->number);
    case LAB_OP_COUNT:
        at = place_of(expr, context);
        return at.n < pmu->slots ? *lab_pmu_count(pmu, at.slice, at.n) : 0;
    case LAB_OP_FIELD:
        entry = lab_field_entry(expr->field, place_of(expr, context));
        return entry < 0 ? 0 : context->state[entry];
    case LAB_OP_NOT:
        return !ARG(0);
    case LAB_OP_COMPLEMENT:
        return ~ARG(0);
    case LAB_OP_NEGATE:
        return -ARG(0);
    case LAB_OP_CHOOSE:
        return ARG(0) ? ARG(1) : ARG(2);
    case LAB_OP_ANY:
        return holds_for_any(expr, context);
    case LAB_OP_LOGICAL_OR:
        return ARG(0) || ARG(1);
    case LAB_OP_LOGICAL_AND:
        return ARG(0) && ARG(1);
    case LAB_OP_BITS:
        a = ARG(0);
        a &= shift_left(2, ARG(1)) - 1;
        return shift_right(a, ARG(2));
    default:
        a = ARG(0);
        return arithmetic(expr, a, ARG(1));
    }
#undef ARG
}

void lab_assign(const LabExpr *target, const LabContext *context,
                uint64_t value)
{
    LabPlace at = place_of(target, context);
    LabPmu *pmu = context->pmu;

    if (target->op == LAB_OP_FIELD) {
        lab_field_store(pmu, target->field, at, value);
    } else if (at.n < pmu->slots) {
        *lab_pmu_count(pmu, at.slice, at.n) =
            value & lab_counter_max(pmu, at.n);
    }
}
