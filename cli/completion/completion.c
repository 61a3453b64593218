#include "cli/completion/completion.h"

#include "cli/call.h"
#include "cli/completion/words.h"
#include "cli/manual/topics.h"
#include "ingest/reader.h"

#include <stdlib.h>

static const char runs_sql[] = {
#include "cli/completion/runs.sql.inc"
};

/* The warehouse can have functions by the million, so they wait for a first letter. */
static const char functions_sql[] = "SELECT DISTINCT key FROM functions WHERE :typed <> '' AND key BETWEEN "
                                    ":typed AND :typed || char(0x10FFFF)";

static const char units[] = "seconds milliseconds microseconds nanoseconds bytes words";

/* What can stand for an argument or an option's value, by its name in the command table. */
static const struct kind {
    const char *names;
    bool is_path, is_list;
    const char *sql;
} kinds[] = {
    {"RUN BASE NEW", true, true, runs_sql},
    {"PATH FILE FILE.csv DIR DB", true},
    {"FUNCTION", .sql = functions_sql},
    {"B", .sql = "SELECT DISTINCT benchmark FROM runs"},
    {"METRIC", .sql = "SELECT DISTINCT name FROM metrics"},
    {"KEY", .sql = "SELECT DISTINCT key FROM run_tags"},
    {""},
};

struct completion {
    struct call call; /* the words before the last, as far as they make sense */
    bool has_command, is_for_bash;
    const struct words *words;
    const char *word;  /* the last one */
    const char *typed; /* its end, past any "--option=" or "A," */
    FILE *out;
};

static void write_zsh_word(struct span text, FILE *out)
{
    for (size_t i = 0; i < text.size; i++)
        fprintf(out, "%s%c", text.data[i] == ':' || text.data[i] == '\\' ? "\\" : "", text.data[i]);
}

/* A name that could steer the terminal is left out: its run has an id too. */
static void offer(const struct completion *c, struct span name, const char *help)
{
    struct buffer harmless = {0};
    console_add_text(&harmless, name, false);
    bool fits = span_equal(buffer_span(&harmless), name) && span_starts(name, c->typed);
    buffer_free(&harmless);
    if (!fits)
        return;
    span_skip(&name, c->typed);
    if (c->is_for_bash) {
        words_write_ending(c->words, name, c->out);
    } else {
        write_zsh_word(span_of(c->word), c->out);
        write_zsh_word(name, c->out);
        fprintf(c->out, "%s%s", help ? ":" : "", span_of(help).data);
    }
    fputc('\n', c->out);
}

static void offer_commands(const struct completion *c)
{
    for (size_t i = 0; commands[i]; i++)
        offer(c, span_of(commands[i]->name), commands[i]->summary);
}

static void offer_options(const struct completion *c)
{
    const struct option *option;
    for (size_t i = 0; (option = command_option_list(c->call.command, i)); i++) {
        for (char name[64]; option->name; option++) {
            snprintf(name, sizeof name, "--%s", option->name);
            offer(c, span_of(name), option->help);
        }
    }
}

static void offer_stored(const struct completion *c, const char *sql)
{
    struct error ignored = {0};
    struct buffer path = {0};
    struct span typed_path = span_of(call_warehouse_path(&c->call));
    if (span_skip(&typed_path, "~/") || span_skip(&typed_path, "$HOME/"))
        buffer_format(&path, "%s/", span_of(getenv("HOME")).data);
    buffer_add(&path, typed_path);
    sqlite3 *db = warehouse_open(buffer_text(&path), WAREHOUSE_UNTOUCHED, NULL, &ignored);
    const struct param *params = PARAMS({"typed", value_text(c->typed)},
                                        {"benchmark", value_text(call_option(&c->call, "benchmark"))});
    sqlite3_stmt *names = db ? sql_prepare(db, sql, params, &ignored) : NULL;
    for (bool ok = true; sql_next(names, &ok, &ignored);)
        offer(c, span_of((const char *)sqlite3_column_text(names, 0)), NULL);
    sqlite3_finalize(names);
    sqlite3_close_v2(db);
    buffer_free(&path);
}

static const struct kind *kind_named(struct span name)
{
    const struct kind *kind = kinds;
    for (; *kind->names; kind++)
        for (struct span rest = span_of(kind->names), word; span_next_word(&rest, &word);)
            if (span_equal(word, name))
                return kind;
    return kind;
}

static void skip_past_last(struct completion *c, const char *separator)
{
    for (const char *found; *c->typed && (found = strstr(c->typed + 1, separator));)
        c->typed = found + strlen(separator);
}

static void offer_values(struct completion *c, struct span name)
{
    const struct kind *kind = kind_named(name);
    fputs(kind->is_path ? "files\n" : "words\n", c->out);
    if (kind->is_list) {
        skip_past_last(c, ",");
        skip_past_last(c, "..");
    }
    if (kind->sql)
        offer_stored(c, kind->sql);
    for (struct span rest = span_is(name, "UNIT") ? span_of(units) : span_of(""), unit;
         span_next_word(&rest, &unit);)
        offer(c, unit, NULL);
    for (const struct reader *const *reader = readers; span_is(name, "FORMAT") && *reader; reader++)
        offer(c, span_of((*reader)->name), NULL);
    for (const struct topic *topic = topics; span_is(name, "TOPIC") && topic->name; topic++)
        offer(c, span_of(topic->name), topic->title);
    if (span_is(name, "TOPIC") || span_is(name, "COMMAND"))
        offer_commands(c);
}

/* Gives false unless the word is an option of the command that takes a value. */
static bool offer_option_values(struct completion *c, struct span word)
{
    const struct option *list, *option = NULL;
    bool is_long = span_skip(&word, "--"), is_short = !is_long && span_skip(&word, "-") && word.size == 1;
    for (size_t i = 0; !option && (list = command_option_list(c->call.command, i)); i++)
        for (const struct option *each = list; each->name; each++)
            if (is_long ? span_is(word, each->name) : is_short && word.data[0] == each->letter)
                option = each;
    if (!option || !option->value)
        return false;
    struct span value = span_of(option->value);
    if (span_is(value, "NAME"))
        value = span_of(list == filter_options ? "FUNCTION" : list == metric_options ? "METRIC" : "");
    offer_values(c, value);
    for (struct span choice; option_has_choices(option) && span_next(&value, '|', &choice);)
        offer(c, choice, NULL);
    return true;
}

/* The name of the argument that comes next, without its brackets and dots. */
static struct span next_argument(const struct call *call)
{
    struct span rest = span_of(call->command->arguments), name;
    for (size_t i = 0; span_next_word(&rest, &name); i++) {
        span_skip(&name, "[");
        span_chop(&name, "]");
        if (span_chop(&name, "...") || i == call->arguments.count)
            return name;
    }
    return span_of("");
}

static void offer_all(struct completion *c, const char *previous)
{
    struct span option, value;
    if (offer_option_values(c, span_of(previous)))
        return;
    if (c->word[0] != '-') {
        offer_values(c, c->has_command ? next_argument(&c->call) : span_of("COMMAND"));
    } else if (span_split(span_of(c->word), "=", &option, &value)) {
        c->typed += option.size + 1;
        offer_option_values(c, option);
    } else {
        fputs("words\n", c->out);
        offer_options(c);
    }
}

bool completion_write(const char *shell, const char *line, const struct console *console)
{
    struct words words;
    struct completion c = {
        .call.console = console, .is_for_bash = strcmp(shell, "bash") == 0, .out = console->out};
    bool ok = words_split(line, &words) && words.list.count >= 2;
    if (ok) {
        const char **before = words.list.items + 1;
        size_t count = words.list.count - 2;
        c.word = c.typed = before[count];
        c.words = &words;
        /* An unfinished line is seldom a right one, but what was understood of it stays in the call. */
        (void)call_parse(&c.call, count, before, &(struct error){0});
        ok = c.call.command != NULL;
        for (size_t i = 0; ok && i < count; i++)
            c.has_command |= strcmp(before[i], c.call.command->name) == 0;
        if (ok)
            offer_all(&c, count ? before[count - 1] : "");
    }
    call_free(&c.call);
    words_free(&words);
    return ok && fflush(c.out) == 0;
}
