/* Gecko records allocations as markers. All other markers are passed over. */
#include "layout.h"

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
    if (json_peek(parser->json) == JSON_STRING)
        json_read_string(parser->json, &name);
    else
        json_skip(parser->json);
    *(enum payload_type *)target = span_equals(name, "JS allocation")       ? PAYLOAD_JS
                                   : span_equals(name, "Native allocation") ? PAYLOAD_NATIVE
                                                                            : PAYLOAD_OTHER;
}

static void parse_memory_address(struct parser *parser, void *target)
{
    *(cell *)target = parse_cell(parser);
}

/* A backtrace looks like a thread with one sample. */
static void parse_backtrace_member(struct parser *parser, struct span key, void *target)
{
    if (!span_equals(key, "samples") || json_peek(parser->json) != JSON_OBJECT) {
        json_skip(parser->json);
        return;
    }
    struct rows samples = { 0 };
    parse_rows(parser, &samples);
    *(double *)target = (double)column_get(&samples.stack, 0);
    rows_free(&samples);
}

static void parse_backtrace(struct parser *parser, void *target)
{
    if (json_peek(parser->json) == JSON_OBJECT)
        parse_members(parser, parse_backtrace_member, target);
    else
        json_skip(parser->json);
}

static void parse_payload_member(struct parser *parser, struct span key, void *target)
{
    static const struct field fields[] = {
        { "type", parse_type, offsetof(struct marker, type) },
        { "size", parse_real, offsetof(struct marker, size) },
        { "memoryAddress", parse_memory_address, offsetof(struct marker, address) },
        { "threadId", parse_real, offsetof(struct marker, acting_thread) },
        { "stack", parse_backtrace, offsetof(struct marker, stack) },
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
    if (json_peek(parser->json) != JSON_ARRAY) {
        json_skip(parser->json);
        return;
    }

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

static void parse_marker_data(struct parser *parser, void *markers)
{
    parse_array(parser, parse_marker, markers);
}

static void parse_marker_schema(struct parser *parser, void *time_position)
{
    static const struct field fields[] = {
        { "startTime", parse_real, 0 },
        { "time", parse_real, 0 },
        { 0 },
    };
    parse_object(parser, fields, time_position);
}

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
        { "schema", parse_marker_schema, offsetof(struct markers, time_position) },
        { "data", parse_marker_data, 0 },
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
