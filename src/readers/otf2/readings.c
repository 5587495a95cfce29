/* Readings become a metric if they can be charged to stacks, and otherwise counters. */
#include "archive.h"

#include <inttypes.h>
#include <math.h>

enum {
    FRACTION_DECIMALS = 6
};

static struct unit unit_of(const struct archive *archive, const struct readings *readings,
                           int decimals)
{
    string_id name = archive_string(archive, readings->member.fields[MEMBER_UNIT]);
    return unit_spelt(builder_text(archive->builder, name), decimals);
}

static int64_t exponent_of(const struct readings *readings)
{
    return (int64_t)readings->member.fields[MEMBER_EXPONENT];
}

static long double scale_of(const struct readings *readings)
{
    return powl((long double)readings->member.fields[MEMBER_BASE],
                (long double)exponent_of(readings));
}

static long double value_at(const struct readings *readings, size_t index)
{
    union counter_value value = readings->all.items[index].value;
    if (readings->type == COUNTER_REAL)
        return value.as_real;
    return readings->type == COUNTER_SIGNED ? (long double)value.as_signed
                                            : (long double)value.as_unsigned;
}

/* What was spent since the reading before, unscaled. */
static long double increase_at(const struct readings *readings, size_t index)
{
    if (readings->member.fields[MEMBER_MODE] == MEMBER_INCREMENT)
        return value_at(readings, index);
    return index == 0 ? 0 : value_at(readings, index) - value_at(readings, index - 1);
}

/* In the member's unit. Not finite for a gauge, which may be labelled a total although it falls. */
static long double total_of(const struct readings *readings)
{
    if (readings->member.fields[MEMBER_MODE] == MEMBER_GAUGE)
        return NAN;
    long double total = 0;
    for (size_t i = 0; i < readings->all.count; i++) {
        long double increase = increase_at(readings, i);
        if (increase < 0)
            return NAN;
        total += increase;
    }
    return total * scale_of(readings);
}

/* As many as the readings have, while the total fits. */
static int decimals_of(const struct readings *readings, long double total)
{
    int64_t exponent = CLAMP(exponent_of(readings), -MOST_DECIMALS, 0);
    int decimals = (int)-exponent;
    if (readings->type == COUNTER_REAL)
        decimals = MIN(decimals + FRACTION_DECIMALS, MOST_DECIMALS);
    while (decimals > 0 && total * powl(10, decimals) >= (long double)COST_LIMIT / 2)
        decimals--;
    return decimals;
}

static void charge_readings(struct archive *archive, struct readings *readings, metric_id metric)
{
    int decimals = builder_trace(archive->builder)->metrics.items[metric].unit.decimals;
    long double scale = scale_of(readings) * powl(10, decimals);
    const struct reading *all = readings->all.items;
    for (size_t i = 0; i < readings->all.count; i++) {
        struct activity activity = {
            .site = all[i].site,
            .metric = metric,
            .from = all[i > 0 ? i - 1 : 0].time,
            .to = all[i].time,
            .amount = llroundl(increase_at(readings, i) * scale),
        };
        if (activity.site != NO_ID && activity.amount != 0)
            sample_log_add(archive->log, archive->builder, activity);
    }
    ARRAY_FREE(readings->all);
}

/* Takes the synchronous readings of one name: all of them are charged, or none. */
static void add_metric(struct archive *archive, struct readings *first, size_t count)
{
    long double total = 0;
    for (size_t i = 0; i < count; i++)
        total += total_of(&first[i]);
    if (!isfinite(total) || total >= (long double)COST_LIMIT / 2)
        return;

    struct builder *builder = archive->builder;
    const char *given = builder_text(builder, first->name);
    bool is_taken = !*given || trace_find_metric(builder_trace(builder), given) != NO_ID;
    char *name = is_taken ? string_format("metric %s", given) : string_copy(given);
    struct unit unit = unit_of(archive, first, decimals_of(first, total));
    metric_id metric = builder_add_metric(builder, name, unit, METRIC_SUM);
    builder_time_metric(builder, metric, TIMED_BY_RANGE);
    free(name);
    for (size_t i = 0; i < count; i++)
        charge_readings(archive, &first[i], metric);
}

static int compare_readings(const void *left_readings, const void *right_readings)
{
    const struct readings *left = left_readings;
    const struct readings *right = right_readings;
    if (left->name != right->name)
        return COMPARE(left->name, right->name);
    if (left->is_synchronous != right->is_synchronous)
        return COMPARE(left->is_synchronous, right->is_synchronous);
    return COMPARE(left->location, right->location);
}

void archive_add_metrics(struct archive *archive)
{
    ARRAY_SORT(archive->readings, compare_readings);
    struct readings *all = archive->readings.items;
    for (size_t first = 0, end = 0; first < archive->readings.count; first = end) {
        while (end < archive->readings.count && all[end].name == all[first].name &&
               all[end].is_synchronous == all[first].is_synchronous)
            end++;
        if (all[first].is_synchronous)
            add_metric(archive, &all[first], end - first);
    }
}

static char *describe_location(const struct archive *archive, uint64_t id)
{
    const uint64_t *location = archive_find(archive, RECORD_LOCATION, id).fields;
    if (!location)
        return string_format("location %" PRIu64, id);
    const char *group = archive_name(archive, RECORD_GROUP, location[LOCATION_GROUP]);
    if (location[LOCATION_TYPE] == LOCATION_METRIC)
        return string_copy(group);
    return string_format("%s, %s", group, archive_name(archive, RECORD_LOCATION, id));
}

/* The host, process or thread that the readings describe. */
static char *describe_scope(const struct archive *archive, const struct readings *readings)
{
    const uint64_t *instance = readings->instance.fields;
    switch (instance ? instance[INSTANCE_SCOPE_KIND] : SCOPE_OTHER) {
    case SCOPE_HOST:
        return string_copy(archive_name(archive, RECORD_HOST, instance[INSTANCE_SCOPE]));
    case SCOPE_GROUP:
        return string_copy(archive_name(archive, RECORD_GROUP, instance[INSTANCE_SCOPE]));
    case SCOPE_LOCATION:
        return describe_location(archive, instance[INSTANCE_SCOPE]);
    default:
        return describe_location(archive, readings->location);
    }
}

/* Counts one more use of a name, and returns how many there are now. */
static uint32_t count_use(struct id_map *uses, string_id name)
{
    uint32_t before = id_map_get(uses, name);
    uint32_t count = before == NO_ID ? 1 : before + 1;
    id_map_set(uses, name, count);
    return count;
}

static char *scoped_name(struct archive *archive, const struct readings *readings,
                         struct id_map *uses)
{
    struct builder *builder = archive->builder;
    char *scope = describe_scope(archive, readings);
    char *name = string_format("%s (%s)", builder_text(builder, readings->name), scope);
    free(scope);
    uint32_t number = count_use(uses, builder_string(builder, span_of(name)));
    if (number > 1)
        string_replace(&name, string_format("%s %" PRIu32, name, number));
    return name;
}

static void add_counter(struct archive *archive, const struct readings *readings, const char *name,
                        instant origin)
{
    bool is_scaled = exponent_of(readings) != 0;
    long double scale = scale_of(readings);
    struct counter *counter =
        builder_add_counter(archive->builder, name, unit_of(archive, readings, 0),
                            is_scaled ? COUNTER_REAL : readings->type);
    for (size_t i = 0; i < readings->all.count; i++) {
        struct reading reading = readings->all.items[i];
        if (is_scaled)
            reading.value.as_real = (double)(value_at(readings, i) * scale);
        counter_add_sample(counter, MAX(reading.time - origin, 0), reading.value);
    }
}

void archive_add_counters(struct archive *archive, instant origin)
{
    struct id_map uses = { 0 };
    struct id_map scoped_uses = { 0 };
    ARRAY_EACH (readings, archive->readings)
        if (readings->all.count > 0)
            count_use(&uses, readings->name);

    ARRAY_EACH (readings, archive->readings) {
        if (readings->all.count == 0)
            continue;
        char *name = id_map_get(&uses, readings->name) > 1 || readings->name == NO_STRING
                         ? scoped_name(archive, readings, &scoped_uses)
                         : string_copy(builder_text(archive->builder, readings->name));
        add_counter(archive, readings, name, origin);
        free(name);
    }
    id_map_free(&uses);
    id_map_free(&scoped_uses);
}
