/* The part of a track filter that goes by pprof's labels. */
#include "model/tags.h"
#include "query/track_filter.h"

#include <string.h>

bool tag_filter_add(void *filters, const char *typed, struct error *error)
{
    if (*typed == '=' || !strchr(typed, '='))
        return error_set(error, "'%s' is not KEY=VALUE; --group-label takes a key alone", typed);
    string_list_add(filters, typed);
    return true;
}

/* Sets the flag of each track with that value or, if it is empty, without the key. */
static void mark_tracks(const struct trace *trace, string_id key, struct span value, bool *marks)
{
    const struct tag *tags = trace->tags.items;
    size_t next = 0;
    for (track_id track = 0; track < trace->tracks.count; track++) {
        bool has_key = false;
        for (; next < trace->tags.count && tags[next].track == track; next++) {
            has_key |= tags[next].key == key;
            marks[track] |=
                tags[next].key == key && span_equals(value, trace_text(trace, tags[next].value));
        }
        marks[track] |= value.length == 0 && !has_key;
    }
}

/* One of the values that the filters give for this key must be there. */
static bool narrow_by_key(const string_list *filters, struct span name, const struct trace *trace,
                          bool *is_kept, struct error *error)
{
    string_id key = tags_require_key(trace, name, error);
    if (key == NO_STRING)
        return false;

    bool *marks = NEW_ARRAY(bool, trace->tracks.count);
    ARRAY_EACH (filter, *filters) {
        struct span own_key;
        struct span value;
        if (span_split(span_of(*filter), '=', &own_key, &value) &&
            span_equals(own_key, trace_text(trace, key)))
            mark_tracks(trace, key, value, marks);
    }
    bool has_match = memchr(marks, true, trace->tracks.count);
    for (track_id track = 0; track < trace->tracks.count; track++)
        is_kept[track] &= marks[track];
    free(marks);
    if (has_match)
        return true;

    char *values = tags_list(trace, key);
    error_format(error, "no sample has that value for the label '%.60s'; it has %s",
                 trace_text(trace, key), values);
    free(values);
    return false;
}

bool tag_filter_narrow(const string_list *filters, const struct trace *trace, bool *is_kept,
                       struct error *error)
{
    ARRAY_EACH (filter, *filters)
        if (!narrow_by_key(filters, (struct span){ *filter, strcspn(*filter, "=") }, trace, is_kept,
                           error))
            return false;
    return true;
}
