/* A level above the outermost frames, with a node for each value of a pprof label. */
#include "model/tags.h"
#include "reshape.h"

/* A key may repeat on a track. Its values then make one node, so that no cost counts twice. */
static label_id label_of_track(struct labels *labels, track_id track, string_id key)
{
    const struct trace *trace = labels->trace;
    struct text_stream stream;
    FILE *out = text_stream_open(&stream);
    size_t found = 0;
    for (size_t i = tags_first_of(trace, track);
         i < trace->tags.count && trace->tags.items[i].track == track; i++) {
        if (trace->tags.items[i].key != key)
            continue;
        if (found++ == 0)
            fprintf(out, "%.100s=", trace_text(trace, key));
        fprintf(out, "%s%.1000s", found > 1 ? ", " : "",
                trace_text(trace, trace->tags.items[i].value));
    }
    if (found == 0)
        fprintf(out, "(no %.100s)", trace_text(trace, key));

    char *name = text_stream_close(&stream);
    struct label label = {
        .name = name, .module = "", .signature = "", .kind = LABELS_TAG, .function = NO_ID
    };
    label_id known = labels_find(labels, &label);
    if (known != NO_ID) {
        free(name);
        return known;
    }
    labels_keep_text(labels, name);
    return labels_intern(labels, label);
}

struct copying {
    const struct call_tree *old;
    struct tree_draft draft;
    struct id_map copies; /* from a top node of the draft and an old node */
    id_list path;         /* scratch */
};

static node_id copy_path(struct copying *copying, node_id top, node_id node)
{
    const struct call_tree *old = copying->old;
    node_id copy = NO_ID;
    for (; copy == NO_ID; node = old->parent[node]) {
        copy = node == ROOT_NODE ? top : id_map_get(&copying->copies, (uint64_t)top << 32 | node);
        if (copy == NO_ID)
            ARRAY_PUSH(copying->path, node);
    }
    while (copying->path.count > 0) {
        node = copying->path.items[--copying->path.count];
        copy = draft_child(&copying->draft, copy, old->label[node]);
        id_map_set(&copying->copies, (uint64_t)top << 32 | node, copy);
    }
    return copy;
}

struct call_tree *reshape_under_tag(const struct call_tree *tree, const struct site_table *sites,
                                    struct labels *labels, const char *name, struct error *error)
{
    string_id key = tags_require_key(labels->trace, span_of(name), error);
    if (key == NO_STRING)
        return NULL;

    struct copying copying = { .old = tree };
    draft_init(&copying.draft, tree->node_count);
    node_id *top_of_track = id_array_new(labels->trace->tracks.count);
    node_id *node_of_site = id_array_new(tree->site_count);
    for (site_id site = 0; site < tree->site_count; site++) {
        node_id node = call_tree_node_of_site(tree, site);
        track_id track = sites->items[site].track;
        if (node == NO_ID)
            continue;
        if (top_of_track[track] == NO_ID)
            top_of_track[track] =
                draft_child(&copying.draft, ROOT_NODE, label_of_track(labels, track, key));
        node_of_site[site] = copy_path(&copying, top_of_track[track], node);
    }
    free(top_of_track);
    id_map_free(&copying.copies);
    ARRAY_FREE(copying.path);

    struct call_tree *grouped = draft_finish(&copying.draft, node_of_site, tree->site_count);
    grouped->has_folded_runtime = tree->has_folded_runtime;
    return grouped;
}
