/* Moving to a source with the same stacks under other names, where no path is to be trusted. */
#pragma once

#include "explorer.h"

/* Whether it is the same reading under other names, or another that has gained some. */
bool source_renames(const struct source *old, const struct source *fresh);

/* As result_renew. The top, being a path, moves to what has become of it. */
struct result *renaming_renew(const struct result *old, struct source *source,
                              struct progress *progress, struct error *error);

/* The nodes of the new tree that stand for the selection and for the rows that are open. */
struct renamed_rows {
    node_id selected;
    id_list open;
};

struct renamed_rows renaming_find_rows(struct explorer *explorer, const struct result *fresh);

/* Once the new tree shows. Frees the rows. */
void renaming_restore_rows(struct explorer *explorer, struct renamed_rows *rows);
