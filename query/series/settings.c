#include "query/series/settings.h"

#include "query/series/series.h"
#include "schema/support/text.h"
#include "schema/support/timestamp.h"
#include "schema/upkeep/edits.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

static const char settings_sql[] = {
#include "query/series/settings.sql.inc"
};

enum setting_type { PERCENTAGE, COUNT, AGE, SWITCH, TEXT, WITH_COMMAS, WITH_LINES };

/* rules.sql reads them by these keys. */
static const struct {
    const char *key;
    enum setting_type type;
} kinds[] = {
    {"min-change", PERCENTAGE}, {"window", COUNT},        {"max-slowdown", PERCENTAGE}, {"max-age", AGE},
    {"split-by", TEXT},         {"must-see", PERCENTAGE}, {"metric", WITH_COMMAS},      {"baseline", TEXT},
    {"ignore", WITH_LINES},     {"retired", SWITCH},
};

_Static_assert(COUNT_OF(kinds) == COUNT_OF(((struct settings *)0)->values), "a value for each kind");

static size_t index_of(struct span key)
{
    size_t i = 0;
    while (i < COUNT_OF(kinds) && !span_is_caseless(key, kinds[i].key))
        i++;
    return i;
}

bool setting_exists(struct span key)
{
    return index_of(key) < COUNT_OF(kinds);
}

static bool fail_key(struct span key, struct error *err)
{
    char typed[256];
    snprintf(typed, sizeof typed, "%.*s", SPAN_SHOWN(key));
    struct nearest nearest = {.typed = typed};
    (void)fail(err, "the settings are:", "there is no setting '%s'", typed);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        nearest_offer(&nearest, span_of(kinds[i].key));
        error_hint(err, "%s %s", err->hint, kinds[i].key);
    }
    nearest_hint(&nearest, err);
    return false;
}

static bool is_among_caseless(struct span text, const char *words)
{
    for (struct span rest = span_of(words), word; span_next_word(&rest, &word);)
        if (word.size == text.size && strncasecmp(word.data, text.data, word.size) == 0)
            return true;
    return false;
}

/* Adds the text as it is stored. Gives NULL, or what to write in its place. */
static const char *add_value(struct buffer *out, enum setting_type type, struct span text)
{
    double real;
    int64_t integer;
    switch (type) {
    case PERCENTAGE:
        span_chop(&text, "%");
        if (!span_real(span_trim(text), &real) || !isfinite(real) || real < 0)
            return "write a number, 0 or more, with a point for any decimals";
        value_write_number(out, value_real(real));
        return NULL;
    case COUNT:
        if (!span_integer(text, &integer) || integer < 1)
            return "write a whole number, 1 or more";
        buffer_add_integer(out, integer < INT32_MAX ? integer : INT32_MAX);
        return NULL;
    case AGE: /* A number alone is days. */
        buffer_add(out, text);
        buffer_add_text(out, span_real(text, &real) ? "d" : "");
        return out->failed || age_parse(buffer_span(out), &integer)
                   ? NULL
                   : "write a number and a unit, such as " AGE_EXAMPLES;
    case SWITCH:
        buffer_add_text(out, is_among_caseless(text, "yes true on 1") ? "yes" : "no");
        return is_among_caseless(text, "yes true on 1 no false off 0") ? NULL : "write yes or no";
    default:
        buffer_add_text(out, !out->size ? "" : type == WITH_COMMAS ? "," : "\n");
        text_add_clean(out, text);
        return memchr(text.data, '\n', text.size) ? "write it on one line" : NULL;
    }
}

bool settings_give(struct settings *settings, const char *prefix, struct span key, struct span text,
                   struct error *err)
{
    size_t i = index_of(key);
    if (i == COUNT_OF(kinds))
        return fail_key(key, err);
    struct setting_value *value = &settings->values[i];
    text = span_trim(text);
    value->is_given = true;
    value->text.size = kinds[i].type >= WITH_COMMAS && text.size ? value->text.size : 0;
    const char *remedy = text.size ? add_value(&value->text, kinds[i].type, text) : NULL;
    return (!remedy || fail(err, remedy, "%s%s: '%.*s' %s", prefix, kinds[i].key, SPAN_SHOWN(text),
                            kinds[i].type == AGE ? "is not an age" : "does not fit")) &&
           (buffer_reserve(&value->text, 0) || fail_memory(err)) && buffer_text(&value->text);
}

const char *settings_json(const struct settings *settings, struct arena *arena)
{
    struct buffer json = {0};
    buffer_add_char(&json, '{');
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const struct setting_value *value = &settings->values[i];
        if (value->is_given)
            buffer_format(&json, "%s\"%s\":%s", json.size > 1 ? "," : "", kinds[i].key,
                          value->text.size ? "" : "null");
        if (value->text.size)
            text_add_json(&json, buffer_span(&value->text));
    }
    buffer_add_char(&json, '}');
    const char *text = json.failed ? NULL : arena_copy(arena, buffer_span(&json));
    buffer_free(&json);
    return text;
}

/* A slip here would leave a benchmark unjudged, night after night. */
static bool check_against_runs(struct query *q, const char *key, const char *text, const char *benchmark,
                               struct error *err)
{
    struct run_set runs;
    const char *options = NULL;
    if (strcmp(key, "baseline") == 0)
        return runs_select(q, text, benchmark, SELECT_TO_LIST, &runs, err) || fail_within(err, "baseline: ");
    if (strcmp(key, "metric") != 0)
        return true;
    struct settings only = {0};
    bool ok = settings_give(&only, "", span_of(key), span_of(text), err) &&
              settings_give(&only, "", span_of("baseline"), span_of(""), err) &&
              ((options = settings_json(&only, &q->arena)) || fail_memory(err)) &&
              series_choose(q, &(struct series_request){benchmark, options}, err);
    settings_free(&only);
    return ok;
}

bool settings_store(struct query *q, const struct settings *settings, const char *benchmark,
                    const char *author, struct error *err)
{
    bool ok = runs_check_benchmark(q, benchmark, err);
    for (size_t i = 0; ok && i < COUNT_OF(kinds); i++) {
        const struct setting_value *value = &settings->values[i];
        const char *text = value->text.size ? value->text.data : NULL;
        ok = !value->is_given || ((!text || check_against_runs(q, kinds[i].key, text, benchmark, err)) &&
                                  edit_add(q->db,
                                           &(struct edit){"setting", benchmark ? benchmark : "", kinds[i].key,
                                                          text, .author = author},
                                           err));
    }
    return ok;
}

void settings_free(struct settings *settings)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        buffer_free(&settings->values[i].text);
}

bool report_settings(struct query *q, const char *benchmark, int64_t limit, struct table *out,
                     struct error *err)
{
    static const struct column columns[] = {
        {"benchmark", COLUMN_TEXT, DATA_ONLY},
        {"shown", COLUMN_TEXT, PEOPLE_ONLY, "benchmark"},
        {"key", COLUMN_TEXT},
        {"value", COLUMN_TEXT},
        {"changed_by", COLUMN_TEXT, UNLESS_EMPTY, "changed by"},
        {"changed_at", COLUMN_TIME, 0, "at"},
        {0},
    };
    table_add_columns(out, columns);
    if (!runs_check_benchmark(q, benchmark, err) ||
        !table_fill(out, q, settings_sql, PARAMS({"benchmark", value_text(benchmark)}), limit, err))
        return false;
    if (!table_row_count(out))
        table_add_note(out, "Nothing is set. 'profdb settings --help' lists what can be.");
    return true;
}
