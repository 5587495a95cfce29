/* The .cpuprofile of V8, and so of Node.js, Deno and Chrome, and of Bun. */
#include "call_nodes.h"
#include "model/logs/sample_log.h"

#include <math.h>

struct sample {
    instant time;
    size_t position; /* in the file's list */
};

struct cpu_profile {
    struct call_nodes nodes;
    ARRAY(int64_t) node_ids; /* by position */
    ARRAY(struct sample) samples;
    double start; /* in seconds if the tree is nested, else in microseconds */
    double end;
};

static enum certainty recognise(struct span start)
{
    /* The samples may come first, and be longer than the start. */
    static const char *const clock[] = { "timeDeltas", "startTime", NULL };
    static const char *const samples[] = { "samples", NULL };
    return certain_if(call_nodes_are_under(start, "nodes", "\"callFrame\"") ||
                          call_nodes_are_under(start, "head", "\"hitCount\"") ||
                          (json_has_any_key(start, clock) && json_has_any_key(start, samples)),
                      CERTAINTY_STRUCTURE);
}

static void read_node_ids(struct cpu_profile *profile)
{
    struct json_reader *json = profile->nodes.json;
    for (bool is_list = json_enter_array(json); is_list && json_next_item(json);) {
        int64_t id = NO_NODE_ID;
        json_read_integer(json, &id);
        ARRAY_PUSH(profile->node_ids, id);
    }
}

static void read_times(struct cpu_profile *profile, bool are_deltas)
{
    struct json_reader *json = profile->nodes.json;
    long double microseconds = 0;
    for (bool is_list = json_enter_array(json); is_list && json_next_item(json);) {
        double value = 0;
        json_read_real(json, &value);
        microseconds = are_deltas ? microseconds + value : value;
        long double time = roundl(microseconds * NANOSECONDS_PER_MICROSECOND);
        if (fabsl(time) < COST_LIMIT)
            ARRAY_PUSH(profile->samples, (struct sample){ (instant)time, profile->samples.count });
        else
            json_fail(json, "a sample's time is past the limit of 146 years; record it again");
    }
}

static void read_member(void *context, struct span key)
{
    struct cpu_profile *profile = context;
    if (span_equals(key, "samples"))
        read_node_ids(profile);
    else if (span_equals(key, "timeDeltas") || span_equals(key, "timestamps"))
        read_times(profile, span_equals(key, "timeDeltas"));
    else if (span_equals(key, "startTime"))
        json_read_real(profile->nodes.json, &profile->start);
    else if (span_equals(key, "endTime"))
        json_read_real(profile->nodes.json, &profile->end);
    else
        json_skip(profile->nodes.json);
}

static int compare_samples(const void *left_item, const void *right_item)
{
    const struct sample *left = left_item;
    const struct sample *right = right_item;
    return left->time != right->time ? COMPARE(left->time, right->time)
                                     : COMPARE(left->position, right->position);
}

/* A sample lasts until the next in time, and the last one not at all. */
static void add_samples(struct cpu_profile *profile)
{
    struct builder *builder = profile->nodes.builder;
    if (profile->samples.count != profile->node_ids.count && !profile->nodes.is_cut_off)
        builder_warn_incomplete(
            builder,
            "the profile is damaged, so figures may be wrong: it has %s samples, but %s times",
            format_count((int64_t)profile->node_ids.count).text,
            format_count((int64_t)profile->samples.count).text);
    profile->samples.count = MIN(profile->samples.count, profile->node_ids.count);
    ARRAY_SORT(profile->samples, compare_samples);

    metric_id time = builder_add_metric(builder, "time", UNIT_NANOSECONDS, METRIC_SUM);
    metric_id samples = builder_add_metric(builder, "samples", UNIT_COUNT, METRIC_SUM);
    struct sample_log *log = sample_log_new(builder);
    ARRAY_EACH (sample, profile->samples) {
        site_id site = call_nodes_site(&profile->nodes, profile->node_ids.items[sample->position]);
        instant from = sample->time;
        instant to = sample == &ARRAY_LAST(profile->samples) ? from : sample[1].time;
        sample_log_add(log, builder, (struct activity){ site, time, from, to, to - from });
        sample_log_add(log, builder, (struct activity){ site, samples, from, from, 1 });
    }
    sample_log_finish(log, builder, sample_log_start(log));
}

/* In nanoseconds; 0 when unknown. */
static long double run_length(const struct cpu_profile *profile)
{
    bool is_nested = profile->nodes.links.count == 0 && profile->nodes.rows.count > 1;
    long double length = ((long double)profile->end - profile->start) *
                         (is_nested ? NANOSECONDS_PER_SECOND : NANOSECONDS_PER_MICROSECOND);
    return length > 0 && length < COST_LIMIT ? length : 0;
}

/* Without times, the hits share the run equally. The samples are surer, if all are here. */
static void add_hits(struct cpu_profile *profile)
{
    struct call_nodes *nodes = &profile->nodes;
    struct builder *builder = nodes->builder;
    long double length = run_length(profile);
    metric_id time =
        length > 0 ? builder_add_metric(builder, "time", UNIT_NANOSECONDS, METRIC_SUM) : NO_ID;
    metric_id samples = builder_add_metric(builder, "samples", UNIT_COUNT, METRIC_SUM);

    long double total = 0;
    if (profile->node_ids.count > 0 && !nodes->is_cut_off) {
        ARRAY_EACH (id, profile->node_ids)
            builder_add_cost(builder, samples, call_nodes_site(nodes, *id), 1);
        total = (long double)profile->node_ids.count;
    } else {
        ARRAY_EACH (node, nodes->rows) {
            if (node->self > 0)
                builder_add_cost(builder, samples, call_node_site(nodes, node), node->self);
            total += (long double)node->self;
        }
    }
    for (site_id site = 0; time != NO_ID && site < builder_trace(builder)->sites.count; site++) {
        long double hits = (long double)builder_costs(builder, samples)[site];
        builder_add_cost(builder, time, site, llroundl(length * hits / total));
    }
}

static bool read_profile(struct input *input, struct builder *builder, struct error *error)
{
    struct cpu_profile profile = { .nodes.builder = builder };
    bool is_read = call_nodes_read(&profile.nodes, input, read_member, &profile, error);
    if (is_read && profile.samples.count > 0)
        add_samples(&profile);
    else if (is_read)
        add_hits(&profile);
    call_nodes_finish(&profile.nodes);
    ARRAY_FREE(profile.node_ids);
    ARRAY_FREE(profile.samples);
    return is_read;
}

const struct reader cpuprofile_reader = {
    .name = "cpuprofile",
    .recognise = recognise,
    .read = read_profile,
};
