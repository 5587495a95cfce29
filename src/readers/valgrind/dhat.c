/* The JSON of Valgrind's DHAT and of dhat-rs: one "program point" for each distinct stack. */
#include "frame_label.h"
#include "io/json_reader.h"

#include <inttypes.h>

enum {
    NEWEST_FILE_VERSION = 2
};

enum quantity {
    QUANTITY_BYTES,
    QUANTITY_BLOCKS,
    QUANTITY_TIME,
};

/* `mb` and `mbk` are left out: the stacks' maxima are at different moments, and do not add. */
static const struct field {
    const char *key;
    const char *metric;
    enum quantity quantity;
    enum metric_kind kind;
} fields[] = {
    { "tb", "allocated", QUANTITY_BYTES, METRIC_SUM },
    { "tbk", "allocations", QUANTITY_BLOCKS, METRIC_SUM },
    { "eb", "leaked", QUANTITY_BYTES, METRIC_LEAK },
    { "gb", "peak", QUANTITY_BYTES, METRIC_PEAK },
    { "ebk", "leaked_blocks", QUANTITY_BLOCKS, METRIC_LEAK },
    { "gbk", "peak_blocks", QUANTITY_BLOCKS, METRIC_PEAK },
    { "rb", "read", QUANTITY_BYTES, METRIC_SUM },
    { "wb", "written", QUANTITY_BYTES, METRIC_SUM },
    { "tl", "lifetime", QUANTITY_TIME, METRIC_SUM },
};

/* What file version 1 calls things. */
static const struct {
    const char *former;
    const char *present;
} renamed_keys[] = {
    { "aps", "pps" }, { "ei", "te" }, { "fb", "eb" }, { "fbk", "ebk" }, { "tli", "tl" },
};

struct point {
    int64_t values[COUNT_OF(fields)];
    size_t frames_end; /* its frames, innermost first, follow those of the point before */
};

struct dhat {
    struct json_reader *json;
    struct builder *builder;
    int64_t version;
    int64_t process;
    int64_t end_time;
    char *mode;
    char *bytes_unit; /* NULL for bytes */
    char *time_unit;

    bool has_field[COUNT_OF(fields)];
    bool has_point_list;
    ARRAY(struct point) points;
    ARRAY(int64_t) frames;
    ARRAY(location_id) locations; /* by the file's frame number */
};

static enum certainty recognise(struct span start)
{
    static const char *const keys[] = { "dhatFileVersion", "pps", "ftbl", "bklt", NULL };
    return certain_if(json_has_any_key(start, keys), CERTAINTY_SIGNATURE);
}

static bool next_key(struct dhat *reader, struct span *key)
{
    if (!json_next_key(reader->json, key))
        return false;
    for (size_t i = 0; i < COUNT_OF(renamed_keys); i++)
        if (span_equals(*key, renamed_keys[i].former))
            *key = span_of(renamed_keys[i].present);
    return true;
}

static void read_each(struct dhat *reader, void (*read_item)(struct dhat *reader))
{
    if (json_enter_array(reader->json))
        while (json_next_item(reader->json))
            read_item(reader);
}

static void read_frame_number(struct dhat *reader)
{
    int64_t number;
    if (json_read_integer(reader->json, &number))
        ARRAY_PUSH(reader->frames, number);
}

static void read_point(struct dhat *reader)
{
    struct point point = { 0 };
    if (!json_enter_object(reader->json))
        return;

    for (struct span key; next_key(reader, &key);) {
        size_t field = 0;
        while (field < COUNT_OF(fields) && !span_equals(key, fields[field].key))
            field++;

        if (field < COUNT_OF(fields))
            reader->has_field[field] |= json_read_integer(reader->json, &point.values[field]);
        else if (span_equals(key, "fs"))
            read_each(reader, read_frame_number);
        else
            json_skip(reader->json);
    }
    point.frames_end = reader->frames.count;
    if (!json_has_stopped(reader->json))
        ARRAY_PUSH(reader->points, point);
}

static void read_frame_label(struct dhat *reader)
{
    struct span label = span_of("");
    if (json_read_string(reader->json, &label) || !json_has_stopped(reader->json))
        ARRAY_PUSH(reader->locations, frame_label_read(reader->builder, label));
}

/* The caller frees it. NULL if the value is no string. */
static char *read_text(struct dhat *reader)
{
    struct span text;
    return json_read_string(reader->json, &text) ? span_copy(text) : NULL;
}

static void read_member(struct dhat *reader, struct span key)
{
    reader->has_point_list |= span_equals(key, "pps");
    if (span_equals(key, "pps"))
        read_each(reader, read_point);
    else if (span_equals(key, "ftbl"))
        read_each(reader, read_frame_label);
    else if (span_equals(key, "dhatFileVersion"))
        json_read_integer(reader->json, &reader->version);
    else if (span_equals(key, "pid"))
        json_read_integer(reader->json, &reader->process);
    else if (span_equals(key, "te"))
        json_read_integer(reader->json, &reader->end_time);
    else if (span_equals(key, "cmd"))
        builder_set_command(reader->builder, read_text(reader));
    else if (span_equals(key, "mode"))
        string_replace(&reader->mode, read_text(reader));
    else if (span_equals(key, "bsu"))
        string_replace(&reader->bytes_unit, read_text(reader));
    else if (span_equals(key, "tu"))
        string_replace(&reader->time_unit, read_text(reader));
    else
        json_skip(reader->json);
}

static bool counts_microseconds(const struct dhat *reader)
{
    return text_equals(reader->time_unit, "µs") || text_equals(reader->time_unit, "us");
}

static struct unit unit_of(const struct dhat *reader, enum quantity quantity)
{
    if (quantity == QUANTITY_TIME)
        return unit_named(counts_microseconds(reader) ? "microseconds" : "instructions", 0);
    if (quantity == QUANTITY_BLOCKS)
        return UNIT_COUNT;
    return reader->bytes_unit ? unit_named(reader->bytes_unit, 0) : UNIT_BYTES;
}

/* Outside the heap modes, the two totals mean something else. */
static const char *name_of(const struct dhat *reader, size_t field)
{
    static const char *const copying[] = { "copied", "copies" };
    static const char *const ad_hoc[] = { "weight", "events" };
    struct span mode = span_of(reader->mode ? reader->mode : "");
    if (field < COUNT_OF(copying) && span_ends_with(mode, "copy"))
        return copying[field];
    if (field < COUNT_OF(ad_hoc) && span_ends_with(mode, "ad-hoc"))
        return ad_hoc[field];
    return fields[field].metric;
}

/* The names come last, so a file that is cut off has stacks without some of them. */
static bool build_stack(struct dhat *reader, size_t point, stack_id *stack, struct error *error)
{
    size_t first = point > 0 ? reader->points.items[point - 1].frames_end : 0;
    *stack = EMPTY_STACK;
    for (size_t i = reader->points.items[point].frames_end; i-- > first;) {
        int64_t number = reader->frames.items[i];
        bool is_defined = number >= 0 && (uint64_t)number < reader->locations.count;
        if (!is_defined && !json_has_stopped(reader->json))
            return error_set(error,
                             "entry %zu of pps names frame %" PRId64
                             ", which ftbl lacks; record it again",
                             point, number);
        if (number != 0)
            *stack = builder_stack(reader->builder, *stack,
                                   is_defined ? reader->locations.items[number]
                                              : frame_label_read(reader->builder, span_of("")));
    }
    return true;
}

static bool build(struct dhat *reader, struct error *error)
{
    if (!reader->has_point_list && !json_has_stopped(reader->json))
        return error_set(
            error,
            "it lacks pps, the list of stacks of DHAT's file versions up to %d; record it again",
            NEWEST_FILE_VERSION);

    struct builder *builder = reader->builder;
    metric_id metrics[COUNT_OF(fields)];
    for (size_t field = 0; field < COUNT_OF(fields); field++)
        metrics[field] =
            field == 0 || reader->has_field[field]
                ? builder_add_metric(builder, name_of(reader, field),
                                     unit_of(reader, fields[field].quantity), fields[field].kind)
                : NO_ID;
    builder_prefer_metric(builder, metrics[0]);
    builder_add_track(builder, (struct track){ .process = reader->process });

    for (size_t point = 0; point < reader->points.count; point++) {
        stack_id stack;
        if (!build_stack(reader, point, &stack, error))
            return false;
        site_id site = builder_site(builder, (struct site){ .stack = stack, .type = NO_ID });
        for (size_t field = 0; field < COUNT_OF(fields); field++)
            if (metrics[field] != NO_ID)
                builder_add_cost(builder, metrics[field], site,
                                 reader->points.items[point].values[field]);
    }

    int64_t instants_per_tick = counts_microseconds(reader) ? NANOSECONDS_PER_MICROSECOND : 1;
    builder_extend(builder,
                   CLAMP(reader->end_time, 0, COST_LIMIT / instants_per_tick) * instants_per_tick);
    if (!counts_microseconds(reader))
        builder_set_axis(builder, unit_of(reader, QUANTITY_TIME));
    if (reader->version > NEWEST_FILE_VERSION)
        builder_warn(builder, "it has DHAT file version %" PRId64 ", and is read as version %d",
                     reader->version, NEWEST_FILE_VERSION);
    return true;
}

static bool read_dhat(struct input *input, struct builder *builder, struct error *error)
{
    struct dhat reader = { .json = json_reader_open(input),
                           .builder = builder,
                           .process = NO_PROCESS };
    if (json_enter_object(reader.json))
        for (struct span key; next_key(&reader, &key);)
            read_member(&reader, key);

    bool is_built = build(&reader, error);
    bool is_parsed = json_reader_close(reader.json, error);
    free(reader.mode);
    free(reader.bytes_unit);
    free(reader.time_unit);
    ARRAY_FREE(reader.points);
    ARRAY_FREE(reader.frames);
    ARRAY_FREE(reader.locations);
    return is_built && is_parsed;
}

const struct reader dhat_reader = {
    .name = "dhat",
    .recognise = recognise,
    .read = read_dhat,
};
