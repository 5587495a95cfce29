#include "model/tags.h"

enum {
    LISTED_LIMIT = 8
};

string_id tags_require_key(const struct trace *trace, struct span key, struct error *error)
{
    ARRAY_EACH (tag, trace->tags)
        if (span_equals(key, trace_text(trace, tag->key)))
            return tag->key;

    char *keys = tags_list(trace, NO_STRING);
    if (*keys)
        error_format(error, "there is no label '%.*s'; this trace has %s", (int)MIN(key.length, 60),
                     key.start, keys);
    else
        error_format(error, "this trace has no labels; only the text labels of pprof count");
    free(keys);
    return NO_STRING;
}

char *tags_list(const struct trace *trace, string_id key)
{
    struct id_map seen = { 0 };
    string_list texts = { 0 };
    ARRAY_EACH (tag, trace->tags) {
        string_id text = key == NO_STRING ? tag->key : tag->value;
        if (texts.count <= LISTED_LIMIT && (key == NO_STRING || tag->key == key) &&
            id_map_row(&seen, text) == texts.count)
            string_list_format(&texts, "%.40s",
                               texts.count < LISTED_LIMIT ? trace_text(trace, text) : "...");
    }
    char *listed = string_list_join(&texts, ", ");
    string_list_free(&texts);
    id_map_free(&seen);
    return listed;
}

size_t tags_first_of(const struct trace *trace, track_id track)
{
    size_t low = 0;
    for (size_t high = trace->tags.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (trace->tags.items[middle].track < track)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
