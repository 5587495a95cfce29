#include "sanitizer.h"

#include "../program_search.h"
#include "base/span.h"
#include "dynamic_symbols.h"

/* NULL if it is not on the PATH. */
static char *find_program(const char *name)
{
    string_list programs = programs_on_path(name);
    char *first = programs.count > 0 ? string_copy(programs.items[0]) : NULL;
    string_list_free(&programs);
    return first;
}

bool sanitizer_check(const string_list *command, pid_t attached, struct error *error)
{
    char *path = attached ? string_format("/proc/%ld/exe", (long)attached)
                 : span_contains(span_of(command->items[0]), "/") ? string_copy(command->items[0])
                                                                  : find_program(command->items[0]);
    static const char *const starters[] = { "__asan_init", "__tsan_init", "__msan_init", NULL };
    bool is_refused = path && dynamic_symbols_include(path, starters, ALL_SYMBOLS);
    free(path);
    return !is_refused ||
           error_set(error, "the program is built with ASan or a like sanitizer, whose own malloc "
                            "cannot be recorded. Build it without -fsanitize, or pass "
                            "--counters-only");
}
