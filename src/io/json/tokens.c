#include "tokens.h"

#ifdef HAVE_YAJL

#include <inttypes.h>
#include <string.h>
#include <yajl/yajl_parse.h>

static int add_token(struct json_tokens *tokens, enum json_kind kind, const void *text,
                     size_t length)
{
    tokens->last_token_end = tokens->offset + yajl_get_bytes_consumed(tokens->parser);
    if (tokens->skipped_depth > 0 && tokens->depth >= tokens->skipped_depth)
        return true;
    tokens->skipped_depth = 0;

    size_t start = tokens->texts.count;
    ARRAY_RESERVE(tokens->texts, start + length + 1);
    memcpy(tokens->texts.items + start, text, length);
    tokens->texts.items[start + length] = '\0';
    tokens->texts.count += length + 1;
    ARRAY_PUSH(tokens->queue, (struct json_token){ .kind = kind,
                                                   .depth = tokens->depth,
                                                   .text_start = (uint32_t)start,
                                                   .text_length = (uint32_t)length,
                                                   .end_offset = tokens->last_token_end });
    return true;
}

static int on_null(void *tokens)
{
    return add_token(tokens, JSON_NULL, "", 0);
}

/* Only true has a text. */
static int on_boolean(void *tokens, int value)
{
    return add_token(tokens, JSON_BOOLEAN, "1", value ? 1 : 0);
}

static int on_number(void *tokens, const char *text, size_t length)
{
    return add_token(tokens, JSON_NUMBER, text, length);
}

static int on_string(void *tokens, const unsigned char *text, size_t length)
{
    return add_token(tokens, JSON_STRING, text, length);
}

static int on_key(void *tokens, const unsigned char *text, size_t length)
{
    return add_token(tokens, JSON_KEY, text, length);
}

static int open_container(struct json_tokens *tokens, enum json_kind kind)
{
    return ++tokens->depth <= JSON_DEPTH_LIMIT && add_token(tokens, kind, "", 0);
}

static int on_object(void *tokens)
{
    return open_container(tokens, JSON_OBJECT);
}

static int on_array(void *tokens)
{
    return open_container(tokens, JSON_ARRAY);
}

static int on_close(void *context)
{
    struct json_tokens *tokens = context;
    tokens->depth--;
    return add_token(tokens, JSON_CLOSE, "", 0);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_array,
    .yajl_end_array = on_close,
};

static bool explain_fault(struct json_tokens *tokens, yajl_status status, struct error *error)
{
    tokens->offset += yajl_get_bytes_consumed(tokens->parser);
    if (status == yajl_status_client_canceled)
        return error_set(error, "byte %" PRIu64 ": its JSON nests deeper than the limit of %d",
                         tokens->offset, JSON_DEPTH_LIMIT);

    unsigned char *message = memory_require(yajl_get_error(tokens->parser, false, NULL, 0));
    struct span cause = span_trim(span_of((const char *)message));
    error_format(error, "byte %" PRIu64 ": its JSON is damaged (%.*s); copy or record it again",
                 tokens->offset, (int)cause.length, cause.start);
    yajl_free_error(tokens->parser, message);
    return false;
}

bool json_tokens_feed(struct json_tokens *tokens, struct span piece, struct error *error)
{
    if (!tokens->parser) {
        tokens->parser = memory_require(yajl_alloc(&callbacks, NULL, tokens));
        yajl_config(tokens->parser, yajl_dont_validate_strings, 1);
    }
    tokens->queue.count = tokens->texts.count = 0;
    yajl_status status =
        yajl_parse(tokens->parser, (const unsigned char *)piece.start, piece.length);
    if (status != yajl_status_ok)
        return explain_fault(tokens, status, error);

    tokens->awaits_item =
        tokens->last_token_end >= tokens->offset &&
        span_equals(span_trim(span_skip(piece, tokens->last_token_end - tokens->offset)), ",");
    tokens->offset += piece.length;
    return true;
}

void json_tokens_free(struct json_tokens *tokens)
{
    if (tokens->parser)
        yajl_free(tokens->parser);
    ARRAY_FREE(tokens->queue);
    ARRAY_FREE(tokens->texts);
}

#else

bool json_tokens_feed(struct json_tokens *tokens, struct span piece, struct error *error)
{
    (void)tokens;
    (void)piece;
    return error_set(error, "this build reads no JSON: install libyajl-dev and build again");
}

void json_tokens_free(struct json_tokens *tokens)
{
    (void)tokens;
}

#endif
