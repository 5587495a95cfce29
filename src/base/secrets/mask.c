/*
 * Profilers join a command's words with spaces and no quotes, so the text is no valid shell, and
 * may yet hold some inside `sh -c`. Every name in it is therefore looked at, at any depth.
 */
#include "base/secrets.h"

#include "base/memory.h"
#include "base/text.h"
#include "logins.h"
#include "names.h"

#include <ctype.h>
#include <string.h>

#define MASK "***"
#define BLANKS " \t\r\n"

enum {
    SHORTEST_TOKEN = 20 /* a longer user name in a URL, without a password, is one */
};

/* Options whose names do not tell. */
static const struct short_option {
    const char *program; /* how its name starts */
    const char *option;
    bool is_attached; /* -pVALUE */
} short_options[] = {
    { "mysql", "-p", true },     { "mariadb", "-p", true },  { "redis-", "-a", false },
    { "valkey-", "-a", false },  { "sshpass", "-p", false }, { "curl", "-u", false },
    { "curl", "--user", false },
};

struct scan {
    const char *text;
    char open_quote;   /* that of the string that the scan is in, or 0 */
    unsigned programs; /* a bit for each short option whose program has been named */
};

static bool is_one_of(char byte, const char *bytes)
{
    return byte != '\0' && strchr(bytes, byte);
}

static bool is_name_byte(char byte)
{
    return isalnum((unsigned char)byte) || is_one_of(byte, "-_.");
}

static bool ends_word(char byte)
{
    return byte == '\0' || is_one_of(byte, BLANKS);
}

/* The quote that closes the one at `opening`; NULL if none does. */
static const char *closing_quote(const char *opening, bool is_escaped)
{
    const char *cursor = opening + 1;
    for (; *cursor && *cursor != *opening; cursor++)
        cursor += *opening == '"' && !is_escaped && cursor[0] == '\\' && cursor[1];
    return *cursor ? cursor : NULL;
}

/* As a shell would read it, but that a quote may be a plain part of a password. */
static struct span word_at(const struct scan *scan, const char *start, const char *stops)
{
    const char *end = start;
    bool may_close = true;
    for (; !ends_word(*end) && !is_one_of(*end, stops); end++) {
        bool is_escaped = end > start && end[-1] == '\\';
        bool is_first = end - is_escaped == start;
        if (*end == '\\' && is_one_of(end[1], BLANKS "'")) {
            end++;
        } else if (is_one_of(*end, "'\"")) {
            if (!is_first && ends_word(end[1]))
                return span_between(start, end + (*end != scan->open_quote));

            const char *closing = may_close ? closing_quote(end, is_escaped) : NULL;
            if (!closing && is_first)
                return span_of(start);
            may_close = closing != NULL;
            end = closing ? closing : end;
        }
    }
    return span_between(start, end);
}

static bool starts_option(const char *word)
{
    return word[0] == '-' && (word[1] == '-' || (word[1] && ends_word(word[2])));
}

/* Empty where another option follows. */
static struct span next_word(const struct scan *scan, const char *after)
{
    const char *start = after + strspn(after, BLANKS);
    return start == after || starts_option(start) ? (struct span){ 0 } : word_at(scan, start, "");
}

static struct span extend_to_next_option(const struct scan *scan, struct span value)
{
    for (struct span more; value.length > 0 && (more = next_word(scan, span_end(value))).length;)
        value = span_between(value.start, span_end(more));
    return value;
}

/* `opening` is the name's first byte. In "NAME=two words" the value runs to the closing quote. */
static struct span attached_value(const struct scan *scan, const char *opening, const char *start)
{
    struct span before = span_between(scan->text, opening);
    if (span_ends_with(before, "?") || span_ends_with(before, "&"))
        return word_at(scan, start, "&");

    bool follows_quote = scan->open_quote && before.length > 0 && opening[-1] == scan->open_quote;
    bool starts_script = span_ends_with(before, "c '") || span_ends_with(before, "c \"");
    struct span word = word_at(scan, start, "");
    if (!follows_quote || starts_script)
        return word;
    const char *closing = strchr(span_end(word), scan->open_quote);
    return closing ? span_between(start, closing) : span_of(start);
}

/* `Authorization: Bearer VALUE`, `X-Api-Key:VALUE`, `password: VALUE`, but not `auth:8080`. */
static struct span header_value(const struct scan *scan, struct span name, const char *after)
{
    bool is_authorization = span_equals_in_any_case(name, "authorization");
    bool is_in_path = name.start > scan->text && name.start[-1] == '/';
    if (!is_authorization && !span_starts_with(name, "X-") && !span_starts_with(name, "x-"))
        return is_in_path ? (struct span){ 0 } : next_word(scan, after);

    struct span value = word_at(scan, after + strspn(after, BLANKS), "");
    bool is_scheme = span_equals_in_any_case(value, "bearer") ||
                     span_equals_in_any_case(value, "basic") ||
                     span_equals_in_any_case(value, "token");
    return is_scheme ? next_word(scan, span_end(value)) : value;
}

static struct span value_of_name(const struct scan *scan, struct span name, enum secrecy secrecy)
{
    const char *after = span_end(name);
    if (*after == '=')
        return attached_value(scan, name.start, after + 1);
    if (*after == ':')
        return *name.start == '-' ? word_at(scan, after + 1, "")
                                  : header_value(scan, name, after + 1);
    if (is_one_of(*after, "'\"") && after[1] == ':')
        return word_at(scan, after + 2 + strspn(after + 2, BLANKS), ",}");
    if (text_starts_with(after, " = "))
        return next_word(scan, after + 2);

    /* An option may be quoted by itself: "--password" "VALUE". */
    after += scan->open_quote && *after == scan->open_quote;
    bool takes_word = *name.start == '-' && secrecy != SECRECY_IF_ATTACHED;
    return takes_word ? next_word(scan, after) : (struct span){ 0 };
}

static struct span secret_by_name(const struct scan *scan, struct span name)
{
    enum secrecy secrecy = secrecy_of_name(name);
    if (secrecy == SECRECY_NONE)
        return (struct span){ 0 };

    struct span value = value_of_name(scan, name, secrecy);
    if (secrecy == SECRECY_UNLESS_NUMBER && value.length > 0 &&
        strspn(value.start, "0123456789") >= value.length)
        return (struct span){ 0 };
    return secrecy == SECRECY_PHRASE && *name.start == '-' ? extend_to_next_option(scan, value)
                                                           : value;
}

static struct span secret_by_program(struct scan *scan, struct span name)
{
    for (size_t i = 0; i < COUNT_OF(short_options); i++) {
        const struct short_option *known = &short_options[i];
        if (span_starts_with(name, known->program))
            scan->programs |= 1U << i;
        if (!(scan->programs >> i & 1))
            continue;
        if (known->is_attached && span_starts_with(name, known->option))
            return word_at(scan, name.start + strlen(known->option), "");
        if (span_equals(name, known->option))
            return next_word(scan, span_end(name));
    }
    return (struct span){ 0 };
}

static bool starts_with_port(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits > 0 && text[digits] == '/';
}

/* `start` follows the `://`. People leave `@` and `/` in a password unescaped. */
static struct span secret_of_url(const char *start)
{
    const char *colon = NULL;
    const char *at = NULL;
    for (const char *cursor = start; !ends_word(*cursor) && !text_starts_with(cursor, "://");
         cursor++) {
        if (colon ? (at && *cursor == '?') : is_one_of(*cursor, "/?"))
            break;
        if (*cursor == ':' && !colon) {
            if (starts_with_port(cursor + 1))
                break;
            colon = cursor;
        }
        if (*cursor == '@')
            at = cursor;
    }
    if (at && colon && colon < at)
        return span_between(colon + 1, at);
    return at && at - start >= SHORTEST_TOKEN ? span_between(start, at) : (struct span){ 0 };
}

/* The secret that a name announces, after it or inside it; empty if there is none. */
static struct span secret_at(struct scan *scan, struct span name)
{
    if (text_starts_with(span_end(name), "://"))
        return secret_of_url(span_end(name) + strlen("://"));
    struct span secret = secret_by_program(scan, name);
    if (secret.length == 0)
        secret = secret_by_name(scan, name);
    bool starts_value = name.start == scan->text || is_one_of(name.start[-1], BLANKS "=:'\"");
    return secret.length == 0 && starts_value ? password_of_login(name) : secret;
}

static void copy(struct scan *scan, struct span part, FILE *out)
{
    for (size_t i = 0; i < part.length; i++) {
        if (part.start[i] == scan->open_quote)
            scan->open_quote = '\0';
        else if (!scan->open_quote && is_one_of(part.start[i], "'\""))
            scan->open_quote = part.start[i];
        putc_unlocked(part.start[i], out);
    }
}

char *secrets_mask(const char *text)
{
    struct text_stream masked;
    FILE *out = text_stream_open(&masked);
    struct scan scan = { .text = text };
    while (*text) {
        struct span name = { text, 0 };
        while (is_name_byte(text[name.length]))
            name.length++;

        struct span secret = name.length > 0 ? secret_at(&scan, name) : (struct span){ 0 };
        const char *plain_end = secret.length > 0 ? secret.start : text + MAX(name.length, 1);
        copy(&scan, span_between(text, plain_end), out);
        if (secret.length > 0)
            fputs(MASK, out);
        text = plain_end + secret.length;
    }
    return text_stream_close(&masked);
}
