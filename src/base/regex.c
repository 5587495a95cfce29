#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <stdlib.h>
#include <string.h>

enum {
    STEP_LIMIT = 10 * 1000 * 1000,
    JIT_STACK_START = 32 * 1024,
    JIT_STACK_LIMIT = 16 * 1024 * 1024,
};

struct regex {
    pcre2_code *code;
    pcre2_match_data *match;
    pcre2_match_context *limits;
    pcre2_jit_stack *jit_stack;
    bool gave_up;
};

static bool has_capital(const char *pattern)
{
    for (; *pattern; pattern++) {
        if (*pattern >= 'A' && *pattern <= 'Z')
            return true;
        if (*pattern == '\\' && pattern[1])
            pattern++;
    }
    return false;
}

struct regex *regex_compile(const char *pattern, enum regex_case casing, struct error *error)
{
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
    if (casing == REGEX_SMART_CASE && !has_capital(pattern))
        options |= PCRE2_CASELESS;

    int problem;
    PCRE2_SIZE offset;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern, PCRE2_ZERO_TERMINATED, options, &problem, &offset, NULL);
    if (!code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(problem, reason, sizeof reason);
        error_format(error, "%s at character %zu", (const char *)reason,
                     MIN(offset + 1, strlen(pattern)));
        return NULL;
    }

    struct regex *regex = NEW(struct regex);
    regex->code = code;
    regex->match = memory_require(pcre2_match_data_create(1, NULL));
    regex->limits = memory_require(pcre2_match_context_create(NULL));
    pcre2_set_match_limit(regex->limits, STEP_LIMIT);
    if (pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0) {
        regex->jit_stack = pcre2_jit_stack_create(JIT_STACK_START, JIT_STACK_LIMIT, NULL);
        pcre2_jit_stack_assign(regex->limits, NULL, regex->jit_stack);
    }
    return regex;
}

void regex_free(struct regex *regex)
{
    if (!regex)
        return;
    pcre2_jit_stack_free(regex->jit_stack);
    pcre2_match_context_free(regex->limits);
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    free(regex);
}

bool regex_find(struct regex *regex, const char *text, struct span *match)
{
    if (regex->gave_up)
        return false;

    int result =
        pcre2_match(regex->code, (PCRE2_SPTR)text, strlen(text), 0, 0, regex->match, regex->limits);
    if (result < 0) {
        regex->gave_up = result != PCRE2_ERROR_NOMATCH;
        return false;
    }

    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(regex->match);
    *match = span_between(text + MIN(bounds[0], bounds[1]), text + bounds[1]);
    return true;
}

bool regex_matches(struct regex *regex, const char *text)
{
    struct span match;
    return regex_find(regex, text, &match);
}

bool regex_check(const struct regex *regex, struct error *error)
{
    return !regex->gave_up ||
           error_set(error, "the expression takes too many steps; avoid nested repeats like (a+)+");
}

char *regex_escape(const char *text)
{
    struct text_stream escaped;
    FILE *out = text_stream_open(&escaped);
    while (*text) {
        const char *start = text;
        uint32_t character = text_next_character(&text);
        if (text_is_control(character))
            fprintf(out, "\\x{%x}", character);
        else
            fprintf(out, "%s%.*s", strchr("\\^$.|?*+()[]{}", *start) ? "\\" : "",
                    (int)(text - start), start);
    }
    return text_stream_close(&escaped);
}
