/* Where and when objects were allocated, which a snapshot tells if tracking was on. */
#include "snapshot.h"

void snapshot_read_functions(struct snapshot *snapshot)
{
    if (!layout_enter_table(snapshot, TABLE_FUNCTIONS))
        return;
    struct row row = { 0 };
    while (layout_read_row(snapshot, TABLE_FUNCTIONS, &row)) {
        int64_t line = row.values[COLUMN_LINE];
        struct script_function function = {
            .name = string_index_of(row.values[COLUMN_NAME]),
            .script = string_index_of(row.values[COLUMN_SCRIPT]),
            .line = line > 0 && line <= INT32_MAX ? (uint32_t)line : 0,
        };
        ARRAY_PUSH(snapshot->functions, function);
    }
}

/* An array of calls that has been entered. */
struct level {
    uint32_t caller;
    uint32_t call;   /* the one being read */
    size_t position; /* of its next column */
};

/* True if the cell was an array of callees, which has then been entered. */
static bool read_call_cell(struct snapshot *snapshot, struct level *level)
{
    if (level->position == 0) {
        level->call = (uint32_t)snapshot->calls.count;
        ARRAY_PUSH(snapshot->calls, (struct call){ .caller = level->caller });
    }
    const struct layout *layout = &snapshot->layout;
    enum column column = layout->columns[TABLE_CALLS].items[level->position];
    level->position = (level->position + 1) % layout->columns[TABLE_CALLS].count;
    if (column == COLUMN_CHILDREN)
        return json_enter_array(snapshot->json);

    int64_t *value = &snapshot->calls.items[level->call].row.values[column];
    if (layout_read_cell(snapshot->json, value) && *value < 0)
        json_fail(snapshot->json, "an allocation stack has a negative number; take the snapshot "
                                  "again");
    return false;
}

void snapshot_read_calls(struct snapshot *snapshot)
{
    if (!layout_enter_table(snapshot, TABLE_CALLS))
        return;
    ARRAY(struct level) levels = { 0 };
    ARRAY_PUSH(levels, (struct level){ .caller = NO_ID });
    while (levels.count > 0) {
        struct level level = ARRAY_LAST(levels);
        if (level.position == 0 ? !json_next_item(snapshot->json)
                                : json_has_stopped(snapshot->json)) {
            levels.count--;
            continue;
        }
        bool has_descended = read_call_cell(snapshot, &level);
        ARRAY_LAST(levels) = level;
        if (has_descended)
            ARRAY_PUSH(levels, (struct level){ .caller = level.call });
    }
    ARRAY_FREE(levels);
}

void snapshot_read_samples(struct snapshot *snapshot)
{
    if (!layout_enter_table(snapshot, TABLE_SAMPLES))
        return;
    struct row row = { 0 };
    int64_t last_time = 0;
    int64_t last_id = 0;
    while (layout_read_row(snapshot, TABLE_SAMPLES, &row)) {
        int64_t time = row.values[COLUMN_TIME];
        if (time < last_time || time >= COST_LIMIT / NANOSECONDS_PER_MICROSECOND ||
            row.values[COLUMN_ID] < last_id) {
            snapshot->faults[FAULT_SAMPLE]++;
            continue;
        }
        last_time = time;
        last_id = row.values[COLUMN_ID];
        ARRAY_PUSH(snapshot->samples,
                   (struct id_sample){ time * NANOSECONDS_PER_MICROSECOND, (uint64_t)last_id });
    }
}

/* That of the first sample which reaches the id; -1 if none does. */
static instant time_of_id(const struct snapshot *snapshot, uint64_t id)
{
    size_t low = 0;
    size_t high = snapshot->samples.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (snapshot->samples.items[middle].last_id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < snapshot->samples.count ? snapshot->samples.items[low].time : -1;
}

void snapshot_date_objects(struct snapshot *snapshot)
{
    /* The clock starts at the first sample, so one alone tells no time. */
    if (snapshot->samples.count == 0 || ARRAY_LAST(snapshot->samples).time == 0)
        return;
    builder_extend(snapshot->builder, ARRAY_LAST(snapshot->samples).time + 1);

    /* Objects on V8's heap get odd ids in order of age. Even ids are the embedder's. */
    ARRAY_EACH (id, snapshot->graph->address)
        ARRAY_PUSH(snapshot->graph->allocated_at, *id % 2 ? time_of_id(snapshot, *id) : -1);
}

static location_id locate(struct snapshot *snapshot, const struct call *call)
{
    struct builder *builder = snapshot->builder;
    uint64_t index = (uint64_t)call->row.values[COLUMN_FUNCTION];
    struct function function = { 0 };
    uint32_t line = 0;
    if (index < snapshot->functions.count) {
        const struct script_function *known = &snapshot->functions.items[index];
        function.name = snapshot_string(snapshot, known->name);
        function.module = snapshot_string(snapshot, known->script);
        if (function.name == NO_STRING && known->name < snapshot->strings.count)
            function.name = builder_string(builder, span_of("(anonymous)"));
        line = known->line;
    } else {
        snapshot->faults[FAULT_FUNCTION]++;
    }
    struct frame frame = { builder_function(builder, function), function.module, line };
    return builder_location(builder, frame);
}

static void add_live_bytes(struct snapshot *snapshot, const struct id_map *site_of_call)
{
    metric_id live = builder_add_metric(snapshot->builder, "live", UNIT_BYTES, METRIC_LEAK);
    for (object_id object = 0; object < snapshot->node_call.count; object++) {
        uint32_t call = snapshot->node_call.items[object];
        if (call == 0)
            continue;
        site_id site = id_map_get(site_of_call, call);
        if (site == NO_ID)
            snapshot->faults[FAULT_CALL]++;
        else
            builder_add_cost(snapshot->builder, live, site, snapshot->graph->size.items[object]);
    }
}

void snapshot_add_allocations(struct snapshot *snapshot)
{
    if (snapshot->calls.count == 0)
        return;
    struct builder *builder = snapshot->builder;
    metric_id allocated = builder_add_metric(builder, "allocated", UNIT_BYTES, METRIC_SUM);
    metric_id allocations = builder_add_metric(builder, "allocations", UNIT_COUNT, METRIC_SUM);

    id_list stacks = { 0 };
    struct id_map site_of_call = { 0 };
    ARRAY_EACH (call, snapshot->calls) {
        /* The call at the top is no function, but V8's "(root)". */
        stack_id stack = EMPTY_STACK;
        if (call->caller < stacks.count)
            stack = builder_stack(builder, stacks.items[call->caller], locate(snapshot, call));
        ARRAY_PUSH(stacks, stack);

        site_id site = builder_site(builder, (struct site){ .stack = stack, .type = NO_ID });
        id_map_set(&site_of_call, (uint64_t)call->row.values[COLUMN_ID], site);
        builder_add_cost(builder, allocated, site, call->row.values[COLUMN_SIZE]);
        builder_add_cost(builder, allocations, site, call->row.values[COLUMN_COUNT]);
    }
    add_live_bytes(snapshot, &site_of_call);
    ARRAY_FREE(stacks);
    id_map_free(&site_of_call);
}
