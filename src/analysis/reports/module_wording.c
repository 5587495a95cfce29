/* Where a module's names are from, why it has none, and what to do about that. */
#include "analysis/reports/modules.h"

#include "analysis/accounts/meaning.h"
#include "model/naming/call_site.h"

enum {
    PERCENT_WORTH_A_WARNING = 10,
    MODULES_WARNED_OF = 3,
};

static const struct wording {
    const char *key;
    const char *brief;
    const char *lack;
} wordings[] = {
    [NAMES_NOT_SOUGHT] = { "trace", "the trace", "none were looked for" },
    [NAMES_FROM_DEBUG_INFO] = { "debug-info", "debug info", "its debug file leaves code out" },
    [NAMES_FROM_SYMBOLS] = { "symbols", "symbols", "its symbol table leaves code out" },
    [NAMES_FROM_UNWIND_RANGES] = { "offsets", "offsets", "it is stripped" },
    [NAMES_NO_FILE] = { "no-file", "file not found", "its file is not here" },
    [NAMES_UNREADABLE] = { "unreadable", "file unreadable", "its file cannot be read" },
    [NAMES_OTHER_BUILD] = { "other-build", "another build", "the file is another build" },
    [NAMES_REPLACED] = { "replaced", "file replaced", "its file has been replaced since" },
    [NAMES_UNPROVEN] = { "unproven", "build unproven",
                         "nothing shows that the file is the same build" },
    [NAMES_STRIPPED] = { "stripped", "stripped", "it is stripped" },
};

const char *module_origin_key(const struct module *module)
{
    return wordings[module_outcome(module).origin].key;
}

const char *module_evidence_key(const struct module *module)
{
    static const char *const keys[] = {
        [EVIDENCE_NONE] = "", [EVIDENCE_BUILD_ID] = "build-id", [EVIDENCE_CODE] = "code"
    };
    return keys[module_outcome(module).evidence];
}

char *module_describe_names(const struct module *module)
{
    static const char *const grounds[] = { [EVIDENCE_NONE] = "",
                                           [EVIDENCE_BUILD_ID] = ", by build id",
                                           [EVIDENCE_CODE] = ", by matching code" };
    struct naming_outcome outcome = module_outcome(module);
    if (outcome.origin == NAMES_NOT_SOUGHT && module->has_unnamed)
        return string_copy(module->mapping ? "not looked for" : "missing from the trace");
    const char *brief = wordings[outcome.origin].brief;
    if (outcome.origin >= NAMES_NO_FILE)
        return string_format("%s %s", module->has_named ? "the trace;" : "none:", brief);
    return string_format("%s%s", brief, grounds[outcome.evidence]);
}

char *mapping_explain_lack(const struct trace *trace, const struct mapping *mapping)
{
    const char *problem = trace_text(trace, mapping->outcome.problem);
    return string_format("%s%s%s%s", wordings[mapping->outcome.origin].lack, *problem ? " (" : "",
                         problem, *problem ? ")" : "");
}

/* A debug file has no code, in which to find where the module was loaded. */
const char *mapping_needs(const struct mapping *mapping)
{
    bool is_identified = mapping->outcome.evidence != EVIDENCE_NONE ||
                         (mapping->build_id != NO_STRING && mapping->placement != PLACED_NOWHERE);
    return is_identified ? "its debug file" : "the traced build and its debug file";
}

/* Far quicker than weighing modules, which a trace with its names is thus spared. */
static bool may_lack_names(const struct trace *trace)
{
    for (size_t id = 0; trace->mappings.count > 0 && id < trace->functions.count; id++)
        if (frame_lacks_name(trace, &(struct frame){ .function = (function_id)id }))
            return true;
    return false;
}

/* A diff may have two builds of one module. */
static char *distinct_name(const struct modules *modules, const struct module *module)
{
    const char *name = text_base_name(module->path);
    ARRAY_EACH (other, modules->ranked)
        if (other != module && *module->build_id && text_equals(text_base_name(other->path), name))
            return string_format("%s (build %.12s)", name, module->build_id);
    return string_copy(name);
}

static char *describe_remedy(const struct mapping *mapping, const char *means)
{
    enum names_origin origin = mapping->outcome.origin;
    bool needs_calls = origin == NAMES_UNPROVEN && mapping->build_id == NO_STRING;
    if (needs_calls && mapping->addresses == ADDRESS_ANYWHERE)
        return string_copy(
            "The profile has no build id for it: record one, as 'perf record "
            "--buildid-all' does, or name a pprof file with 'pprof -proto PROGRAM FILE'");
    return string_format("%s a folder with %s %s%s",
                         origin == NAMES_NOT_SOUGHT ? "Use --symbolize, or give" : "Give",
                         mapping_needs(mapping), means,
                         needs_calls ? "; if it has under five addresses, use addr2line" : "");
}

static void warn_of_module(const struct result *result, const struct module *module, int64_t whole,
                           const char *means, string_list *warnings)
{
    char *lack = mapping_explain_lack(result->trace, module->mapping);
    char *remedy = describe_remedy(module->mapping, means);
    char *name = distinct_name(modules_of(result), module);
    string_list_format(warnings, "%s lacks names in %s of %s: %s. %s", name,
                       format_percent(module->unnamed_magnitude, whole).text,
                       meaning_of(result, result->metric).word, lack, remedy);
    free(remedy);
    free(name);
    free(lack);
}

static bool is_much(int64_t part, int64_t whole, double percent)
{
    return part > 0 && (double)part * 100 >= (double)whole * percent;
}

bool modules_lack_names(const struct result *result)
{
    if (result->query.symbolizing == SYMBOLIZING_OFF || !may_lack_names(result->trace))
        return false;
    const struct modules *modules = modules_of(result);
    return is_much(modules->unnamed_magnitude, modules->magnitude, PERCENT_WORTH_A_WARNING);
}

void modules_add_warnings(const struct result *result, const char *means, string_list *warnings)
{
    if (!modules_lack_names(result))
        return;

    const struct modules *modules = modules_of(result);
    size_t count = 0;
    ARRAY_EACH (module, modules->ranked)
        if (module_wants_names(module) &&
            (count == 0 || is_much(module->unnamed_magnitude, modules->magnitude, 1)) &&
            count++ < MODULES_WARNED_OF)
            warn_of_module(result, module, modules->magnitude, means, warnings);
    if (count > MODULES_WARNED_OF)
        string_list_format(warnings, "names are lacking in %zu more; see --view modules",
                           count - MODULES_WARNED_OF);
}
