
#include "base/nearest.h"
#include "base/secrets.h"
#include "option_table.h"

#include <string.h>

/* Each with its dashes. */
static string_list spellings(const struct command *command, const char *start)
{
    option_list options = options_of(command);
    string_list spelled = { 0 };
    ARRAY_EACH (option, options)
        if (text_starts_with(option->name, start))
            string_list_format(&spelled, "--%s", option->name);
    ARRAY_FREE(options);
    return spelled;
}

/* The first other command that has the option; NULL if none has. */
static const struct command *find_owner(const struct command *asked, const char *name)
{
    for (const struct command *const *command = commands; *command; command++) {
        option_list options = options_of(*command);
        bool has_option = option_named(&options, name);
        ARRAY_FREE(options);
        if (has_option && *command != asked)
            return *command;
    }
    return NULL;
}

bool option_refuse(const struct command *command, const char *typed, struct error *error)
{
    const char *bare = typed + strspn(typed, "-");
    char *dashed = string_format("--%.*s", (int)MIN(strcspn(bare, "="), 200), bare);
    const char *name = dashed + 2;
    string_list all = spellings(command, "");
    string_list longer = spellings(command, name);
    bool lacks_a_dash = string_list_has(&all, dashed); /* as in -invert */
    const struct command *owner = lacks_a_dash ? NULL : find_owner(command, name);

    char *shown = secrets_mask(typed);
    if (owner) {
        error_format(error, "%s is an option of 'stackdive %s'", dashed, owner->name);
    } else if (longer.count > 1 && strlen(name) > 1 && !lacks_a_dash) {
        char *listed = string_list_join(&longer, " or ");
        error_format(error, "'%.200s' could be %s", shown, listed);
        free(listed);
    } else {
        error_format(error, "unknown option '%.200s'%s", shown, suggestion_for(dashed, &all).text);
    }
    string_list_free(&longer);
    string_list_free(&all);
    free(shown);
    free(dashed);
    return false;
}

bool option_refuse_argument(const struct command *command, const char *typed, struct error *error)
{
    struct error cause;
    option_refuse(command, typed, &cause);
    bool is_named = command != DEFAULT_COMMAND;
    return error_set(error, "%s; see 'stackdive %s%s--help'", cause.message,
                     is_named ? command->name : "", is_named ? " " : "");
}
