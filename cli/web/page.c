#include "cli/web/page.h"

#include "cli/web/address.h"

#define ALLOWED_OPTIONS                                                                                      \
    "benchmark metric unit limit sort by per-call rank min-pct min-value root max-level separator hot "      \
    "invert show backtrace through base baseline min-change window max-slowdown max-age must-see split-by "  \
    "ignore status case max-nodes"

/* These are only their commands' reports. */
static const struct page nodes_page = {"nodes", "nodes", PAGE_OF_A_SCOPE, "metric"};
static const struct page stacks_page = {"stacks", "stacks", PAGE_OF_A_SCOPE, "metric backtrace"};
static const struct page cycles_page = {"cycles", "cycles", PAGE_OF_A_SCOPE, "metric"};
static const struct page results_page = {"results", "results",
                                         PAGE_HAS_DATA | PAGE_OF_RESULTS | PAGE_MAY_LACK_RUN, "metric case"};
static const struct page check_page = {"check", "check", PAGE_HAS_DATA, "metric"};
static const struct page changes_page = {"changes", "changes", PAGE_HAS_DATA, "metric"};

const struct page *const pages[] = {
    &inbox_page,   &finding_page, &benchmark_page, &findings_page, &check_page,   &changes_page,
    &history_page, &runs_page,    &results_page,   &info_page,     &top_page,     &tree_page,
    &nodes_page,   &stacks_page,  &cycles_page,    &function_page, &callers_page, &callees_page,
    &flame_page,   &graph_page,   &diff_page,      &sql_page,      NULL,
};

const struct page *page_named(const char *route)
{
    for (size_t i = 0; pages[i]; i++)
        if (strcmp(pages[i]->route, route) == 0)
            return pages[i];
    return NULL;
}

bool command_next_argument(struct span *rest, char name[static ARGUMENT_NAME_SIZE], bool *is_optional)
{
    struct span word;
    if (!span_next_word(rest, &word))
        return false;
    *is_optional = span_skip(&word, "[") && span_chop(&word, "]");
    size_t size = word.size < ARGUMENT_NAME_SIZE ? word.size : ARGUMENT_NAME_SIZE - 1;
    for (size_t i = 0; i < size; i++)
        name[i] = (char)(word.data[i] | 0x20);
    name[size] = '\0';
    return true;
}

bool page_takes(const struct page *page, const char *name)
{
    const struct command *command = page->command ? command_named(page->command) : NULL;
    char argument[ARGUMENT_NAME_SIZE];
    bool is_optional;
    for (struct span rest = span_of(command ? command->arguments : NULL);
         command_next_argument(&rest, argument, &is_optional);)
        if (strcmp(argument, name) == 0)
            return true;
    return (page->own_fields && span_is_among(span_of(name), page->own_fields)) ||
           (command && (field_is_filter(name) || span_is_among(span_of(name), ALLOWED_OPTIONS)) &&
            command_option_named(command, span_of(name)));
}

const char *page_run_field(const struct page *page, enum side side)
{
    const char *name = side == BASE ? "base" : page_takes(page, "new") ? "new" : "run";
    return page->flags & (PAGE_OF_PROFILES | PAGE_OF_RESULTS) && page_takes(page, name) ? name : NULL;
}
