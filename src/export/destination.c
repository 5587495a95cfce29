#include "export/destination.h"

/* NULL for what may be written over. */
static const char *objection_to(enum file_kind kind)
{
    switch (kind) {
    case FILE_RECORDING:
        return "is a recording";
    case FILE_COMPANION:
        return "is read along with a recording";
    case FILE_BINARY:
        return "is not text, and may be a recording";
    case FILE_OTHER:
    case FILE_EXPORT:
    case FILE_UNSIGNED:
        break;
    }
    return NULL;
}

static bool check_unread(const struct query *query, const char *path, struct error *error)
{
    return !query_reads_file(query, path) ||
           error_set(error, "%s is also an input, and would be overwritten; choose another name",
                     path);
}

static bool check_kind(const char *path, enum file_kind kind, enum overwriting overwriting,
                       struct error *error)
{
    const char *objection = objection_to(kind);
    return !objection ||
           error_set(error, "%s %s; choose another name%s", path, objection,
                     overwriting == OVERWRITE_SAFELY ? "" : ", or write over it with --force");
}

/* `former` becomes the name under which the file is to be kept, if it is. */
static bool judge(struct guard guard, const char *path, char **former, struct error *error)
{
    if (!check_unread(guard.query, path, error))
        return false;
    if (guard.overwriting == OVERWRITE_BY_FORCE)
        return true;

    enum file_kind kind = guard.identify(path);
    if (kind != FILE_UNSIGNED)
        return check_kind(path, kind, guard.overwriting, error);

    *former = string_format("%s" FORMER_SUFFIX, path);
    return (check_unread(guard.query, *former, error) &&
            check_kind(*former, guard.identify(*former), guard.overwriting, error)) ||
           error_prefix(error, "cannot keep the former %s", path);
}

bool destination_check(struct guard guard, const char *path, struct error *error)
{
    char *former = NULL;
    bool is_allowed = judge(guard, path, &former, error);
    free(former);
    return is_allowed;
}

bool destination_open(struct output *output, struct guard guard, const char *path,
                      struct error *error)
{
    if (!output_open(output, path, error))
        return false;

    /* Without a temporary file nothing is replaced, but an input could be added to. */
    struct stat status;
    bool is_allowed = true;
    if (output->temporary)
        is_allowed = judge(guard, path, &output->former, error);
    else if (output->path && stat(path, &status) == 0 && S_ISREG(status.st_mode))
        is_allowed = check_unread(guard.query, path, error);

    if (!is_allowed)
        output_discard(output);
    return is_allowed;
}

bool destination_check_for_rules(file_identifier *identify, const char *path, struct error *error)
{
    /* A compressed rule file counts as binary; rule_list_save refuses what it cannot read. */
    enum file_kind kind = identify(path);
    return kind == FILE_OTHER || kind == FILE_BINARY || kind == FILE_EXPORT ||
           check_kind(path, kind == FILE_UNSIGNED ? FILE_RECORDING : kind, OVERWRITE_SAFELY, error);
}
