#include "remarks.h"

#include "model/names/runtime.h"
#include "model/naming/call_site.h"

#include <sys/stat.h>

void remark(struct trace *trace, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = string_vformat(format, arguments);
    va_end(arguments);
    if (!string_list_has(&trace->warnings, text))
        string_list_add(&trace->warnings, text);
    free(text);
}

static void remark_on_place(struct trace *trace, const char *option, const char *path)
{
    struct stat status;
    if (path && stat(path, &status) != 0)
        remark(trace, "--%s %s gives no names: there is no such folder", option, path);
}

void remark_on_places(struct trace *trace, const struct symbol_places *places)
{
    ARRAY_EACH (folder, places->folders)
        remark_on_place(trace, "symbols", *folder);
    remark_on_place(trace, "sysroot", places->sysroot);
}

static void remark_on_refusal(struct trace *trace, const struct mapping *mapping, const char *lack)
{
    const struct naming_outcome *outcome = &mapping->outcome;
    const char *module = text_base_name(trace_text(trace, mapping->path));
    const char *recording = recording_name(&trace->recordings.items[mapping->recording]);
    if (outcome->origin == NAMES_OTHER_BUILD)
        remark(trace,
               "no %s for %s: %s is another build than the one in %s; give that one's files "
               "with --symbols or --sysroot",
               lack, module, trace_text(trace, outcome->file), recording);
    else if (outcome->origin == NAMES_REPLACED)
        remark(trace,
               "no %s for %s: %s has been replaced since %s was written; give the folder of the "
               "build that ran with --symbols",
               lack, module, trace_text(trace, outcome->file), recording);
    else if (outcome->origin == NAMES_UNREADABLE)
        remark(trace, "no %s for %s: %s", lack, module, trace_text(trace, outcome->problem));
}

/*
 * Nearly every trace has a few unnamed addresses in the system's libraries, and those differ from
 * machine to machine. That is worth a warning only where the user needs names, or asked for them.
 */
void remark_on_outcomes(struct trace *trace, const struct symbol_places *places)
{
    bool *lacks_names = NEW_ARRAY(bool, trace->mappings.count);
    ARRAY_EACH (location, trace->locations)
        if (location->mapping != NO_ID &&
            function_is_nameless(
                &trace->functions.items[trace->frames.items[location->first_frame].function]))
            lacks_names[location->mapping] = true;

    string_list matched = { 0 };
    ARRAY_EACH (mapping, trace->mappings) {
        const char *path = trace_text(trace, mapping->path);
        bool is_runtime = module_is_runtime(path);
        if (!is_runtime || places->sysroot ||
            trace->recordings.items[mapping->recording].lacks_names)
            remark_on_refusal(trace, mapping,
                              lacks_names[mapping - trace->mappings.items] ? "names" : "lines");

        enum names_origin origin = mapping->outcome.origin;
        if (!is_runtime && mapping->outcome.evidence == EVIDENCE_CODE &&
            (origin == NAMES_FROM_DEBUG_INFO || origin == NAMES_FROM_SYMBOLS) &&
            !string_list_has(&matched, text_base_name(path)))
            string_list_add(&matched, text_base_name(path));
    }

    char *modules = string_list_join(&matched, ", ");
    if (matched.count > 0)
        remark(trace,
               "the names in %s rest on matching code, not on a build id: an edit that moved no "
               "call would go unseen",
               modules);
    free(lacks_names);
    free(modules);
    string_list_free(&matched);
}
