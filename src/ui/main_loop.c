#include "ui/ui.h"

bool ui_explore(const struct query *query, struct ui_options options, struct error *error)
{
    (void)query;
    (void)options;
    return error_set(error, "the explorer is not part of this build; use 'stackdive export'");
}
