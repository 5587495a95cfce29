/* Modules pair off one to one, surest likeness first, so two of one recording never merge. */
#include "steps.h"

#include <ctype.h>
#include <string.h>

struct module {
    string_id path;
    bool is_program;
    string_id partner; /* NO_STRING until paired */
};

struct modules {
    ARRAY(struct module) all;
    struct id_map of_path;
};

/* Where ".so" or ".so.6" starts; NULL in a name that is no library's. */
static const char *library_suffix(const char *name)
{
    const char *suffix = strstr(name, ".so");
    while (suffix && suffix[3] != '\0' && suffix[3] != '.')
        suffix = strstr(suffix + 1, ".so");
    return suffix;
}

/* The program is where `main` is or, without symbols, the first module that is no library. */
static struct modules list_modules(const struct trace *trace, struct function_range range)
{
    struct modules modules = { 0 };
    string_id program = NO_STRING;
    for (function_id id = range.first; id < range.end; id++) {
        const struct function *function = &trace->functions.items[id];
        if (function->module == NO_STRING)
            continue;
        if (id_map_row(&modules.of_path, function->module) == modules.all.count)
            ARRAY_PUSH(modules.all, (struct module){ .path = function->module });
        const char *name = text_base_name(trace_text(trace, function->module));
        if (text_equals(trace_text(trace, function->name), "main") ||
            (program == NO_STRING && !library_suffix(name)))
            program = function->module;
    }
    ARRAY_EACH (module, modules.all)
        module->is_program = module->path == program;
    return modules;
}

/* libz.so.1.3, libz-1.3.so, libz1.3.so and libz-8f3a61c2.so all give libz; libz2.so gives libz2. */
static struct span without_version(const char *name)
{
    const char *suffix = library_suffix(name);
    const char *end = suffix ? suffix : name + strlen(name);

    const char *tag = end;
    bool has_digit = false;
    for (; tag > name && (isxdigit((unsigned char)tag[-1]) || tag[-1] == '.'); tag--)
        has_digit |= isdigit((unsigned char)tag[-1]) != 0;
    if (has_digit && tag > name && tag[-1] == '-')
        return span_between(name, tag - 1);

    const char *number = end;
    while (number > name && (isdigit((unsigned char)number[-1]) || number[-1] == '.'))
        number--;
    return span_between(name, memchr(number, '.', (size_t)(end - number)) ? number : end);
}

enum likeness {
    BY_ROLE,
    BY_PATH,
    BY_BASE_NAME,
    BY_NAME_WITHOUT_VERSION,
};

/* Modules are alike when they have the same text, and it is not empty. */
static struct span text_of(const struct trace *trace, const struct module *module,
                           enum likeness likeness)
{
    const char *path = trace_text(trace, module->path);
    if (likeness == BY_ROLE)
        return span_of(module->is_program ? "program" : "");
    if (likeness == BY_NAME_WITHOUT_VERSION)
        return without_version(text_base_name(path));
    return span_of(likeness == BY_PATH ? path : text_base_name(path));
}

static void pair_off(const struct trace *trace, struct modules *own, struct modules *reference,
                     enum likeness likeness)
{
    struct string_table texts;
    string_table_init(&texts);
    struct id_map unpaired = { 0 }; /* from a text to a module of the reference */
    ARRAY_EACH (module, reference->all) {
        string_id text = string_table_intern(&texts, text_of(trace, module, likeness));
        if (text != NO_STRING && module->partner == NO_STRING)
            id_map_set(&unpaired, text, (uint32_t)(module - reference->all.items));
    }

    ARRAY_EACH (module, own->all) {
        string_id text = string_table_intern(&texts, text_of(trace, module, likeness));
        uint32_t found = module->partner == NO_STRING ? id_map_get(&unpaired, text) : NO_ID;
        if (found < reference->all.count && reference->all.items[found].partner == NO_STRING) {
            module->partner = reference->all.items[found].path;
            reference->all.items[found].partner = module->path;
        }
    }
    id_map_free(&unpaired);
    string_table_free(&texts);
}

static void modules_free(struct modules *modules)
{
    ARRAY_FREE(modules->all);
    id_map_free(&modules->of_path);
}

void modules_match(struct trace *trace, struct function_range own, struct function_range reference)
{
    struct modules ours = list_modules(trace, own);
    struct modules theirs = list_modules(trace, reference);
    for (enum likeness likeness = BY_ROLE; likeness <= BY_NAME_WITHOUT_VERSION; likeness++)
        pair_off(trace, &ours, &theirs, likeness);

    for (function_id id = own.first; id < own.end; id++) {
        struct function *function = &trace->functions.items[id];
        uint32_t module = id_map_get(&ours.of_path, function->module);
        if (module < ours.all.count)
            function->counterpart = ours.all.items[module].partner;
    }
    modules_free(&ours);
    modules_free(&theirs);
}
