/* A name is judged by its words, so that `--keyboard` has no key and `apiKey` has one. */
#include "names.h"

#include "base/memory.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* Each list ends with NULL. A word may end in one of these, as `requirepass` does. */
static const char *const secret_endings[] = {
    "password", "passwd", "passphrase", "passcode",   "pass", "pwd",           "pw",
    "secret",   "token",  "key",        "credential", "auth", "authorization", NULL,
};

static const char *const lookalikes[] = {
    "bypass", "compass", "monkey", "donkey", "turkey", "hockey", "hotkey", "valkey", "oldpwd", NULL,
};

/* Right before `key` or `token`, they give it another sense. */
static const char *const other_senses[] = {
    "max", "min", "num", "sort", "primary", "foreign", "partition", "public", NULL,
};

/* As the last word, they tell of the secret and not what it is: --key-file. */
static const char *const attributes[] = {
    "file",   "path",    "dir",    "size",     "length",    "len",     "bits",   "count",
    "limit",  "type",    "format", "ttl",      "timeout",   "name",    "prefix", "pattern",
    "policy", "method",  "mode",   "stdin",    "algorithm", "fd",      "plugin", "prompt",
    "user",   "enabled", "expiry", "interval", "maximum",   "minimum", NULL,
};

static const char *const switch_openings[] = {
    "no", "skip", "ask", "use", "enable", "disable", NULL,
};

static bool ends_with(struct span word, const char *ending)
{
    size_t length = strlen(ending);
    return word.length >= length && strncasecmp(span_end(word) - length, ending, length) == 0;
}

/* A word is a run of letters, which a capital after a small letter ends too. */
static bool next_word(struct span *name, struct span *word)
{
    while (name->length > 0 && !isalpha((unsigned char)*name->start))
        *name = span_skip(*name, 1);

    const unsigned char *letters = (const unsigned char *)name->start;
    size_t length = MIN(name->length, 1);
    while (length < name->length && isalpha(letters[length]) &&
           !(isupper(letters[length]) && islower(letters[length - 1])))
        length++;
    *word = (struct span){ name->start, length };
    *name = span_skip(*name, length);
    return length > 0;
}

static bool is_secret_word(struct span word)
{
    for (const char *const *ending = secret_endings; *ending; ending++)
        if (ends_with(word, *ending))
            return !span_is_listed_in_any_case(word, lookalikes);
    return false;
}

static enum secrecy secrecy_of_word(struct span word, struct span before)
{
    bool is_plural = !is_secret_word(word) && ends_with(word, "s");
    word.length -= is_plural;
    bool is_ambiguous = ends_with(word, "key") || ends_with(word, "token");
    if (!is_secret_word(word) || (is_ambiguous && span_is_listed_in_any_case(before, other_senses)))
        return SECRECY_NONE;
    if (ends_with(word, "passphrase"))
        return SECRECY_PHRASE;
    return is_plural && is_ambiguous ? SECRECY_UNLESS_NUMBER : SECRECY_SECRET;
}

enum secrecy secrecy_of_name(struct span name)
{
    /* The shell's own variable. */
    if (span_equals(name, "PWD"))
        return SECRECY_NONE;

    enum secrecy secrecy = SECRECY_NONE;
    bool is_switch = false;
    struct span last = { 0 };
    for (struct span word; next_word(&name, &word); last = word) {
        is_switch |= last.length == 0 && span_is_listed_in_any_case(word, switch_openings);
        if (secrecy == SECRECY_NONE || secrecy == SECRECY_UNLESS_NUMBER) {
            enum secrecy own = secrecy_of_word(word, last);
            secrecy = own != SECRECY_NONE ? own : secrecy;
        }
    }
    if (secrecy == SECRECY_NONE || span_is_listed_in_any_case(last, attributes))
        return SECRECY_NONE;
    return is_switch ? SECRECY_IF_ATTACHED : secrecy;
}
