/* From words to a command, its arguments and its options. Options may stand anywhere, and are never
 * abbreviated. */
#include "cli/call.h"

#include "schema/support/text.h"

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

/* What other tools call the commands. */
static const char *command_meant_by(const char *typed)
{
    static const char *const synonyms[][2] = {
        {"runs", "list ls log"},    {"info", "show stats summary"}, {"import", "add load ingest init"},
        {"diff", "compare cmp"},    {"flame", "flamegraph"},        {"graph", "callgraph dot"},
        {"rm", "delete remove"},    {"sql", "query shell"},         {"serve", "web ui view open"},
        {"export", "convert dump"}, {"--version", "version"},
    };
    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (span_is_among(span_of(typed), synonyms[i][1]))
            return synonyms[i][0];
    return NULL;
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
    else if (command_meant_by(typed))
        error_hint(err, "did you mean 'profdb %s'?", command_meant_by(typed));
    else
        nearest_hint(&nearest, err);
    return false;
}

/* The option of which this is a choice, as "json" is of --format. */
static const struct option *option_with_choice(const struct command *command, struct span name)
{
    const struct option *list;
    for (size_t i = 0; (list = command_option_list(command, i)); i++)
        for (; list->name; list++)
            for (struct span rest = span_of(list->value), choice;
                 option_has_choices(list) && span_next(&rest, '|', &choice);)
                if (span_equal(choice, name))
                    return list;
    return NULL;
}

static bool fail_option(const struct call *call, const char *typed, const struct option_word *word,
                        struct error *err)
{
    char name[256];
    snprintf(name, sizeof name, "%.*s", SPAN_SHOWN(word->name));
    const struct option *chooser = option_with_choice(call->command, word->name);
    struct nearest nearest = {.typed = name};
    find_option(call->command, word, &nearest);
    if (strcmp(call->command->name, "help") == 0 && !nearest.best[0])
        return fail(err, "'profdb help' lists the commands, and --version gives the version",
                    "%s needs a command that has it", typed);
    (void)fail(err, NULL, "%s has no option %s", call->command->name, typed);
    if (chooser)
        error_hint(err, "did you mean --%s %s?", chooser->name, name);
    else if (span_is(word->name, "format") && command_option_named(call->command, span_of("to")))
        error_hint(err, "did you mean --to?");
    else if (nearest.best[0])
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

/* Else `--commit $UNSET --tag k=v` would store the commit "--tag". */
static bool is_long_option(const struct command *command, const char *text)
{
    struct option_word word;
    return is_option(text, &word) && !word.letter && command_option_named(command, word.name);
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
    if (option->value && !word.value && is_long_option(call->command, words[*at + 1])) {
        (void)fail(err, NULL, "--%s needs a value, and is followed by %s", option->name, words[*at + 1]);
        error_hint(err, "is a variable unset? If that is the value, write --%s=%s", option->name,
                   words[*at + 1]);
        return false;
    }
    if (option->value && !word.value)
        word.value = words[++*at];
    return (!option->value || check_choice(call, option, &word.value, err)) &&
           (array_add(&call->options, (struct given_option){option, word.value}) || fail_memory(err));
}

static bool fail_surplus(const struct command *command, const char *typed, struct error *err)
{
    const char *arguments = span_of(command->arguments).data;
    if (!*arguments) {
        (void)fail(err, NULL, "%s takes no argument, but was given '%s'", command->name, typed);
        error_hint(err, "%sname a warehouse with --db; 'profdb %s --help' lists the options",
                   command_option_named(command, span_of("benchmark"))
                       ? "name a benchmark with --benchmark, and "
                       : "",
                   command->name);
        return false;
    }
    (void)fail(err, NULL, "%s has one argument too many: '%s'", command->name, typed);
    error_hint(err, "write 'profdb %s %s'; quote an argument that has spaces%s", command->name, arguments,
               strstr(arguments, "RUN") || strstr(arguments, "BASE") ? ", and join runs with commas" : "");
    return false;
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
    if (!missing.size)
        return fail_surplus(command, call->arguments.items[most], err);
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
    bool ok = true, has_options = true;
    for (size_t at = 0; ok && at < count; at++) {
        struct option_word word;
        if (has_options && strcmp(words[at], "--") == 0)
            has_options = false;
        else if (has_options && is_option(words[at], &word))
            ok = take_option(call, word, count, words, &at, err);
        else if (at != command_at)
            ok = array_add(&call->arguments, words[at]) || fail_memory(err);
    }
    return ok && (call_flag(call, "help") || check_arguments(call, err));
}
