#include "model/export_notes.h"
#include "writers.h"

string_list export_stored_warnings(const struct analysis *analysis)
{
    string_list warnings = analysis_warnings(analysis);
    ARRAY_EACH (recording, analysis->trace->recordings)
        if (recording->is_incomplete && !string_list_has(&warnings, NOTE_INCOMPLETE))
            string_list_add(&warnings, NOTE_INCOMPLETE);
    return warnings;
}
