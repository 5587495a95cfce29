#include "table.h"

#include "analysis/comparison.h"

#include <assert.h>
#include <string.h>

void table_write(const struct export_job *job, const struct table *table)
{
    static void (*const writers[])(const struct export_job *, const struct table *) = {
        [FORMAT_TEXT] = table_write_text,
        [FORMAT_MARKDOWN] = table_write_markdown,
        [FORMAT_JSON] = table_write_json,
        [FORMAT_CSV] = table_write_csv,
    };
    assert(job->options->format < COUNT_OF(writers));
    writers[job->options->format](job, table);
}

void table_start(struct table_cursor *cursor, const struct export_job *job,
                 const struct table *table)
{
    *cursor = (struct table_cursor){
        .job = job,
        .table = table,
        .cells = NEW_ARRAY(struct cell, table->column_count),
        .fields = NEW_ARRAY(struct field, table->column_count),
    };
    for (size_t i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        const char *title = job->audience == FOR_PEOPLE ? column->heading : column->key;
        if (table->name_heading && text_equals(title, NAME_HEADING))
            title = table->name_heading;
        if (title && (!column->is_for_diffs || trace_base(job->analysis->trace)) &&
            (!column->is_signature || job->analysis->labels.has_signatures))
            cursor->fields[cursor->count++] = (struct field){
                .title = title, .is_number = column->type != COLUMN_TEXT, .column = i
            };
    }
}

void table_finish(struct table_cursor *cursor)
{
    free(cursor->cells);
    free(cursor->fields);
}

/* "" where there is no whole. */
static struct amount_text format_exact_percent(int64_t part, int64_t whole)
{
    struct amount_text result = { "" };
    if (whole != 0)
        snprintf(result.text, sizeof result.text, "%.6g",
                 100.0 * (double)part / (double)amount_magnitude(whole));
    return result;
}

static struct amount_text format_number(const struct export_job *job, const struct column *column,
                                        struct cell cell)
{
    enum column_type type = column->type;
    int64_t number = cell.number;
    bool is_exact = job->audience == FOR_PROGRAMS;
    if (type == COLUMN_SHARE || type == COLUMN_PART) {
        int64_t whole = type == COLUMN_PART ? cell.whole : analysis_whole(job->analysis);
        return is_exact ? format_exact_percent(number, whole) : format_percent(number, whole);
    }
    if (type == COLUMN_CHANGE && !is_exact)
        return comparison_format(job->analysis, job->analysis->metric, number);
    if (column->is_change && !is_exact && trace_base(job->analysis->trace))
        return format_change(type == COLUMN_BYTES ? &UNIT_BYTES : &UNIT_COUNT, number);
    if (type == COLUMN_READING)
        return (is_exact ? counter_format_exact : counter_format)(column->counter, cell.reading);
    if (type == COLUMN_IDENTIFIER)
        return format_exact(&UNIT_COUNT, number);
    if (type == COLUMN_INTEGER)
        return is_exact ? format_exact(&UNIT_COUNT, number) : format_count(number);

    if (type == COLUMN_POSITION)
        return is_exact ? format_exact(column->axis, number)
                        : format_position(column->axis, number, column->step);

    const struct unit *unit =
        type == COLUMN_BYTES ? &UNIT_BYTES : &analysis_metric(job->analysis)->unit;
    return is_exact ? format_exact(unit, number) : format_amount(unit, number);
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
        if (field->is_number && !cell.is_unknown)
            field->digits = format_number(cursor->job, &table->columns[field->column], cell);

        const char *value = field->is_number ? field->digits.text : cell.text;
        field->value = !cell.is_unknown && *value ? value : NULL;
    }
    return true;
}
