/*
 * heaptrack_print's syntax, which getopt_long cannot follow: a value that may be left out can
 * also be the next word, as in `-m 0`.
 */
#include "options.h"

#include "../option_table.h"

#include <string.h>
#include <unistd.h>

struct words {
    char **next;
    char **end;
    struct request *request;
    struct error *error;
};

static const struct known_option *find_letter(char letter)
{
    for (const struct known_option *option = print_command_options; *option->name; option++)
        if (letter && option->letter == letter)
            return option;
    return NULL;
}

/* By its name or a start of it. NULL unless just one fits. */
static const struct known_option *find_name(struct span name)
{
    const struct known_option *found = NULL;
    size_t count = 0;
    for (const struct known_option *option = print_command_options; *option->name; option++) {
        if (strncmp(option->name, name.start, name.length) == 0) {
            found = option;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

static struct span long_name(const char *word)
{
    return (struct span){ word + 2, strcspn(word + 2, "=") };
}

static bool looks_like_option(const char *word)
{
    return word[0] == '-' && word[1] != '\0';
}

/* A value may start with a dash, as long as it is no option. */
static bool is_option(const char *word)
{
    if (text_starts_with(word, "--"))
        return find_name(long_name(word)) != NULL;
    return looks_like_option(word) && word[2] == '\0' && find_letter(word[1]);
}

static bool apply(struct words *words, const struct known_option *option, const char *value)
{
    return setting_apply((struct setting){ *option, value }, words->request, words->error);
}

/* A word that is no value but names a file, as in `-l app.zst`, is left to be the trace. */
static bool take_optional_value(struct words *words, const struct known_option *option)
{
    const char *word = words->next != words->end ? *words->next : NULL;
    if (!word || looks_like_option(word))
        return apply(words, option, NULL);

    if (apply(words, option, word)) {
        words->next++;
        return true;
    }
    bool is_trace = words->request->query.files.count == 0 &&
                    (text_equals(word, "-") || access(word, F_OK) == 0);
    return is_trace && apply(words, option, NULL);
}

/* `attached` is the value in the option's own word, or NULL. */
static bool take_option(struct words *words, const struct known_option *option,
                        const char *attached)
{
    if (attached && !option_takes_value(option))
        return error_set(words->error, "--%s takes no value", option->name);
    if (attached || !option_takes_value(option))
        return apply(words, option, attached);
    if (option->type == OPTION_OPTIONAL)
        return take_optional_value(words, option);
    if (words->next == words->end || is_option(*words->next))
        return error_set(words->error, "--%s needs a value", option->name);
    return apply(words, option, *words->next++);
}

static bool refuse(struct words *words, const char *word)
{
    return option_refuse_argument(&print_command, word, words->error);
}

static bool take_long_option(struct words *words, const char *word)
{
    const struct known_option *option = find_name(long_name(word));
    const char *equals = strchr(word, '=');
    return option ? take_option(words, option, equals ? equals + 1 : NULL) : refuse(words, word);
}

/* Switches may be run together. The first letter that takes a value gets the rest of the word. */
static bool take_letters(struct words *words, const char *word)
{
    for (const char *letter = word + 1; *letter; letter++) {
        const struct known_option *option = find_letter(*letter);
        if (!option)
            return refuse(words, word);
        if (option_takes_value(option))
            return take_option(words, option, letter[1] ? letter + 1 : NULL);
        if (!apply(words, option, NULL))
            return false;
    }
    return true;
}

bool print_parse_arguments(int count, char **arguments, struct request *request,
                           struct error *error)
{
    request->print.options = print_defaults;
    struct words words = { arguments + 1, arguments + count, request, error };
    bool is_good = true;
    for (bool takes_options = true; is_good && words.next != words.end;) {
        const char *word = *words.next++;
        if (!takes_options || !looks_like_option(word))
            is_good = print_add_file(&request->query.files, word, error);
        else if (text_equals(word, "--"))
            takes_options = false;
        else
            is_good = word[1] == '-' ? take_long_option(&words, word) : take_letters(&words, word);
    }
    return is_good;
}
