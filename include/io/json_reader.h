/*
 * JSON read as it streams by; nothing is built. The caller asks for what it expects:
 *
 *     struct span key;
 *     if (json_enter_object(json))
 *         while (json_next_key(json, &key))
 *             if (span_equals(key, "size"))
 *                 json_read_integer(json, &size);
 *             else
 *                 json_skip(json);
 *
 * The functions that enter or read a value consume a null, leave their result alone and return
 * false. Any other unexpected kind is a failure. After a failure or an early end of the input,
 * everything returns false, so loops unwind by themselves and json_reader_close tells why.
 *
 * Spans are followed by a zero byte, may hold invalid UTF-8, and last until the next call.
 */
#pragma once

#include "io/input.h"

enum {
    JSON_DEPTH_LIMIT = 2000,
    JSON_TOKEN_LIMIT = 256 * 1024 * 1024,
};

enum json_kind {
    JSON_NOTHING, /* reading has stopped */
    JSON_NULL,
    JSON_BOOLEAN,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
    JSON_KEY,
    JSON_CLOSE, /* of an array or an object */
};

struct json_reader;

/* The document must be an object or an array. A build without yajl fails at the first read. */
struct json_reader *json_reader_open(struct input *input);

/* Of text that outlives the reader. Here an early end is a failure. */
struct json_reader *json_reader_open_text(struct span text);

/*
 * False after a failure, with its byte offset. A document that is cut off is none: that sets the
 * input's has_partial_line, of which the loader warns.
 */
bool json_reader_close(struct json_reader *json, struct error *error);

/* Whether reading has failed or met the end of a cut-off input. */
bool json_has_stopped(const struct json_reader *json);

/* Stops reading with a cause of the caller's, at the current place. The first cause is kept. */
void json_fail(struct json_reader *json, const char *format, ...) PRINTF_LIKE(2, 3);

/* What comes next, without consuming it. */
enum json_kind json_peek(struct json_reader *json);

/* After each key or item, the caller consumes one value. False leaves the object or array. */
bool json_enter_object(struct json_reader *json);
bool json_next_key(struct json_reader *json, struct span *key);
bool json_enter_array(struct json_reader *json);
bool json_next_item(struct json_reader *json);

/* Consumes a value of any kind and size. */
void json_skip(struct json_reader *json);

bool json_read_string(struct json_reader *json, struct span *text);
bool json_read_boolean(struct json_reader *json, bool *value);

/* A number as the file spells it. */
bool json_read_number(struct json_reader *json, struct span *text);

/* Takes 1e3 and 2.0 too. A fraction, or a number that does not fit, is a failure. */
bool json_read_integer(struct json_reader *json, int64_t *value);

/*
 * A shortcut through a long array of numbers: takes the next `count` items, at least one, if they
 * are at hand and nothing but digits. False consumes nothing and is no failure: the caller reads
 * that row item by item.
 */
bool json_take_plain_row(struct json_reader *json, int64_t *values, size_t count);

/* The result is finite. */
bool json_read_real(struct json_reader *json, double *value);

/*
 * Whether text starts a JSON object with one of these keys, a list that ends in NULL, among its own
 * members. To recognise a format whose deciding key may come late, list all that are peculiar to
 * it.
 */
bool json_has_any_key(struct span start, const char *const *keys);
