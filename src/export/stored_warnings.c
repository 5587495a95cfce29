#include "model/export_notes.h"
#include "writers.h"

string_list export_stored_warnings(const struct result *result)
{
    string_list warnings = result_warnings(result);
    ARRAY_EACH (recording, result->trace->recordings)
        if (recording->is_incomplete && !string_list_has(&warnings, NOTE_INCOMPLETE))
            string_list_add(&warnings, NOTE_INCOMPLETE);
    return warnings;
}
