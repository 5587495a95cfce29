#include "rules/rule.h"

#include <string.h>

bool glob_matches(struct span pattern, const char *text)
{
    struct span rest = span_of(text);
    if (rest.length == 0)
        return false;
    if (span_equals(pattern, text))
        return true;

    /*
     * LeakSanitizer ends a pattern at its first `$`. It stays a letter where it was plainly meant
     * as one: for a name that has one, and in a pattern that ends in another.
     */
    bool anchors_start = span_take_prefix(&pattern, "^");
    bool anchors_end = span_take_suffix(&pattern, "$");
    if (!strchr(text, '$') && !anchors_end)
        anchors_end = span_split(pattern, '$', &pattern, &(struct span){ 0 });
    for (bool is_fixed = anchors_start, has_more = true; has_more; is_fixed = false) {
        struct span piece;
        has_more = span_split(pattern, '*', &piece, &pattern);
        if (piece.length > rest.length)
            return false;

        bool is_at_end = !has_more && anchors_end;
        struct span window = is_at_end ? span_skip(rest, rest.length - piece.length) : rest;
        const char *found = memmem(window.start, window.length, piece.start, piece.length);
        if (!found || (is_fixed && found != rest.start))
            return false;
        rest = span_between(found + piece.length, span_end(rest));
    }
    return true;
}

struct span glob_longest_literal(struct span pattern)
{
    struct span body;
    span_take_prefix(&pattern, "^");
    span_split(pattern, '$', &body, &(struct span){ 0 });
    struct span longest = { body.start, 0 };
    for (bool has_more = true; has_more;) {
        struct span piece;
        has_more = span_split(body, '*', &piece, &body);
        if (piece.length > longest.length)
            longest = piece;
    }
    return longest;
}
