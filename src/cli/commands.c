#include "command.h"

const struct command *const commands[] = {
    &explore_command, &summary_command,     &export_command, &check_command, &record_command,
    &print_command,   &completions_command, &help_command,   NULL,
};

const struct command *command_named(const char *name)
{
    const struct command *const *command = commands;
    while (*command && !text_equals((*command)->name, name))
        command++;
    return *command;
}

string_list command_names(void)
{
    string_list names = { 0 };
    for (const struct command *const *command = commands; *command; command++)
        string_list_add(&names, (*command)->name);
    return names;
}
