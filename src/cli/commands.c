#include "command.h"

const struct command *const commands[] = {
    &explore_command,
    &summary_command,
    &export_command,
    &check_command,
    &record_command,
    &print_command,
    NULL,
};
