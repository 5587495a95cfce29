/* Recognition needs no parser, so a build without one can still say what a file is. */
#include "io/json_reader.h"

/* The string whose opening quote starts `text`, as it is spelt. */
static struct span quoted_at(struct span text)
{
    size_t end = 1;
    while (end < text.length && text.start[end] != '"')
        end += text.start[end] == '\\' ? 2 : 1;
    return (struct span){ text.start + 1, MIN(end, text.length) - 1 };
}

bool json_has_any_key(struct span start, const char *const *keys)
{
    struct span rest = span_trim(start);
    if (!span_starts_with(rest, "{"))
        return false;

    size_t depth = 0;
    struct span last_string = span_of("");
    do {
        size_t length = 1;
        char first = rest.start[0];
        if (first == '"') {
            last_string = quoted_at(rest);
            length = last_string.length + 2;
        } else if (first == '{' || first == '[') {
            depth++;
        } else if (first == '}' || first == ']') {
            depth--;
        } else if (first == ':' && depth == 1 && span_is_listed(last_string, keys)) {
            return true;
        }
        rest = span_skip(rest, length);
    } while (depth > 0 && rest.length > 0);
    return false;
}
