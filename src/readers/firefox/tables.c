#include "parser.h"

enum {
    POSITION_LIMIT = 32
};

struct table {
    const struct field *fields;
    void *target;

    /* Gecko's rows may precede their schema, so they are gathered by position. */
    struct column at_position[POSITION_LIMIT];
    const struct field *field_at_position[POSITION_LIMIT];
    size_t row_count;
    bool has_schema;
};

static struct column *column_of(const struct table *table, const struct field *field)
{
    return (struct column *)((char *)table->target + field->offset);
}

static void parse_schema_member(struct parser *parser, struct span key, void *target)
{
    struct table *table = target;
    const struct field *field = field_find(table->fields, key);
    int64_t position;
    if (!field || field->parse != parse_column)
        json_skip(parser->json);
    else if (json_read_integer(parser->json, &position) && position >= 0 &&
             position < POSITION_LIMIT && !table->field_at_position[position])
        table->field_at_position[position] = field;
    else
        json_fail(parser->json, "a schema gives '%s' no usable position; record the file again",
                  field->key);
}

static void parse_data_row(struct parser *parser, void *target)
{
    struct table *table = target;
    size_t row = table->row_count++;
    if (!json_enter_array(parser->json))
        return;

    for (size_t position = 0; json_next_item(parser->json); position++) {
        if (position < POSITION_LIMIT &&
            (!table->has_schema || table->field_at_position[position])) {
            column_pad(&table->at_position[position], row);
            column_push(&table->at_position[position], parse_cell(parser));
        } else {
            json_skip(parser->json);
        }
    }
}

static void parse_table_member(struct parser *parser, struct span key, void *target)
{
    struct table *table = target;
    if (span_equals(key, "schema")) {
        parse_members(parser, parse_schema_member, table);
        table->has_schema = parser->profile->is_gecko = true;
    } else if (span_equals(key, "data")) {
        parse_array(parser, parse_data_row, table);
    } else {
        parse_field(parser, table->fields, key, table->target);
    }
}

void parse_table(struct parser *parser, const struct field *fields, void *target)
{
    struct table table = { .fields = fields, .target = target };
    parse_members(parser, parse_table_member, &table);
    if (table.row_count > 0 && !table.has_schema)
        json_fail(parser->json, "a table has data but no schema; record the file again");

    for (size_t position = 0; position < POSITION_LIMIT; position++) {
        const struct field *field = table.field_at_position[position];
        struct column *gathered = &table.at_position[position];
        if (field) {
            column_pad(gathered, table.row_count);
            column_free(column_of(&table, field));
            *column_of(&table, field) = *gathered;
        } else {
            column_free(gathered);
        }
    }

    /* After a cut, a column that never came would be taken for one that the writer left out. */
    void (*finish)(struct column *) = json_has_stopped(parser->json) ? column_free : column_trim;
    for (const struct field *field = fields; field->key; field++)
        if (field->parse == parse_column)
            finish(column_of(&table, field));
}

struct written_rows {
    struct rows rows;
    struct column time_deltas;
    double length; /* negative when not given */
};

static void add_up_time_deltas(struct written_rows *written)
{
    cell time = 0;
    for (size_t row = written->rows.time.count; row < written->time_deltas.count; row++) {
        cell delta = column_get(&written->time_deltas, row);
        time += isnan(delta) ? 0 : delta;
        column_push(&written->rows.time, (double)time);
    }
    column_trim(&written->rows.time);
    column_free(&written->time_deltas);
}

static void count_rows(struct parser *parser, struct written_rows *written)
{
    struct rows *rows = &written->rows;
    size_t count = MAX(rows->stack.count, rows->time.count);
    bool is_short = written->length > (double)count;
    if (written->length >= 0 && !is_short)
        count = (size_t)written->length;

    const struct column *const columns[] = { &rows->stack, &rows->time, &rows->weight,
                                             &rows->address };
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        is_short |= columns[i]->count > 0 && columns[i]->count < count;
    if (is_short)
        json_fail(parser->json, "a column is shorter than its table; record the file again");
    rows->count = count;
}

void parse_rows(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "stack", offsetof(struct written_rows, rows.stack), .parse = parse_column },
        { "time", offsetof(struct written_rows, rows.time), .parse = parse_column },
        { "timeDeltas", offsetof(struct written_rows, time_deltas), .parse = parse_column },
        { "weight", offsetof(struct written_rows, rows.weight), .parse = parse_column },
        { "duration", offsetof(struct written_rows, rows.weight), .parse = parse_column },
        { "count", offsetof(struct written_rows, rows.weight), .parse = parse_column },
        { "threadCPUDelta", offsetof(struct written_rows, rows.cpu), .parse = parse_column },
        { "memoryAddress", offsetof(struct written_rows, rows.address), .parse = parse_column },
        { "threadId", offsetof(struct written_rows, rows.acting_thread), .parse = parse_column },
        { "weightType", offsetof(struct written_rows, rows.weight_type), .parse = parse_text },
        { "length", offsetof(struct written_rows, length), .parse = parse_real },
        { 0 },
    };
    struct written_rows written = { .length = -1 };
    parse_table(parser, fields, &written);
    add_up_time_deltas(&written);
    count_rows(parser, &written);

    rows_free(target);
    *(struct rows *)target = written.rows;
}
