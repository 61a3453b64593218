/* From words to a command, its arguments and its options. Options may stand anywhere, and are never
 * abbreviated. */
#include "cli/call.h"

#include "schema/support/text.h"

#include <math.h>

enum { ROWS_FOR_PEOPLE = 25 };

/* "--name", "--name=value", "-o" or "-ovalue". */
struct option_word {
    struct span name;
    char letter;
    const char *value;
};

static bool is_option(const char *word, struct option_word *out)
{
    *out = (struct option_word){span_of(word)};
    if (word[0] != '-' || !word[1] || is_digit(word[1]))
        return false;
    struct span value;
    if (!span_skip(&out->name, "--"))
        *out = (struct option_word){span_tail(out->name, 1), word[1], word[2] ? word + 2 : NULL};
    else if (span_split(out->name, "=", &out->name, &value))
        out->value = word + strlen(word) - value.size;
    /* An SQL comment can open a query. */
    return !span_contains(out->name, "\n") && !span_starts(out->name, " ");
}

static const struct option *find_option(const struct command *command, const struct option_word *word,
                                        struct nearest *nearest)
{
    const struct option *found = NULL, *list;
    bool lacks_dash = false; /* "-output" is a mistyped "--output", and not "-o utput". */
    for (size_t i = 0; command && (list = command_option_list(command, i)); i++) {
        for (; list->name; list++) {
            bool is_named = span_is(word->name, list->name);
            bool is_short = word->letter && word->letter == list->letter && (list->value || !word->value);
            lacks_dash |= is_named && word->letter;
            found = !found && (is_named || is_short) ? list : found;
            if (nearest)
                nearest_offer(nearest, span_of(list->name));
        }
    }
    return lacks_dash ? NULL : found;
}

static const struct command *command_with(const struct option_word *word)
{
    for (size_t i = 0; commands[i]; i++)
        if (find_option(commands[i], word, NULL))
            return commands[i];
    return NULL;
}

/* The command is the first word that is neither an option nor an option's value. */
static size_t find_command_word(size_t count, const char *const *words)
{
    size_t at = 0;
    for (struct option_word word; at < count && is_option(words[at], &word); at++) {
        const struct option *option = find_option(command_with(&word), &word, NULL);
        at += option && option->value && !word.value;
    }
    return at;
}

static bool fail_command(const char *typed, struct error *err)
{
    struct nearest nearest = {.typed = typed};
    for (size_t i = 0; commands[i]; i++)
        nearest_offer(&nearest, span_of(commands[i]->name));
    (void)fail(err, "'profdb help' lists the commands", "'%s' is not a command", typed);
    if (strpbrk(typed, "./"))
        error_hint(err, "to look at a profile, write 'profdb top %s'; 'profdb help' lists the commands",
                   typed);
    else if (strcmp(typed, "version") == 0)
        error_hint(err, "did you mean --version?");
    else
        nearest_hint(&nearest, err);
    return false;
}

static bool fail_option(const struct call *call, const char *typed, const struct option_word *word,
                        struct error *err)
{
    char name[128];
    snprintf(name, sizeof name, "%.*s",
             SPAN_SHOWN(span_head(word->name, word->name.size < 100 ? word->name.size : 100)));
    struct nearest nearest = {.typed = name};
    find_option(call->command, word, &nearest);
    if (strcmp(call->command->name, "help") == 0 && !nearest.best[0])
        return fail(err, "'profdb help' lists the commands", "%s needs a command that has it", typed);
    (void)fail(err, NULL, "%s has no option %s", call->command->name, typed);
    if (nearest.best[0])
        error_hint(err, "did you mean --%s?", nearest.best);
    else
        error_hint(err, "'profdb %s --help' lists its options", call->command->name);
    return false;
}

/* A choice may be typed in any case, and is given its own spelling. */
static bool check_choice(struct call *call, const struct option *option, const char **spelling,
                         struct error *err)
{
    const char *value = *spelling;
    struct nearest nearest = {.typed = value};
    struct span rest = span_of(option->value);
    if (!option_has_choices(option))
        return true;
    for (struct span choice; span_next(&rest, '|', &choice); nearest_offer(&nearest, choice))
        if (span_is_caseless(choice, value))
            return (*spelling = arena_copy(&call->query.arena, choice)) || fail_memory(err);
    (void)fail(err, NULL, "--%s: '%s' is not one of its choices", option->name, value);
    error_hint(err, "they are %s", option->value);
    nearest_hint(&nearest, err);
    return false;
}

/* Moves `*at` on if the value is the next word. */
static bool take_option(struct call *call, struct option_word word, size_t count, const char *const *words,
                        size_t *at, struct error *err)
{
    const struct option *option = find_option(call->command, &word, NULL);
    if (!option)
        return fail_option(call, words[*at], &word, err);
    if (!option->value && word.value)
        return fail(err, "leave the value out", "--%s takes no value", option->name);
    if (option->value && !word.value && *at + 1 == count) {
        (void)fail(err, NULL, "--%s needs a value", option->name);
        error_hint(err, "--%s %s: %s", option->name, option->value, option->help);
        return false;
    }
    if (option->value && !word.value)
        word.value = words[++*at];
    return (!option->value || check_choice(call, option, &word.value, err)) &&
           (array_add(&call->options, (struct given_option){option, word.value}) || fail_memory(err));
}

static bool check_arguments(const struct call *call, struct error *err)
{
    const struct command *command = call->command;
    struct span rest = span_of(command->arguments), missing = {0};
    size_t most = 0;
    for (struct span word; span_next_word(&rest, &word);) {
        if (!span_starts(word, "[") && most >= call->arguments.count && !missing.size)
            missing = word;
        most = span_contains(word, "...") || most == SIZE_MAX ? SIZE_MAX : most + 1;
    }
    span_chop(&missing, "...");
    if (!missing.size && call->arguments.count <= most)
        return true;
    if (!missing.size) {
        (void)fail(err, NULL, "%s has one argument too many: '%s'", command->name,
                   call->arguments.items[most]);
        error_hint(err, "write 'profdb %s%s%s'; quote an argument that has spaces, and join runs with commas",
                   command->name, command->arguments ? " " : "", span_of(command->arguments).data);
        return false;
    }
    (void)fail(err, NULL, "%s needs %.*s", command->name, SPAN_SHOWN(missing));
    error_hint(err, "write 'profdb %s %s', such as: %.*s", command->name, command->arguments,
               (int)strcspn(command->examples, "\n"), command->examples);
    return false;
}

bool call_parse(struct call *call, size_t count, const char *const *words, struct error *err)
{
    size_t command_at = find_command_word(count, words);
    if (!(call->command = command_named(command_at < count ? words[command_at] : "help")))
        return fail_command(words[command_at], err);
    bool has_options = true;
    for (size_t at = 0; at < count; at++) {
        struct option_word word;
        if (has_options && strcmp(words[at], "--") == 0)
            has_options = false;
        else if (has_options && is_option(words[at], &word)
                     ? !take_option(call, word, count, words, &at, err)
                     : at != command_at && !array_add(&call->arguments, words[at]) && !fail_memory(err))
            return false;
    }
    return call_flag(call, "help") || check_arguments(call, err);
}

static const struct given_option *last_given(const struct call *call, const char *name)
{
    for (size_t i = call->options.count; i-- > 0;)
        if (strcmp(call->options.items[i].option->name, name) == 0)
            return &call->options.items[i];
    return NULL;
}

const char *call_option(const struct call *call, const char *name)
{
    const struct given_option *given = last_given(call, name);
    return given ? given->value : NULL;
}

const char *call_option_or(const struct call *call, const char *name, const char *otherwise)
{
    const char *value = call_option(call, name);
    return value ? value : otherwise;
}

bool call_has_value(const struct call *call, const char *name, const char *value)
{
    for (const struct given_option *given = call->options.items;
         given && given < call->options.items + call->options.count; given++)
        if (strcmp(given->option->name, name) == 0 && span_is(span_of(given->value), value))
            return true;
    return false;
}

bool call_flag(const struct call *call, const char *name)
{
    return last_given(call, name) != NULL;
}

bool call_option_is(const struct call *call, const char *name, const char *value)
{
    return span_is(span_of(call_option(call, name)), value);
}

bool call_integer(const struct call *call, const char *name, int64_t least, int64_t *out, struct error *err)
{
    const char *text = call_option(call, name);
    if (!text || (span_integer(span_of(text), out) && *out >= least))
        return true;
    (void)fail(err, NULL, "--%s: '%s' does not fit", name, text);
    error_hint(err, "write a whole number, %lld or more", (long long)least);
    return false;
}

bool call_real(const struct call *call, const char *name, double least, double *out, struct error *err)
{
    const char *text = call_option(call, name);
    struct span number = span_of(text);
    span_chop(&number, "%");
    if (!text || (span_real(number, out) && isfinite(*out) && *out >= least))
        return true;
    (void)fail(err, NULL, "--%s: '%s' does not fit", name, text);
    error_hint(err, "write a number, %g or more, with a point for any decimals", least);
    return false;
}

bool call_limit(const struct call *call, int64_t *out, struct error *err)
{
    *out = call->is_for_people ? ROWS_FOR_PEOPLE : 0;
    bool ok = call_integer(call, "limit", 0, out, err);
    *out = *out ? *out : ALL_ROWS;
    return ok;
}
