#include "analysis/reports/line_costs.h"

typedef uint32_t line_set_id;

#define NO_LINES ((line_set_id)0)

/* The distinct lines that a stack passes through: an earlier set and one more. */
struct line_set {
    line_set_id earlier;
    uint32_t line;
    int64_t total;
};

struct line_sets {
    ARRAY(struct line_set) all;
    struct id_map extensions; /* from a set and a line to a set */
};

static line_set_id extend(struct line_sets *sets, line_set_id earlier, uint32_t line)
{
    uint64_t key = (uint64_t)earlier << 32 | line;
    line_set_id extended = id_map_get(&sets->extensions, key);
    if (extended != NO_ID)
        return extended;

    line_set_id holder = earlier;
    while (holder != NO_LINES && sets->all.items[holder].line != line)
        holder = sets->all.items[holder].earlier;
    extended = holder != NO_LINES ? earlier : (line_set_id)sets->all.count;
    if (holder == NO_LINES)
        ARRAY_PUSH(sets->all, (struct line_set){ .earlier = earlier, .line = line });
    id_map_set(&sets->extensions, key, extended);
    return extended;
}

static line_set_id *find_sets_of_stacks(struct line_sets *sets, const struct site_table *sites,
                                        string_id file)
{
    const struct trace *trace = sites->trace;
    line_set_id *set_of_stack = NEW_ARRAY(line_set_id, sites->stack_count);
    for (stack_id id = EMPTY_STACK + 1; id < sites->stack_count; id++) {
        const struct location *location = &trace->locations.items[sites->stacks[id].location];
        const struct frame *frames = &trace->frames.items[location->first_frame];
        set_of_stack[id] = set_of_stack[sites->stacks[id].parent];
        for (uint32_t i = 0; i < location->frame_count; i++)
            if (frames[i].file == file)
                set_of_stack[id] = extend(sets, set_of_stack[id], frames[i].line);
    }
    return set_of_stack;
}

static void charge_line(struct line_costs *costs, uint32_t line, int64_t amount)
{
    uint32_t index = id_map_row(&costs->index_of_line, line);
    if (index == costs->totals.count)
        ARRAY_PUSH(costs->totals, 0);
    costs->totals.items[index] += amount;
}

struct line_costs line_costs_of(const struct result *result, string_id file)
{
    const struct site_table *sites = result->sites;
    struct line_sets sets = { 0 };
    ARRAY_PUSH(sets.all, (struct line_set){ 0 });
    line_set_id *set_of_stack = find_sets_of_stacks(&sets, sites, file);

    struct site_column column = result_column(result, result->metric);
    for (site_id site = 0; site < sites->count; site++)
        if (tree_holds_slot(result->tree, result->top, result->tree->shape->slot_of_site[site]))
            sets.all.items[set_of_stack[sites->items[site].stack]].total +=
                site_column_cost(column, site);
    free(set_of_stack);

    struct line_costs costs = { 0 };
    for (size_t id = sets.all.count - 1; id != NO_LINES; id--) {
        struct line_set set = sets.all.items[id];
        sets.all.items[set.earlier].total += set.total;
        charge_line(&costs, set.line, set.total);
    }
    ARRAY_FREE(sets.all);
    id_map_free(&sets.extensions);
    return costs;
}

void line_costs_free(struct line_costs *costs)
{
    id_map_free(&costs->index_of_line);
    ARRAY_FREE(costs->totals);
}

int64_t line_cost(const struct line_costs *costs, uint32_t line)
{
    uint32_t index = id_map_get(&costs->index_of_line, line);
    return index == NO_ID ? 0 : costs->totals.items[index];
}
