#include "table.h"

#include "model/naming/call_site.h"

#include <inttypes.h>
#include <string.h>

void table_write(const struct export_job *job, const struct table *table)
{
    job->options->format->write_table(job, table);
}

/* Adds no field for a column that the audience does not get, or that the trace leaves empty. */
static void add_field(struct table_cursor *cursor, size_t index)
{
    const struct export_job *job = cursor->job;
    const struct column *column = &cursor->table->columns[index];
    const char *title = job->audience == FOR_PEOPLE ? column->heading : column->key;
    if (text_equals(title, NAME_HEADING))
        title = cursor->table->name_heading;
    if (title && (!column->is_for_diffs || trace_base(job->result->trace)) &&
        (!column->is_for_dumps || trace_has(job->result->trace, HAS_OBJECTS)) &&
        (!column->is_signature || job->result->labels->has_signatures) &&
        (column->type != COLUMN_ADDRESS || trace_has_nameless_calls(job->result->trace)))
        cursor->fields[cursor->count++] =
            (struct field){ .title = title,
                            .is_number =
                                column->type != COLUMN_TEXT && column->type != COLUMN_ADDRESS,
                            .column = index };
}

struct table_cursor table_start(const struct export_job *job, const struct table *table)
{
    struct table_cursor cursor = {
        .job = job,
        .table = table,
        .cells = NEW_ARRAY(struct cell, table->column_count),
        .fields = NEW_ARRAY(struct field, table->column_count),
    };
    bool are_texts_last = job->audience == FOR_PEOPLE;
    for (size_t i = 0; i < table->column_count; i++)
        if (!are_texts_last || table->columns[i].type != COLUMN_TEXT)
            add_field(&cursor, i);
    for (size_t i = 0; i < table->column_count && are_texts_last; i++)
        if (table->columns[i].type == COLUMN_TEXT)
            add_field(&cursor, i);
    return cursor;
}

void table_finish(struct table_cursor *cursor)
{
    free(cursor->cells);
    free(cursor->fields);
}

/* "" where there is no whole. */
static struct amount_text format_exact_percent(int64_t part, int64_t whole)
{
    struct amount_text outcome = { "" };
    if (whole != 0)
        snprintf(outcome.text, sizeof outcome.text, "%.6g",
                 100.0 * (double)part / (double)amount_magnitude(whole));
    return outcome;
}

static const struct unit *unit_of_column(const struct export_job *job, const struct column *column)
{
    switch (column->type) {
    case COLUMN_AMOUNT:
        return &result_metric(job->result)->unit;
    case COLUMN_BYTES:
        return &UNIT_BYTES;
    case COLUMN_POSITION:
        return column->axis;
    default:
        return &UNIT_COUNT;
    }
}

static struct amount_text format_number(const struct export_job *job, const struct column *column,
                                        struct cell cell)
{
    enum column_type type = column->type;
    int64_t number = cell.number;
    bool is_exact = job->audience == FOR_PROGRAMS;
    if (type == COLUMN_SHARE || type == COLUMN_PART) {
        int64_t whole = type == COLUMN_PART ? cell.whole : result_whole(job->result);
        return is_exact ? format_exact_percent(number, whole) : format_percent(number, whole);
    }
    if (type == COLUMN_ADDRESS) {
        struct amount_text address;
        snprintf(address.text, sizeof address.text, "0x%" PRIx64, (uint64_t)number);
        return address;
    }
    if (type == COLUMN_READING)
        return (is_exact ? counter_format_exact : counter_format)(column->counter, cell.reading);

    const struct unit *unit = unit_of_column(job, column);
    if (is_exact || type == COLUMN_IDENTIFIER)
        return format_exact(unit, number);
    if (column->is_change && trace_base(job->result->trace))
        return format_change(unit, number);
    if (type == COLUMN_POSITION)
        return format_position(unit, number, column->step);
    return type == COLUMN_INTEGER ? format_count(number) : format_amount(unit, number);
}

bool table_next(struct table_cursor *cursor)
{
    const struct table *table = cursor->table;
    if (cursor->rows_read == table->row_count || !export_is_wanted(cursor->job))
        return false;

    struct cell *cells = memset(cursor->cells, 0, table->column_count * sizeof *cells);
    table->read_row(cursor->job, table->rows, cursor->rows_read++, cells);
    for (struct field *field = cursor->fields; field < cursor->fields + cursor->count; field++) {
        struct cell cell = cells[field->column];
        bool is_text = table->columns[field->column].type == COLUMN_TEXT;
        if (!is_text && !cell.is_unknown)
            field->digits = format_number(cursor->job, &table->columns[field->column], cell);

        const char *value = is_text ? cell.text : field->digits.text;
        field->value = !cell.is_unknown && *value ? value : NULL;
    }
    return true;
}
