/* Follows each location's stack through its events, and logs what ran when. */
#include "archive.h"

#include <inttypes.h>

struct walk {
    struct archive *archive;
    uint64_t location;
    track_id track; /* NO_ID on a location that only records metrics */
    stack_id stack;
    site_id site; /* NO_ID outside all regions */
    instant since;
    instant now;
    bool has_events;
    bool has_own_definitions;
    struct id_map readings_of_member;
    string_list command;
    char *fault;
};

/* What went wrong on all locations, for one warning of each kind. */
struct faults {
    size_t count;
    char *first;
    size_t mapped_count;
    size_t unmapped_count;
};

/* A metric appears with its first amount. */
static void charge(struct walk *walk, const char *name, const struct unit *unit, instant from,
                   int64_t amount)
{
    struct builder *builder = walk->archive->builder;
    if (walk->site == NO_ID || amount == 0)
        return;
    metric_id metric = builder_metric(builder, name, *unit, METRIC_SUM);
    sample_log_add(walk->archive->log, builder,
                   (struct activity){ walk->site, metric, from, walk->now, amount });
}

static void move_to(struct walk *walk, stack_id stack)
{
    if (stack == walk->stack || walk->track == NO_ID)
        return;
    charge(walk, "time", &UNIT_NANOSECONDS, walk->since, walk->now - walk->since);
    struct site site = { .stack = stack, .track = walk->track, .type = NO_ID };
    walk->site = stack == EMPTY_STACK ? NO_ID : builder_site(walk->archive->builder, site);
    walk->stack = stack;
    walk->since = walk->now;
}

static struct stack innermost(const struct walk *walk, stack_id stack)
{
    return builder_trace(walk->archive->builder)->stacks.items[stack];
}

static void enter(struct walk *walk, uint64_t region)
{
    location_id code = archive_region_code(walk->archive, region);
    move_to(walk, builder_stack(walk->archive->builder, walk->stack, code));
    charge(walk, "calls", &UNIT_COUNT, walk->now, 1);
}

static void leave(struct walk *walk, uint64_t region)
{
    if (walk->stack == EMPTY_STACK)
        return;
    struct stack top = innermost(walk, walk->stack);
    if (top.location != archive_region_code(walk->archive, region))
        walk->archive->unmatched_count++;
    move_to(walk, top.parent);
}

static void follow_context(struct walk *walk, enum record_kind kind, uint64_t context)
{
    stack_id stack = archive_context_stack(walk->archive, context);
    if (stack == NO_ID) {
        walk->fault = string_copy("in a calling context that is its own caller");
    } else if (kind == RECORD_CONTEXT_LEAVE) {
        move_to(walk, stack == EMPTY_STACK ? stack : innermost(walk, stack).parent);
    } else {
        move_to(walk, stack);
        charge(walk, kind == RECORD_CONTEXT_ENTER ? "calls" : "samples", &UNIT_COUNT, walk->now, 1);
    }
}

/* NO_ID if the definitions lack this member of a class or instance. */
static uint32_t start_readings(struct walk *walk, uint64_t metric, size_t place,
                               enum counter_type type)
{
    struct archive *archive = walk->archive;
    struct definition instance = archive_find(archive, RECORD_INSTANCE, metric);
    struct definition class = archive_find(
        archive, RECORD_CLASS, instance.fields ? instance.fields[INSTANCE_CLASS] : metric);
    if (CLASS_FIRST_MEMBER + place >= class.count)
        return NO_ID;
    struct definition member =
        archive_find(archive, RECORD_MEMBER, class.fields[CLASS_FIRST_MEMBER + place]);
    if (!member.fields)
        return NO_ID;

    struct readings readings = {
        .location = walk->location,
        .member = member,
        .instance = instance,
        .name = archive_string(archive, member.fields[FIELD_NAME]),
        .type = type,
        .is_synchronous = class.fields[CLASS_IS_SYNCHRONOUS] && walk->track != NO_ID,
    };
    ARRAY_PUSH(archive->readings, readings);
    return (uint32_t)archive->readings.count - 1;
}

/* It comes just before the event that it belongs to, so the stack is still the one it measured. */
static void add_reading(struct walk *walk, const uint64_t *fields)
{
    struct archive *archive = walk->archive;
    uint64_t metric = fields[1];
    size_t place = fields[2];
    enum counter_type type = (enum counter_type)fields[3];

    uint64_t key = metric << 8 | place;
    uint32_t index = id_map_get(&walk->readings_of_member, key);
    if (index == NO_ID) {
        index = start_readings(walk, metric, place, type);
        id_map_set(&walk->readings_of_member, key, index);
    }
    if (index == NO_ID || archive->readings.items[index].type != type) {
        archive->undefined_count++;
        return;
    }
    struct reading reading = { walk->now, { .as_unsigned = fields[4] }, walk->site };
    ARRAY_PUSH(archive->readings.items[index].all, reading);
}

static void follow_event(struct walk *walk, const struct record *event)
{
    struct archive *archive = walk->archive;
    if (!archive_instant(archive, event->fields[0], &walk->now)) {
        walk->fault = string_copy("decades away from the start of the run");
        return;
    }
    walk->has_events = true;
    archive->latest = MAX(archive->latest, walk->now);

    uint64_t subject = event->field_count > 1 ? event->fields[1] : 0;
    switch (event->kind) {
    case RECORD_ENTER:
        enter(walk, subject);
        break;
    case RECORD_LEAVE:
        leave(walk, subject);
        break;
    case RECORD_CONTEXT_ENTER:
    case RECORD_CONTEXT_LEAVE:
    case RECORD_CONTEXT_SAMPLE:
        follow_context(walk, event->kind, subject);
        break;
    case RECORD_ALLOCATED:
    case RECORD_FREED:
        /* A request for an absurd size has failed. */
        if (subject < COST_LIMIT)
            charge(walk, event->kind == RECORD_FREED ? "freed" : "allocated", &UNIT_BYTES,
                   walk->now, (int64_t)subject);
        break;
    case RECORD_READING:
        add_reading(walk, event->fields);
        break;
    case RECORD_COMMAND_WORD:
        string_list_add(&walk->command,
                        builder_text(archive->builder, archive_string(archive, subject)));
        break;
    default:
        break;
    }
}

/* False if the relay is of no more use. */
static bool follow_events(struct walk *walk, struct relay *relay)
{
    struct record record;
    while (!walk->fault) {
        if (!relay_next(relay, &record)) {
            walk->fault = string_copy("damaged");
        } else if (record.kind == RECORD_DONE) {
            return true;
        } else if (record.kind == RECORD_FAULT) {
            walk->fault = span_copy(record.text);
            return true;
        } else if (record.kind == RECORD_BEGIN) {
            walk->has_own_definitions = record.fields[0];
        } else {
            follow_event(walk, &record);
        }
    }
    return false;
}

static void note_faults(const struct walk *walk, const char *stem, struct faults *faults)
{
    faults->mapped_count += walk->has_events && walk->has_own_definitions;
    faults->unmapped_count += walk->has_events && !walk->has_own_definitions;

    /* A location that recorded nothing needs no file. */
    const uint64_t *location = archive_find(walk->archive, RECORD_LOCATION, walk->location).fields;
    if (!walk->fault || (!walk->has_events && location[LOCATION_EVENT_COUNT] == 0))
        return;
    if (faults->count++ == 0)
        faults->first = string_format("%s/%" PRIu64 ".evt is %s", text_base_name(stem),
                                      walk->location, walk->fault);
}

static bool read_location(struct archive *archive, struct relay *relay, const struct relay_job *job,
                          struct faults *faults)
{
    struct walk walk = {
        .archive = archive,
        .location = job->locations[0],
        .track = id_map_get(&archive->track_of_location, job->locations[0]),
        .site = NO_ID,
    };
    bool can_go_on = follow_events(&walk, relay);
    move_to(&walk, EMPTY_STACK);
    note_faults(&walk, job->stem, faults);

    if (!builder_recording(archive->builder)->command && walk.command.count > 0)
        builder_set_command(archive->builder, string_list_join(&walk.command, " "));
    string_list_free(&walk.command);
    id_map_free(&walk.readings_of_member);
    free(walk.fault);
    return can_go_on;
}

static void warn_of_faults(const struct archive *archive, const struct faults *faults)
{
    struct builder *builder = archive->builder;
    if (faults->count > 0)
        builder_warn_incomplete(
            builder, "events are read as far as they go on %zu location%s: %s%s", faults->count,
            text_plural(faults->count), faults->first, faults->count > 1 ? ", for one" : "");
    if (faults->mapped_count > 0 && faults->unmapped_count > 0)
        builder_warn_incomplete(
            builder,
            "names and times may be wrong on %zu location%s without the .def file that "
            "the others have",
            faults->unmapped_count, text_plural(faults->unmapped_count));
    if (archive->undefined_count > 0)
        builder_warn_incomplete(
            builder, "events name what the archive does not define: such regions have no "
                     "name, and such metrics are left out");
    if (archive->unmatched_count > 0)
        builder_warn_incomplete(
            builder,
            "stacks may be wrong: a region that is not the innermost is left %" PRIu64 " time%s",
            archive->unmatched_count, text_plural(archive->unmatched_count));
}

bool archive_read_events(struct archive *archive, struct relay_job job, struct error *error)
{
    struct progress *progress = builder_progress(archive->builder);
    struct faults faults = { 0 };
    bool is_sound = true;
    while (is_sound && job.location_count > 0) {
        struct relay relay;
        is_sound = relay_start(&relay, &job, progress, error);
        if (!is_sound)
            break;
        for (bool can_go_on = true; can_go_on && job.location_count > 0; job.location_count--) {
            can_go_on = read_location(archive, &relay, &job, &faults);
            job.locations++;
        }
        relay_stop(&relay);
        is_sound = progress_check(progress, error);
    }
    warn_of_faults(archive, &faults);
    free(faults.first);
    return is_sound;
}
