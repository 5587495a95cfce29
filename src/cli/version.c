#include "command.h"

#ifndef HAVE_LIBIBERTY
#define HAVE_LIBIBERTY 0
#endif
#ifndef HAVE_YAJL
#define HAVE_YAJL 0
#endif
#ifndef HAVE_EXPAT
#define HAVE_EXPAT 0
#endif
#ifndef HAVE_OTF2
#define HAVE_OTF2 0
#endif
#ifndef HAVE_LIBDW
#define HAVE_LIBDW 0
#endif

static const struct library {
    const char *name;
    bool is_built_in;
    const char *gives;
    const char *package;
} libraries[] = {
    { "libiberty", HAVE_LIBIBERTY, "C++ and Rust demangling", "libiberty-dev" },
    { "yajl", HAVE_YAJL, "JSON formats", "libyajl-dev" },
    { "expat", HAVE_EXPAT, "older HPCToolkit databases", "libexpat1-dev" },
    { "otf2", HAVE_OTF2, "Score-P traces", "libotf2-trace-dev" },
    { "libdw", HAVE_LIBDW, "names from debug files", "libdw-dev" },
};

void version_write(FILE *out)
{
    fputs("stackdive " VERSION "\n", out);
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        const struct library *library = &libraries[i];
        if (library->is_built_in)
            fprintf(out, "with %s: %s\n", library->name, library->gives);
        else
            fprintf(out, "without %s: no %s; install %s and build again\n", library->name,
                    library->gives, library->package);
    }
}
