/* judge_series(benchmark, is_filtered): hands each series of the benchmark, or of all, to the statistics, and
 * puts what they say into series_changes, series_verdicts and series_aliases. It gives the number of
 * series. */
#include "query/functions/functions.h"
#include "query/series/load.h"
#include "query/series/series.h"
#include "query/series/statistics/verdicts.h"
#include "query/series/words.h"

#include <math.h>
#include <pthread.h>

static const char records_sql[] = {
#include "query/series/load_records.sql.inc"
};

/* The columns of load_records.sql. */
enum {
    ID,
    SCOPE,
    SUBJECT,
    FILE_NAME,
    AFTER_GOOD,
    ONSET,
    UNTIL,
    DECIDED_END,
    AFTER_ANCHOR,
    BEFORE,
    AFTER,
    IS_NOISE,
    IS_DECIDED,
    IS_FIXED,
    IS_OWN
};

struct record_note {
    struct value id;
    bool is_own; /* It is of this very series, and so is a finding even if the nights do not show it. */
};

/* A thread is not worth starting for fewer costs. */
enum { COSTS_FOR_A_THREAD = 20000 };

/* Two of these take turns, so that one series is replayed while the next is read. */
struct judging {
    struct loader loader;
    bool is_filtered;
    ARRAY(struct record) records;
    ARRAY(struct record_note) notes;
    struct arena arena;
    sqlite3_stmt *record_rows, *add_change, *add_verdict;
    struct judge judge;
    pthread_t thread;
    bool has_thread, is_replayed;
};

/* The first night whose number is not below this. */
static size_t night_from(const struct loader *l, int64_t number)
{
    size_t low = 0, high = l->nights.all.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (loader_first_run(l, middle)->night < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool keep(struct judging *j, struct value *text)
{
    return text->type < VALUE_TEXT || (text->text = arena_copy(&j->arena, value_as_span(*text))) ||
           fail_memory(j->loader.err);
}

static bool add_record(struct judging *j, sqlite3_stmt *row)
{
    const struct loader *l = &j->loader;
    enum extent extent = extent_named(value_as_span(sql_column(row, SCOPE)));
    size_t onset = night_from(l, sqlite3_column_int64(row, ONSET)),
           anchor = night_from(l, sqlite3_column_int64(row, AFTER_ANCHOR));
    if (onset == l->nights.all.count)
        return true;
    struct record record = {
        .subject = {extent, identity_named(&l->identity, extent, value_as_span(sql_column(row, SUBJECT)),
                                           value_as_span(sql_column(row, FILE_NAME)))},
        .after_good = night_from(l, sqlite3_column_int64(row, AFTER_GOOD)),
        .onset = onset,
        .until = night_from(l, sqlite3_column_int64(row, UNTIL)),
        .decided_end =
            sqlite3_column_int(row, IS_DECIDED) ? night_from(l, sqlite3_column_int64(row, DECIDED_END)) : 0,
        .anchor = anchor ? anchor - 1 : 0,
        .before = sqlite3_column_double(row, BEFORE),
        .after = sqlite3_column_double(row, AFTER),
        .has_onset = loader_first_run(l, onset)->night == sqlite3_column_int64(row, ONSET),
        .is_noise = sqlite3_column_int(row, IS_NOISE),
        .is_fixed = sqlite3_column_int(row, IS_FIXED),
    };
    struct record_note note = {sql_column(row, ID), sqlite3_column_int(row, IS_OWN)};
    return keep(j, &note.id) &&
           ((array_add(&j->records, record) && array_add(&j->notes, note)) || fail_memory(l->err));
}

static bool read_records(struct judging *j)
{
    struct error *err = j->loader.err;
    bool ok = sql_bind(
        j->record_rows,
        PARAMS({"series", value_integer(j->loader.series)}, {"is_filtered", value_integer(j->is_filtered)}),
        err);
    j->records.count = j->notes.count = 0;
    while (sql_next(j->record_rows, &ok, err))
        ok = add_record(j, j->record_rows);
    return ok;
}

/* An item's names as the first changed run has them; or the last good one, if it is gone. */
static bool name_item(struct judging *j, const struct outcome *o, uint32_t item, struct value *id,
                      struct value names[static NAMES])
{
    struct loader *l = &j->loader;
    int64_t function = 0;
    size_t night = o->onset;
    *id = value_null();
    memset(names, 0, NAMES * sizeof *names);
    if (!item)
        return true;
    if (!loader_function_on(l, night, item, &function) &&
        !loader_function_on(l, night = o->good, item, &function))
        function = loader_leader(l, item);
    *id = value_integer(function);
    bool ok = identity_names(&l->identity, function, loader_first_run(l, night)->id, names, l->err);
    for (size_t i = 0; ok && i < NAMES; i++)
        ok = keep(j, &names[i]);
    return ok;
}

/* What a finding's id is made from, and a record finds it by. */
static struct value subject_of(const struct loader *l, const struct outcome *o, const struct value *names)
{
    const struct identity *d = &l->identity;
    const struct known_function *part = &d->functions.items[d->variants.items[o->largest].function];
    enum extent extent = o->subject.extent;
    return extent <= EXTENT_SUBTREE ? names[NAME_KEY]
           : extent == EXTENT_RUN
               ? value_null()
               : value_span(interner_get(&d->texts, extent == EXTENT_FILE ? part->file : part->module));
}

static bool write_outcome(struct judging *j, const struct outcome *o)
{
    const struct loader *l = &j->loader;
    enum extent extent = o->subject.extent;
    struct value id, via_id, names[NAMES], via[NAMES];
    if (!o->is_live && !j->notes.items[o->record - 1].is_own)
        return true;
    uint32_t item = !o->is_live || extent == EXTENT_RUN ? 0
                    : extent <= EXTENT_SUBTREE          ? o->subject.number
                                                        : o->largest;
    if (!name_item(j, o, item, &id, names) || !name_item(j, o, o->via, &via_id, via))
        return false;
    if (!o->is_live && extent <= EXTENT_SUBTREE && o->subject.number)
        id = value_integer(loader_leader(l, o->subject.number));
    size_t nights[] = {o->first, o->good, o->onset, o->until, o->last};
    struct value runs[COUNT_OF(nights)] = {0};
    for (size_t i = 0; o->is_live && i < COUNT_OF(nights); i++)
        runs[i] = value_integer(loader_first_run(l, nights[i])->id);
    const struct value row[] = {value_integer(l->series),
                                o->record ? j->notes.items[o->record - 1].id : value_null(),
                                value_integer(o->is_live),
                                value_text(extent_name(extent, l->nights.rules.of_cases)),
                                subject_of(l, o, names),
                                id,
                                names[NAME_AS_IMPORTED],
                                names[NAME_FILE],
                                extent <= EXTENT_SUBTREE ? names[NAME_FILE_NAME] : value_null(),
                                names[NAME_MODULE],
                                value_text(o->is_outlier ? "outlier" : kind_name(o->verdict)),
                                value_text(o->is_outlier ? NULL
                                           : o->is_creep ? "creep"
                                                         : "step"),
                                runs[0],
                                runs[1],
                                runs[2],
                                runs[3],
                                runs[4],
                                cost_value(o->base),
                                cost_value(o->new),
                                o->is_live && !isnan(o->latest) ? value_real(o->latest) : value_null(),
                                value_real(o->change),
                                value_real(o->moved),
                                via_id,
                                via[NAME_AS_IMPORTED],
                                value_integer(o->is_new),
                                value_integer(o->is_fixed),
                                value_real(o->before),
                                value_real(o->after)};
    return sql_put(j->add_change, row, COUNT_OF(row), l->err);
}

static void *replay(void *context)
{
    struct judging *j = context;
    j->is_replayed = judge_early_nights(&j->judge);
    return NULL;
}

static bool start_series(struct judging *j)
{
    if (!read_records(j))
        return false;
    j->judge = (struct judge){&j->loader.nights, j->records.items, j->records.count};
    j->has_thread = j->loader.nights.costs.count >= COSTS_FOR_A_THREAD &&
                    pthread_create(&j->thread, NULL, replay, j) == 0;
    if (!j->has_thread)
        replay(j);
    return true;
}

static bool write_verdicts(struct judging *j)
{
    struct loader *l = &j->loader;
    const struct verdicts *v = &j->judge.out;
    bool ok = loader_check(l, j->is_replayed &&
                                  judge_last_nights(&j->judge, l->must_see > 0 ? l->must_see : BLIND_ABOVE));
    for (size_t i = 0; ok && i < v->all.count; i++)
        ok = write_outcome(j, &v->all.items[i]);
    const struct value row[] = {value_integer(l->series),
                                value_integer(v->has_too_few_runs),
                                value_integer((int64_t)v->baseline_runs),
                                v->scale > 0 ? value_real(v->scale) : value_null(),
                                cost_value(v->base),
                                cost_value(v->new),
                                value_real(v->detectable),
                                value_real(v->longer),
                                value_integer(l->left_out)};
    return ok && sql_put(j->add_verdict, row, COUNT_OF(row), l->err) && loader_write_aliases(l);
}

/* Does nothing unless a series has been started, and writes nothing unless `ok`. */
static bool end_series(struct judging *j, bool ok)
{
    if (j->has_thread)
        pthread_join(j->thread, NULL);
    j->has_thread = false;
    ok = ok && (!j->judge.nights || write_verdicts(j));
    judge_free(&j->judge);
    return ok;
}

static bool start_judging(struct judging *j)
{
    sqlite3 *db = j->loader.identity.db;
    struct error *err = j->loader.err;
    return (j->record_rows = sql_prepare(db, records_sql, NULL, err)) &&
           (j->add_change = sql_prepare(db,
                                        "INSERT INTO series_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,"
                                        " ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                        NULL, err)) &&
           (j->add_verdict = sql_prepare(
                db, "INSERT INTO series_verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, NULL, NULL, ?)", NULL, err));
}

static void end_judging(struct judging *j)
{
    sqlite3_finalize(j->record_rows);
    sqlite3_finalize(j->add_change);
    sqlite3_finalize(j->add_verdict);
    free(j->records.items);
    free(j->notes.items);
    arena_free(&j->arena);
    loader_free(&j->loader);
}

static void judge_series(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    struct error err;
    sqlite3 *db = sqlite3_context_db_handle(context);
    struct judging blank = {{{db}, &err}, sqlite3_value_int(arguments[1])}, turns[2] = {blank, blank};
    sqlite3_stmt *list = series_list(db, sql_argument(arguments[0]), &err);
    bool ok = list && start_judging(&turns[0]) && start_judging(&turns[1]);
    int64_t judged = 0;
    while ((ok = end_series(&turns[judged % 2], ok)) &&
           loader_next(&turns[judged % 2].loader, list, false, &ok))
        ok = start_series(&turns[judged++ % 2]);
    ok = end_series(&turns[(judged + 1) % 2], ok);
    end_judging(&turns[0]);
    end_judging(&turns[1]);
    sqlite3_finalize(list);
    if (ok)
        sqlite3_result_int64(context, judged);
    else
        sql_result_error(context, &err);
}

int add_judge_series(sqlite3 *db)
{
    return add_functions(db, (const struct sql_function[]){{"judge_series", 2, judge_series}, {0}}, NULL);
}
