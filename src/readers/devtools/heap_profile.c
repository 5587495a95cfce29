/* The .heapprofile of V8's sampling heap profiler. Its list of samples does not add up to it. */
#include "call_nodes.h"

static enum certainty recognise(struct span start)
{
    return certain_if(call_nodes_are_under(start, "head", "\"selfSize\"") ||
                          call_nodes_are_under(start, "samples", "\"ordinal\""),
                      CERTAINTY_STRUCTURE);
}

static bool read_profile(struct input *input, struct builder *builder, struct error *error)
{
    struct call_nodes nodes = { .builder = builder };
    bool is_read = call_nodes_read(&nodes, input, NULL, NULL, error);
    metric_id bytes = builder_add_metric(builder, "bytes", UNIT_BYTES, METRIC_LEAK);
    ARRAY_EACH (node, nodes.rows)
        if (is_read && node->self > 0)
            builder_add_cost(builder, bytes, call_node_site(&nodes, node), node->self);

    /* The file does not give the sampling period. */
    builder_warn(builder, "the figures are estimates, from samples; by Node's default, amounts of "
                          "a few times 524 kB are noise");
    builder_set_moment(builder, (struct heap_moment){ .is_snapshot = true });
    call_nodes_finish(&nodes);
    return is_read;
}

const struct reader heapprofile_reader = {
    .name = "heapprofile",
    .recognise = recognise,
    .read = read_profile,
};
