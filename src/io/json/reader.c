#include "tokens.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    PIECE_LENGTH = 16 * 1024,
    PLAIN_DIGIT_LIMIT = 18, /* so many always fit in 63 bits */
};

struct json_reader {
    struct input *input; /* NULL when reading `text` */
    struct span text;
    struct json_tokens tokens;
    size_t next;      /* in the queue */
    uint32_t depth;   /* after the last token consumed */
    uint64_t offset;  /* where that token ended */
    bool is_in_table; /* pieces end at commas, so that the parser does not run ahead of a row */
    bool has_begun;
    bool has_stopped;
    bool has_failed; /* before has_stopped, if the queue still holds tokens from before the fault */
    struct error error;
};

struct json_reader *json_reader_open(struct input *input)
{
    struct json_reader *json = NEW(struct json_reader);
    json->input = input;
    return json;
}

struct json_reader *json_reader_open_text(struct span text)
{
    struct json_reader *json = NEW(struct json_reader);
    json->text = text;
    return json;
}

bool json_has_stopped(const struct json_reader *json)
{
    return json->has_stopped;
}

void json_fail(struct json_reader *json, const char *format, ...)
{
    if (json->has_stopped)
        return;
    va_list arguments;
    va_start(arguments, format);
    char *cause = string_vformat(format, arguments);
    va_end(arguments);
    error_format(&json->error, "byte %" PRIu64 ": %s", json->offset, cause);
    free(cause);
    json->has_stopped = json->has_failed = true;
}

/* Takes `needed` bytes if there are so many, and up to PIECE_LENGTH if they are at hand. */
static struct span take_piece(struct json_reader *json, size_t needed)
{
    struct span piece = json->input ? input_peek(json->input, needed) : json->text;
    piece.length = MIN(piece.length, MAX(needed, PIECE_LENGTH));
    if (json->is_in_table && piece.length > needed) {
        const char *comma = memchr(piece.start + needed - 1, ',', piece.length - needed);
        if (comma)
            piece = span_between(piece.start, comma + 1);
    }

    if (json->input)
        json->input->cursor += piece.length;
    else
        json->text = span_skip(json->text, piece.length);
    return piece;
}

static void meet_end(struct json_reader *json)
{
    bool is_complete = json->has_begun && json->tokens.depth == 0;
    if (!is_complete && json->input)
        json->input->has_partial_line = true;
    else if (!is_complete)
        json_fail(json, "its JSON ends too early");
    json->has_stopped = true;
}

static void feed_piece(struct json_reader *json)
{
    /* yajl scans an unfinished token anew with each piece, so the pieces grow with the token. */
    uint64_t unfinished = json->tokens.offset - json->tokens.last_token_end;
    if (unfinished > JSON_TOKEN_LIMIT) {
        json_fail(json, "a JSON value is longer than the limit of %d MiB", JSON_TOKEN_LIMIT >> 20);
        return;
    }

    struct span piece = take_piece(json, CLAMP((size_t)unfinished, 1, JSON_TOKEN_LIMIT / 4));
    if (piece.length == 0) {
        meet_end(json);
        return;
    }
    json->next = 0;
    json->has_failed = !json_tokens_feed(&json->tokens, piece, &json->error);
}

enum json_kind json_peek(struct json_reader *json)
{
    while (!json->has_stopped && json->next == json->tokens.queue.count) {
        if (json->has_failed)
            json->has_stopped = true;
        else
            feed_piece(json);
    }
    return json->has_stopped ? JSON_NOTHING : json->tokens.queue.items[json->next].kind;
}

/* Consumes the token that json_peek has found. */
static struct span consume(struct json_reader *json)
{
    const struct json_token *token = &json->tokens.queue.items[json->next++];
    json->depth = token->depth;
    json->offset = token->end_offset;
    json->has_begun = true;
    json->is_in_table &= token->kind == JSON_NUMBER;
    return (struct span){ json->tokens.texts.items + token->text_start, token->text_length };
}

static bool expect(struct json_reader *json, enum json_kind wanted, struct span *text)
{
    static const char *const names[] = {
        [JSON_BOOLEAN] = "true or false", [JSON_NUMBER] = "a number",  [JSON_STRING] = "a string",
        [JSON_ARRAY] = "an array",        [JSON_OBJECT] = "an object", [JSON_KEY] = "a key",
        [JSON_CLOSE] = "no more values",
    };
    enum json_kind found = json_peek(json);
    if (found == JSON_NOTHING)
        return false;

    struct span found_text = consume(json);
    if (found == wanted)
        *text = found_text;
    else if (found != JSON_NULL)
        json_fail(json, "expected %s but found %s; copy or record it again", names[wanted],
                  names[found]);
    return found == wanted;
}

bool json_enter_object(struct json_reader *json)
{
    return expect(json, JSON_OBJECT, &(struct span){ 0 });
}

bool json_enter_array(struct json_reader *json)
{
    return expect(json, JSON_ARRAY, &(struct span){ 0 });
}

bool json_next_item(struct json_reader *json)
{
    enum json_kind kind = json_peek(json);
    if (kind == JSON_CLOSE)
        consume(json);
    return kind != JSON_CLOSE && kind != JSON_NOTHING;
}

bool json_next_key(struct json_reader *json, struct span *key)
{
    return json_next_item(json) && expect(json, JSON_KEY, key);
}

void json_skip(struct json_reader *json)
{
    uint32_t depth = json->depth;
    while (json_peek(json) != JSON_NOTHING) {
        consume(json);
        if (json->depth <= depth)
            return;
        if (json->next == json->tokens.queue.count)
            json->tokens.skipped_depth = depth + 1;
    }
}

bool json_read_string(struct json_reader *json, struct span *text)
{
    return expect(json, JSON_STRING, text);
}

bool json_read_number(struct json_reader *json, struct span *text)
{
    return expect(json, JSON_NUMBER, text);
}

bool json_read_boolean(struct json_reader *json, bool *value)
{
    struct span text;
    if (!expect(json, JSON_BOOLEAN, &text))
        return false;
    *value = text.length > 0;
    return true;
}

bool json_read_integer(struct json_reader *json, int64_t *value)
{
    struct span text;
    if (!json_read_number(json, &text))
        return false;

    char *end;
    long long whole = strtoll(text.start, &end, 10);
    if (*end || whole == INT64_MAX || whole == INT64_MIN) {
        long double real = strtold(text.start, NULL);
        if (real != truncl(real) || fabsl(real) >= 0x1p63L) {
            json_fail(json, "expected a whole number of at most 63 bits but found %.40s",
                      text.start);
            return false;
        }
        whole = (long long)real;
    }
    *value = whole;
    return true;
}

static const char *skip_space(const char *text)
{
    while (*text == '\n' || *text == ' ' || *text == '\r' || *text == '\t')
        text++;
    return text;
}

/* The end of the digits; NULL unless they are a number of JSON's that surely fits. */
static const char *scan_digits(const char *start, int64_t *value)
{
    const char *end = start;
    uint64_t number = 0;
    for (unsigned digit; (digit = (unsigned)(*end - '0')) <= 9; end++)
        number = 10 * number + digit;
    *value = (int64_t)number;
    return end == start + 1 || (end > start && end - start <= PLAIN_DIGIT_LIMIT && *start != '0')
               ? end
               : NULL;
}

/*
 * The parser is in the same state after each comma of an array, so it need not see the items
 * between two of them. The zero bytes after the input's end stop the scan.
 */
bool json_take_plain_row(struct json_reader *json, int64_t *values, size_t count)
{
    struct json_tokens *tokens = &json->tokens;
    json->is_in_table = true;
    if (!json->input || json->has_stopped || json->has_failed || !tokens->awaits_item ||
        json->next < tokens->queue.count)
        return false;

    const char *start = json->input->cursor;
    const char *cursor = start;
    const char *number_end = start;
    for (size_t i = 0; i < count; i++) {
        number_end = scan_digits(skip_space(cursor), &values[i]);
        if (!number_end)
            return false;
        cursor = skip_space(number_end);
        if (*cursor++ != ',')
            return false;
    }
    json->offset = tokens->last_token_end = tokens->offset + (size_t)(number_end - start);
    tokens->offset += (size_t)(cursor - start);
    json->input->cursor = cursor;
    return true;
}

bool json_read_real(struct json_reader *json, double *value)
{
    struct span text;
    if (!json_read_number(json, &text))
        return false;

    double real = strtod(text.start, NULL);
    if (!isfinite(real)) {
        json_fail(json, "the number %.40s is too large", text.start);
        return false;
    }
    *value = real;
    return true;
}

bool json_reader_close(struct json_reader *json, struct error *error)
{
    /* Anything but space after the document is a fault, which only reading on can find. */
    if (json->has_begun && json->depth == 0)
        json_peek(json);

    bool is_sound = !json->has_failed || error_set(error, "%s", json->error.message);
    json_tokens_free(&json->tokens);
    free(json);
    return is_sound;
}
