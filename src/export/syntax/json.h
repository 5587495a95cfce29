/*
 * Writes JSON that is valid UTF-8 whatever the bytes, and safe to print on a terminal. The members
 * of the outermost object and of its lists get a line each; what lies deeper stays on that line.
 *
 * `key` is NULL for an item of a list, and for the outermost object.
 */
#pragma once

#include "base/array.h"
#include "base/units.h"

#include <stdio.h>

struct json {
    FILE *out;
    unsigned depth;
    bool needs_comma;
};

void json_open_object(struct json *json, const char *key);
void json_close_object(struct json *json);
void json_open_list(struct json *json, const char *key);
void json_close_list(struct json *json);

/* NULL gives null. */
void json_text(struct json *json, const char *key, const char *text);
void json_texts(struct json *json, const char *key, const string_list *texts);

/* Takes a number, or anything else that is JSON already. */
void json_literal(struct json *json, const char *key, const char *literal);
void json_null(struct json *json, const char *key);
void json_boolean(struct json *json, const char *key, bool value);
void json_integer(struct json *json, const char *key, int64_t value);
void json_amount(struct json *json, const char *key, const struct unit *unit, int64_t amount);
