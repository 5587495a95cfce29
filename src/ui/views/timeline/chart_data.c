#include "timeline_view.h"

#include "analysis/time/time_range.h"
#include "model/names/names.h"

#include <string.h>

struct chart_subject chart_subject_of(const struct explorer *explorer,
                                      const struct timeline_state *state)
{
    const struct result *result = explorer_result(explorer);
    const struct outline_row *row = state->shows_selection ? explorer_selected_row(explorer) : NULL;
    struct chart_axis axis = viewport_axis(&state->viewport);
    return (struct chart_subject){
        .origin = result_origin(result, FROM_SERIES),
        .metric = result->metric,
        .is_of_selection = row != NULL,
        .is_inverted = result->query.is_inverted,
        .has_full_names = result->query.has_full_names,
        .node = row ? row->node : result->top,
        .range = { axis.from, axis.from + axis.columns * axis.step },
        .bucket_count = (size_t)axis.columns,
    };
}

bool chart_data_is_of(const struct chart_data *data, struct chart_subject subject)
{
    const struct chart_subject *held = &data->subject;
    return memcmp(&held->origin, &subject.origin, sizeof subject.origin) == 0 &&
           held->metric == subject.metric && held->is_of_selection == subject.is_of_selection &&
           held->is_inverted == subject.is_inverted &&
           held->has_full_names == subject.has_full_names && held->node == subject.node &&
           time_ranges_equal(held->range, subject.range) &&
           held->bucket_count == subject.bucket_count;
}

void chart_data_free(struct chart_data *data)
{
    timeline_free(&data->timeline);
    free(data->title);
    string_list_free(&data->names);
    *data = (struct chart_data){ 0 };
}

static void describe(struct chart_data *data, const struct result *result)
{
    data->unit = result_metric(result)->unit;
    data->is_level = timeline_is_level(result);
    struct error untimed;
    data->is_timed = time_require_metric(result->trace, result->metric, &untimed);
    data->title = data->is_level ? string_format("live %s", data->unit.name)
                                 : string_copy(result_metric(result)->name);
    if (!data->is_timed)
        string_replace(&data->title, string_copy(untimed.message));
    for (size_t band = 0; band + 1 < data->timeline.band_count; band++) {
        label_id label = tree_label(result->tree, data->timeline.nodes[band]);
        struct span name = name_bare(result_name(result, label));
        ARRAY_PUSH(data->names, string_copy_span(name.start, name.length));
    }
    string_list_add(&data->names, data->subject.is_of_selection ? "the whole" : "other");
}

void chart_data_replay(struct chart_data *data, struct explorer *explorer,
                       struct chart_subject subject)
{
    const struct result *result = explorer_result(explorer);
    struct chart_data fresh = {
        .subject = subject,
        .timeline = { .range = subject.range, .bucket_count = subject.bucket_count },
    };
    bool is_complete =
        subject.is_of_selection
            ? timeline_of_node(&fresh.timeline, result, subject.node, explorer_progress(explorer))
            : timeline_of_contributors(&fresh.timeline, result, explorer_progress(explorer));
    if (!is_complete) {
        chart_data_free(&fresh);
        return;
    }

    describe(&fresh, result);
    chart_data_free(data);
    *data = fresh;
}
