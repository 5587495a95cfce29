/* Each profile is a track, and each kind of unit a metric. */
#include "model/logs/sample_log.h"
#include "speedscope.h"

#include <math.h>

enum {
    FRACTION_DECIMALS = 6
};

enum quantity {
    QUANTITY_TIME,
    QUANTITY_BYTES,
    QUANTITY_PLAIN,
    QUANTITY_UNKNOWN,
};

struct import {
    struct speedscope *file;
    struct builder *builder;
    id_list stacks; /* by path */
    struct sample_log *log;
    metric_id metrics[QUANTITY_UNKNOWN];

    /* Of the current profile. */
    track_id track;
    enum quantity quantity;
    long double scale; /* from its values to costs */
};

static struct unit unit_of(const struct import *import, const struct speedscope_profile *profile)
{
    return unit_named(builder_text(import->builder, profile->unit), 0);
}

static enum quantity quantity_of(const struct import *import,
                                 const struct speedscope_profile *profile)
{
    struct unit unit = unit_of(import, profile);
    if (unit_is_time(&unit))
        return QUANTITY_TIME;
    if (unit_is_bytes(&unit))
        return QUANTITY_BYTES;
    return text_equals(unit.name, "none") ? QUANTITY_PLAIN : QUANTITY_UNKNOWN;
}

static bool has_fractions(const struct speedscope_profile *profile)
{
    ARRAY_EACH (weight, profile->weights)
        if (*weight > floor(*weight))
            return true;
    ARRAY_EACH (moment, profile->moments)
        if (moment->at > floor(moment->at))
            return true;
    return false;
}

static void add_metric(struct import *import, enum quantity quantity)
{
    static const char *const names[] = { "time", "bytes", "count" };
    static const struct unit *const units[] = { &UNIT_NANOSECONDS, &UNIT_BYTES, &UNIT_COUNT };
    struct unit unit = *units[quantity];
    bool is_used = false;
    ARRAY_EACH (profile, import->file->profiles) {
        if (quantity_of(import, profile) != quantity)
            continue;
        is_used = true;
        if (quantity != QUANTITY_TIME && has_fractions(profile))
            unit.decimals = FRACTION_DECIMALS;
    }
    if (is_used)
        import->metrics[quantity] =
            builder_add_metric(import->builder, names[quantity], unit, METRIC_SUM);
}

/* A file that is cut off may lack its frames, which then have no names. */
static void add_stacks(struct import *import)
{
    struct speedscope *file = import->file;
    struct builder *builder = import->builder;
    ARRAY_PUSH(import->stacks, EMPTY_STACK);
    for (path_id path = 1; path <= file->paths.entries.count; path++) {
        uint32_t frame = path_frame(file, path);
        bool is_known = frame < file->locations.count;
        file->faults[FAULT_UNKNOWN_FRAME] += !is_known && !file->is_cut_off;
        location_id location =
            is_known
                ? file->locations.items[frame]
                : builder_location(builder, (struct frame){ .function = builder_function(
                                                                builder, (struct function){ 0 }) });
        stack_id parent = import->stacks.items[path_parent(file, path)];
        ARRAY_PUSH(import->stacks, builder_stack(builder, parent, location));
    }
}

static int64_t scaled(const struct import *import, long double value)
{
    long double amount = roundl(value * import->scale);
    if (fabsl(amount) < COST_LIMIT)
        return (int64_t)amount;
    builder_note_overflow(import->builder);
    return 0;
}

/* Only an axis of time is kept. */
static void charge(const struct import *import, path_id path, int64_t from, int64_t to)
{
    struct builder *builder = import->builder;
    metric_id metric = import->metrics[import->quantity];
    site_id site =
        builder_site(builder, (struct site){ import->stacks.items[path], import->track, NO_ID });
    if (import->quantity == QUANTITY_TIME)
        sample_log_add(import->log, builder,
                       (struct activity){ site, metric, from, to, to - from });
    else
        builder_add_cost(builder, metric, site, to - from);
}

/* Positions are rounded rather than weights, so that the errors do not add up. */
static void add_samples(const struct import *import, const struct speedscope_profile *profile)
{
    struct speedscope *file = import->file;
    file->faults[FAULT_UNEQUAL_LISTS] +=
        profile->paths.count != profile->weights.count && !file->is_cut_off;
    int64_t start = import->quantity == QUANTITY_TIME ? scaled(import, profile->start) : 0;
    long double sum = 0;
    for (size_t i = 0; i < MIN(profile->paths.count, profile->weights.count); i++) {
        int64_t from = start + scaled(import, sum);
        sum += profile->weights.items[i];
        charge(import, profile->paths.items[i], from, start + scaled(import, sum));
    }
}

/* Where nothing is open, nothing counts. */
static void add_events(const struct import *import, const struct speedscope_profile *profile)
{
    struct speedscope *file = import->file;
    int64_t clock = INT64_MIN;
    path_id open = 0;
    ARRAY_EACH (moment, profile->moments) {
        int64_t at = scaled(import, moment->at);
        file->faults[FAULT_BACKWARDS] += at < clock;
        if (open != 0 && at > clock)
            charge(import, open, clock, at);
        clock = MAX(clock, at);
        open = moment->path;
    }
    if (open != 0 && !file->is_cut_off) {
        file->faults[FAULT_LEFT_OPEN]++;
        charge(import, open, clock, MAX(clock, scaled(import, profile->end)));
    }
}

static bool add_profile(struct import *import, const struct speedscope_profile *profile,
                        struct error *error)
{
    const struct trace *trace = builder_trace(import->builder);
    struct unit unit = unit_of(import, profile);
    import->quantity = quantity_of(import, profile);
    if (import->quantity == QUANTITY_UNKNOWN)
        return (import->file->is_cut_off && profile->unit == NO_STRING) ||
               error_set(error,
                         "profile %zu has the unit '%s', which is not 'none', 'bytes' or one from "
                         "'nanoseconds' to 'seconds'; correct it in the file",
                         trace->tracks.count + 1, unit.name);

    import->scale =
        import->quantity == QUANTITY_TIME
            ? unit_nanoseconds(&unit)
            : powl(10, trace->metrics.items[import->metrics[import->quantity]].unit.decimals);
    import->track = builder_add_track(
        import->builder, (struct track){ NO_PROCESS, (int64_t)trace->tracks.count, profile->name });
    add_samples(import, profile);
    add_events(import, profile);
    return progress_check(builder_progress(import->builder), error);
}

static void report_faults(const struct speedscope *file)
{
    static const char *const descriptions[SPEEDSCOPE_FAULTS] = {
        [FAULT_WRONG_CLOSE] = "an event closes a frame that is not the innermost",
        [FAULT_BACKWARDS] = "an event is earlier than the one before it",
        [FAULT_LEFT_OPEN] = "frames are left open, and count up to the end",
        [FAULT_UNEQUAL_LISTS] = "samples and weights differ in number",
        [FAULT_UNKNOWN_FRAME] = "a stack has a frame that is not listed",
    };
    for (enum speedscope_fault fault = 0; fault < SPEEDSCOPE_FAULTS; fault++)
        if (file->faults[fault] > 0)
            builder_warn_incomplete(
                file->builder, "the profile is damaged, so figures may be wrong: %s (%s time%s)",
                descriptions[fault], format_count((int64_t)file->faults[fault]).text,
                text_plural(file->faults[fault]));
}

bool speedscope_import(struct speedscope *file, struct error *error)
{
    struct builder *builder = file->builder;
    struct import import = { .file = file, .builder = builder };
    for (enum quantity quantity = 0; quantity < QUANTITY_UNKNOWN; quantity++)
        add_metric(&import, quantity);
    add_stacks(&import);

    import.log = sample_log_new(builder);
    bool is_sound = true;
    ARRAY_EACH (profile, file->profiles)
        is_sound = is_sound && add_profile(&import, profile, error);
    sample_log_finish(import.log, builder, sample_log_start(import.log));
    ARRAY_FREE(import.stacks);
    report_faults(file);

    if (is_sound && builder_trace(builder)->sites.count == 0)
        return error_set(error, file->is_cut_off
                                    ? "it is cut off before its first cost; copy or record it again"
                                    : "the profile has no samples; record for longer, or while the "
                                      "program is busy");
    return is_sound;
}
