/* Our own format, stackdive-counters(5). */
#include "../words.h"
#include "counters.h"
#include "lines.h"
#include "model/joining/combine.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    NEWEST_VERSION = 1
};

static enum certainty recognise(struct span start)
{
    return certain_if(span_starts_with(span_trim(start), COUNTERS_SIGNATURE), CERTAINTY_SIGNATURE);
}

static bool take_value(struct span *text, enum counter_type type, union counter_value *value)
{
    struct span word = take_first_word(text);
    char *digits = span_copy(word);
    char *end;
    errno = 0;
    if (type == COUNTER_REAL)
        value->as_real = strtod(digits, &end);
    else if (type == COUNTER_SIGNED)
        value->as_signed = strtoll(digits, &end, 10);
    else
        value->as_unsigned = strtoull(digits, &end, 10);

    bool is_number = word.length > 0 && end == digits + word.length &&
                     (errno == 0 || type == COUNTER_REAL) &&
                     (type != COUNTER_UNSIGNED || digits[0] != '-');
    free(digits);
    return is_number;
}

static bool take_count(struct span *text, int64_t *count)
{
    return word_to_number(take_first_word(text), count) && *count < COST_LIMIT;
}

/* A counter keeps its place even if its line is bad, since entries go by number. */
static const char *read_declaration(struct builder *builder, struct span fields)
{
    struct span type = take_first_word(&fields);
    struct span unit = take_first_word(&fields);
    struct span style = take_first_word(&fields);
    char *unit_name = span_copy(unit);
    char *name = span_copy(span_trim(fields));
    string_replace(&name, trace_unused_counter_name(builder_trace(builder), name));
    struct counter *counter =
        builder_add_counter(builder, name, unit_named(unit_name, 0), COUNTER_REAL);
    free(unit_name);
    free(name);

    counter->is_points = span_equals(style, "points");
    if (span_equals(type, "int") || span_equals(type, "uint"))
        counter->type = span_equals(type, "int") ? COUNTER_SIGNED : COUNTER_UNSIGNED;
    bool is_sound = (counter->type != COUNTER_REAL || span_equals(type, "double")) &&
                    (counter->is_points || span_equals(style, "line")) &&
                    span_trim(fields).length > 0;
    return is_sound ? NULL : "a counter needs a type, a unit, line or points, and a name";
}

static const char *read_entry(struct builder *builder, struct span fields)
{
    int64_t index;
    instant time;
    if (!take_count(&fields, &index) || !take_count(&fields, &time))
        return "not a line of a counter file";
    if ((uint64_t)index >= builder_trace(builder)->counters.count)
        return "a value of a counter that is not declared";

    struct counter *counter = builder_counter(builder, (size_t)index);
    union counter_value value;
    if (!take_value(&fields, counter->type, &value) || span_trim(fields).length > 0)
        return "a value that is no number of its counter's type";
    if (time < counter->last_sample)
        return "the time runs backwards";
    counter_add_sample(counter, time, value);
    return NULL;
}

static const char *read_totals(struct builder *builder, struct span fields)
{
    for (size_t i = 0; i < builder_trace(builder)->counters.count; i++) {
        struct counter *counter = builder_counter(builder, i);
        int64_t count;
        instant time;
        if (!take_count(&fields, &count) || !take_count(&fields, &time))
            return "a last line without a count and a time for each counter";
        if (counter->runs.count > 0) {
            counter->sample_count = MAX(counter->sample_count, (uint64_t)count);
            counter->last_sample = MAX(counter->last_sample, time);
        }
    }
    return NULL;
}

/* Returns what is wrong with the line, or NULL. */
static const char *read_line(struct counter_reader *reader, struct span line)
{
    struct span fields = line;
    struct span keyword = take_first_word(&fields);
    if (span_equals(keyword, "counter"))
        return read_declaration(reader->builder, fields);
    if (span_equals(keyword, "live") || span_equals(keyword, "done")) {
        reader->is_done = span_equals(keyword, "done");
        return read_totals(reader->builder, fields);
    }

    if (span_equals(keyword, "command"))
        builder_set_command(reader->builder, span_copy(span_trim(fields)));
    else if (span_equals(keyword, "alone"))
        reader->stands_alone = true;
    else if (keyword.length > 0 && keyword.start[0] != '#')
        return read_entry(reader->builder, line);
    return NULL;
}

static bool read_version(struct input *input, struct error *error)
{
    struct span line = span_of("");
    while (line.length == 0 && input_next_line(input, &line))
        line = span_trim(line);

    if (span_contains(line, "\r"))
        return error_set(error, "its lines end in CR alone; convert them with tr '\\r' '\\n'");

    int64_t version;
    struct span fields = span_skip(line, strlen(COUNTERS_SIGNATURE));
    if (!recognise(line) || !take_count(&fields, &version) || version == 0)
        return error_set(error, "it does not start like a counter file; record it again");
    if (version > NEWEST_VERSION)
        return error_set(error,
                         "it has version %" PRId64 " of the counter format, and the newest that "
                         "this stackdive reads is %d; update stackdive",
                         version, NEWEST_VERSION);
    return true;
}

bool counter_reader_take(struct counter_reader *reader, struct span line, bool is_whole,
                         struct error *error)
{
    reader->line++;
    line = span_trim(span_skip_byte_order_mark(line));
    if (span_starts_with(line, COUNTERS_SIGNATURE))
        return error_set(error,
                         "line %" PRIu64
                         ": a second counter file starts here; open the original files instead",
                         reader->line);
    bool may_be_cut = !is_whole && !span_starts_with(line, "done");
    const char *problem = may_be_cut ? NULL : read_line(reader, line);
    if (problem)
        damage_note(&reader->damage, reader->line, problem);
    return builder_trace(reader->builder)->counters.count <= RECORDED_COUNTER_LIMIT ||
           error_set(error, "it has more than the limit of %d counters; record fewer",
                     RECORDED_COUNTER_LIMIT);
}

void counter_reader_finish(struct counter_reader *reader)
{
    struct builder *builder = reader->builder;
    damage_report(&reader->damage, builder);
    if (!reader->is_done)
        builder_warn_incomplete(builder, COUNTERS_UNFINISHED);

    /* There are no stacks, but every trace has a metric. */
    builder_add_metric(builder, "stacks", UNIT_COUNT, METRIC_SUM);
    ARRAY_EACH (counter, builder_trace(builder)->counters)
        builder_extend(builder, counter->last_sample + 1);
}

bool counters_read(struct input *input, struct builder *builder, bool *stands_alone,
                   struct error *error)
{
    if (!read_version(input, error))
        return false;

    struct counter_reader reader = { .builder = builder, .line = input->line };
    for (struct span line; input_next_line(input, &line);)
        if (!counter_reader_take(&reader, line, !input->has_partial_line, error))
            return false;
    counter_reader_finish(&reader);
    input->has_partial_line = false;
    *stands_alone = reader.stands_alone;
    return input_check(input, error);
}

static bool read_counters(struct input *input, struct builder *builder, struct error *error)
{
    bool stands_alone;
    return counters_read(input, builder, &stands_alone, error);
}

const struct reader counters_reader = {
    .name = "counters",
    .recognise = recognise,
    .read = read_counters,
};
