#include "scripts.h"

/*
 * The part for each command sets `words` to what may stand here. With no words, readline completes
 * file names unless `files` is cleared. bash splits --metric=peak into three words.
 */
static const char start[] =
    "# Made by 'stackdive completions bash'.\n"
    "_stackdive() {\n"
    "    local current=$2 previous=$3 options='' words='' files=yes program='' i\n"
    "    if [[ ${COMP_WORDS[COMP_CWORD]} != = && $previous == = ]]; then\n"
    "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    fi\n"
    "    local command=''\n"
    "    ((COMP_CWORD > 1)) && command=${COMP_WORDS[1]}\n"
    "    for ((i = 1; i < COMP_CWORD; i++)); do\n"
    "        [[ ${COMP_WORDS[i]} == -- ]] && break\n"
    "    done\n"
    "    ((i < COMP_CWORD)) && previous=--\n"
    "\n"
    "    case $command in\n";

static const char end[] =
    "\n"
    "    local IFS=$' \\n'\n"
    "    COMPREPLY=()\n"
    "    if [[ $program && $current != -* ]] && ((i >= COMP_CWORD - 1)); then\n"
    "        compopt -o filenames\n"
    "        mapfile -t COMPREPLY < <(compgen -c -- \"$current\")\n"
    "        return\n"
    "    fi\n"
    "    [[ $previous == -- ]] && return\n"
    "    [[ $options && $current == -* ]] && words=$options files=''\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
    "    [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace\n"
    "    if [[ ! $files ]]; then\n"
    "        compopt +o default\n"
    "    elif ((${#COMPREPLY[@]} > 0)); then\n"
    "        compopt -o filenames\n"
    "        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- \"$current\")\n"
    "    fi\n"
    "}\n"
    "complete -o default -F _stackdive stackdive\n";

static void write_value(const struct known_option *option, FILE *out)
{
    fprintf(out, "        --%s", option->name);
    if (option->letter)
        fprintf(out, " | -%c", option->letter);
    fputs(option_needs_value(option) ? ") options=''" : ")", out);
    if (option_needs_value(option) && option->type != OPTION_PATH)
        fputs(" files=''", out);
    fputs(" words='", out);
    completions_write_words(out, option_choices(option), " ");
    fputs("' ;;\n", out);
}

static void write_operands(const struct command *command, FILE *out)
{
    if (command->takes_program)
        fputs("            program=yes\n", out);
    if (command->words) {
        fputs("            files=''\n            ((COMP_CWORD == 2)) && words='", out);
        completions_write_words(out, command->words(), " ");
        fputs("'\n", out);
    }
}

static void write_command(const struct command *command, const char *pattern, FILE *out)
{
    option_list options = options_of(command);
    fprintf(out, "    %s)\n        options='", pattern);
    ARRAY_EACH (option, options)
        fprintf(out, " --%s", option->name);

    fputs("'\n        case $previous in\n", out);
    ARRAY_EACH (option, options)
        if (option_takes_value(option))
            write_value(option, out);
    fputs("        *)\n", out);
    write_operands(command, out);
    fputs("            ;;\n        esac\n        ;;\n", out);
    ARRAY_FREE(options);
}

void completions_write_bash(FILE *out)
{
    fputs(start, out);
    for (const struct command *const *command = commands; *command; command++)
        if (*command != DEFAULT_COMMAND)
            write_command(*command, (*command)->name, out);
    write_command(DEFAULT_COMMAND, "*", out);

    fputs("    esac\n    ((COMP_CWORD == 1)) && words='", out);
    completions_write_words(out, command_names(), " ");
    fputs("'\n", out);
    fputs(end, out);
}
