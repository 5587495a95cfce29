#include "analysis/tree/path.h"

#include "model/names/names.h"

#include <string.h>

enum {
    CHOICES_LISTED = 6,
    LONGEST_CHOICE = 64, /* names; if more are needed, the whole path is offered */
};

/* The ways to name a label. A name means the first of these that any sibling answers to. */
enum naming {
    NAMING_FULL,
    NAMING_SHORT,
    NAMING_WITH_MODULE,
    NAMING_BARE,
    NAMING_COUNT,
};

static char *name_in(struct labels *labels, label_id id, enum naming naming)
{
    const struct label *label = label_get(labels, id);
    if (naming == NAMING_WITH_MODULE)
        return string_format("%s%s%s@%s", label->name, *label->signature ? " " : "",
                             label->signature, label->module);
    if (naming == NAMING_BARE) {
        struct span bare = name_bare(label_short_name(labels, id));
        return string_copy_span(bare.start, bare.length);
    }
    return string_copy(naming == NAMING_FULL ? label->name : label_short_name(labels, id));
}

/* Replaces the content of `named` by the siblings that answer to the name. */
static void find_named(struct tree *tree, const id_list *siblings, const char *name, id_list *named)
{
    named->count = 0;
    for (enum naming naming = NAMING_FULL; naming < NAMING_COUNT && named->count == 0; naming++) {
        ARRAY_EACH (sibling, *siblings) {
            char *candidate = name_in(tree->labels, tree_label(tree, *sibling), naming);
            if (strcmp(candidate, name) == 0)
                ARRAY_PUSH(*named, *sibling);
            free(candidate);
        }
    }
}

static char *unique_name(struct tree *tree, node_id node)
{
    static const enum naming preferences[] = { NAMING_SHORT, NAMING_FULL, NAMING_WITH_MODULE };
    id_list siblings = { 0 };
    id_list named = { 0 };
    tree_children(tree, tree_parent(tree, node), &siblings);

    char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(preferences); i++) {
        string_replace(&name, name_in(tree->labels, tree_label(tree, node), preferences[i]));
        find_named(tree, &siblings, name, &named);
        if (named.count == 1 && named.items[0] == node)
            break;
    }
    ARRAY_FREE(siblings);
    ARRAY_FREE(named);
    return name;
}

/* The last `length` names of the node's path, or all if there are fewer. */
static char *format_end(struct tree *tree, node_id node, size_t length)
{
    id_list steps = { 0 };
    for (; node != ROOT_NODE && steps.count < length; node = tree_parent(tree, node))
        ARRAY_PUSH(steps, node);

    struct text_stream text;
    FILE *out = text_stream_open(&text);
    while (steps.count > 0) {
        char *name = unique_name(tree, steps.items[--steps.count]);
        for (const char *cursor = name; *cursor; cursor++) {
            if (*cursor == ';' || *cursor == '\\')
                fputc('\\', out);
            fputc(*cursor, out);
        }
        fputs(steps.count > 0 ? ";" : "", out);
        free(name);
    }
    ARRAY_FREE(steps);
    return text_stream_close(&text);
}

char *path_format(struct tree *tree, node_id node)
{
    return node == ROOT_NODE ? NULL : format_end(tree, node, SIZE_MAX);
}

/* Copies the next name, unescaped, and steps over it and its semicolon. */
static void take_name(const char **text, char *name)
{
    const char *cursor = *text;
    for (; *cursor && *cursor != ';'; cursor++) {
        if (*cursor == '\\' && (cursor[1] == ';' || cursor[1] == '\\'))
            cursor++;
        *name++ = *cursor;
    }
    *name = '\0';
    *text = *cursor ? cursor + 1 : cursor;
}

static void trim_name(char *name)
{
    struct span trimmed = span_trim(span_of(name));
    memmove(name, trimmed.start, trimmed.length);
    name[trimmed.length] = '\0';
}

static void explain(struct tree *tree, node_id parent, const char *name, const id_list *choices,
                    bool is_ambiguous, struct error *error)
{
    string_list names = { 0 };
    for (size_t i = 0; i < MIN(choices->count, CHOICES_LISTED); i++) {
        char *choice = unique_name(tree, choices->items[i]);
        string_list_format(&names, "'%.200s'", choice);
        free(choice);
    }
    if (choices->count > names.count)
        string_list_format(&names, "and %zu more", choices->count - CHOICES_LISTED);

    char *listed = string_list_join(&names, ", ");
    char *place = parent == ROOT_NODE
                      ? string_copy("at the top of the tree")
                      : string_format("under '%.200s'",
                                      label_short_name(tree->labels, tree_label(tree, parent)));
    error_format(error, "--subtree: there is %s '%.200s' %s; %s%s",
                 is_ambiguous ? "more than one" : "no", name, place,
                 *listed ? "choose from " : "the path ends there", listed);
    free(place);
    free(listed);
    string_list_free(&names);
}

/* Follows the names down from a node. `error` may be NULL. */
static node_id follow(struct tree *tree, node_id node, const char *text, struct error *error)
{
    id_list children = { 0 };
    id_list named = { 0 };
    char *name = string_copy(text);
    while (*text && node != NO_ID) {
        take_name(&text, name);
        tree_children(tree, node, &children);
        find_named(tree, &children, name, &named);
        if (named.count == 0) {
            trim_name(name);
            find_named(tree, &children, name, &named);
        }

        if (named.count != 1 && error)
            explain(tree, node, name, named.count > 1 ? &named : &children, named.count > 1, error);
        node = named.count == 1 ? named.items[0] : NO_ID;
    }
    free(name);
    ARRAY_FREE(children);
    ARRAY_FREE(named);
    return node;
}

/* The nodes that answer to a name anywhere in the top-down tree. Each label is asked once. */
static id_list find_starts(struct tree *tree, const char *name)
{
    const struct call_tree *shape = tree->shape;
    bool *is_seen = NEW_ARRAY(bool, tree->labels->all.count);
    id_list samples = { 0 };
    for (node_id node = ROOT_NODE + 1; node < shape->node_count; node++) {
        if (!is_seen[shape->label[node]])
            ARRAY_PUSH(samples, node);
        is_seen[shape->label[node]] = true;
    }

    id_list starts = { 0 };
    find_named(tree, &samples, name, &starts);
    bool *is_named = NEW_ARRAY(bool, tree->labels->all.count);
    ARRAY_EACH (sample, starts)
        is_named[shape->label[*sample]] = true;
    starts.count = 0;
    for (node_id node = ROOT_NODE + 1; node < shape->node_count; node++)
        if (is_named[shape->label[node]])
            ARRAY_PUSH(starts, node);
    free(is_seen);
    free(is_named);
    ARRAY_FREE(samples);
    return starts;
}

/* Replaces the nodes by all their children that answer to the name. */
static void step_down(struct tree *tree, id_list *nodes, const char *name)
{
    id_list all = { 0 };
    id_list children = { 0 };
    ARRAY_EACH (node, *nodes) {
        tree_children(tree, *node, &children);
        ARRAY_EACH (child, children)
            ARRAY_PUSH(all, *child);
    }
    find_named(tree, &all, name, nodes);
    ARRAY_FREE(all);
    ARRAY_FREE(children);
}

/* Where the path leads from every depth. `error` is for one that starts only below the top. */
static id_list find_ends(struct tree *tree, const char *text, struct error *error)
{
    char *name = string_copy(text);
    take_name(&text, name);
    trim_name(name);
    id_list nodes = find_starts(tree, name);
    bool starts_at_top = false;
    ARRAY_EACH (start, nodes)
        starts_at_top |= tree_parent(tree, *start) == ROOT_NODE;
    if (nodes.count > 0 && !starts_at_top)
        follow(tree, nodes.items[0], text, error);

    while (*text) {
        take_name(&text, name);
        trim_name(name);
        step_down(tree, &nodes, name);
    }
    free(name);
    return nodes;
}

/* As few names as tell a node from the other ends, since whole paths may be very long. */
static char *format_choice(struct tree *tree, node_id node, const id_list *ends)
{
    size_t length = 0;
    ARRAY_EACH (end, *ends) {
        size_t shared = 0;
        for (node_id own = node, other = *end; own != other && shared < LONGEST_CHOICE &&
                                               tree_label(tree, own) == tree_label(tree, other);
             own = tree_parent(tree, own), other = tree_parent(tree, other))
            shared++;
        length = MAX(length, shared + 1);
    }

    char *text = format_end(tree, node, length);
    id_list found = find_ends(tree, text, NULL);
    if (found.count != 1 || follow(tree, ROOT_NODE, text, NULL) != NO_ID)
        string_replace(&text, path_format(tree, node));
    ARRAY_FREE(found);
    return text;
}

static void offer_paths(struct tree *tree, const char *text, const id_list *ends,
                        struct error *error)
{
    string_list paths = { 0 };
    size_t room = sizeof error->message * 3 / 4;
    for (size_t i = 0, used = 0; i < MIN(ends->count, CHOICES_LISTED) && used <= room; i++) {
        char *choice = format_choice(tree, ends->items[i], ends);
        used += strlen(choice);
        if (used <= room || i == 0)
            string_list_format(&paths, "'%s'", choice);
        free(choice);
    }
    if (ends->count > paths.count)
        string_list_format(&paths, "and %zu more", ends->count - paths.count);

    char *listed = string_list_join(&paths, ", ");
    error_format(error, "--subtree: %zu paths end in '%.200s'; choose from %s", ends->count, text,
                 listed);
    free(listed);
    string_list_free(&paths);
}

node_id path_parse(struct tree *tree, const char *text, struct error *error)
{
    node_id node = follow(tree, ROOT_NODE, text, error);
    if (node != NO_ID || tree->inverted)
        return node;

    id_list ends = find_ends(tree, text, error);
    if (ends.count > 1)
        offer_paths(tree, text, &ends, error);
    node = ends.count == 1 ? ends.items[0] : NO_ID;
    ARRAY_FREE(ends);
    return node;
}
