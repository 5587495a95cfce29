/*
 * The first trace's tables become the joined ones, and the others' rows are appended with their ids
 * shifted. Nothing is looked up but strings: equal stacks meet when the call tree is built.
 */
#include "model/joining/combine.h"

#include "../building/validate.h"
#include "steps.h"

/* What is added to a part's ids. */
struct shift {
    string_id *strings;
    function_id functions;
    uint32_t frames;
    location_id locations;
    mapping_id mappings;
    stack_id stacks;
    track_id tracks;
};

static stack_id shift_stack(const struct shift *shift, stack_id stack)
{
    return stack == EMPTY_STACK ? EMPTY_STACK : stack + shift->stacks;
}

static struct shift append_strings(struct trace *joined, const struct trace *part)
{
    struct shift shift = {
        .strings = NEW_ARRAY(string_id, part->strings.starts.count),
        .functions = (function_id)joined->functions.count,
        .frames = (uint32_t)joined->frames.count,
        .locations = (location_id)joined->locations.count,
        .mappings = (mapping_id)joined->mappings.count,
        .stacks = (stack_id)joined->stacks.count - 1, /* the empty stack is shared */
        .tracks = (track_id)joined->tracks.count,
    };
    for (string_id id = 0; id < part->strings.starts.count; id++)
        shift.strings[id] = string_table_intern(&joined->strings, span_of(trace_text(part, id)));
    return shift;
}

static void append_code(struct trace *joined, const struct trace *part, const struct shift *shift)
{
    ARRAY_EACH (function, part->functions)
        ARRAY_PUSH(joined->functions, (struct function){
                                          .name = shift->strings[function->name],
                                          .module = shift->strings[function->module],
                                          .signature = shift->strings[function->signature],
                                          .role = function->role,
                                          .is_finalizable = function->is_finalizable,
                                          .passes_type_filters = function->passes_type_filters,
                                      });
    ARRAY_EACH (frame, part->frames)
        ARRAY_PUSH(joined->frames, (struct frame){ frame->function + shift->functions,
                                                   shift->strings[frame->file], frame->line });
    ARRAY_EACH (location, part->locations) {
        ARRAY_PUSH(joined->locations, *location);
        ARRAY_LAST(joined->locations).first_frame += shift->frames;
        if (location->mapping != NO_ID)
            ARRAY_LAST(joined->locations).mapping += shift->mappings;
    }
}

/* Naming comes after joining, so no mapping has an outcome yet. */
static void append_mappings(struct trace *joined, const struct trace *part,
                            const struct shift *shift)
{
    ARRAY_EACH (own, part->mappings) {
        struct mapping mapping = *own;
        mapping.path = shift->strings[own->path];
        mapping.build_id = shift->strings[own->build_id];
        mapping.first_segment += (uint32_t)joined->segments.count;
        mapping.recording = (uint32_t)joined->recordings.count;
        ARRAY_PUSH(joined->mappings, mapping);
    }
    ARRAY_EACH (segment, part->segments)
        ARRAY_PUSH(joined->segments, *segment);
}

static void append_sites(struct trace *joined, const struct trace *part, const struct shift *shift)
{
    ARRAY_RESERVE(joined->stacks, joined->stacks.count + part->stacks.count);
    for (stack_id id = EMPTY_STACK + 1; id < part->stacks.count; id++) {
        struct stack stack = part->stacks.items[id];
        joined->stacks.items[joined->stacks.count++] =
            (struct stack){ shift_stack(shift, stack.parent), stack.location + shift->locations };
    }
    ARRAY_EACH (track, part->tracks) {
        ARRAY_PUSH(joined->tracks, *track);
        ARRAY_LAST(joined->tracks).label = shift->strings[track->label];
    }
    ARRAY_EACH (tag, part->tags)
        ARRAY_PUSH(joined->tags, (struct tag){ tag->track + shift->tracks, shift->strings[tag->key],
                                               shift->strings[tag->value] });
    ARRAY_EACH (site, part->sites)
        ARRAY_PUSH(joined->sites,
                   (struct site){ shift_stack(shift, site->stack), site->track + shift->tracks,
                                  site->type == NO_ID ? NO_ID : site->type + shift->functions });
}

static void shift_objects(struct object_graph *graph, const struct shift *shift)
{
    ARRAY_EACH (type, graph->type)
        *type += shift->functions;
    ARRAY_EACH (lump, graph->lump)
        if (*lump != NO_ID)
            *lump += shift->locations;
    ARRAY_EACH (title, graph->title)
        *title = shift->strings[*title];
    ARRAY_EACH (name, graph->name)
        if (!(*name & ELEMENT_NAME))
            *name = shift->strings[*name];
}

/* Metrics are joined by name. One that a recording lacks is zero at its sites. */
static void append_costs(struct trace *joined, const struct trace *part,
                         struct recording *recording)
{
    for (metric_id own = 0; own < part->metrics.count; own++) {
        const struct metric *source = &part->metrics.items[own];
        metric_id id = trace_find_metric(joined, source->name);
        if (id == NO_ID) {
            id = (metric_id)joined->metrics.count;
            ARRAY_PUSH(joined->metrics, (struct metric){ .name = string_copy(source->name),
                                                         .unit = source->unit,
                                                         .kind = source->kind,
                                                         .is_timed = true,
                                                         .is_snapshot = source->is_snapshot });
        }
        recording->joined_metrics.items[own] = id;

        struct metric *metric = &joined->metrics.items[id];
        metric->is_timed &= source->is_timed;
        metric->is_held |= source->is_held;
        metric->is_short |= source->is_short;
        metric->is_short_in_base |= source->is_short_in_base;
        ARRAY_EXTEND(metric->costs, (size_t)recording->first_site, 0);
        ARRAY_RESERVE(metric->costs, joined->sites.count);
        ARRAY_EACH (cost, source->costs)
            metric->costs.items[metric->costs.count++] = *cost;
    }
    ARRAY_EACH (metric, joined->metrics)
        ARRAY_EXTEND(metric->costs, joined->sites.count, 0);
    joined->default_metric =
        MIN(joined->default_metric, recording->joined_metrics.items[part->default_metric]);
}

static void add_missing(string_list *list, const string_list *more)
{
    ARRAY_EACH (text, *more)
        if (!string_list_has(list, *text))
            string_list_add(list, *text);
}

static void append(struct trace *joined, struct trace *part)
{
    struct recording recording = part->recordings.items[--part->recordings.count];
    recording.first_site = (site_id)joined->sites.count;
    recording.first_track = (track_id)joined->tracks.count;

    struct shift shift = append_strings(joined, part);
    append_code(joined, part, &shift);
    append_mappings(joined, part, &shift);
    append_sites(joined, part, &shift);
    if (recording.objects)
        shift_objects(recording.objects, &shift);
    ARRAY_EACH (call, recording.allocator_calls)
        call->name = shift.strings[call->name];
    free(shift.strings);
    append_costs(joined, part, &recording);
    ARRAY_PUSH(joined->recordings, recording);

    ARRAY_EACH (counter, part->counters)
        ARRAY_PUSH(joined->counters, *counter);
    part->counters.count = 0;
    add_missing(&joined->embedded_rules, &part->embedded_rules);
    add_missing(&joined->builtin_rules, &part->builtin_rules);
    add_missing(&joined->counter_files, &part->counter_files);
    add_missing(&joined->warnings, &part->warnings);
}

static void prepare(struct signed_trace part)
{
    struct trace *trace = part.trace;
    struct recording *recording = &trace->recordings.items[0];
    ARRAY_EACH (warning, trace->warnings)
        string_replace(warning, string_format("%s: %s", recording_name(recording), *warning));
    recording->peak_rss = trace_peak_rss(trace);
    if (!part.is_base)
        return;

    recording->is_base = true;
    ARRAY_EACH (metric, trace->metrics) {
        metric->is_short_in_base = metric->is_short;
        metric->is_short = false;
        ARRAY_EACH (cost, metric->costs)
            *cost = -*cost;
    }
    ARRAY_EACH (counter, trace->counters)
        counter_free(counter);
    trace->counters.count = 0;
    string_list_free(&trace->counter_files);
}

struct trace *trace_combine(const struct signed_trace *parts, size_t count, struct error *error)
{
    struct trace *joined = parts[0].trace;
    if (count == 1)
        return joined;

    workers_match(parts, count);
    struct function_range *functions = NEW_ARRAY(struct function_range, count);
    functions[0].end = (function_id)joined->functions.count;
    prepare(parts[0]);
    bool is_joined = true;
    for (size_t i = 1; i < count; i++) {
        is_joined = is_joined && make_comparable(joined, parts[i].trace, error);
        if (is_joined) {
            prepare(parts[i]);
            append(joined, parts[i].trace);
            functions[i] = (struct function_range){ functions[i - 1].end,
                                                    (function_id)joined->functions.count };
        }
        trace_free(parts[i].trace);
    }

    if (is_joined && costs_validate(joined, error)) {
        size_t subject = (size_t)(trace_subject(joined) - joined->recordings.items);
        for (size_t i = 0; i < count; i++)
            if (i != subject)
                modules_match(joined, functions[i], functions[subject]);
        if (trace_base(joined))
            likeness_check(joined, functions[0], functions[subject]);
        if (trace_merged_count(joined) > 1) {
            merge_name_tracks(joined);
            merge_sum_counters(joined);
        }
    } else {
        trace_free(joined);
        joined = NULL;
    }
    free(functions);
    return joined;
}
