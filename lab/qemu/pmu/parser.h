/* SPDX-License-Identifier: GPL-2.0-only */
/* The parser of register maps. It stops QEMU at the first error. */
#ifndef LAB_PARSER_H
#define LAB_PARSER_H

#include "qemu/bitmap.h"
#include "map.h"

/* The "register" line to which the following fields belong. */
typedef struct LabRegisterLine {
    const LabExpr *offset, *lane;
    unsigned repeat;
    DECLARE_BITMAP(scope, LAB_MAX_COUNTERS);
} LabRegisterLine;

typedef struct LabParser {
    LabPmu *pmu;
    const LabToken *token;      /* the next one */
    const LabToken *statement;  /* the first of its line */
    GHashTable *names;          /* LabExpr by name */
    GHashTable *params;         /* the names that are parameters */
    GHashTable *words;          /* those that parameters can be */
    GArray *windows;            /* of LabRange */
    GArray *branches;           /* the open "if" lines */
    DECLARE_BITMAP(scope, LAB_MAX_COUNTERS);    /* the counters they leave */
    bool shape_is_final;        /* no more counters or slices may come */
    int access;                 /* a LabWidth; -1 before the first "access" */
    LabRegisterLine reg;
} LabParser;

/* tokens.c */
bool lab_token_is(const LabToken *token, const char *text);
bool lab_accept(LabParser *parser, const char *text);
void lab_expect(LabParser *parser, const char *text);
const LabToken *lab_expect_type(LabParser *parser, int type, const char *what);
G_NORETURN void lab_unexpected(LabParser *parser, const char *wanted);

/* parse-expression.c */
void lab_define_builtins(LabParser *parser);
void lab_define(LabParser *parser, const LabToken *name, const LabExpr *expr);
LabExpr *lab_constant(uint64_t number);
uint64_t lab_word(const char *text);
/* @may_use limits what the expression can depend on. */
const LabExpr *lab_parse_expression(LabParser *parser, unsigned may_use);
uint64_t lab_parse_number(LabParser *parser, const char *what, uint64_t least,
                          uint64_t most);

/* parse-registers.c. False if the line is of another kind. */
bool lab_parse_register_statement(LabParser *parser);
void lab_finish_registers(LabParser *parser);

#endif
