#include "query/track_filter.h"

#include "query/query.h"

#include <inttypes.h>

enum {
    LABELS_QUOTED = 3
};

struct track_filter track_filter_copy(const struct track_filter *filter)
{
    struct track_filter copy = *filter;
    part_detach(query_options, QUERY_PART(tracks), &copy);
    return copy;
}

void track_filter_free(struct track_filter *filter)
{
    part_free(query_options, QUERY_PART(tracks), filter);
}

struct extent {
    int64_t lowest;
    int64_t highest;
};

static struct extent widened(struct extent extent, int64_t number)
{
    return (struct extent){ MIN(extent.lowest, number), MAX(extent.highest, number) };
}

static void write_extent(FILE *out, const char *singular, const char *plural, struct extent extent)
{
    if (extent.lowest == extent.highest)
        fprintf(out, "%s %" PRId64, singular, extent.lowest);
    else
        fprintf(out, "%s %" PRId64 ":%" PRId64, plural, extent.lowest, extent.highest);
}

static bool refuse_empty_selection(const struct track_filter *filter, const struct trace *trace,
                                   struct error *error)
{
    struct extent processes = { INT64_MAX, INT64_MIN };
    struct extent threads = processes;
    string_list labels = { 0 };
    for (track_id id = trace_subject(trace)->first_track; id < trace->tracks.count; id++) {
        const struct track *track = &trace->tracks.items[id];
        const char *label = trace_text(trace, track->label);
        processes = widened(processes, track_process(track));
        threads = widened(threads, track->thread);
        if (*label && labels.count < LABELS_QUOTED && !string_list_has(&labels, label))
            string_list_add(&labels, label);
    }

    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    write_extent(out, "process", "processes", processes);
    write_extent(out, " and thread", " and threads", threads);
    for (size_t i = 0; i < labels.count; i++)
        fprintf(out, ", %s'%.60s'", i == 0 ? "with labels such as " : "", labels.items[i]);
    char *existing = text_stream_close(&stream);
    error_format(error, "the %s filter leaves nothing; this trace has %s",
                 filter->tags.count > 0 ? "label" : "thread", existing);
    free(existing);
    string_list_free(&labels);
    return false;
}

static bool mark_all(const string_list *patterns, const struct trace *trace, bool *marks,
                     struct error *error)
{
    ARRAY_EACH (pattern, *patterns)
        if (!track_pattern_mark(*pattern, trace, marks, error))
            return false;
    return true;
}

bool track_filter_select(const struct track_filter *filter, const struct trace *trace,
                         bool *is_kept, struct error *error)
{
    size_t count = trace->tracks.count;
    for (track_id id = 0; id < count; id++)
        is_kept[id] = filter->shown.count == 0;
    if (track_filter_is_empty(filter))
        return true;

    bool *is_hidden = NEW_ARRAY(bool, count);
    bool is_good = mark_all(&filter->shown, trace, is_kept, error) &&
                   mark_all(&filter->hidden, trace, is_hidden, error) &&
                   tag_filter_narrow(&filter->tags, trace, is_kept, error);
    bool keeps_any = false;
    track_id first_newer = trace_subject(trace)->first_track;
    for (track_id id = 0; id < count; id++) {
        is_kept[id] = is_kept[id] && !is_hidden[id];
        keeps_any |= is_kept[id] && id >= first_newer;
    }
    free(is_hidden);
    return is_good && (keeps_any || refuse_empty_selection(filter, trace, error));
}
