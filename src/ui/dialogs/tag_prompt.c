/* Typing a pprof label: a key groups the tree by it, and KEY=VALUE keeps those samples. */
#include "dialogs.h"

#include "model/tags.h"

#include <string.h>

static void drop_filters_on(string_list *filters, struct span key)
{
    size_t kept = 0;
    ARRAY_EACH (filter, *filters) {
        if (strncmp(*filter, key.start, key.length) == 0 && (*filter)[key.length] == '=')
            free(*filter);
        else
            filters->items[kept++] = *filter;
    }
    filters->count = kept;
}

/* The text replaces what was said of its key. Without any, labels play no part. */
static struct query query_for(const struct explorer *explorer, const char *typed)
{
    struct query query = query_copy(&explorer->adopted->query);
    struct span key;
    struct span value;
    bool is_filter = span_split(span_of(typed), '=', &key, &value);
    if (*typed)
        drop_filters_on(&query.tracks.tags, key);
    else
        string_list_free(&query.tracks.tags);

    if (is_filter)
        string_list_add(&query.tracks.tags, typed);
    else
        string_replace(&query.shaping.top_tag, string_copy(*typed ? typed : NULL));
    return query;
}

static bool preview(struct explorer *explorer, const char *typed)
{
    struct query query = query_for(explorer, typed);
    string_replace(&query.subtree, NULL);
    if (!prompt_preview(explorer, &query))
        return false;

    char *keys = tags_list(explorer->result->trace, NO_STRING);
    prompt_note(&explorer->prompt, ROLE_STRONG,
                "KEY groups, KEY=VALUE keeps, empty clears. Tab: %s", keys);
    free(keys);
    return true;
}

static void accept(struct explorer *explorer, const char *typed)
{
    struct query query = query_for(explorer, typed);
    if (query.subtree)
        explorer_end_preview(explorer);
    prompt_close(&explorer->prompt);
    explorer_reshape(explorer, &query);
}

/* Takes over the text, and keeps it if it sorts after `after` and before the best so far. */
static void offer(char **best, char *text, const char *after)
{
    if (strcmp(text, after) > 0 && (!*best || strcmp(text, *best) < 0))
        string_replace(best, text);
    else
        free(text);
}

/* Keys follow keys, and values follow an equals sign. Going by the alphabet also completes. */
static void suggest(struct explorer *explorer)
{
    const struct trace *trace = explorer->result->trace;
    const char *typed = explorer->prompt.editor.text;
    struct span key;
    struct span value;
    bool wants_value = span_split(span_of(typed), '=', &key, &value);
    char *first = NULL;
    char *next = NULL;
    ARRAY_EACH (tag, trace->tags) {
        const char *own_key = trace_text(trace, tag->key);
        if (wants_value && !span_equals(key, own_key))
            continue;
        char *text = wants_value ? string_format("%s=%s", own_key, trace_text(trace, tag->value))
                                 : string_copy(own_key);
        offer(&first, string_copy(text), "");
        offer(&next, text, typed);
    }
    if (first)
        prompt_set_text(&explorer->prompt, next ? next : first);
    free(first);
    free(next);
}

void ask_for_tag(struct explorer *explorer)
{
    static const struct prompt_kind kind = {
        .on_change = preview,
        .on_accept = accept,
        .on_cancel = prompt_abandon_preview,
        .on_alternative = suggest,
    };
    const struct query *query = &explorer->adopted->query;
    const char *current =
        query->tracks.tags.count > 0 ? ARRAY_LAST(query->tracks.tags) : query->shaping.top_tag;
    if (explorer->result->trace->tags.count > 0)
        prompt_open(&explorer->prompt, &kind, NULL, "Label: ", current ? current : "");
    else
        explorer_tell(explorer, ROLE_PLAIN, "This trace has no pprof labels");
}
