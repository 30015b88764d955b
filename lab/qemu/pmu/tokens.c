/* SPDX-License-Identifier: GPL-2.0-only */
/* From the text of a map, and of the files it includes, to tokens. */
#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "parser.h"

#define MAX_INCLUDE_DEPTH 16
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void lab_map_error(const LabToken *where, const char *format, ...)
{
    g_autofree char *message = NULL;
    va_list arguments;

    va_start(arguments, format);
    message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s:%u: error: %s\n", where->file, where->line, message);
    exit(1);
}

static size_t word_length(const char *text)
{
    size_t length = 0;

    while (g_ascii_isalnum(text[length]) || text[length] == '_') {
        length++;
    }
    return length;
}

static uint64_t number_value(const LabToken *token)
{
    g_auto(GStrv) groups = g_strsplit(token->text, "_", 0);
    g_autofree char *digits = g_strjoinv("", groups);
    int radix = g_ascii_strncasecmp(digits, "0x", 2) ? 10 : 16;
    uint64_t number;

    if (qemu_strtou64(digits, NULL, radix, &number)) {
        lab_map_error(token, "'%s' is not a decimal or 0x number of 64 bits",
                      token->text);
    }
    return number;
}

static size_t punctuation_length(const LabToken *token, const char *text)
{
    static const char *const pairs[] = {
        "||", "&&", "==", "!=", "<=", ">=", "<<", ">>"
    };

    for (unsigned i = 0; i < ARRAY_SIZE(pairs); i++) {
        if (g_str_has_prefix(text, pairs[i])) {
            return 2;
        }
    }
    if (!strchr("()[],:?=|&^<>+-*/%!~.", *text)) {
        lab_map_error(token, "stray '%.*s' (U+%04X)",
                      (int)(g_utf8_next_char(text) - text), text,
                      g_utf8_get_char(text));
    }
    return 1;
}

/* Fill in the token that starts at @text, and return where it ends. */
static const char *scan_token(LabToken *token, const char *text)
{
    size_t length = word_length(text);

    if (*text == '"') {
        length = strcspn(++text, "\"\n");
        if (text[length] != '"') {
            lab_map_error(token, "the string has no closing quote");
        }
        token->type = LAB_STRING;
        token->text = g_strndup(text, length);
        return text + length + 1;
    }
    token->type = !length ? LAB_PUNCTUATION :
                  g_ascii_isdigit(*text) ? LAB_NUMBER : LAB_NAME;
    length = length ?: punctuation_length(token, text);
    token->text = g_strndup(text, length);
    if (token->type == LAB_NUMBER) {
        token->number = number_value(token);
    }
    return text + length;
}

bool lab_token_is(const LabToken *token, const char *text)
{
    return (token->type == LAB_NAME || token->type == LAB_PUNCTUATION) &&
           !strcmp(token->text, text);
}

static void read_file(GArray *tokens, const LabToken *from, const char *path,
                      unsigned depth);

/* Close the statement that starts at index @first, or replace an include. */
static void end_statement(GArray *tokens, unsigned first, unsigned depth)
{
    LabToken *start = &g_array_index(tokens, LabToken, first);
    LabToken last = g_array_index(tokens, LabToken, tokens->len - 1);
    g_autofree char *folder = NULL;

    if (!lab_token_is(start, "include")) {
        last.type = LAB_END;
        g_array_append_val(tokens, last);
        return;
    }
    if (tokens->len != first + 2 || last.type != LAB_STRING) {
        lab_map_error(start, "expected: include \"FILE\"");
    }
    if (depth == MAX_INCLUDE_DEPTH) {
        lab_map_error(start, "the includes go round in a circle");
    }
    g_array_set_size(tokens, first);
    folder = g_path_get_dirname(last.file);
    read_file(tokens, &last, g_path_is_absolute(last.text) ? last.text :
              g_build_filename(folder, last.text, NULL), depth + 1);
}

static bool goes_on(const LabToken *last)
{
    return last->type == LAB_PUNCTUATION && !strchr(")]", last->text[0]);
}

static void read_file(GArray *tokens, const LabToken *from, const char *path,
                      unsigned depth)
{
    LabToken token = { .file = path, .line = 1 };
    g_autoptr(GError) error = NULL;
    g_autofree char *content = NULL;
    unsigned first = tokens->len;
    const char *text;
    gsize size;

    if (!g_file_get_contents(path, &content, &size, &error)) {
        lab_map_error(from ?: &token, "%s", error->message);
    }
    if (!g_utf8_validate(content, size, &text)) {
        for (const char *each = content; each < text; each++) {
            token.line += *each == '\n';
        }
        lab_map_error(&token, "this is not UTF-8 text");
    }
    text = content;
    strstart(text, BYTE_ORDER_MARK, &text);
    while (*text) {
        if (*text == '#') {
            text += strcspn(text, "\r\n");
        } else if (*text == '\n' || (*text == '\r' && text[1] != '\n')) {
            if (tokens->len > first && !goes_on(&token)) {
                end_statement(tokens, first, depth);
                first = tokens->len;
            }
            token.line++;
            text++;
        } else if (g_ascii_isspace(*text)) {
            text++;
        } else {
            text = scan_token(&token, text);
            g_array_append_val(tokens, token);
        }
    }
    if (tokens->len > first) {
        end_statement(tokens, first, depth);
    }
}

/* Each statement ends with a LAB_END. */
GArray *lab_map_read(const char *path)
{
    GArray *tokens = g_array_new(false, false, sizeof(LabToken));

    read_file(tokens, NULL, path, 0);
    if (!tokens->len) {
        lab_map_error(&(LabToken){ .file = path, .line = 1 },
                      "the map is empty");
    }
    return tokens;
}

void lab_unexpected(LabParser *parser, const char *wanted)
{
    if (parser->token->type == LAB_END) {
        lab_map_error(parser->token, "expected %s at the end of the line",
                      wanted);
    }
    lab_map_error(parser->token, "expected %s, not '%s'", wanted,
                  parser->token->text);
}

bool lab_accept(LabParser *parser, const char *text)
{
    bool found = lab_token_is(parser->token, text);

    parser->token += found;
    return found;
}

void lab_expect(LabParser *parser, const char *text)
{
    if (!lab_accept(parser, text)) {
        lab_unexpected(parser, g_strdup_printf("'%s'", text));
    }
}

const LabToken *lab_expect_type(LabParser *parser, int type, const char *what)
{
    if (parser->token->type != type) {
        lab_unexpected(parser, what);
    }
    return parser->token++;
}
