/* The format has no threads, only labels on samples. Each distinct set of them is a track. */
#include "pprof.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum {
    NAMED_TAG_LIMIT = 16 /* of the labels that a track's name lists */
};

enum tag_meaning {
    MEANS_NOTHING,
    MEANS_PROCESS,
    MEANS_THREAD,
};

static enum tag_meaning meaning_of_key(const char *key)
{
    static const char *const keys[][4] = {
        [MEANS_PROCESS] = { PPROF_KEY_PROCESS, "pid", "process_id", "process id" },
        [MEANS_THREAD] = { PPROF_KEY_THREAD, "tid", "thread_id", "thread id" },
    };
    for (enum tag_meaning meaning = MEANS_PROCESS; meaning <= MEANS_THREAD; meaning++)
        for (size_t i = 0; i < COUNT_OF(keys[meaning]); i++)
            if (strcasecmp(key, keys[meaning][i]) == 0)
                return meaning;
    return MEANS_NOTHING;
}

bool pprof_add_tag(struct pprof *pprof, struct span label)
{
    uint64_t fields[TAG_FIELDS];
    if (!wire_read_record(label, fields, TAG_FIELDS))
        return pprof_fail(pprof, label.start, "a label is malformed");
    struct tag tag = { .track = NO_ID };
    if (!pprof_string(pprof, label, fields[TAG_KEY], &tag.key) ||
        !pprof_string(pprof, label, fields[TAG_TEXT], &tag.value))
        return false;

    const char *key = builder_text(pprof->builder, tag.key);
    if (text_equals(key, PPROF_KEY_BASE))
        return true;

    /* Other numbers, such as an object's size, are measurements. */
    if (fields[TAG_TEXT] == 0 && meaning_of_key(key) != MEANS_NOTHING) {
        struct amount_text number = format_exact(&UNIT_COUNT, (int64_t)fields[TAG_NUMBER]);
        tag.value = builder_string(pprof->builder, span_of(number.text));
    }
    if (tag.value != NO_STRING)
        ARRAY_PUSH(pprof->tags, tag);
    return true;
}

static int compare_tags(const void *left_item, const void *right_item, void *builder)
{
    const struct tag *left = left_item;
    const struct tag *right = right_item;
    if (left->key != right->key)
        return strcmp(builder_text(builder, left->key), builder_text(builder, right->key));
    if (left->value != right->value)
        return strcmp(builder_text(builder, left->value), builder_text(builder, right->value));
    return 0;
}

/* False if the label is no process or thread number. */
static bool take_number(struct track *track, const char *key, const char *value)
{
    enum tag_meaning meaning = meaning_of_key(key);
    char *end;
    errno = 0;
    int64_t number = strtoimax(value, &end, 10);
    if (meaning == MEANS_NOTHING || *end || errno != 0)
        return false;
    *(meaning == MEANS_PROCESS ? &track->process : &track->thread) = number;
    return true;
}

/* Our own export has the track's whole name, which lists the other labels already. */
static bool is_exported(const struct pprof *pprof)
{
    bool has_thread = false;
    bool has_name = false;
    ARRAY_EACH (tag, pprof->tags) {
        has_thread |= text_equals(builder_text(pprof->builder, tag->key), PPROF_KEY_THREAD);
        has_name |= text_equals(builder_text(pprof->builder, tag->key), PPROF_KEY_TRACK);
    }
    return has_thread && has_name;
}

/* Without a thread number of its own, a track gets its position. */
static track_id add_track(struct pprof *pprof)
{
    const struct trace *trace = builder_trace(pprof->builder);
    struct track track = { .process = NO_PROCESS, .thread = (int64_t)trace->tracks.count };
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    size_t named = 0;
    bool has_whole_name = is_exported(pprof);
    ARRAY_EACH (tag, pprof->tags) {
        const char *key = trace_text(trace, tag->key);
        const char *value = trace_text(trace, tag->value);
        if (take_number(&track, key, value) || named == NAMED_TAG_LIMIT ||
            (has_whole_name && !text_equals(key, PPROF_KEY_TRACK)))
            continue;
        if (named++ > 0)
            fputs(", ", out);
        if (!text_equals(key, PPROF_KEY_TRACK))
            fprintf(out, "%.100s=", key);
        fprintf(out, "%.1000s", value);
    }
    track.label = builder_take_string(pprof->builder, text_stream_close(&stream));
    track_id id = builder_add_track(pprof->builder, track);
    ARRAY_EACH (tag, pprof->tags)
        if (tag->key != NO_STRING)
            builder_add_tag(pprof->builder, tag->key, tag->value);
    return id;
}

static uint32_t trie_step(struct id_map *trie, uint32_t node, string_id string)
{
    return id_map_number(trie, (uint64_t)node << 32 | string);
}

track_id pprof_take_track(struct pprof *pprof)
{
    if (pprof->tags.count > 1)
        qsort_r(pprof->tags.items, pprof->tags.count, sizeof *pprof->tags.items, compare_tags,
                pprof->builder);

    uint32_t node = 0;
    ARRAY_EACH (tag, pprof->tags)
        node = trie_step(&pprof->tag_trie, trie_step(&pprof->tag_trie, node, tag->key), tag->value);
    ARRAY_EXTEND(pprof->track_of_node, (size_t)node + 1, NO_ID);
    if (pprof->track_of_node.items[node] == NO_ID)
        pprof->track_of_node.items[node] = add_track(pprof);
    pprof->tags.count = 0;
    return pprof->track_of_node.items[node];
}
