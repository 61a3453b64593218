/* From an address to a command line. Only the options listed here can be set: none of them names a file. */
#include "cli/web/visit.h"

#include "schema/support/text.h"

#define ALLOWED_OPTIONS                                                                                      \
    "benchmark metric unit limit sort by per-call rank min-pct min-value root max-level separator hot "      \
    "invert show backtrace through base baseline min-change window max-slowdown max-age"

#define ROWS_ON_A_PAGE "--limit=100"

struct words {
    ARRAY(const char *) list;
    struct arena *arena;
    const struct command *command;
};

static bool add_word(struct words *words, const char *word, struct error *err)
{
    return (word && array_add(&words->list, word)) || fail_memory(err);
}

/* An argument's field is its name in lower case: "[RUN]" is `run`. */
static bool next_argument(struct span *rest, char name[static 32], bool *is_optional)
{
    struct span word;
    if (!span_next_word(rest, &word))
        return false;
    *is_optional = span_skip(&word, "[") && span_chop(&word, "]");
    size_t size = word.size < 31 ? word.size : 31;
    for (size_t i = 0; i < size; i++)
        name[i] = (char)(word.data[i] | 0x20);
    name[size] = '\0';
    return true;
}

static bool is_argument(const struct command *command, struct nearest *nearest)
{
    char name[32];
    bool is_optional;
    for (struct span rest = span_of(command->arguments); next_argument(&rest, name, &is_optional);) {
        if (strcmp(name, nearest->typed) == 0)
            return true;
        nearest_offer(nearest, span_of(name));
    }
    return false;
}

static const struct option *allowed_option(const struct command *command, struct nearest *nearest)
{
    const struct option *list;
    for (size_t i = 0; (list = command_option_list(command, i)); i++) {
        for (; list->name; list++) {
            if (!field_is_filter(list->name) && !span_is_among(span_of(list->name), ALLOWED_OPTIONS))
                continue;
            if (strcmp(list->name, nearest->typed) == 0)
                return list;
            nearest_offer(nearest, span_of(list->name));
        }
    }
    return NULL;
}

static bool add_option(struct words *words, const struct field *field, struct error *err)
{
    struct nearest nearest = {.typed = field->name};
    if (is_argument(words->command, &nearest))
        return true;
    const struct option *option = allowed_option(words->command, &nearest);
    if (option && option->value)
        return add_word(words, arena_format(words->arena, "--%s=%s", option->name, field->value), err);
    if (option)
        return span_is_among(span_of(field->value), "0 false no off") ||
               add_word(words, arena_format(words->arena, "--%s", option->name), err);
    (void)fail(err, NULL, "this page has no parameter '%s'", field->name);
    error_hint(err, "it takes what 'profdb %s --help' lists, but for the options about files and formats",
               words->command->name);
    nearest_hint(&nearest, err);
    return false;
}

static bool add_arguments(struct words *words, const struct address *address, struct error *err)
{
    char name[32];
    bool is_optional, ok = add_word(words, "--", err);
    for (struct span rest = span_of(words->command->arguments);
         ok && next_argument(&rest, name, &is_optional);) {
        const char *value = address_field(address, name);
        if (!value && !is_optional) {
            (void)fail(err, NULL, "this page needs the parameter '%s'", name);
            error_hint(err, "add %s=%s to the URL", name, strcmp(name, "function") == 0 ? "NAME" : "latest");
            return false;
        }
        ok = !value || add_word(words, value, err);
    }
    return ok;
}

static bool is_pages_own(const struct address *address, const struct field *field)
{
    return !*address->route && strcmp(field->name, "page") == 0;
}

bool visit_parse(struct visit *visit, const char *command, struct error *err)
{
    struct address *address = &visit->address;
    struct words words = {.arena = &address->arena, .command = command_named(command)};
    bool ok = add_word(&words, command, err) &&
              (!words.command->report || !visit->call.is_for_people || add_word(&words, ROWS_ON_A_PAGE, err));
    for (size_t i = 0; ok && i < address->fields.count; i++)
        ok = is_pages_own(address, &address->fields.items[i]) ||
             add_option(&words, &address->fields.items[i], err);
    ok = ok && add_arguments(&words, address, err) &&
         call_parse(&visit->call, words.list.count, words.list.items, err);
    free(words.list.items);
    return ok;
}
