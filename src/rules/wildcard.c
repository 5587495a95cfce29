#include "wildcard.h"

#include <ctype.h>
#include <string.h>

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
