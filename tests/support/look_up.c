/*
 * Usage: look_up [-r ROOT]... [-s SYSROOT] [-i BUILD_ID] [-c] [-t FILE] MODULE <ADDRESSES
 * Names hexadecimal addresses of a module. Each gives a line: the source of its names, then a
 * function and FILE:LINE for each frame, all between tabs. Warnings go to standard error.
 * After the first address, -c cancels and -t empties the file.
 */
#include "base/text.h"
#include "symbols/symbolizer.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

struct settings {
    string_list roots;
    const char *sysroot, *build_id, *emptied;
    bool cancels;
};

static struct settings read_settings(int count, char **arguments)
{
    struct settings settings = { 0 };
    for (int option; (option = getopt(count, arguments, "r:s:i:t:c")) != -1;) {
        if (option == 'r')
            string_list_add(&settings.roots, optarg);
        else if (option == 's')
            settings.sysroot = optarg;
        else if (option == 'i')
            settings.build_id = optarg;
        else if (option == 't')
            settings.emptied = optarg;
        else
            settings.cancels = true;
    }
    return settings;
}

static void print_frames(struct code_frames frames)
{
    static const char *const sources[] = {
        [NAME_SOURCE_NONE] = "none",
        [NAME_SOURCE_EXPORTS] = "exports",
        [NAME_SOURCE_SYMBOL_TABLE] = "symbols",
        [NAME_SOURCE_DEBUG_INFO] = "dwarf",
    };
    fputs(sources[frames.source], stdout);
    for (size_t i = 0; i < frames.count; i++) {
        const struct code_frame *frame = &frames.items[i];
        putchar('\t');
        text_write_printable(stdout, frame->function);
        putchar('\t');
        text_write_printable(stdout, frame->file ? frame->file : "??");
        printf(":%" PRIu32, frame->line);
    }
    putchar('\n');
}

int main(int count, char **arguments)
{
    struct settings settings = read_settings(count, arguments);
    struct progress progress = { 0 };
    struct file_finder *finder = file_finder_new(&settings.roots, settings.sysroot, &progress);
    struct module_identity module = { arguments[optind], settings.build_id, NULL };
    string_list warnings = { 0 };

    string_list paths = file_finder_binaries(finder, module.path, module.build_id);
    for (size_t i = 0; i < paths.count && !module.binary; i++) {
        struct error error;
        if (!(module.binary = elf_file_open(paths.items[i], &error)))
            string_list_add(&warnings, error.message);
    }

    struct symbolizer *symbolizer = symbolizer_open(finder, &module, &progress, &warnings);
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        print_frames(symbolizer_look_up(symbolizer, strtoull(line, NULL, 16)));
        progress.cancelled = settings.cancels;
        if (settings.emptied && truncate(settings.emptied, 0) != 0)
            string_list_add(&warnings, "cannot empty the file");
    }
    ARRAY_EACH (warning, warnings)
        fprintf(stderr, "%s\n", *warning);

    symbolizer_close(symbolizer);
    elf_file_close(module.binary);
    file_finder_free(finder);
    string_list_free(&paths);
    string_list_free(&warnings);
    string_list_free(&settings.roots);
    return 0;
}
