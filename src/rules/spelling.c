#include "spelling.h"

#include "base/id_table.h"
#include "model/names/names.h"

#include <ctype.h>
#include <string.h>

enum {
    NESTING_LIMIT = 8 /* template arguments that lie deeper are not compared */
};

struct span spelling_unqualified(const char *name)
{
    struct span bare = name_bare(name);
    struct span class = name_class(name);
    bool has_scope = class.start == bare.start && class.length < bare.length &&
                     text_starts_with(span_end(class), "::");
    return has_scope ? span_skip(bare, class.length + strlen("::")) : bare;
}

struct span spelling_identifier(struct span unqualified)
{
    struct span rest = unqualified;
    if (span_take_prefix(&rest, "operator") && !span_take_prefix(&rest, "[]"))
        while (span_take_prefix(&rest, "<"))
            ;
    while (rest.length > 0 && rest.start[0] != '<' && rest.start[0] != '[')
        rest = span_skip(rest, 1);
    struct span identifier = span_trim(span_between(unqualified.start, rest.start));
    span_take_suffix(&identifier, "::"); /* of Rust's `f::<T>` */
    return identifier;
}

/* Takes the text up to the first of some marks that lies outside brackets, and leaves the mark. */
static struct span take_until(struct span *text, const char *marks)
{
    size_t length = 0;
    for (size_t depth = 0; length < text->length; length++) {
        char byte = text->start[length];
        if (depth == 0 && strchr(marks, byte))
            break;
        if (strchr("<({", byte))
            depth++;
        else if (strchr(">)}", byte) && depth > 0)
            depth--;
    }
    struct span taken = { text->start, length };
    *text = span_skip(*text, length);
    return taken;
}

static struct span take_word(struct span *text)
{
    size_t length = 0;
    while (length < text->length &&
           (isalnum((unsigned char)text->start[length]) || text->start[length] == '_'))
        length++;
    struct span word = { text->start, MAX(length, 1) };
    *text = span_skip(*text, word.length);
    return word;
}

/*
 * The same for `unsigned long const*` and `const long unsigned int*`, and for `3ul` and `3`.
 * Template arguments do not count.
 */
static uint64_t hash_type(struct span type)
{
    uint64_t sum = 0;
    while (type.length > 0) {
        if (span_take_prefix(&type, "<")) {
            take_until(&type, ">");
            span_take_prefix(&type, ">");
            continue;
        }
        struct span word = take_word(&type);
        if (isdigit((unsigned char)word.start[0]))
            while (span_take_suffix(&word, "l") || span_take_suffix(&word, "u"))
                ;
        span_take_prefix(&word, "basic_");
        if (!strchr(" :(){}", word.start[0]) && !span_equals(word, "int") &&
            !span_equals(word, "namespace"))
            sum += hash_bytes(word.start, word.length);
    }
    return sum;
}

/* clang mangles a lambda's type as `$_0`. */
static bool has_lambda(struct span type)
{
    return span_contains(type, "lambda") || span_contains(type, "$_");
}

/* Each text starts at a `<`. The short spelling leaves out arguments that have their default. */
// NOLINTNEXTLINE(misc-no-recursion): bounded by NESTING_LIMIT
static bool arguments_agree(struct span left, struct span right, int depth)
{
    while (depth < NESTING_LIMIT && left.length > 0 && right.length > 0 && left.start[0] != '>' &&
           right.start[0] != '>') {
        left = span_skip(left, 1);
        right = span_skip(right, 1);
        struct span one = span_trim(take_until(&left, ",>"));
        struct span other = span_trim(take_until(&right, ",>"));
        /* The two spellings of a lambda's type have nothing else in common. */
        if (one.length == 0 || other.length == 0 || (has_lambda(one) && has_lambda(other)))
            continue;
        if (hash_type(one) != hash_type(other))
            return false;
        take_until(&one, "<");
        take_until(&other, "<");
        if (!arguments_agree(one, other, depth + 1))
            return false;
    }
    return true;
}

static struct span template_arguments(struct span unqualified)
{
    struct span rest = span_skip(unqualified, spelling_identifier(unqualified).length);
    take_until(&rest, "<");
    return rest;
}

bool spellings_agree(struct span left, struct span right)
{
    struct span one = spelling_identifier(left);
    struct span other = spelling_identifier(right);
    return one.length == other.length && memcmp(one.start, other.start, one.length) == 0 &&
           arguments_agree(template_arguments(left), template_arguments(right), 0);
}

static void write_component(FILE *out, struct span component, struct span enclosing)
{
    struct span identifier = spelling_identifier(component);
    if (span_equals(component, "std"))
        fputs("St", out);
    else if (span_equals(component, "(anonymous namespace)"))
        fputs("12_GLOBAL__N_1", out);
    else if (span_starts_with(component, "~"))
        fputs("D" UNKNOWN_DIGIT, out);
    else if (enclosing.length > 0 && spellings_agree(identifier, enclosing))
        fputs("C" UNKNOWN_DIGIT, out);
    else if (span_starts_with(component, "operator") || span_starts_with(component, "{"))
        fputs(UNKNOWN_STRETCH, out);
    else
        fprintf(out, "%zu%.*s", identifier.length, (int)identifier.length, identifier.start);

    if (span_contains(component, "[abi:cxx11]"))
        fputs("B5cxx11", out);
    if (template_arguments(component).length > 0)
        fputs("I" UNKNOWN_STRETCH "E", out);
}

/* `db::Pool<int>::size() const` gives `_ZNK2db4PoolI…E4sizeEv`. */
static void write_symbol(FILE *out, const char *name)
{
    struct span rest = name_bare(name);
    struct span parameters = span_of(span_end(rest));
    bool is_nested =
        spelling_unqualified(name).start != rest.start && !span_equals(name_class(name), "std");
    fputs(!is_nested ? "_Z" : span_take_suffix(&parameters, " const") ? "_ZNK" : "_ZN", out);

    struct span component = { 0 };
    do {
        struct span enclosing = component;
        component = take_until(&rest, ":[");
        if (span_starts_with(rest, "[") && span_split(rest, ']', &(struct span){ 0 }, &rest))
            component = span_between(component.start, span_end(take_until(&rest, ":")));
        write_component(out, component, enclosing);
    } while (span_take_prefix(&rest, "::"));

    /* Rust's names have no parameters, and end in a hash. */
    if (parameters.length == 0 && is_nested)
        fputs("17h" UNKNOWN_STRETCH "E", out);
    else
        fprintf(out, "%s%s", is_nested ? "E" : "",
                span_equals(parameters, "()") && template_arguments(component).length == 0
                    ? "v"
                    : UNKNOWN_STRETCH);
}

static bool byte_matches(char wanted, char byte)
{
    if (wanted == '?')
        return byte != *UNKNOWN_STRETCH;
    return wanted == byte || (byte == *UNKNOWN_DIGIT && isdigit((unsigned char)wanted));
}

bool wildcard_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (byte_matches(*pattern, *text)) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool spelling_matches_symbol(const char *pattern, const char *name)
{
    struct text_stream stream;
    write_symbol(text_stream_open(&stream), name);
    char *symbol = text_stream_close(&stream);
    bool matches = wildcard_matches(pattern, symbol);
    free(symbol);
    return matches;
}
