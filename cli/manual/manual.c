#include "cli/manual/manual.h"

#include "cli/command.h"
#include "cli/manual/topics.h"
#include "ingest/reader.h"

#include <ctype.h>

struct page {
    const struct language *language;
    FILE *out;
};

/* The lists that are explained once, before the commands. The filters have a topic of their own. */
static const struct shared_list {
    const char *name, *title;
    const struct option *options;
} shared_lists[] = {
    {NULL, "Options of every command", common_options},
    {"report options", "Report options", report_options},
    {"run options", "Run options", run_options},
    {"metric options", "Metric options", metric_options},
    {"filters", NULL, filter_options},
};

static void write_text(const struct page *page, const char *start, const char *text, const char *end)
{
    fputs(start, page->out);
    page->language->write_text(span_of(text), page->out);
    fputs(end, page->out);
}

static void write_literal(const struct page *page, const char *start, const char *text)
{
    fprintf(page->out, "%s%s", start, page->language->literal);
    page->language->write_literal(span_of(text), page->out);
    fputs(page->language->literal_end, page->out);
}

static void write_section(const struct page *page, const char *title)
{
    fputs(page->language->section, page->out);
    for (; *title; title++)
        fputc(page->language->has_capital_sections ? toupper(*title) : *title, page->out);
    fputc('\n', page->out);
}

static void write_paragraphs(const struct page *page, const char *text)
{
    for (struct span rest = span_of(text), line; span_next_line(&rest, &line);) {
        if (line.size) {
            fputs(page->language->paragraph, page->out);
            page->language->write_text(line, page->out);
            fputc('\n', page->out);
        }
    }
}

static void write_examples(const struct page *page, const char *lines)
{
    fputs(page->language->code, page->out);
    page->language->write_literal(span_trim(span_of(lines)), page->out);
    fprintf(page->out, "\n%s", page->language->code_end);
}

static void write_term(const struct page *page, const char *name, const char *meaning)
{
    write_literal(page, page->language->term, name);
    write_text(page, page->language->meaning, meaning, "\n");
}

static void write_terms(const struct page *page, const struct term *term)
{
    for (fputs(page->language->list, page->out); term->name; term++)
        write_term(page, term->name, term->meaning);
}

static void write_options(const struct page *page, const struct option *option)
{
    for (fputs(page->language->list, page->out); option->name; option++)
        write_term(page, option_form(option).text, option->help);
}

static void write_topic(const struct page *page, const struct topic *topic)
{
    write_section(page, topic->title);
    write_paragraphs(page, topic->opening);
    if (topic->terms)
        write_terms(page, topic->terms);
    if (topic->options)
        write_options(page, topic->options);
    for (const struct reader *const *reader = readers; topic->lists_readers && *reader; reader++) {
        write_literal(page, "", (*reader)->name);
        fputs(reader[1] ? ", " : ".\n", page->out);
    }
    write_paragraphs(page, topic->closing);
    if (topic->examples)
        write_examples(page, topic->examples);
}

static bool takes(const struct command *command, const struct option *options)
{
    const struct option *list;
    for (size_t i = 0; command && (list = command_option_list(command, i)); i++)
        if (list == options)
            return true;
    return false;
}

static bool is_shared(const struct option *options)
{
    for (size_t i = 0; i < COUNT_OF(shared_lists); i++)
        if (shared_lists[i].options == options)
            return true;
    return false;
}

/* A list that only a few commands take is explained under the first of them. */
static void write_own_options(const struct page *page, const struct command *command,
                              const struct option *list)
{
    const struct command *const *first = commands;
    while (!takes(*first, list))
        first++;
    if (*first == command) {
        write_options(page, list);
        return;
    }
    fprintf(page->out, "%sAs for %s", page->language->paragraph, (*first)->name);
    for (const struct option *option = list; option->name; option++)
        write_literal(page, option == list ? ": " : ", ", option_form(option).text);
    fputs(".\n", page->out);
}

static void write_usage(const struct page *page, const struct command *command)
{
    char usage[128];
    snprintf(usage, sizeof usage, "profdb %s%s%s", command->name, command->arguments ? " " : "",
             span_of(command->arguments).data);
    write_literal(page, page->language->paragraph, usage);
    write_text(page, ": ", command->summary, ".");
    size_t named = 0;
    for (size_t i = 0; i < COUNT_OF(shared_lists); i++)
        if (shared_lists[i].name && takes(command, shared_lists[i].options))
            write_text(page, named++ ? ", " : " Also takes: ", shared_lists[i].name, "");
    fputs(named ? ".\n" : "\n", page->out);
}

static void write_command(const struct page *page, const struct command *command)
{
    write_text(page, page->language->subsection, command->name, "\n");
    write_usage(page, command);
    write_paragraphs(page, command->details);
    const struct option *list;
    for (size_t i = 0; (list = command_option_list(command, i)); i++)
        if (!is_shared(list))
            write_own_options(page, command, list);
    write_examples(page, command->examples);
}

void manual_write(const struct language *language, FILE *out)
{
    const struct page *page = &(struct page){language, out};
    fputs(language->opening, out);
    write_paragraphs(page, profdb_purpose);
    write_terms(page, first_steps);
    for (const struct topic *topic = topics; topic->name; topic++)
        write_topic(page, topic);
    write_section(page, "Shared options");
    write_paragraphs(page, "Options may stand before or after the command and its arguments, and cannot be "
                           "abbreviated.");
    for (size_t i = 0; i < COUNT_OF(shared_lists); i++) {
        if (shared_lists[i].title) {
            write_text(page, language->subsection, shared_lists[i].title, "\n");
            write_options(page, shared_lists[i].options);
        }
    }
    write_section(page, "Commands");
    for (size_t i = 0; commands[i]; i++)
        write_command(page, commands[i]);
}
