/* The keys that change the tree's shape. */
#include "dialogs.h"

#include "model/names/runtime.h"

void transform_selection(struct explorer *explorer, enum action action)
{
    static const enum transform_kind kinds[] = {
        [ACTION_FOCUS] = TRANSFORM_FOCUS,
        [ACTION_MERGE] = TRANSFORM_MERGE,
        [ACTION_COLLAPSE] = TRANSFORM_COLLAPSE,
        [ACTION_COLLAPSE_MODULE] = TRANSFORM_COLLAPSE_MODULE,
    };
    enum transform_kind kind = kinds[action];
    if (explorer->selected == NO_ID)
        return;

    const struct label *label =
        label_get(explorer->result->labels, explorer_selected_label(explorer));
    const char *subject = kind == TRANSFORM_COLLAPSE_MODULE ? label->module : label->name;
    if (!*subject) {
        explorer_tell(explorer, ROLE_WARNING, "This row belongs to no module");
        return;
    }

    struct query query = query_copy(&explorer->adopted->query);
    char *pattern = transform_pattern_for(subject);
    shaping_add(&query.shaping, kind, pattern, LABELS_FUNCTION);
    free(pattern);
    if (kind == TRANSFORM_FOCUS)
        string_replace(&query.subtree, NULL);
    if (explorer_reshape(explorer, &query) && kind == TRANSFORM_FOCUS &&
        explorer->selected != NO_ID)
        outline_open_hot_path(&explorer->outline, explorer->selected);
}

void make_allocator(struct explorer *explorer)
{
    label_id selected = explorer_selected_label(explorer);
    if (selected == NO_ID)
        return;

    const struct labels *labels = explorer->result->labels;
    const struct label *label = label_get(labels, selected);
    if (label->kind == LABELS_LINE)
        label = label_get(labels, labels->of_function[label->function]);
    if (label->kind != LABELS_FUNCTION || label->function == NO_ID) {
        explorer_tell(explorer, ROLE_WARNING, "This row is no function");
        return;
    }

    char *pattern = transform_pattern_for(label->name);
    if (string_list_has(&explorer->adopted->query.shaping.allocators, pattern)) {
        explorer_tell(explorer, ROLE_WARNING, "This allocator has no caller to charge");
    } else {
        struct query query = query_copy(&explorer->adopted->query);
        string_list_add(&query.shaping.allocators, pattern);
        explorer_reshape(explorer, &query);
    }
    free(pattern);
}

void drop_last_transform(struct explorer *explorer)
{
    if (explorer->adopted->query.shaping.transforms.count == 0) {
        explorer_tell(explorer, ROLE_PLAIN, "There is no transform to take back");
        return;
    }
    struct query query = query_copy(&explorer->adopted->query);
    shaping_truncate(&query.shaping, query.shaping.transforms.count - 1);
    explorer_reshape(explorer, &query);
}

void toggle_squeeze(struct explorer *explorer)
{
    const struct shaping *shaping = &explorer->adopted->query.shaping;
    if (shaping->transforms.count > 0 &&
        ARRAY_LAST(shaping->transforms).kind == TRANSFORM_SQUEEZE) {
        drop_last_transform(explorer);
        return;
    }
    struct query query = query_copy(&explorer->adopted->query);
    shaping_add(&query.shaping, TRANSFORM_SQUEEZE, NULL, LABELS_FUNCTION);
    explorer_reshape(explorer, &query);
}

/* Back at what is usual for the metric, folding follows the metric again. */
void toggle_runtime_folding(struct explorer *explorer)
{
    const struct result *result = explorer->result;
    bool folds = result->query.shaping.folding != FOLDING_ON;
    bool had_folded = result->tree->shape->has_folded_runtime;

    struct query query = query_copy(&explorer->adopted->query);
    query.shaping.folding = folds ? FOLDING_ON : FOLDING_OFF;
    query.shaping.folding_follows_metric = folds == metric_is_of_memory(result_metric(result));
    if (explorer_reshape(explorer, &query) && !had_folded &&
        !explorer->result->tree->shape->has_folded_runtime)
        explorer_tell(explorer, ROLE_PLAIN, "No stack here has a runtime to fold");
}

void toggle_full_stacks(struct explorer *explorer)
{
    struct query query = query_copy(&explorer->adopted->query);
    query.shaping.has_full_stacks = !query.shaping.has_full_stacks;
    explorer_reshape(explorer, &query);
}

/* Transforms after the old grouping named its groups, so they go with it. */
void regroup(struct explorer *explorer, enum action action)
{
    enum transform_kind kind = action == ACTION_GROUP ? TRANSFORM_GROUP : TRANSFORM_TAIL;
    enum label_kind finest = action == ACTION_GROUP ? LABELS_LINE : LABELS_CLASS;
    struct query query = query_copy(&explorer->adopted->query);
    struct shaping *shaping = &query.shaping;
    size_t place = shaping_find(shaping, kind);
    enum label_kind current = place < shaping->transforms.count
                                  ? shaping->transforms.items[place].grouping
                                  : LABELS_FUNCTION;

    shaping_truncate(shaping, place);
    if (current != LABELS_MODULE)
        shaping_add(shaping, kind, NULL, current == LABELS_FUNCTION ? finest : current + 1);
    explorer_reshape(explorer, &query);
}
