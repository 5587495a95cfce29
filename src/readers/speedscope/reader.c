/* From the JSON to paths, weights and moments. */
#include "speedscope.h"

#include <math.h>

static enum certainty recognise(struct span start)
{
    static const char *const schema[] = { "$schema", NULL };
    static const char *const profiles[] = { "profiles", NULL };
    static const char *const shared[] = { "shared", NULL };
    static const char *const keys_of_firefox[] = { "meta", "libs", "threads", NULL };
    if (json_has_any_key(start, schema) && span_contains(start, "speedscope.app"))
        return CERTAINTY_SIGNATURE;

    /* Either part can be longer than the start. */
    bool has_data = span_contains(start, "\"samples\"") || span_contains(start, "\"events\"") ||
                    span_contains(start, "\"weights\"") || span_contains(start, "\"startValue\"");
    return certain_if((json_has_any_key(start, profiles) && has_data) ||
                          (json_has_any_key(start, shared) && span_contains(start, "\"frames\"") &&
                           !json_has_any_key(start, keys_of_firefox)),
                      CERTAINTY_SIGNATURE);
}

static void read_each(struct speedscope *file, void (*read_item)(struct speedscope *file))
{
    if (json_enter_array(file->json))
        while (json_next_item(file->json))
            read_item(file);
}

static string_id read_text(struct speedscope *file)
{
    struct span text;
    return json_read_string(file->json, &text) ? builder_string(file->builder, text) : NO_STRING;
}

/* speedscope takes a number in quotes too, so some writers have them. */
static double read_value(struct json_reader *json)
{
    double value = 0;
    struct span text;
    if (json_peek(json) != JSON_STRING) {
        json_read_real(json, &value);
    } else if (json_read_string(json, &text)) {
        char *end;
        value = strtod(text.start, &end);
        if (*end || end == text.start || !isfinite(value))
            json_fail(json, "expected a number but found a string; copy or record it again");
    }
    return value;
}

static uint32_t read_frame_number(struct json_reader *json)
{
    int64_t number = -1;
    json_read_integer(json, &number);
    return number >= 0 && number < NO_ID ? (uint32_t)number : NO_ID;
}

/* py-spy has a frame for each line, so a function is a name in a file. */
static void read_frame(struct speedscope *file)
{
    struct function function = { 0 };
    int64_t line = 0;
    struct span key;
    for (bool is_object = json_enter_object(file->json);
         is_object && json_next_key(file->json, &key);) {
        if (span_equals(key, "name"))
            function.name = read_text(file);
        else if (span_equals(key, "file"))
            function.module = read_text(file);
        else if (span_equals(key, "line"))
            json_read_integer(file->json, &line);
        else
            json_skip(file->json);
    }
    struct frame frame = { builder_function(file->builder, function), function.module,
                           line > 0 && line <= INT32_MAX ? (uint32_t)line : 0 };
    ARRAY_PUSH(file->locations, builder_location(file->builder, frame));
}

static void read_shared(struct speedscope *file)
{
    if (!json_enter_object(file->json))
        return;
    for (struct span key; json_next_key(file->json, &key);) {
        if (span_equals(key, "frames"))
            read_each(file, read_frame);
        else
            json_skip(file->json);
    }
}

static path_id extend_path(struct speedscope *file, path_id path, uint32_t frame)
{
    return id_map_number(&file->paths, (uint64_t)path << 32 | frame);
}

static void read_sample(struct speedscope *file)
{
    path_id path = 0;
    size_t depth = 0;
    struct error error;
    for (bool is_list = json_enter_array(file->json); is_list && json_next_item(file->json);) {
        path = extend_path(file, path, read_frame_number(file->json));
        if (!check_stack_depth(++depth, &error))
            json_fail(file->json, "%s", error.message);
    }
    if (!json_has_stopped(file->json))
        ARRAY_PUSH(ARRAY_LAST(file->profiles).paths, path);
}

static void read_weight(struct speedscope *file)
{
    double weight = read_value(file->json);
    if (weight < 0)
        json_fail(file->json, "a sample has a negative weight; copy or record it again");
    ARRAY_PUSH(ARRAY_LAST(file->profiles).weights, weight);
}

static void read_event(struct speedscope *file)
{
    struct json_reader *json = file->json;
    char type = '\0';
    uint32_t frame = NO_ID;
    double at = NAN;
    struct span key;
    for (bool is_object = json_enter_object(json); is_object && json_next_key(json, &key);) {
        struct span text;
        if (span_equals(key, "at"))
            at = read_value(json);
        else if (span_equals(key, "frame"))
            frame = read_frame_number(json);
        else if (!span_equals(key, "type"))
            json_skip(json);
        else if (json_read_string(json, &text) && text.length == 1)
            type = text.start[0];
    }
    if ((type != 'O' && type != 'C') || isnan(at))
        json_fail(json, "an event lacks its 'at', or the type O or C; copy or record it again");
    if (json_has_stopped(json))
        return;

    struct speedscope_profile *profile = &ARRAY_LAST(file->profiles);
    path_id path = profile->moments.count > 0 ? ARRAY_LAST(profile->moments).path : 0;
    if (type == 'C' && (path == 0 || path_frame(file, path) != frame))
        file->faults[FAULT_WRONG_CLOSE]++;
    if (type == 'O')
        path = extend_path(file, path, frame);
    else if (path != 0)
        path = path_parent(file, path);
    ARRAY_PUSH(profile->moments, (struct moment){ at, path });
}

static void read_profile(struct speedscope *file)
{
    if (!json_enter_object(file->json))
        return;
    ARRAY_PUSH(file->profiles, (struct speedscope_profile){ 0 });
    struct speedscope_profile *profile = &ARRAY_LAST(file->profiles);
    for (struct span key; json_next_key(file->json, &key);) {
        if (span_equals(key, "name"))
            profile->name = read_text(file);
        else if (span_equals(key, "unit"))
            profile->unit = read_text(file);
        else if (span_equals(key, "startValue"))
            profile->start = read_value(file->json);
        else if (span_equals(key, "endValue"))
            profile->end = read_value(file->json);
        else if (span_equals(key, "samples"))
            read_each(file, read_sample);
        else if (span_equals(key, "weights"))
            read_each(file, read_weight);
        else if (span_equals(key, "events"))
            read_each(file, read_event);
        else
            json_skip(file->json);
    }
}

static bool read_file(struct input *input, struct builder *builder, struct error *error)
{
    struct speedscope file = { .json = json_reader_open(input), .builder = builder };
    struct span key;
    for (bool is_object = json_enter_object(file.json);
         is_object && json_next_key(file.json, &key);) {
        if (span_equals(key, "shared"))
            read_shared(&file);
        else if (span_equals(key, "profiles"))
            read_each(&file, read_profile);
        else
            json_skip(file.json);
    }
    file.is_cut_off = json_has_stopped(file.json);
    bool is_read = json_reader_close(file.json, error) && speedscope_import(&file, error);

    ARRAY_EACH (profile, file.profiles) {
        ARRAY_FREE(profile->paths);
        ARRAY_FREE(profile->weights);
        ARRAY_FREE(profile->moments);
    }
    ARRAY_FREE(file.profiles);
    ARRAY_FREE(file.locations);
    id_map_free(&file.paths);
    return is_read;
}

const struct reader speedscope_reader = {
    .name = "speedscope",
    .recognise = recognise,
    .read = read_file,
};
