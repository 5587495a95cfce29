/* From inclusive doubles to metrics of exact self costs. */
#include "database.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* What may be left of a number after subtracting its own parts, relative to it. */
#define DOUBLE_NOISE 1e-13
#define SIX_DIGIT_NOISE 2e-5

/* A relative change below this is less than one in a number's sixth digit. */
#define SIXTH_DIGIT 1e-6

static const char LEAKED[] = "Bytes Leaked";

quantity_id database_quantity(struct database *database, string_id name)
{
    quantity_id id = id_map_row(&database->quantity_of_name, name);
    if (id == database->quantities.count)
        ARRAY_PUSH(database->quantities, (struct quantity){ .name = name });
    return id;
}

static bool is_worth_adding(struct database *database, double value)
{
    bool is_usable = isfinite(value) && value >= 0;
    database->unusable_values += !is_usable;
    return is_usable && value > 0;
}

void database_add_inclusive(struct database *database, struct context_value value)
{
    if (is_worth_adding(database, value.value))
        ARRAY_PUSH(database->unsettled, value);
}

void database_add_self(struct database *database, struct context_value value)
{
    if (!is_worth_adding(database, value.value))
        return;
    site_id site = database_site(database, value.context, value.track);
    struct quantity *quantity = &database->quantities.items[value.quantity];
    ARRAY_EXTEND(quantity->by_site, (size_t)site + 1, 0);
    quantity->by_site.items[site] += value.value;
}

static void add_to_context(struct context *contexts, context_id id, double amount)
{
    if (id == NO_ID)
        return;
    contexts[id].self += amount;
    contexts[contexts[id].frame_context].frame_self += amount;
}

static void clear_context(struct context *contexts, context_id id)
{
    if (id != NO_ID)
        contexts[id].self = contexts[contexts[id].frame_context].frame_self = 0;
}

/*
 * A frame costs its value less those of the frames it calls, and its lines share that. Subtracting
 * line by line alone would add up every upward rounding: a frame of 10 with two lines of 5.1 costs
 * 10, as 5.1 and 4.9. Leaves each context's cost in `self`, and returns their sum.
 */
static double find_costs(struct context *contexts, const struct context_value *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        add_to_context(contexts, values[i].context, values[i].value);
        add_to_context(contexts, contexts[values[i].context].parent, -values[i].value);
    }

    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        struct context *context = &contexts[values[i].context];
        double *frame_self = &contexts[context->frame_context].frame_self;
        context->self = MIN(context->self, *frame_self);
        if (context->self <= values[i].value * DOUBLE_NOISE)
            context->self = 0;
        *frame_self -= context->self;
        sum += context->self;
    }
    return sum;
}

/*
 * The values of one track and quantity, children first. Rounded children can exceed their parent,
 * and so the costs the stored total; the excess comes off contexts that are too large to tell.
 */
static void settle_tree(struct database *database, const struct context_value *values, size_t count)
{
    struct context *contexts = database->contexts.items;
    double sum = find_costs(contexts, values, count);
    double excess = values[count - 1].context == ROOT_CONTEXT ? sum - values[count - 1].value : 0;
    if (excess < sum * SIXTH_DIGIT)
        excess = 0;

    for (size_t i = count; i-- > 0;) {
        struct context_value cost = values[i];
        cost.value = contexts[cost.context].self;
        contexts[cost.context].self = 0;
        if (excess <= values[i].value * SIX_DIGIT_NOISE) {
            double trimmed = MIN(excess, cost.value);
            cost.value -= trimmed;
            excess -= trimmed;
        }
        database_add_self(database, cost);
    }

    for (size_t i = 0; i < count; i++) {
        clear_context(contexts, values[i].context);
        clear_context(contexts, contexts[values[i].context].parent);
    }
}

static int compare_trees(const struct context_value *left, const struct context_value *right)
{
    return left->track != right->track ? COMPARE(left->track, right->track)
                                       : COMPARE(left->quantity, right->quantity);
}

static int compare_values(const void *left_item, const void *right_item)
{
    const struct context_value *left = left_item;
    const struct context_value *right = right_item;
    int order = compare_trees(left, right);
    return order != 0 ? order : COMPARE(right->context, left->context);
}

void database_settle(struct database *database)
{
    ARRAY_SORT(database->unsettled, compare_values);
    const struct context_value *values = database->unsettled.items;
    size_t count = database->unsettled.count;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && compare_trees(&values[start], &values[end]) == 0)
            end++;
        settle_tree(database, values + start, end - start);
    }
    database->unsettled.count = 0;
}

static quantity_id find_quantity(struct database *database, const char *name)
{
    return id_map_get(&database->quantity_of_name,
                      builder_string(database->builder, span_of(name)));
}

/* Where leaks are left to a formula. A free is charged to the context that allocated. */
static void derive_leaks(struct database *database)
{
    quantity_id allocated_id = find_quantity(database, "Bytes Allocated");
    quantity_id freed_id = find_quantity(database, "Bytes Freed");
    if (allocated_id == NO_ID || freed_id == NO_ID)
        return;

    quantity_id id =
        database_quantity(database, builder_string(database->builder, span_of(LEAKED)));
    struct quantity *leaked = &database->quantities.items[id];
    const struct quantity *allocated = &database->quantities.items[allocated_id];
    const struct quantity *freed = &database->quantities.items[freed_id];
    if (leaked->by_site.count > 0)
        return;
    for (size_t site = 0; site < allocated->by_site.count; site++) {
        double gone = site < freed->by_site.count ? freed->by_site.items[site] : 0;
        ARRAY_PUSH(leaked->by_site, MAX(allocated->by_site.items[site] - gone, 0));
    }
}

/* A database states units only in the names of its metrics. */
static struct unit unit_in_name(const char *name)
{
    static const struct {
        const char *mark;
        struct unit unit;
    } marks[] = {
        { "(sec)", { "seconds", 9 } },     { "(s)", { "seconds", 9 } },
        { "(ms)", { "milliseconds", 6 } }, { "(usec)", { "microseconds", 0 } },
        { "(us)", { "microseconds", 0 } }, { "(ns)", { "nanoseconds", 0 } },
        { "(B)", { "bytes", 0 } },         { "Bytes ", { "bytes", 0 } },
    };
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(name, marks[i].mark))
            return marks[i].unit;
    return UNIT_COUNT;
}

/* Fractions get decimals, and a huge total gives them up. False if it still does not fit. */
static bool choose_decimals(const struct quantity *quantity, struct unit *unit)
{
    enum {
        FRACTION_DECIMALS = 6
    };
    double total = 0;
    ARRAY_EACH (value, quantity->by_site) {
        total += *value;
        if (fabs(*value - round(*value)) > *value * 1e-9)
            unit->decimals = MAX(unit->decimals, FRACTION_DECIMALS);
    }
    while (total * pow(10, unit->decimals) >= (double)COST_LIMIT)
        if (unit->decimals-- == 0)
            return false;
    return true;
}

static void add_metric(struct builder *builder, const struct quantity *quantity)
{
    const char *name = builder_text(builder, quantity->name);
    struct unit unit = unit_in_name(name);
    if (!choose_decimals(quantity, &unit)) {
        builder_note_overflow(builder);
        return;
    }

    enum metric_kind kind = strcmp(name, LEAKED) == 0 ? METRIC_LEAK : METRIC_SUM;
    metric_id metric = builder_add_metric(builder, name, unit, kind);
    int64_t *costs = builder_costs(builder, metric);
    double scale = pow(10, unit.decimals);
    for (size_t site = 0; site < quantity->by_site.count; site++)
        costs[site] = llround(quantity->by_site.items[site] * scale);
}

void database_add_metrics(struct database *database)
{
    database_settle(database);
    derive_leaks(database);
    ARRAY_EACH (quantity, database->quantities) {
        if (quantity->by_site.count > 0)
            add_metric(database->builder, quantity);
        ARRAY_FREE(quantity->by_site);
    }
    if (database->unusable_values > 0)
        builder_warn_incomplete(database->builder,
                                "values that are negative or no numbers are left out (%" PRIu64
                                " of them)",
                                database->unusable_values);
}
