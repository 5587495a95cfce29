/* HPCToolkit databases: telling the kinds apart, also from one file inside. */
#include "../reader.h"
#include "experiment.h"
#include "version4.h"

#include <fnmatch.h>
#include <libgen.h>
#include <string.h>

static const char XML_NAME[] = "experiment.xml";
static const char MEASUREMENT_ADVICE[] =
    "these are HPCToolkit's raw measurements: run hpcstruct and then hpcprof on their directory, "
    "and open the database that hpcprof writes";

static bool is_version4(const char *folder)
{
    return folder_has(folder, "meta.db") ||
           (folder_has(folder, "profile.db") && !folder_has(folder, XML_NAME));
}

static bool is_database(const char *folder)
{
    return is_version4(folder) || folder_has(folder, XML_NAME);
}

static bool recognises_directory(const char *folder)
{
    string_list measurements = folder_list(folder, "*.hpcrun");
    bool has_measurements = measurements.count > 0;
    string_list_free(&measurements);
    return has_measurements || is_database(folder);
}

/* Reads the XML from `input`, or without one a version 4 database. */
static bool read_database(struct input *input, const char *folder, struct builder *builder,
                          struct error *error)
{
    struct database database;
    database_init(&database, builder);
    bool is_read = input ? experiment_read(&database, input, folder, error)
                         : version4_read(&database, folder, error);
    if (is_read)
        database_finish(&database);
    database_free(&database);
    return is_read;
}

static bool read_directory(const char *folder, struct builder *builder, struct error *error)
{
    if (!is_database(folder))
        return error_set(error, "%s", MEASUREMENT_ADVICE);
    if (is_version4(folder))
        return read_database(NULL, folder, builder, error);

    struct input input;
    char *path = string_format("%s/%s", folder, XML_NAME);
    bool is_open = input_open(&input, path, builder_progress(builder), error);
    free(path);
    if (!is_open)
        return error_prefix(error, "%s", XML_NAME);
    bool is_read = read_database(&input, folder, builder, error);
    input_close(&input);
    return is_read;
}

static bool is_xml(struct span start)
{
    return span_starts_with(span_trim(start), "<") &&
           (span_contains(start, "<HPCToolkitExperiment") ||
            span_contains(start, "<!DOCTYPE HPCToolkitExperiment"));
}

/* A merged file has no magic of its own, but its first part has, just after the index. */
static bool is_merged(struct span start)
{
    struct binary file = { .bytes = start, .is_big_endian = true };
    uint64_t first_part = binary_u64(&file, 16);
    if (file.has_overrun || first_part != 8 + 16 * (uint64_t)binary_u32(&file, 4) ||
        first_part >= start.length)
        return false;
    return span_starts_with(span_skip(start, first_part), "HPC");
}

static enum certainty recognise(struct span start)
{
    static const char *const magics[] = {
        "HPCTOOLKITmeta",   "HPCTOOLKITprof", "HPCTOOLKITctxt",   "HPCTOOLKITtrce",
        "HPCPROF-metricdb", "HPCRUN-trace__", "HPCRUN-profile__", NULL,
    };
    return certain_if(span_starts_with_any(start, magics) || is_xml(start) || is_merged(start),
                      CERTAINTY_SIGNATURE);
}

/* A copy under another name need not belong to the database beside it. */
static bool is_name_of_member(const char *name)
{
    static const char *const patterns[] = {
        "meta.db",       "profile.db",       "cct.db",      "trace.db",   XML_NAME,
        "experiment.mt", "experiment-*.mdb", "*.metric-db", "*.hpctrace",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

/* A file of a database stands for all of it. Only the XML is of any use alone. */
static bool read_member(struct input *input, struct builder *builder, struct error *error)
{
    struct span start = input_peek(input, RECOGNITION_LENGTH);
    char *path = string_copy(builder_recording(builder)->path);
    bool is_member = is_name_of_member(text_base_name(path));
    const char *folder = dirname(path);

    bool is_read;
    if (is_xml(start))
        is_read = read_database(input, is_member ? folder : NULL, builder, error);
    else if (is_member && recognises_directory(folder))
        is_read = read_directory(folder, builder, error);
    else if (span_starts_with(start, "HPCRUN-profile"))
        is_read = error_set(error, "%s", MEASUREMENT_ADVICE);
    else
        is_read = error_set(error, "it is one file of an HPCToolkit database: name the directory "
                                   "that holds it with meta.db or experiment.xml");
    free(path);
    return is_read;
}

const struct reader hpctoolkit_reader = {
    .name = "hpctoolkit",
    .recognise = recognise,
    .read = read_member,
    .recognises_directory = recognises_directory,
    .read_directory = read_directory,
};
