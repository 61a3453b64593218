/* From an address to a command line. */
#include "cli/web/visit.h"

#include "schema/support/text.h"

struct words {
    struct visit *visit;
    const struct command *command;
    ARRAY(const char *) list;
};

static bool add_word(struct words *words, const char *word, struct error *err)
{
    return (word && array_add(&words->list, word)) || fail_memory(err);
}

/* The command gets the runs that the page has found, whatever they were called. */
static const char *value_of(const struct visit *visit, const char *name)
{
    for (enum side side = 0; side < SIDES; side++)
        if (visit->subject.sides[side].exact && strcmp(page_run_field(visit->page, side), name) == 0)
            return visit->subject.sides[side].exact;
    return address_field(&visit->address, name);
}

static bool add_option(struct words *words, const struct field *field, struct error *err)
{
    struct visit *visit = words->visit;
    const struct option *option = command_option_named(words->command, span_of(field->name));
    if (!option || span_is_among(span_of(field->name), span_of(visit->page->own_fields).data) ||
        (strcmp(field->name, "benchmark") == 0 && visit->subject.sides[NEW].exact))
        return true;
    if (!option->value)
        return field_is_off(field->value) ||
               add_word(words, arena_format(&visit->address.arena, "--%s", option->name), err);
    return add_word(words,
                    arena_format(&visit->address.arena, "--%s=%s", option->name,
                                 strcmp(field->name, "base") == 0 ? value_of(visit, "base") : field->value),
                    err);
}

static bool add_arguments(struct words *words, struct error *err)
{
    char name[ARGUMENT_NAME_SIZE];
    bool is_optional, ok = add_word(words, "--", err);
    for (struct span rest = span_of(words->command->arguments);
         ok && command_next_argument(&rest, name, &is_optional);) {
        const char *value = value_of(words->visit, name);
        if (!value && !is_optional) {
            (void)fail(err, NULL, "this page needs the parameter '%s'", name);
            error_hint(err, "add %s=%s to the URL", name, strcmp(name, "function") == 0 ? "NAME" : "latest");
            return false;
        }
        ok = !value || add_word(words, value, err);
    }
    return ok;
}

static bool fail_field(const struct page *page, const char *name, struct error *err)
{
    const struct command *command = page->command ? command_named(page->command) : NULL;
    const struct option *list;
    struct nearest nearest = {.typed = name};
    char argument[ARGUMENT_NAME_SIZE];
    bool is_optional;
    for (struct span rest = span_of(command ? command->arguments : NULL);
         command_next_argument(&rest, argument, &is_optional);)
        nearest_offer(&nearest, span_of(argument));
    for (struct span rest = span_of(page->own_fields), word; span_next_word(&rest, &word);)
        nearest_offer(&nearest, word);
    for (size_t i = 0; command && (list = command_option_list(command, i)); i++)
        for (; list->name; list++)
            if (page_takes(page, list->name))
                nearest_offer(&nearest, span_of(list->name));
    (void)fail(err, NULL, "this page has no parameter '%s'", name);
    if (command)
        error_hint(err, "it takes what 'profdb %s --help' lists, but for the options about files and formats",
                   command->name);
    else
        error_hint(err, "it takes only '%s'", page->own_fields);
    nearest_hint(&nearest, err);
    return false;
}

bool visit_parse(struct visit *visit, struct error *err)
{
    const struct address *address = &visit->address;
    for (size_t i = 0; i < address->fields.count; i++)
        if (!page_takes(visit->page, address->fields.items[i].name))
            return fail_field(visit->page, address->fields.items[i].name, err);
    /* A comparison that has no base yet only asks for one. */
    if (!visit->page->command || (page_takes(visit->page, "new") && visit->subject.sides[NEW].term &&
                                  !visit->subject.sides[BASE].term))
        return true;
    struct words words = {visit, command_named(visit->page->command)};
    bool ok = add_word(&words, words.command->name, err) &&
              (!words.command->report || !visit->call.is_for_people ||
               add_word(&words, visit_text(visit, "--limit=%d", ROWS_ON_A_PAGE), err));
    for (size_t i = 0; ok && i < address->fields.count; i++)
        ok = add_option(&words, &address->fields.items[i], err);
    visit->call.arguments.count = visit->call.options.count = 0;
    ok =
        ok && add_arguments(&words, err) && call_parse(&visit->call, words.list.count, words.list.items, err);
    free(words.list.items);
    return ok;
}
