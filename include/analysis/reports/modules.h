/* The programs and libraries under the query's top: their costs, and where their names are from. */
#pragma once

#include "analysis/engine/result.h"

/* One build of one file, however often it was loaded. */
struct module {
    const char *path;              /* "" for code outside any */
    const char *build_id;          /* as recorded or, failing that, of the file that fits; or "" */
    const struct mapping *mapping; /* one of its loads; NULL if its names cannot be looked for */
    int64_t total;                 /* of the stacks that pass through it */
    int64_t unnamed;               /* of those that pass through a frame of it without a name */
    int64_t unnamed_magnitude;     /* the same without signs, so that a diff's do not cancel */
    bool has_named;
    bool has_unnamed;
    bool is_runtime;
};

struct modules {
    ARRAY(struct module) ranked; /* first by what they leave unnamed, the runtime aside */
    int64_t magnitude;           /* of all stacks */
    int64_t unnamed_magnitude;   /* of those with a frame that module_wants_names is about */
};

/* In the chosen metric. It lasts as long as the result. */
const struct modules *modules_of(const struct result *result);

/* Whether the user would miss names that could be found: the runtime's are folded away. */
static inline bool module_wants_names(const struct module *module)
{
    return module->has_unnamed && module->mapping && !module->is_runtime;
}

static inline struct naming_outcome module_outcome(const struct module *module)
{
    return module->mapping ? module->mapping->outcome : (struct naming_outcome){ 0 };
}

/* module_wording.c. The caller frees what is not const. */

/* Where its names are from, or why it has none, in a few words. */
char *module_describe_names(const struct module *module);

/* For programs. The evidence is "" where no file was accepted. */
const char *module_origin_key(const struct module *module);
const char *module_evidence_key(const struct module *module);

/* Why a mapping's addresses lack names. */
char *mapping_explain_lack(const struct trace *trace, const struct mapping *mapping);

/* What a folder must hold to name them. */
const char *mapping_needs(const struct mapping *mapping);

/* Whether much of the cost has no names, and the user has not said --no-symbolize. */
bool modules_lack_names(const struct result *result);

/* Warns of that. `means` is how to give a folder, as in "through --symbols DIR". */
void modules_add_warnings(const struct result *result, const char *means, string_list *warnings);
