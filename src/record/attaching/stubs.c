#include "stubs.h"

#include "base/array.h"

#include <inttypes.h>
#include <string.h>

/* Only a program that is not position-independent lies between these. */
#define PROGRAM_START "0x100000"
#define PROGRAM_END "0xffffffff"

static const char *const HOOKED_FUNCTIONS[] = {
    "malloc",        "free",   "realloc", "calloc",  "cfree", "posix_memalign",
    "aligned_alloc", "valloc", "dlopen",  "dlclose", NULL,
};

/* A slot reads "0x7f3c0fb0 0x41f610 <malloc@plt>". In a table of addresses each has a name. */
static bool mend_slot(struct debugger *debugger, const char *line, bool is_address_table)
{
    char *rest;
    uint64_t slot = strtoull(line, &rest, 16);
    if (strtoull(rest, &rest, 16) == 0)
        return true;

    struct span name = span_trim(span_of(rest));
    if (is_address_table && slot > UINT32_MAX && (name.length == 0 || span_contains(name, "+")))
        return error_set(debugger->error, "it is not position-independent and gdb cannot name its "
                                          "stubs, so heaptrack could crash it. Start it under "
                                          "stackdive record");
    if (!span_take_prefix(&name, "<") || !span_take_suffix(&name, "@plt>") ||
        !span_is_listed(name, HOOKED_FUNCTIONS))
        return true;
    return debugger_ask(debugger, "set var *(void **) %#" PRIx64 " = (void *) &%.*s", slot,
                        (int)name.length, name.start);
}

/* A section reads "0x7f3c0c00 - 0x7f3c1000 is .got in /lib/libc.so.6". */
static bool mend_section(struct debugger *debugger, const char *section, bool is_address_table)
{
    char *rest;
    uint64_t start = strtoull(section, &rest, 16);
    uint64_t end = strtoull(rest + strlen(" - "), NULL, 16);
    if (!debugger_ask(debugger,
                      "set var $slot = (unsigned long *) %#" PRIx64 "\n"
                      "while $slot < %#" PRIx64 "\n"
                      "if *$slot >= " PROGRAM_START " && *$slot <= " PROGRAM_END "\n"
                      "printf \"%%p \", $slot\n"
                      "output/a *$slot\n"
                      "echo \\n\n"
                      "end\n"
                      "set var $slot++\n"
                      "end",
                      start, end))
        return false;

    char *slots = span_copy(span_of(debugger->answer));
    bool is_good = true;
    for (rest = slots; is_good && rest;)
        is_good = mend_slot(debugger, strsep(&rest, "\n"), is_address_table);
    free(slots);
    return is_good;
}

bool stubs_bypass(struct debugger *debugger, const char *library)
{
    if (!debugger_ask(debugger, "info files"))
        return false;

    const char *entry = strstr(debugger->answer, "Entry point:");
    if (entry && strtoull(entry + strlen("Entry point:"), NULL, 16) > UINT32_MAX)
        return true;

    char *sections = span_copy(span_of(debugger->answer));
    bool is_good = true, has_library = false;
    for (char *rest = sections; is_good && rest;) {
        const char *section = strsep(&rest, "\n");
        if (strstr(section, " is .got in ") && strstr(section, library)) {
            has_library = true;
            is_good = mend_section(debugger, section, true);
        } else if (strstr(section, " is .data.rel.ro in ") && strstr(section, "/ld-")) {
            is_good = mend_section(debugger, section, false);
        }
    }
    free(sections);
    return is_good && (has_library || error_set(debugger->error, "gdb cannot read %s", library));
}
