/*
 * Usage: enlarge COPIES FILE
 * Prints a heaptrack trace, given as text of file version 3, several times over as one longer run.
 * Each copy has functions, stacks and allocation kinds of its own, so every table grows alike.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct counts {
    unsigned long strings;
    unsigned long locations;
    unsigned long stacks;
    unsigned long kinds;
    unsigned long milliseconds;
};

struct enlarger {
    unsigned long copy;
    struct counts before; /* this copy */
    struct counts now;
};

/* printf would take minutes over a billion events. */
static void put_field(unsigned long value)
{
    char digits[2 * sizeof value];
    size_t count = 0;
    do {
        digits[count++] = "0123456789abcdef"[value % 16];
        value /= 16;
    } while (value > 0);

    putchar_unlocked(' ');
    while (count > 0)
        putchar_unlocked(digits[--count]);
}

static void copy_number(char **fields, unsigned long shift)
{
    put_field(strtoul(*fields, fields, 16) + shift);
}

/* Id 0 means none, in every copy. */
static void copy_id(char **fields, unsigned long shift)
{
    unsigned long id = strtoul(*fields, fields, 16);
    put_field(id == 0 ? 0 : id + shift);
}

/* Trees start at `main`, so that name stays. */
static void copy_string(const struct enlarger *enlarger, char *fields)
{
    char prefix[32] = "";
    unsigned long length = strtoul(fields, &fields, 16);
    if (enlarger->copy > 0 && strcmp(fields, " main\n") != 0)
        snprintf(prefix, sizeof prefix, "copy%lu_", enlarger->copy);
    printf(" %lx %s%.*s", strlen(prefix) + length, prefix, (int)length, fields + 1);
}

/* An address and a module, then a function, a file and a line for each frame. */
static void copy_location(const struct enlarger *enlarger, char *fields)
{
    copy_number(&fields, 0);
    copy_id(&fields, enlarger->before.strings);
    for (int place = 0; *fields == ' '; place++)
        copy_id(&fields, place % 3 == 2 ? 0 : enlarger->before.strings);
}

static void copy_record(struct enlarger *enlarger, char type, char *fields)
{
    const struct counts *before = &enlarger->before;
    struct counts *now = &enlarger->now;
    putchar_unlocked(type);
    switch (type) {
    case 's':
        copy_string(enlarger, fields);
        now->strings++;
        break;
    case 'i':
        copy_location(enlarger, fields);
        now->locations++;
        break;
    case 't':
        copy_id(&fields, before->locations);
        copy_id(&fields, before->stacks);
        now->stacks++;
        break;
    case 'a':
        copy_number(&fields, 0);
        copy_id(&fields, before->stacks);
        now->kinds++;
        break;
    case 'c':
        now->milliseconds = before->milliseconds + strtoul(fields, NULL, 16);
        put_field(now->milliseconds);
        break;
    case 'R':
        copy_number(&fields, 0);
        break;
    default:
        copy_number(&fields, before->kinds);
    }
    putchar_unlocked('\n');
}

int main(int argc, char **argv)
{
    FILE *file = argc == 3 ? fopen(argv[2], "r") : NULL;
    if (!file) {
        fputs("usage: enlarge COPIES FILE\n", stderr);
        return EXIT_FAILURE;
    }

    struct enlarger enlarger = { 0 };
    char *line = NULL;
    size_t capacity = 0;
    for (unsigned long copies = strtoul(argv[1], NULL, 10); enlarger.copy < copies;
         enlarger.copy++) {
        enlarger.before = enlarger.now;
        rewind(file);
        while (getline(&line, &capacity, file) > 0) {
            if (strchr("+-sitacR", line[0]))
                copy_record(&enlarger, line[0], line + 1);
            else if (enlarger.copy == 0)
                fputs(line, stdout);
        }
    }
    free(line);
    fclose(file);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
