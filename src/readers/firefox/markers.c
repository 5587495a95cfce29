/* Gecko records allocations as markers. All other markers are passed over. */
#include "parser.h"

enum {
    MARKER_CELLS = 8
};

enum payload_type {
    PAYLOAD_UNTOLD,
    PAYLOAD_JS,
    PAYLOAD_NATIVE,
    PAYLOAD_OTHER,
};

struct marker {
    cell address;
    double size;
    double stack;
    double acting_thread;
    double cells[MARKER_CELLS]; /* one is the time, but the schema may come later */
    double time;
    size_t sequence;
    enum payload_type type;
};

struct markers {
    ARRAY(struct marker) allocations;
    double time_position;
};

static void parse_type(struct parser *parser, void *target)
{
    struct span name = span_of("");
    if (!skip_unless(parser, JSON_STRING))
        json_read_string(parser->json, &name);
    *(enum payload_type *)target = span_equals(name, "JS allocation")       ? PAYLOAD_JS
                                   : span_equals(name, "Native allocation") ? PAYLOAD_NATIVE
                                                                            : PAYLOAD_OTHER;
}

static void parse_memory_address(struct parser *parser, void *target)
{
    *(cell *)target = parse_cell(parser);
}

/* A backtrace looks like a thread with one sample. */
static void parse_backtrace_samples(struct parser *parser, void *target)
{
    if (skip_unless(parser, JSON_OBJECT))
        return;
    struct rows samples = { 0 };
    parse_rows(parser, &samples);
    *(double *)target = (double)column_get(&samples.stack, 0);
    rows_free(&samples);
}

static void parse_backtrace(struct parser *parser, void *target)
{
    static const struct field fields[] = { { "samples", 0, .parse = parse_backtrace_samples },
                                           { 0 } };
    if (!skip_unless(parser, JSON_OBJECT))
        parse_object(parser, fields, target);
}

static void parse_payload_member(struct parser *parser, struct span key, void *target)
{
    static const struct field fields[] = {
        { "type", offsetof(struct marker, type), .parse = parse_type },
        { "size", offsetof(struct marker, size), .parse = parse_real },
        { "memoryAddress", offsetof(struct marker, address), .parse = parse_memory_address },
        { "threadId", offsetof(struct marker, acting_thread), .parse = parse_real },
        { "stack", offsetof(struct marker, stack), .parse = parse_backtrace },
        { 0 },
    };
    struct marker *marker = target;
    if (marker->type == PAYLOAD_OTHER)
        json_skip(parser->json);
    else
        parse_field(parser, fields, key, marker);
}

static void parse_marker(struct parser *parser, void *target)
{
    /* A processed profile has bare payloads here, and its allocations in tables of their own. */
    if (skip_unless(parser, JSON_ARRAY))
        return;

    struct markers *markers = target;
    struct marker marker = { .address = NAN, .stack = NAN, .acting_thread = NAN };
    json_enter_array(parser->json);
    for (size_t position = 0; json_next_item(parser->json); position++) {
        if (json_peek(parser->json) == JSON_OBJECT)
            parse_members(parser, parse_payload_member, &marker);
        else if (position < MARKER_CELLS)
            marker.cells[position] = (double)parse_cell(parser);
        else
            json_skip(parser->json);
    }
    marker.sequence = markers->allocations.count;
    if (marker.type == PAYLOAD_JS || marker.type == PAYLOAD_NATIVE)
        ARRAY_PUSH(markers->allocations, marker);
}

static const struct field schema_fields[] = {
    { "startTime", 0, .parse = parse_real },
    { "time", 0, .parse = parse_real },
    { 0 },
};

static int compare_markers(const void *left_item, const void *right_item)
{
    const struct marker *left = left_item, *right = right_item;
    int order = COMPARE(left->time, right->time);
    return order != 0 ? order : COMPARE(left->sequence, right->sequence);
}

static void add_allocations(struct markers *markers, struct thread *thread)
{
    ARRAY_EACH (marker, markers->allocations) {
        double time = marker->cells[(size_t)markers->time_position];
        marker->time = isnan(time) ? 0 : time;
    }
    ARRAY_SORT(markers->allocations, compare_markers);

    ARRAY_EACH (marker, markers->allocations) {
        struct rows *rows =
            marker->type == PAYLOAD_JS ? &thread->js_allocations : &thread->native_allocations;
        column_push(&rows->stack, marker->stack);
        column_push(&rows->time, marker->time);
        column_push(&rows->weight, marker->size);
        column_push(&rows->address, marker->address);
        column_push(&rows->acting_thread, marker->acting_thread);
        rows->count++;
    }
}

void parse_markers(struct parser *parser, void *target)
{
    static const struct field fields[] = {
        { "schema", offsetof(struct markers, time_position), .members = schema_fields },
        { "data", 0, .each = parse_marker },
        { 0 },
    };
    bool is_processed = parser->profile->processes.items[0]->processed_version > 0;
    if (is_processed || json_peek(parser->json) != JSON_OBJECT) {
        json_skip(parser->json);
        return;
    }

    struct markers markers = { .time_position = -1 };
    parse_object(parser, fields, &markers);
    if (markers.allocations.count > 0 &&
        (markers.time_position < 0 || markers.time_position >= MARKER_CELLS))
        json_fail(parser->json, "the schema of the markers has no time; record the file again");
    if (!json_has_stopped(parser->json))
        add_allocations(&markers, target);
    ARRAY_FREE(markers.allocations);
}
