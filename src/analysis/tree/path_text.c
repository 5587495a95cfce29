#include "analysis/tree/path.h"

#include "model/names/names.h"

#include <string.h>

enum {
    CHOICES_LISTED = 6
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

char *path_format(struct tree *tree, node_id node)
{
    if (node == ROOT_NODE)
        return NULL;

    id_list steps = { 0 };
    for (; node != ROOT_NODE; node = tree_parent(tree, node))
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

node_id path_parse(struct tree *tree, const char *text, struct error *error)
{
    id_list children = { 0 };
    id_list named = { 0 };
    char *name = string_copy(text);
    node_id node = ROOT_NODE;
    while (*text && node != NO_ID) {
        take_name(&text, name);
        tree_children(tree, node, &children);
        find_named(tree, &children, name, &named);
        if (named.count == 0) {
            struct span trimmed = span_trim(span_of(name));
            memmove(name, trimmed.start, trimmed.length);
            name[trimmed.length] = '\0';
            find_named(tree, &children, name, &named);
        }

        if (named.count != 1)
            explain(tree, node, name, named.count > 1 ? &named : &children, named.count > 1, error);
        node = named.count == 1 ? named.items[0] : NO_ID;
    }
    free(name);
    ARRAY_FREE(children);
    ARRAY_FREE(named);
    return node;
}
