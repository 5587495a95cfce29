#include "json.h"

#include <inttypes.h>

enum {
    DEEPEST_ON_OWN_LINE = 2
};

static bool is_plain_ascii(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

static void write_character(FILE *out, uint32_t character)
{
    if (character == '"' || character == '\\') {
        fprintf(out, "\\%c", (char)character);
    } else if (text_is_control(character)) {
        fprintf(out, "\\u%04" PRIx32, character);
    } else {
        char bytes[5];
        text_encode_character(character, bytes);
        fputs(bytes, out);
    }
}

static void write_string(FILE *out, const char *text)
{
    fputc('"', out);
    while (*text) {
        const char *start = text;
        while (is_plain_ascii(*text))
            text++;
        fwrite(start, 1, (size_t)(text - start), out);
        if (*text)
            write_character(out, text_next_character(&text));
    }
    fputc('"', out);
}

static void break_line(const struct json *json)
{
    fputc('\n', json->out);
    for (unsigned level = 0; level < json->depth; level++)
        fputs("  ", json->out);
}

static void start_value(struct json *json, const char *key)
{
    bool has_own_line = json->depth > 0 && json->depth <= DEEPEST_ON_OWN_LINE;
    if (json->needs_comma)
        fputs(has_own_line ? "," : ", ", json->out);
    if (has_own_line)
        break_line(json);
    if (key) {
        write_string(json->out, key);
        fputs(": ", json->out);
    }
    json->needs_comma = true;
}

static void open_container(struct json *json, const char *key, char bracket)
{
    start_value(json, key);
    fputc(bracket, json->out);
    json->depth++;
    json->needs_comma = false;
}

static void close_container(struct json *json, char bracket)
{
    bool has_member_lines = json->needs_comma && json->depth <= DEEPEST_ON_OWN_LINE;
    json->depth--;
    if (has_member_lines)
        break_line(json);
    fputc(bracket, json->out);
    if (json->depth == 0)
        fputc('\n', json->out);
    json->needs_comma = true;
}

void json_open_object(struct json *json, const char *key)
{
    open_container(json, key, '{');
}

void json_close_object(struct json *json)
{
    close_container(json, '}');
}

void json_open_list(struct json *json, const char *key)
{
    open_container(json, key, '[');
}

void json_close_list(struct json *json)
{
    close_container(json, ']');
}

void json_text(struct json *json, const char *key, const char *text)
{
    if (!text) {
        json_null(json, key);
        return;
    }
    start_value(json, key);
    write_string(json->out, text);
}

void json_texts(struct json *json, const char *key, const string_list *texts)
{
    json_open_list(json, key);
    ARRAY_EACH (text, *texts)
        json_text(json, NULL, *text);
    json_close_list(json);
}

void json_literal(struct json *json, const char *key, const char *literal)
{
    start_value(json, key);
    fputs(literal, json->out);
}

void json_null(struct json *json, const char *key)
{
    json_literal(json, key, "null");
}

void json_boolean(struct json *json, const char *key, bool value)
{
    json_literal(json, key, value ? "true" : "false");
}

void json_integer(struct json *json, const char *key, int64_t value)
{
    json_amount(json, key, &UNIT_COUNT, value);
}

void json_amount(struct json *json, const char *key, const struct unit *unit, int64_t amount)
{
    json_literal(json, key, format_exact(unit, amount).text);
}
