#include "scripts.h"

#include <string.h>

/* The last lines let the script be either autoloaded or sourced. */
static const char end[] = "    esac\n"
                          "    return result\n"
                          "}\n"
                          "\n"
                          "if [[ $funcstack[1] == _stackdive ]]; then\n"
                          "    _stackdive \"$@\"\n"
                          "else\n"
                          "    compdef _stackdive stackdive\n"
                          "fi\n";

static void write_description(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("[]:\\", *text))
            fputc('\\', out);
        fputc(*text, out);
    }
}

/* Ends the text, and writes it as the next word of a long command. */
static void write_word(FILE *out, struct text_stream *word)
{
    char *text = text_stream_close(word);
    fputs(" \\\n            ", out);
    text_write_shell_word(out, text);
    free(text);
}

static void write_action(FILE *out, const struct known_option *option)
{
    string_list choices = option_choices(option);
    if (choices.count == 0) {
        fputs(option->type == OPTION_PATH ? "_files" : " ", out);
        return;
    }
    bool goes_on = span_ends_with(span_of(choices.items[0]), "=");
    fputs(goes_on ? "{compadd -Q -S '' " : "(", out);
    completions_write_words(out, choices, " ");
    fputs(goes_on ? "}" : ")", out);
}

/* As _arguments takes it: *--view=[help]:VIEW:(tree graph) */
static void write_option(FILE *out, const struct known_option *option, bool is_short)
{
    struct text_stream word;
    FILE *spec = text_stream_open(&word);
    if (is_short)
        fprintf(spec, "-%c%s[", option->letter, option_takes_value(option) ? "+" : "");
    else
        fprintf(spec, "*--%s%s[", option->name, option_takes_value(option) ? "=" : "");
    char *help = option_help(option);
    write_description(spec, help);
    free(help);
    fputc(']', spec);

    if (option_takes_value(option)) {
        fputs(option_needs_value(option) ? ":" : "::", spec);
        write_description(spec, option->placeholder);
        fputc(':', spec);
        write_action(spec, option);
    }
    write_word(out, &word);
}

static void write_operands(FILE *out, const struct command *command)
{
    struct text_stream word;
    FILE *spec = text_stream_open(&word);
    if (command->words) {
        fputs("1:word:(", spec);
        completions_write_words(spec, command->words(), " ");
        fputc(')', spec);
    } else {
        fputs(command->takes_program ? "(-)*:::program:_normal" : "*:trace:_files", spec);
    }
    write_word(out, &word);
}

static void write_command(FILE *out, const struct command *command)
{
    fprintf(out, "    %s)\n        _arguments -S", command->name);
    option_list options = options_of(command);
    ARRAY_EACH (option, options) {
        write_option(out, option, false);
        if (option->letter)
            write_option(out, option, true);
    }
    ARRAY_FREE(options);
    write_operands(out, command);
    fputs(" && result=0\n        ;;\n", out);
}

void completions_write_zsh(FILE *out)
{
    fputs("#compdef stackdive\n# Made by 'stackdive completions zsh'.\n\n"
          "_stackdive() {\n    local -a described=(",
          out);
    for (const struct command *const *command = commands; *command; command++) {
        struct text_stream word;
        fprintf(text_stream_open(&word), "%s:%s", (*command)->name, (*command)->purpose);
        write_word(out, &word);
    }
    fprintf(out,
            ")\n"
            "    local -a names=(${described%%%%:*})\n"
            "    local command=%s result=1\n"
            "    if ((CURRENT == 2)) && [[ $PREFIX != -* ]]; then\n"
            "        _describe command described && result=0\n"
            "    elif ((CURRENT > 2 && ${names[(Ie)$words[2]]})); then\n"
            "        command=$words[2]\n"
            "        shift words\n"
            "        ((CURRENT--))\n"
            "    fi\n"
            "\n"
            "    case $command in\n",
            DEFAULT_COMMAND->name);
    for (const struct command *const *command = commands; *command; command++)
        write_command(out, *command);
    fputs(end, out);
}
