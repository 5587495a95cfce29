#include "dialogs.h"

#include "analysis/accounts/meaning.h"
#include "analysis/tree/node_frame.h"

enum {
    KEYS_MARGIN = 20,
    AMOUNT_MARGIN = 14,
    PATH_STEPS_SHOWN = 1000,
};

static void add_binding(struct pager *pager, const struct binding *binding)
{
    string_list names = { 0 };
    for (size_t i = 0; i < KEYS_PER_BINDING && binding->keys[i] != 0; i++)
        string_list_add(&names, key_label(binding->keys[i]).text);
    char *keys = string_list_join(&names, " ");
    pager_add(pager, ROLE_PLAIN, keys, "%s", binding->help);
    free(keys);
    string_list_free(&names);
}

static void add_keymap(struct pager *pager, const struct keymap *keymap)
{
    if (pager->entries.count > 0)
        pager_add(pager, ROLE_PLAIN, NULL, " ");
    pager_add(pager, ROLE_STRONG, NULL, "%s", keymap->title);
    KEYMAP_EACH (binding, keymap)
        add_binding(pager, binding);
}

void show_help(struct explorer *explorer)
{
    const struct keymap *current = explorer_keys(explorer);
    pager_open(&explorer->pager, "Help: keys. The manual is stackdive-explore(1).", KEYS_MARGIN);
    if (result_metric(explorer->result)->is_held)
        pager_add(&explorer->pager, ROLE_PLAIN, NULL,
                  "Here a function is a type: its callers hold it, and it holds its callees.");
    add_keymap(&explorer->pager, current);
    keymap_list keymaps = keymaps_in_help_order();
    ARRAY_EACH (keymap, keymaps)
        if (*keymap != current)
            add_keymap(&explorer->pager, *keymap);
    ARRAY_FREE(keymaps);
}

void show_warnings(struct explorer *explorer)
{
    string_list warnings = explorer_warnings(explorer);
    result_add_sampling(explorer->result, &warnings);
    if (warnings.count == 0)
        explorer_tell(explorer, ROLE_PLAIN, "There are no warnings");
    else
        pager_open(&explorer->pager, "Warnings", 4);
    ARRAY_EACH (warning, warnings)
        pager_add(&explorer->pager, ROLE_PLAIN, "!", "%s", *warning);
    string_list_free(&warnings);
}

static void add_step(struct explorer *explorer, const struct outline_row *row)
{
    const struct result *result = explorer->result;
    const struct label *label = label_get(result->labels, tree_label(result->tree, row->node));
    int64_t total =
        tree_weight(result->tree, result_weights(result, result->metric), row->node).total;
    struct file_line source = node_source(result, row->node, row->depth);
    char *place =
        source.call.module ? call_site_describe(source.call) : file_line_format(source, true);

    pager_add(&explorer->pager, ROLE_PLAIN, format_amount(&result_metric(result)->unit, total).text,
              "%s", label->name);
    if (*label_signature(label))
        pager_add(&explorer->pager, ROLE_SOURCE, "", "%s", label_signature(label));
    if (*place || *label->module)
        pager_add(&explorer->pager, ROLE_SOURCE, "", "%s%s%s%s", place, *place ? "  " : "",
                  *label->module ? "in " : "", label->module);
    free(place);
}

void show_details(struct explorer *explorer)
{
    const struct outline_row *row = explorer_selected_row(explorer);
    if (!row)
        return;

    pager_open(&explorer->pager, "This row, and the rows that lead to it", AMOUNT_MARGIN);
    for (int step = 0; row->depth > 0 && step < PATH_STEPS_SHOWN; step++) {
        add_step(explorer, row);
        row = outline_get(&explorer->outline, row->parent);
    }
    if (row->depth > 0)
        pager_add(&explorer->pager, ROLE_FAINT, "", "and %s more", format_count(row->depth).text);
}
