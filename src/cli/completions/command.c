#include "scripts.h"

#include "../batch.h"
#include "base/choices.h"

static const struct shell {
    const char *name;
    void (*write)(FILE *out);
} shells[] = {
    { "bash", completions_write_bash },
    { "zsh", completions_write_zsh },
};

void completions_write_words(FILE *out, string_list words, const char *separator)
{
    char *joined = string_list_join(&words, separator);
    fputs(joined, out);
    free(joined);
    string_list_free(&words);
}

static string_list shell_names(void)
{
    string_list names = { 0 };
    for (size_t i = 0; i < COUNT_OF(shells); i++)
        string_list_add(&names, shells[i].name);
    return names;
}

static enum exit_status run(const struct request *request, struct error *error)
{
    if (!request->word) {
        error_format(error, "name a shell, as in 'stackdive completions bash'");
        return STATUS_UNUSABLE;
    }

    uint32_t shell = choice_find("script for", request->word, shell_names(), error);
    if (shell == NO_ID)
        return STATUS_UNUSABLE;
    shells[shell].write(stdout);
    return batch_finish_printing(error);
}

static const struct example examples[] = {
    { "completions bash >~/.stackdive.bash", "then source that file in ~/.bashrc" },
    { "completions zsh >~/.stackdive.zsh", "then source that file in ~/.zshrc, after compinit" },
    { 0 },
};

const struct command completions_command = {
    .name = "completions",
    .purpose = "print a script for the Tab key in bash or zsh",
    .examples = examples,
    .words = shell_names,
    .run = run,
};
