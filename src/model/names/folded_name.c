#include "model/names/folded_name.h"

#include <ctype.h>
#include <string.h>

bool folded_name_is_function(struct span name)
{
    if (name.length == 0 || span_starts_with(name, "0x"))
        return true;
    if (isdigit((unsigned char)name.start[0]) || strchr("#\"-=", name.start[0]))
        return false;

    span_take_suffix(&name, " const");
    if (strchr(")]>", span_end(name)[-1]))
        return true;
    for (size_t i = 0; i < name.length; i++)
        if (strchr(" \t=,", name.start[i]))
            return name.start[0] == '<' && span_contains(name, ">::");
    return span_end(name)[-1] != ':';
}

bool folded_name_is_prose(struct span name)
{
    return (span_contains(name, " ") || span_ends_with(name, ":")) && !span_contains(name, ";") &&
           !span_contains(name, "::") && !span_starts_with(name, "operator ") &&
           !folded_name_is_function(name);
}

/* Whether the text goes on as an array type does after its semicolon: ` 16]`. */
static bool closes_array(struct span text)
{
    if (!span_take_prefix(&text, " "))
        return false;
    for (size_t i = 0; i < text.length && text.start[i] != ';' && text.start[i] != '['; i++)
        if (text.start[i] == ']')
            return true;
    return false;
}

static size_t open_brackets(struct span text)
{
    size_t depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        depth += text.start[i] == '[';
        depth -= text.start[i] == ']' && depth > 0;
    }
    return depth;
}

struct span folded_name_take(struct span *stack)
{
    const char *start = stack->start;
    struct span part;
    for (size_t depth = 0; span_split(*stack, ';', &part, stack) && closes_array(*stack);) {
        /* Each part after the first starts by closing one of the brackets before it. */
        depth = depth - (depth > 0) + open_brackets(part);
        if (depth == 0)
            break;
    }
    return span_between(start, span_end(part));
}

/* Rust's names have array types only between angle brackets, which spares `[pid: 12]`. */
void folded_name_restore_arrays(char *name)
{
    size_t depth = 0;
    for (char *cursor = strchr(name, '<'); cursor && *cursor; cursor++) {
        depth += *cursor == '[';
        depth -= *cursor == ']' && depth > 0;
        if (depth > 0 && cursor[0] == ':' && cursor[1] == ' ' &&
            cursor[2 + strcspn(cursor + 2, " :]")] == ']')
            *cursor = ';';
    }
}
