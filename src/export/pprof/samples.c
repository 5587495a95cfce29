/* The visible stacks under the query's top, whole and outermost last, with every metric. */
#include "analysis/tree/node_frame.h"
#include "draft.h"
#include "model/tags.h"

static bool has_cost(const struct result *result, const struct site_column *columns, site_id site)
{
    for (metric_id metric = 0; metric < result->trace->metrics.count; metric++)
        if (site_column_cost(columns[metric], site) != 0)
            return true;
    return false;
}

static string_id pack_stack(struct profile_draft *draft, site_id site, wire_buffer *packed)
{
    const struct result *result = draft->result;
    const struct call_tree *shape = result->tree->shape;
    struct frame_walk walk = site_walk_frames(result->sites, site);
    packed->count = 0;
    for (node_id node = call_tree_node_of_site(shape, site); node != ROOT_NODE;
         node = shape->parent[node]) {
        label_id label = shape->label[node];
        if (label != LABEL_NO_STACK)
            wire_put_varint(
                packed, draft_location(draft, label, frame_of_label(&walk, result->labels, label)));
    }
    if (packed->count == 0)
        return NO_STRING;
    return string_table_intern(&draft->stacks, (struct span){ packed->items, packed->count });
}

static void add_site(struct profile_draft *draft, const struct site_column *columns, site_id site,
                     string_id stack)
{
    const struct trace *trace = draft->result->trace;
    uint64_t key = (uint64_t)stack << 32 | draft->job->result->sites->items[site].track;
    uint32_t sample = id_map_row(&draft->samples, key);
    if (sample == draft->sample_sites.count) {
        ARRAY_PUSH(draft->sample_sites, site);
        ARRAY_EXTEND(draft->values, draft->sample_sites.count * trace->metrics.count, 0);
    }
    for (metric_id metric = 0; metric < trace->metrics.count; metric++)
        draft->values.items[sample * trace->metrics.count + metric] +=
            site_column_cost(columns[metric], site);
}

bool draft_gather_samples(struct profile_draft *draft, struct error *error)
{
    const struct result *result = draft->result;
    const struct call_tree *shape = result->tree->shape;
    struct site_column *columns = NEW_ARRAY(struct site_column, result->trace->metrics.count);
    for (metric_id metric = 0; metric < result->trace->metrics.count; metric++)
        columns[metric] = result_column(result, metric);

    wire_buffer packed = { 0 };
    for (site_id site = 0; site < shape->site_count && export_is_wanted(draft->job) &&
                           draft->stacks.bytes.count <= PPROF_SIZE_LIMIT;
         site++)
        if (tree_holds_slot(result->tree, result->top, shape->slot_of_site[site]) &&
            has_cost(result, columns, site))
            add_site(draft, columns, site, pack_stack(draft, site, &packed));
    ARRAY_FREE(packed);
    free(columns);
    return progress_check(draft->job->progress, error);
}

static void write_tag(struct profile_draft *draft, const char *key, const char *value)
{
    wire_put_number(&draft->part, TAG_KEY, draft_string(draft, key));
    wire_put_number(&draft->part, TAG_TEXT, draft_string(draft, value));
    wire_put_message(&draft->message, SAMPLE_LABEL, &draft->part);
}

/* Numbers go as text, since pprof drops a numeric label of 0. */
static void write_tags(struct profile_draft *draft, site_id site)
{
    const struct trace *trace = draft->result->trace;
    track_id id = draft->result->sites->items[site].track;
    const struct track *track = &trace->tracks.items[id];
    struct amount_text process = format_exact(&UNIT_COUNT, track->process);
    struct amount_text thread = format_exact(&UNIT_COUNT, track->thread);
    if (track->process != NO_PROCESS)
        write_tag(draft, PPROF_KEY_PROCESS, process.text);
    write_tag(draft, PPROF_KEY_THREAD, thread.text);
    if (track->label != NO_STRING)
        write_tag(draft, PPROF_KEY_TRACK, trace_text(trace, track->label));

    for (size_t i = tags_first_of(trace, id);
         i < trace->tags.count && trace->tags.items[i].track == id; i++) {
        const char *key = trace_text(trace, trace->tags.items[i].key);
        const char *value = trace_text(trace, trace->tags.items[i].value);
        bool is_written =
            text_equals(key, PPROF_KEY_TRACK) ||
            (text_equals(key, PPROF_KEY_PROCESS) && text_equals(value, process.text)) ||
            (text_equals(key, PPROF_KEY_THREAD) && text_equals(value, thread.text));
        if (!is_written)
            write_tag(draft, key, value);
    }
    if (site_is_base(draft->job->result->sites, site))
        write_tag(draft, PPROF_KEY_BASE, "true");
}

void draft_write_samples(struct profile_draft *draft)
{
    size_t metric_count = draft->result->trace->metrics.count;
    for (size_t sample = 0;
         sample < draft->sample_sites.count && draft->profile.count <= PPROF_SIZE_LIMIT; sample++) {
        string_id stack = (string_id)(draft->samples.entries.items[sample].key >> 32);
        wire_put_bytes(&draft->message, SAMPLE_LOCATION,
                       span_of(string_table_text(&draft->stacks, stack)));
        for (size_t metric = 0; metric < metric_count; metric++)
            wire_put_varint(&draft->part,
                            (uint64_t)draft->values.items[sample * metric_count + metric]);
        wire_put_message(&draft->message, SAMPLE_VALUE, &draft->part);
        write_tags(draft, draft->sample_sites.items[sample]);
        wire_put_message(&draft->profile, PROFILE_SAMPLE, &draft->message);
    }
}
