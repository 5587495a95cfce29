#include "parser.h"

#include <string.h>

enum {
    DOCUMENT_DEPTH_LIMIT = 32,
    SLAB_READS_LIMIT = 8, /* on average; slabs that name each other could multiply without end */
};

static const char slab_key[] = "$s";

/* Documents within documents */

static bool descend(struct parser *parser)
{
    if (parser->depth == DOCUMENT_DEPTH_LIMIT) {
        json_fail(parser->json, "processes or slabs nest deeper than the limit of %d",
                  DOCUMENT_DEPTH_LIMIT);
        return false;
    }
    parser->depth++;
    return true;
}

/* Switches to a document within the current one, which it returns; NULL if that is too deep. */
static struct json_reader *enter_document(struct parser *parser, struct span text)
{
    if (!descend(parser))
        return NULL;
    struct json_reader *outer = parser->json;
    parser->json = json_reader_open_text(text);
    return outer;
}

static void leave_document(struct parser *parser, struct json_reader *outer)
{
    struct error error;
    if (!json_reader_close(parser->json, &error))
        json_fail(outer, "within it, %s", error.message);
    parser->json = outer;
    parser->depth--;
}

/* Consumes what follows the key of a reference, up to its closing brace. */
static bool finish_reference(struct parser *parser, struct slab *slab)
{
    const struct container *container = parser->container;
    int64_t index = -1;
    json_read_integer(parser->json, &index);
    if (index < 0 || index >= container->slab_count || json_next_item(parser->json)) {
        json_fail(parser->json, "a reference names no slab; copy or record the file again");
        return false;
    }

    *slab = container_slab(container, (uint32_t)index);
    parser->slab_bytes_read += slab->bytes.length;
    if (parser->slab_bytes_read > SLAB_READS_LIMIT * (uint64_t)container->bytes.length)
        json_fail(parser->json, "slabs are referred to over and over; record the file again");
    return !json_has_stopped(parser->json);
}

/* Consumes a reference that stands in place of an array, if one does. */
static bool read_array_reference(struct parser *parser, struct slab *slab)
{
    if (!parser->container || json_peek(parser->json) != JSON_OBJECT)
        return false;

    struct span key;
    json_enter_object(parser->json);
    if (json_next_key(parser->json, &key) && span_equals(key, slab_key))
        return finish_reference(parser, slab);
    json_fail(parser->json, "expected an array but found an object; copy or record it again");
    return false;
}

static struct json_reader *enter_slab(struct parser *parser, struct slab slab)
{
    if (slab_is_json(slab) || slab.bytes.length == 0)
        return enter_document(parser, slab.bytes.length > 0 ? slab.bytes : span_of("[]"));
    json_fail(parser->json, "expected a slab of JSON but found numbers; record the file again");
    return NULL;
}

/* Objects and arrays */

const struct field *field_find(const struct field *fields, struct span key)
{
    for (; fields->key; fields++)
        if (span_equals(key, fields->key))
            return fields;
    return NULL;
}

void parse_field(struct parser *parser, const struct field *fields, struct span key, void *target)
{
    const struct field *field = field_find(fields, key);
    if (!field)
        json_skip(parser->json);
    else if (field->each)
        parse_array(parser, field->each, (char *)target + field->offset);
    else if (field->members)
        parse_object(parser, field->members, (char *)target + field->offset);
    else if (field->columns)
        parse_table(parser, field->columns, (char *)target + field->offset);
    else
        field->parse(parser, (char *)target + field->offset);
}

void parse_members(struct parser *parser, member_parser *parse, void *target)
{
    if (!json_enter_object(parser->json))
        return;

    for (struct span key; json_next_key(parser->json, &key);) {
        if (!parser->container || !span_equals(key, slab_key)) {
            parse(parser, key, target);
            continue;
        }
        struct slab slab;
        struct json_reader *outer =
            finish_reference(parser, &slab) ? enter_slab(parser, slab) : NULL;
        if (outer) {
            parse_members(parser, parse, target);
            leave_document(parser, outer);
        }
        return;
    }
}

struct object {
    const struct field *fields;
    void *target;
};

static void parse_object_member(struct parser *parser, struct span key, void *target)
{
    const struct object *object = target;
    parse_field(parser, object->fields, key, object->target);
}

void parse_object(struct parser *parser, const struct field *fields, void *target)
{
    parse_members(parser, parse_object_member, &(struct object){ fields, target });
}

static void parse_array_slab(struct parser *parser, struct slab slab, value_parser *parse_item,
                             void *target)
{
    struct json_reader *outer = enter_slab(parser, slab);
    if (outer) {
        parse_array(parser, parse_item, target);
        leave_document(parser, outer);
    }
}

void parse_array(struct parser *parser, value_parser *parse_item, void *target)
{
    struct slab slab;
    if (read_array_reference(parser, &slab))
        parse_array_slab(parser, slab, parse_item, target);
    else if (json_enter_array(parser->json))
        while (json_next_item(parser->json))
            parse_item(parser, target);
}

void parse_nested(struct parser *parser, value_parser *parse, void *target)
{
    struct span text;
    if (json_peek(parser->json) == JSON_STRING && json_read_string(parser->json, &text)) {
        struct json_reader *outer = enter_document(parser, text);
        if (outer) {
            parse(parser, target);
            leave_document(parser, outer);
        }
    } else if (descend(parser)) {
        parse(parser, target);
        parser->depth--;
    }
}

/* Values */

bool skip_unless(struct parser *parser, enum json_kind wanted)
{
    bool is_other = json_peek(parser->json) != wanted;
    if (is_other)
        json_skip(parser->json);
    return is_other;
}

/* Whole numbers stay exact, as addresses need; a fraction was a double to its writer. */
static cell cell_of(struct span number)
{
    enum {
        SAFE_DIGITS = 18
    };
    if (strpbrk(number.start, ".eE"))
        return strtod(number.start, NULL);
    return number.length <= SAFE_DIGITS ? (cell)strtoll(number.start, NULL, 10)
                                        : strtold(number.start, NULL);
}

cell parse_cell(struct parser *parser)
{
    struct span number;
    if (skip_unless(parser, JSON_NUMBER) || !json_read_number(parser->json, &number))
        return NAN;
    return cell_of(number);
}

void parse_flag(struct parser *parser, void *target)
{
    if (!skip_unless(parser, JSON_BOOLEAN))
        json_read_boolean(parser->json, target);
}

void parse_real(struct parser *parser, void *target)
{
    if (!skip_unless(parser, JSON_NUMBER))
        json_read_real(parser->json, target);
}

void parse_address(struct parser *parser, void *target)
{
    cell value = parse_cell(parser);
    if (value >= 0)
        *(uint64_t *)target = value < 0x1p64L ? (uint64_t)value : UINT64_MAX;
}

void parse_text(struct parser *parser, void *target)
{
    struct span text;
    bool is_read = json_peek(parser->json) == JSON_NUMBER
                       ? json_read_number(parser->json, &text)
                       : !skip_unless(parser, JSON_STRING) && json_read_string(parser->json, &text);
    if (is_read)
        *(text_id *)target = string_table_intern(&parser->profile->texts, text);
}

static void parse_column_item(struct parser *parser, void *column)
{
    struct span number;
    column_push(column, json_read_number(parser->json, &number) ? cell_of(number) : NAN);
}

void parse_column(struct parser *parser, void *target)
{
    struct column column = { 0 };
    struct slab slab;
    if (!read_array_reference(parser, &slab))
        parse_array(parser, parse_column_item, &column);
    else if (slab_is_json(slab))
        parse_array_slab(parser, slab, parse_column_item, &column);
    else
        slab_read_numbers(slab, &column);

    column_free(target);
    *(struct column *)target = column;
}

static void parse_texts_item(struct parser *parser, void *target)
{
    id_list *texts = target;
    text_id text = NO_STRING;
    parse_text(parser, &text);
    ARRAY_PUSH(*texts, text);
}

void parse_texts(struct parser *parser, void *target)
{
    parse_array(parser, parse_texts_item, target);
}
