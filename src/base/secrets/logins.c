#include "logins.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum {
    LONGEST_PASSWORD = 256 /* which keeps the scan linear */
};

/* Each list ends with NULL. */
static const char *const schemes[] = { "jdbc", "oracle", "thin", "oci", "mailto", "npm", NULL };
static const char *const versions[] = { "latest", "next", "main", "master", "sha256", NULL };

/* Packages and images are written alike: `actions/cache@v4`, `redis:7@sha256:...`. */
static bool is_version(const char *text)
{
    struct span word = { text, 0 };
    size_t dots = 0;
    for (; isalnum((unsigned char)text[word.length]) || text[word.length] == '.'; word.length++)
        dots += text[word.length] == '.';
    bool is_numbered = isdigit((unsigned char)text[*text == 'v']);
    return (is_numbered && dots < 3) || span_is_listed(word, versions);
}

struct span password_of_login(struct span user)
{
    const struct span none = { 0 };
    char separator = *span_end(user);
    if ((separator != ':' && separator != '/') || !isalpha((unsigned char)*user.start) ||
        span_is_listed(user, schemes))
        return none;

    const char *start = span_end(user) + 1;
    const char *at = NULL;
    for (const char *cursor = start;
         cursor - start <= LONGEST_PASSWORD && *cursor && !isspace((unsigned char)*cursor);
         cursor++) {
        /* A path, a URL or a C++ name. */
        if ((*cursor == '/' && separator == '/') || text_starts_with(cursor, "://") ||
            (cursor == start && strchr(":/", *cursor)))
            break;
        if (*cursor == '@')
            at = cursor;
    }
    return at && at[1] && !is_version(at + 1) ? span_between(start, at) : none;
}
