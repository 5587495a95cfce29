#include "model/names/names.h"

#include "base/memory.h"

#include <string.h>

static bool is_word_byte(char byte)
{
    return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') ||
           (byte >= '0' && byte <= '9') || byte == '_' || byte == '$' || (byte & 0x80);
}

static bool opens_group(char byte)
{
    return byte == '(' || byte == '[' || byte == '{';
}

static bool closes_group(char byte)
{
    return byte == ')' || byte == ']' || byte == '}';
}

/* The length of `operator<<` and the like at the cursor, or 0. */
static inline size_t operator_length(const char *name, const char *cursor)
{
    static const char keyword[] = "operator";
    static const char *const symbols[] = {
        "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "[]", "<", ">", " ",
    };
    if (cursor[0] != 'o' || cursor[1] != 'p' || !text_starts_with(cursor, keyword) ||
        (cursor > name && is_word_byte(cursor[-1])))
        return 0;

    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        if (text_starts_with(cursor + strlen(keyword), symbols[i]))
            return strlen(keyword) + strlen(symbols[i]);
    return 0;
}

/* The length of the piece at the cursor: an operator's name, an arrow, or one byte. */
static inline size_t piece_length(const char *name, const char *cursor)
{
    size_t length = operator_length(name, cursor);
    if (length > 0)
        return length;
    return cursor[0] == '-' && cursor[1] == '>' ? 2 : 1;
}

/*
 * What follows the bracket that closes the one at the cursor; NULL if none does.
 * Inside round, square and curly brackets, `<` and `>` may be comparisons and do not count.
 */
static const char *after_brackets(const char *name, const char *cursor)
{
    size_t angles = 0;
    size_t others = 0;
    do {
        if (*cursor == '\0')
            return NULL;
        if (opens_group(*cursor))
            others++;
        else if (closes_group(*cursor) && others > 0)
            others--;
        else if (*cursor == '<' && others == 0)
            angles++;
        else if (*cursor == '>' && others == 0)
            angles--;
        cursor += piece_length(name, cursor);
    } while (angles > 0 || others > 0);
    return cursor;
}

/* The C# compiler's `<Main>b__0`, which goes on after its brackets as no template does. */
static bool opens_generated_name(const char *bracket)
{
    const char *end = bracket + 1 + strcspn(bracket + 1, "<>");
    return *end == '>' && is_word_byte(end[1]);
}

/* Rust's `<T as Trait>::f` and placeholders like `<unknown>` have brackets that name no template.
 */
static bool opens_template(const char *name, const char *cursor)
{
    if (*cursor != '<' || cursor == name)
        return false;
    if (cursor[-1] == ':')
        return !text_starts_with(cursor, "<impl ") && !opens_generated_name(cursor);
    if (cursor[-1] == ' ')
        return cursor - name >= 2 && cursor[-2] == '<';
    return is_word_byte(cursor[-1]) || strchr(")]}=+-*/%&|^!~,<>", cursor[-1]);
}

char *name_shorten(const char *name)
{
    char *shortened = string_copy(name);
    char *out = shortened;
    for (const char *cursor = name; *cursor;) {
        size_t length = piece_length(name, cursor);
        bool is_leading =
            (size_t)(cursor - name) < 8 && strspn(name, "<&") >= (size_t)(cursor - name);
        if (!is_leading && opens_template(name, cursor)) {
            const char *end = after_brackets(name, cursor);
            if (end) {
                out = stpcpy(out, "<>");
                cursor = end;
                continue;
            }
            length = strlen(cursor);
        }
        out = mempcpy(out, cursor, length);
        cursor += length;
    }
    *out = '\0';
    return shortened;
}

/* Round brackets that are part of a scope: `(anonymous namespace)::`, `f(int)::{lambda()#1}`. */
static bool continues_scope(const char *after)
{
    if (text_starts_with(after, " const"))
        after += strlen(" const");
    return text_starts_with(after, "::") || *after == '.';
}

struct span name_bare(const char *name)
{
    const char *start = name;
    const char *cursor = name;
    bool is_operator = false;
    while (*cursor) {
        if (*cursor != '<' && !opens_group(*cursor)) {
            if (*cursor == ' ' && !is_operator && !continues_scope(cursor))
                start = cursor + 1;
            is_operator |= operator_length(name, cursor) > 0;
            cursor += piece_length(name, cursor);
            continue;
        }

        const char *after = after_brackets(name, cursor);
        if (!after)
            break;
        bool is_parameter_list = *cursor == '(' && !continues_scope(after) && cursor > start &&
                                 !span_equals(span_between(start, cursor), "decltype");
        if (is_parameter_list)
            return span_between(start, cursor);
        cursor = after;
    }
    /* Without parameters there is no return type either, and the spaces belong to the name. */
    return span_of(name);
}

/* The compiler's own additions to a C name: `inflate.part.0`. */
static bool is_clone_suffix(const char *dot)
{
    static const char *const suffixes[] = { ".part.", ".isra.",     ".constprop.",
                                            ".cold",  ".lto_priv.", ".llvm." };
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (text_starts_with(dot, suffixes[i]))
            return true;
    return dot[1] >= '0' && dot[1] <= '9';
}

struct span name_class(const char *name)
{
    struct span bare = name_bare(name);
    const char *colons = bare.start;
    const char *dot = bare.start;
    for (const char *cursor = bare.start; cursor && cursor < bare.start + bare.length;) {
        /* The type in `operator std::string` is no scope, and nor are Rust's `f::<T>`. */
        if (operator_length(name, cursor) > 0 && text_starts_with(cursor, "operator "))
            break;
        if (text_starts_with(cursor, "::") &&
            (cursor[2] != '<' || opens_generated_name(cursor + 2)))
            colons = cursor;
        if (*cursor == '.' && is_clone_suffix(cursor))
            break;
        /* perf's agents for Java write `java/lang/String:.length`. */
        if (*cursor == '.')
            dot = cursor > bare.start && cursor[-1] == ':' ? cursor - 1 : cursor;
        cursor = strchr("<([{", *cursor) ? after_brackets(name, cursor)
                                         : cursor + piece_length(name, cursor);
    }

    const char *end = colons > bare.start ? colons : dot;
    return end > bare.start ? span_between(bare.start, end) : span_of(name);
}

struct span name_implementing_type(struct span class)
{
    const char *end = class.start + class.length;
    if (!span_starts_with(class, "<") || after_brackets(class.start, class.start) != end)
        return class;

    const char *type = class.start + 1;
    const char *cursor = type;
    bool has_path = false;
    while (cursor && cursor < end - 1 && !text_starts_with(cursor, " as ")) {
        has_path |= text_starts_with(cursor, "::");
        cursor = strchr("<([{", *cursor) ? after_brackets(class.start, cursor)
                                         : cursor + piece_length(class.start, cursor);
    }
    return has_path && cursor && cursor < end ? span_between(type, cursor) : class;
}
