#include "option_table.h"

#include "base/choices.h"

static void add_options(option_list *list, const struct command_option *options)
{
    for (const struct command_option *option = options; option && option->name; option++)
        ARRAY_PUSH(*list, (struct known_option){ .name = option->name,
                                                 .letter = option->letter,
                                                 .argument = option->argument,
                                                 .help = option->help,
                                                 .parse = option->parse });
}

option_list options_of(const struct command *command)
{
    static const struct command_option for_explorer[] = {
        { "no-config", 0, NULL, "ignore the defaults in ~/.config/stackdive/config", NULL },
        { 0 },
    };
    static const struct command_option common[] = {
        { "help", 'h', NULL, "show this help", NULL },
        { "version", 'V', NULL, "show the version and the optional libraries", NULL },
        { 0 },
    };
    option_list list = { 0 };
    add_options(&list, command->options);
    if (command->parse_arguments)
        return list;

    add_options(&list, command->opens_explorer ? for_explorer : NULL);
    add_options(&list, common);
    for (const struct query_option *option = query_options; option->name && !command->words;
         option++)
        ARRAY_PUSH(list, (struct known_option){ .name = option->name,
                                                .argument = option->argument,
                                                .help = option->help,
                                                .parse_query = option->parse });
    return list;
}

const struct known_option *option_named(const option_list *options, const char *name)
{
    ARRAY_EACH (option, *options)
        if (text_equals(option->name, name))
            return option;
    return NULL;
}

/* Only a trace knows its metrics, so these are just the usual ones. */
static string_list metric_names(const char *suffix)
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
    const char *type = option->argument;
    if (text_equals(type, "METRIC"))
        return metric_names("");
    if (text_equals(type, "METRIC=AMOUNT"))
        return metric_names("=");
    if (text_equals(type, "VIEW"))
        return export_view_names();
    if (text_equals(type, "FORMAT"))
        return export_format_names();
    if (text_equals(type, "KIND"))
        return grouping_names(TRANSFORM_GROUP);
    if (text_equals(type, "SCOPE"))
        return grouping_names(TRANSFORM_TAIL);
    if (text_equals(type, "SPEC"))
        return counter_preset_names();
    if (text_equals(type, "COST"))
        return string_list_of(print_cost_names, PRINT_COST_COUNT);
    if (text_equals(type, "[BOOL]"))
        return string_list_of((const char *[]){ "yes", "no" }, 2);
    return (string_list){ 0 };
}

bool option_needs_value(const struct known_option *option)
{
    return option->argument && option->argument[0] != '[';
}

bool option_takes_path(const struct known_option *option)
{
    const char *type = option->argument;
    return text_equals(type, "FILE") || text_equals(type, "BASE") || text_equals(type, "NAME");
}

bool setting_apply(struct setting setting, struct request *request, struct error *error)
{
    const struct known_option *option = &setting.option;
    bool is_applied = true;
    if (option->parse)
        is_applied = option->parse(request, setting.value, error);
    else if (option->parse_query)
        is_applied = option->parse_query(&request->query, setting.value, error);
    return is_applied || error_prefix(error, "--%s", option->name);
}

bool settings_have(const setting_list *settings, const char *name)
{
    ARRAY_EACH (setting, *settings)
        if (text_equals(setting->option.name, name))
            return true;
    return false;
}
