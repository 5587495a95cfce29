#include "analysis/tree/labels.h"

#include "model/names/names.h"

#include <string.h>

static uint64_t hash_texts(const struct label *label)
{
    const char *const texts[] = { label->name, label->module, label->signature };
    uint64_t hash = label->kind;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hash = hash_mix(hash, hash_bytes(texts[i], strlen(texts[i])));
    return hash;
}

static int compare_texts(const struct label *left, const struct label *right)
{
    int order = strcmp(left->name, right->name);
    if (order == 0)
        order = strcmp(left->module, right->module);
    if (order == 0)
        order = strcmp(left->signature, right->signature);
    return order != 0 ? order : COMPARE(left->kind, right->kind);
}

label_id labels_find(const struct labels *labels, const struct label *like)
{
    struct id_probe probe = id_table_probe(&labels->index, hash_texts(like));
    while (id_probe_next(&probe))
        if (compare_texts(label_get(labels, probe.id), like) == 0)
            return probe.id;
    return NO_ID;
}

label_id labels_intern(struct labels *labels, struct label label)
{
    label.hash = hash_texts(&label);
    label_id id = labels_find(labels, &label);
    if (id == NO_ID) {
        id = (label_id)labels->all.count;
        ARRAY_PUSH(labels->all, label);
        id_table_insert(&labels->index, label.hash, id);
    }
    return id;
}

const char *labels_keep_text(struct labels *labels, char *text)
{
    ARRAY_PUSH(labels->owned_texts, text);
    return text;
}

static label_id intern_function(struct labels *labels, function_id id)
{
    const struct trace *trace = labels->trace;
    const struct function *function = &trace->functions.items[id];
    struct label label = {
        .name = trace_text(trace, function->name),
        .module = trace_text(trace, function->counterpart != NO_STRING ? function->counterpart
                                                                       : function->module),
        .signature = trace_text(trace, function->signature),
        .kind = function->role == FUNCTION_TYPE ? LABELS_TYPE : LABELS_FUNCTION,
        .function = id,
    };
    if (function->name == NO_STRING) {
        const char *module = *label.module ? text_base_name(label.module) : "unknown";
        label.name = labels_keep_text(labels, string_format("[%s]", module));
    }
    return labels_intern(labels, label);
}

void labels_init(struct labels *labels, const struct trace *trace)
{
    static const char *const fixed_names[] = {
        [LABEL_ROOT] = "<root>", [LABEL_NO_STACK] = "(no stack)"
    };
    *labels = (struct labels){ .trace = trace };
    for (size_t i = 0; i < COUNT_OF(fixed_names); i++)
        labels_intern(
            labels, (struct label){
                        .name = fixed_names[i], .module = "", .signature = "", .function = NO_ID });

    labels->of_function = NEW_ARRAY(label_id, trace->functions.count);
    for (function_id id = 0; id < trace->functions.count; id++) {
        labels->of_function[id] = intern_function(labels, id);
        labels->has_signatures |= trace->functions.items[id].signature != NO_STRING;
    }
}

void labels_free(struct labels *labels)
{
    ARRAY_EACH (name, labels->short_names)
        free(*name);
    ARRAY_FREE(labels->short_names);
    ARRAY_FREE(labels->all);
    id_table_free(&labels->index);
    free(labels->of_function);
    free(labels->of_line);
    id_map_free(&labels->groups);
    string_list_free(&labels->owned_texts);
}

const char *label_short_name(struct labels *labels, label_id id)
{
    ARRAY_EXTEND(labels->short_names, (size_t)id + 1, NULL);
    if (!labels->short_names.items[id])
        labels->short_names.items[id] = name_shorten(label_get(labels, id)->name);
    return labels->short_names.items[id];
}

int labels_compare(const struct labels *labels, label_id left, label_id right)
{
    return compare_texts(label_get(labels, left), label_get(labels, right));
}
