#include "reshape.h"

#include "base/regex.h"

#include <assert.h>

/* A pattern may name a function as it is shown, as it is in full, or without a grouping's line. */
static bool label_matches(struct labels *labels, label_id id, struct regex *regex)
{
    const struct label *label = label_get(labels, id);
    if (regex_matches(regex, label->name) || regex_matches(regex, label_short_name(labels, id)))
        return true;
    return label->kind == LABELS_LINE &&
           regex_matches(regex, label_get(labels, labels->of_function[label->function])->name);
}

bool *match_labels(struct labels *labels, const struct transform *transform, struct error *error)
{
    struct regex *regex = regex_compile(transform->pattern, REGEX_MATCH_CASE, error);
    if (!regex)
        return NULL;

    bool *matches = NEW_ARRAY(bool, labels->all.count);
    for (label_id id = LABEL_ROOT + 1; id < labels->all.count; id++) {
        if (transform->kind == TRANSFORM_COLLAPSE_MODULE)
            matches[id] = regex_matches(regex, label_get(labels, id)->module);
        else
            matches[id] = label_matches(labels, id, regex);
    }
    if (!regex_check(regex, error)) {
        free(matches);
        matches = NULL;
    }
    regex_free(regex);
    return matches;
}

/* By label, the group of each one that is chosen (NULL chooses all); NO_ID for the others. */
static label_id *group_labels(struct labels *labels, enum label_kind grouping,
                              const bool *is_chosen)
{
    size_t count = labels->all.count;
    label_id *groups = id_array_new(count);
    for (label_id id = 0; id < count; id++)
        if (!is_chosen || is_chosen[id])
            groups[id] = labels_group_of(labels, id, grouping);
    return groups;
}

/* The tree was built by lines or functions already, and recursion keeps its levels. */
static bool keeps_labels(const struct transform *transform)
{
    return transform->grouping == LABELS_LINE || transform->grouping == LABELS_FUNCTION;
}

static struct call_tree *apply_grouping(struct labels *labels, const struct call_tree *tree,
                                        const struct transform *transform,
                                        const struct interest *interest)
{
    label_id *groups = keeps_labels(transform) ? id_array_new(labels->all.count)
                                               : group_labels(labels, transform->grouping, NULL);
    struct call_tree *result = transform->kind == TRANSFORM_TAIL
                                   ? reshape_interest(tree, labels, interest, groups)
                                   : reshape_group(tree, groups);
    free(groups);
    return result;
}

static struct call_tree *apply_pattern(struct labels *labels, const struct call_tree *tree,
                                       const struct transform *transform, struct error *error)
{
    bool *matches = match_labels(labels, transform, error);
    if (!matches) {
        error_prepend(error, "--%s %s", transform_name(transform->kind), transform->pattern);
        return NULL;
    }

    struct call_tree *result;
    if (transform->kind == TRANSFORM_FOCUS) {
        result = reshape_focus(tree, matches);
    } else if (transform->kind == TRANSFORM_MERGE) {
        result = reshape_merge(tree, matches);
    } else if (transform->kind == TRANSFORM_COLLAPSE) {
        result = reshape_collapse(tree, matches);
    } else {
        label_id *modules = group_labels(labels, LABELS_MODULE, matches);
        result = reshape_group(tree, modules);
        free(modules);
    }
    free(matches);
    return result;
}

static struct call_tree *apply_transform(struct labels *labels, const struct call_tree *tree,
                                         const struct shaping *shaping, size_t index,
                                         struct error *error)
{
    const struct transform *transform = &shaping->transforms.items[index];
    if (transform->kind == TRANSFORM_SQUEEZE)
        return reshape_squeeze(tree);
    if (transform->pattern)
        return apply_pattern(labels, tree, transform, error);
    return apply_grouping(labels, tree, transform, &shaping->interest);
}

/* A grouping by line or file needs more of each frame than its function, from the start. */
static bool needs_lines(const struct shaping *shaping)
{
    size_t index = shaping_find(shaping, TRANSFORM_GROUP);
    enum label_kind grouping = index < shaping->transforms.count
                                   ? shaping->transforms.items[index].grouping
                                   : LABELS_FUNCTION;
    return grouping == LABELS_LINE || grouping == LABELS_FILE;
}

static bool filters_first(const struct shaping *shaping)
{
    return interest_sifts_stacks(&shaping->interest) &&
           shaping_find(shaping, TRANSFORM_TAIL) == shaping->transforms.count;
}

static struct call_tree *build_start(const struct site_table *sites, struct labels *labels,
                                     const struct shaping *shaping, struct error *error)
{
    struct call_tree_options options = {
        .has_full_stacks = shaping->has_full_stacks,
        .folds_runtime = shaping->folding == FOLDING_ON,
        .has_lines = needs_lines(shaping),
    };
    if (options.has_lines)
        labels_of_lines(labels); /* so that they get kinds too */

    enum code_kind *kinds = NULL;
    if (options.folds_runtime || shaping->allocators.count > 0) {
        options.kinds = kinds = code_kinds_find(labels, shaping, error);
        if (!kinds)
            return NULL;
    }
    struct call_tree *tree = call_tree_build(sites, labels, options);
    free(kinds);
    if (!filters_first(shaping))
        return tree;

    struct call_tree *filtered = reshape_interest(tree, labels, &shaping->interest, NULL);
    filtered->has_folded_runtime = tree->has_folded_runtime;
    call_tree_free(tree);
    return filtered;
}

/* Costs belong to sites, so a transform that drops no site changes no total. */
static bool conserves_totals(enum transform_kind kind, const struct call_tree *before,
                             const struct call_tree *after)
{
    bool may_drop = kind == TRANSFORM_FOCUS || kind == TRANSFORM_TAIL;
    for (site_id site = 0; site < before->site_count && !may_drop; site++)
        if ((before->slot_of_site[site] == NO_ID) != (after->slot_of_site[site] == NO_ID))
            return false;
    return before->site_count == after->site_count;
}

struct call_tree *shape_tree(const struct site_table *sites, struct labels *labels,
                             const struct shaping *shaping, const struct call_tree *earlier,
                             const struct shaping *earlier_shaping, struct progress *progress,
                             struct error *error)
{
    bool builds_on_earlier = earlier && !shaping->top_tag &&
                             shaping_continues(earlier_shaping, shaping) &&
                             earlier_shaping->transforms.count < shaping->transforms.count &&
                             needs_lines(earlier_shaping) == needs_lines(shaping) &&
                             filters_first(earlier_shaping) == filters_first(shaping);
    struct call_tree *tree = builds_on_earlier ? NULL : build_start(sites, labels, shaping, error);
    if (!builds_on_earlier && !tree)
        return NULL;
    bool has_folded_runtime = (tree ? tree : earlier)->has_folded_runtime;

    progress_restart(progress, shaping->transforms.count);
    for (size_t index = builds_on_earlier ? earlier_shaping->transforms.count : 0;
         index < shaping->transforms.count; index++) {
        const struct transform *transform = &shaping->transforms.items[index];
        if (tree && transform->kind == TRANSFORM_GROUP && keeps_labels(transform))
            continue;

        const struct call_tree *before = tree ? tree : earlier;
        struct call_tree *next = NULL;
        if (progress_check(progress, error))
            next = apply_transform(labels, before, shaping, index, error);
        assert(!next || conserves_totals(transform->kind, before, next));
        call_tree_free(tree);
        tree = next;
        if (!tree)
            return NULL;
        tree->has_folded_runtime = has_folded_runtime;
        progress_advance(progress, 1);
    }
    if (!shaping->top_tag)
        return tree;

    struct call_tree *grouped = reshape_under_tag(tree, sites, labels, shaping->top_tag, error);
    call_tree_free(tree);
    return grouped;
}
