#include "program_search.h"

#include "base/span.h"
#include "io/output.h"

#include <unistd.h>

bool path_is_program(const char *path)
{
    return path_is_regular_file(path) && access(path, X_OK) == 0;
}

string_list programs_on_path(const char *name)
{
    const char *setting = getenv("PATH");
    string_list programs = { 0 };
    for (struct span folder, rest = span_of(setting ? setting : ""); rest.length > 0;) {
        span_split(rest, ':', &folder, &rest);
        if (folder.length == 0)
            folder = span_of(".");

        char *path = string_format("%.*s/%s", (int)folder.length, folder.start, name);
        if (path_is_program(path))
            string_list_add(&programs, path);
        free(path);
    }
    return programs;
}
