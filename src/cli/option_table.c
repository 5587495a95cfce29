#include "option_table.h"

static void add_options(option_list *list, const struct known_option *table)
{
    for (const struct known_option *option = table; option && *option->name; option++) {
        ARRAY_PUSH(*list, *option);
        ARRAY_LAST(*list).is_of_query = table == query_options;
    }
}

option_list options_of(const struct command *command)
{
    static const struct known_option for_explorer[] = {
        { "no-config", OPTION_SWITCH, NULL, "ignore the defaults in ~/.config/stackdive/config",
          .config = CONFIG_REFUSED },
        { .name = "" },
    };
    static const struct known_option common[] = {
        { "help", OPTION_SWITCH, NULL, "show this help", .letter = 'h' },
        { "version", OPTION_SWITCH, NULL, "show the version and the optional libraries",
          .letter = 'V' },
        { .name = "" },
    };
    option_list list = { 0 };
    add_options(&list, command->options);
    if (command->parse_arguments)
        return list;

    add_options(&list, command->opens_explorer ? for_explorer : NULL);
    add_options(&list, common);
    add_options(&list, command->words ? NULL : query_options);
    return list;
}

const struct known_option *option_named(const option_list *options, const char *name)
{
    ARRAY_EACH (option, *options)
        if (text_equals(option->name, name))
            return option;
    return NULL;
}

string_list usual_metric_names(const char *suffix)
{
    static const char *const usual[] = { "leaked", "peak", "allocations", "temporary",
                                         "allocated" };
    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        string_list_format(&names, "%s%s", usual[i], suffix);
    return names;
}

string_list option_choices(const struct known_option *option)
{
    if (option->type == OPTION_METRIC)
        return usual_metric_names("");
    return option->choices ? option->choices() : (string_list){ 0 };
}

char *option_help(const struct known_option *option)
{
    if (option->help)
        return string_copy(option->help);

    string_list choices = option_choices(option);
    char *last = choices.items[--choices.count];
    char *help = string_list_join(&choices, ", ");
    string_replace(&help, string_format("%s or %s", help, last));
    free(last);
    string_list_free(&choices);
    return help;
}

bool setting_apply(struct setting setting, struct request *request, struct error *error)
{
    void *owner = setting.option.is_of_query ? (void *)&request->query : request;
    return option_parse(&setting.option, owner, setting.value, error) ||
           error_prefix(error, "--%s", setting.option.name);
}

bool settings_have(const setting_list *settings, const char *name)
{
    ARRAY_EACH (setting, *settings)
        if (text_equals(setting->option.name, name))
            return true;
    return false;
}
