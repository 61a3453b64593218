/* A run may be called anything, so each piece of a selector is first tried whole as an id or a name, and only
 * then taken apart: at commas, after BENCHMARK@, and at "..". */
#include "query/runs/select.h"

#include "query/suggest.h"
#include "schema/support/array.h"
#include "schema/support/timestamp.h"

static const char latest_sql[] = {
#include "query/runs/latest.sql.inc"
};
static const char last_commit_sql[] = {
#include "query/runs/last_commit.sql.inc"
};
static const char selectors_sql[] = {
#include "query/runs/selectors.sql.inc"
};

enum { SHORTEST_COMMIT_PREFIX = 4, DAY = 24 * 60 * 60 };

#define IN_BENCHMARK " AND (:benchmark IS NULL OR benchmark = :benchmark)"
#define IN_SET " FROM runs WHERE id IN (SELECT value FROM json_each(:runs))"

struct selector {
    struct query *q;
    struct value benchmark;
    enum selecting purpose;
    struct error *err;
};

bool runs_check_benchmark(struct query *q, const char *benchmark, struct error *err)
{
    int64_t exists = 1;
    if (benchmark && !sql_integer(q->db, "SELECT 1 FROM runs WHERE benchmark = :name",
                                  PARAMS({"name", value_text(benchmark)}), &exists, err))
        return false;
    if (exists)
        return true;
    (void)fail(err, "'profdb runs' lists the runs and their benchmarks", "there is no benchmark '%s'",
               benchmark);
    return suggest(q, benchmark, "SELECT DISTINCT benchmark FROM runs", NULL, err);
}

/* Whether results are preferred; NULL if nothing is. */
static struct value wants_results(const struct selector *s)
{
    return s->purpose == SELECT_TO_COMBINE || s->purpose == SELECT_RESULTS
               ? value_integer(s->purpose == SELECT_RESULTS)
               : value_null();
}

/* A commit or a date often has both a profile and results, which cannot be added up. */
static bool keep_wanted_kind(struct selector *s, struct run_set *set)
{
    const struct param *params = PARAMS({"runs", value_text(set->json)}, {"wants_results", wants_results(s)});
    int64_t is_mixed = 0;
    return set->count < 2 || !wants_results(s).type ||
           (sql_integer(s->q->db, "SELECT min(shape = 'results') < max(shape = 'results')" IN_SET, params,
                        &is_mixed, s->err) &&
            (!is_mixed || runs_of_query(s->q, "SELECT id" IN_SET " AND (shape = 'results') = :wants_results",
                                        params, set, s->err)));
}

static bool find(struct selector *s, const char *sql, struct value a, struct value b, struct run_set *out)
{
    return runs_of_query(s->q, sql,
                         PARAMS({"benchmark", s->benchmark}, {"a", a}, {"b", b}, {"back", a},
                                {"wants_results", wants_results(s)}),
                         out, s->err) &&
           keep_wanted_kind(s, out);
}

/* A profile and the results that were imported with it have one name. */
static bool is_one_import(struct selector *s, const struct run_set *set, int64_t *out)
{
    return sql_integer(s->q->db,
                       "SELECT count(*) = 2 AND sum(shape = 'results') = 1 AND count(DISTINCT benchmark) = 1 "
                       "AND count(DISTINCT name) = 1" IN_SET,
                       PARAMS({"runs", value_text(set->json)}), out, s->err);
}

static bool fail_several(struct selector *s, struct span text, const struct run_set *set)
{
    enum { MOST_LISTED = 10 };
    bool ok = true;
    error_set(s->err, where_file(NULL), "name one by @ID, or narrow it with --benchmark",
              "'%.*s' fits %zu runs:", SPAN_SHOWN(text), set->count);
    sqlite3_stmt *lines =
        sql_prepare(s->q->db,
                    "SELECT id || '  ' || name || '  ' || benchmark || '  ' || taken_at || coalesce('  ' || "
                    "commit_id, '')" IN_SET " LIMIT :most",
                    PARAMS({"runs", value_text(set->json)}, {"most", value_integer(MOST_LISTED)}), s->err);
    while (sql_next(lines, &ok, s->err))
        error_add_line(s->err, "%s", value_as_span(sql_column(lines, 0)).data);
    if (ok && set->count > MOST_LISTED)
        error_add_line(s->err, "...");
    sqlite3_finalize(lines);
    return false;
}

static bool check_one_benchmark(struct selector *s, struct span text, const struct run_set *set)
{
    struct value found[2];
    if (s->purpose >= SELECT_TO_LIST || set->count < 2)
        return true;
    return sql_row(s->q->db,
                   "SELECT count(*), substr(group_concat(benchmark, ', '), 1, 500) FROM (SELECT DISTINCT "
                   "benchmark" IN_SET " ORDER BY 1)",
                   PARAMS({"runs", value_text(set->json)}), &s->q->arena, found, 2, s->err) &&
           (found[0].integer == 1 || fail(s->err, "choose one with --benchmark B, or write B@latest",
                                          "'%.*s' fits %lld benchmarks: %s", SPAN_SHOWN(text),
                                          (long long)found[0].integer, value_as_span(found[1]).data));
}

/* After an '@' an id comes first, so that there is always a way to name one run. */
static bool find_exact(struct selector *s, struct span text, bool id_wins, struct run_set *out)
{
    int64_t id = 0, is_one = 0;
    if (span_is_digits(text))
        span_integer(text, &id);
    if (id_wins &&
        !find(s, "SELECT id FROM runs WHERE id = :a" IN_BENCHMARK, value_integer(id), value_null(), out))
        return false;
    return (id_wins && out->count) ||
           (find(s, "SELECT id FROM runs WHERE (id = :a OR name = :b)" IN_BENCHMARK, value_integer(id),
                 value_span(text), out) &&
            (out->count < 2 || (is_one_import(s, out, &is_one) && (is_one || fail_several(s, text, out)))));
}

static bool is_latest(struct span text, int64_t *back)
{
    *back = 0;
    return span_is(text, "latest") ||
           (span_skip(&text, "latest~") && span_is_digits(text) && span_integer(text, back));
}

/* To count back among the runs of several benchmarks would give one by chance. */
static bool find_latest(struct selector *s, struct span text, int64_t back, struct run_set *out)
{
    return (!back || (find(s, latest_sql, value_integer(0), value_null(), out) &&
                      check_one_benchmark(s, text, out))) &&
           find(s, latest_sql, value_integer(back), value_null(), out);
}

struct period {
    char first[TIMESTAMP_SIZE], last[TIMESTAMP_SIZE];
};

/* Of numbers only one like 20261101 is a date, since any other would pass for seconds since 1970. */
static bool is_date(struct span text, struct period *out)
{
    struct timestamp time;
    struct error ignored;
    if (span_is_digits(text) && text.size != 8)
        return false;
    if (!timestamp_parse(text, DATE_ORDER_UNKNOWN, &time, &ignored))
        return false;
    timestamp_format(time.seconds, out->first);
    timestamp_format(time.seconds + (time.has_time ? 0 : DAY - 1), out->last);
    return true;
}

static bool find_commit(struct selector *s, struct span text, struct run_set *out)
{
    int64_t commits;
    if (!find(s, "SELECT id FROM runs WHERE commit_id = :a" IN_BENCHMARK, value_span(text), value_null(),
              out))
        return false;
    if (out->count || text.size < SHORTEST_COMMIT_PREFIX)
        return true;
    return find(s,
                "SELECT id FROM runs WHERE lower(substr(commit_id, 1, length(:a))) = lower(:a)" IN_BENCHMARK,
                value_span(text), value_null(), out) &&
           sql_integer(s->q->db, "SELECT count(DISTINCT commit_id)" IN_SET,
                       PARAMS({"runs", value_text(out->json)}), &commits, s->err) &&
           (commits < 2 || fail_several(s, text, out));
}

static bool find_after_at(struct selector *s, struct span text, struct run_set *out)
{
    struct period day;
    if (span_is(text, "all"))
        return find(
            s, s->benchmark.type ? "SELECT id FROM runs WHERE benchmark = :benchmark" : "SELECT id FROM runs",
            value_null(), value_null(), out);
    return find_exact(s, text, true, out) && (out->count || find_commit(s, text, out)) &&
           (out->count || !is_date(text, &day) ||
            find(s, "SELECT id FROM runs WHERE taken_at BETWEEN :a AND :b" IN_BENCHMARK,
                 value_text(day.first), value_text(day.last), out));
}

/* Takes "BENCHMARK@" or "@" from the front of the text, and narrows the selector. */
static bool take_benchmark(struct selector *s, struct span *text, bool *has_at)
{
    for (size_t i = 0; i < text->size; i++) {
        struct value name = value_span(span_head(*text, i));
        int64_t exists = i == 0;
        if (text->data[i] != '@')
            continue;
        if (i && !sql_integer(s->q->db, "SELECT 1 FROM runs WHERE benchmark = :name", PARAMS({"name", name}),
                              &exists, s->err))
            return false;
        if (!exists)
            continue;
        if (i && s->benchmark.type && !span_equal(value_as_span(name), value_as_span(s->benchmark)))
            return fail(s->err, "name one benchmark", "'%.*s' is not of the benchmark '%.*s'",
                        SPAN_SHOWN(*text), SPAN_SHOWN(value_as_span(s->benchmark)));
        s->benchmark = i ? name : s->benchmark;
        *text = span_tail(*text, i + 1);
        return *has_at = true;
    }
    return true;
}

/* The set may be empty. */
static bool find_term(struct selector *s, struct span text, bool has_at, struct run_set *out)
{
    struct span key, value;
    int64_t back;
    *out = (struct run_set){0};
    if (!has_at && !find_exact(s, text, false, out))
        return false;
    if (!out->count && is_latest(text, &back))
        return find_latest(s, text, back, out);
    if (has_at && !find_after_at(s, text, out))
        return false;
    return out->count || !span_split(text, "=", &key, &value) ||
           find(s,
                "SELECT id FROM run_tags JOIN runs ON id = run_id WHERE key = :a AND value = :b" IN_BENCHMARK,
                value_span(key), value_span(value), out);
}

static bool fail_none(struct selector *s, struct span text)
{
    const char *typed = arena_copy(&s->q->arena, text);
    struct span benchmark, rest;
    struct run_set with_at;
    int64_t back;
    if (!typed)
        return fail_memory(s->err);
    if (span_split(text, "@", &benchmark, &rest) && benchmark.size && !span_contains(benchmark, "=")) {
        const char *name = arena_copy(&s->q->arena, benchmark);
        if (!(name || fail_memory(s->err)) || !runs_check_benchmark(s->q, name, s->err))
            return false;
    }
    if (is_latest(span_contains(text, "@") ? rest : text, &back))
        return fail(s->err, "'profdb runs' lists them, and 'profdb import FILE' adds one",
                    "there are too few runs for '%s'", typed);
    bool needs_at = find_after_at(s, text, &with_at) && with_at.count;
    (void)fail(s->err, "'profdb runs' lists the runs; 'profdb help RUN' says how to name them",
               "there is no run or file '%s'", typed);
    if (needs_at)
        error_hint(s->err, "did you mean '@%s'?", typed);
    return !needs_at && suggest(s->q, typed, selectors_sql, NULL, s->err);
}

/* One end of a range. A date need not have a run. */
struct bound {
    struct value time, id, benchmark;
};

static bool find_bound(struct selector *s, struct span text, bool has_at, bool is_last, struct bound *out)
{
    struct period day;
    struct run_set set;
    struct value row[3];
    if (!take_benchmark(s, &text, &has_at))
        return false;
    if (!span_is_digits(text) && is_date(text, &day) && !(find_exact(s, text, false, &set) && set.count)) {
        *out = (struct bound){value_text(arena_copy(&s->q->arena, span_of(is_last ? day.last : day.first))),
                              value_integer(is_last ? INT64_MAX : 0)};
        return out->time.type || fail_memory(s->err);
    }
    if (!find_term(s, text, has_at, &set) || !(set.count || fail_none(s, text)) ||
        !check_one_benchmark(s, text, &set) ||
        !sql_row(s->q->db,
                 "SELECT taken_at, id, (SELECT iif(min(benchmark) = max(benchmark), benchmark, NULL)" IN_SET
                 ") FROM runs WHERE id = :id",
                 PARAMS({"id", value_integer(set.ids[is_last ? set.count - 1 : 0])},
                        {"runs", value_text(set.json)}),
                 &s->q->arena, row, 3, s->err))
        return false;
    *out = (struct bound){row[0], row[1], row[2]};
    return true;
}

/* A range stays within the benchmark of its ends. */
static bool find_range(struct selector *s, struct span from, struct span to, bool has_at, struct run_set *out)
{
    struct bound first, last;
    int64_t back;
    if (!find_bound(s, from, has_at, false, &first))
        return false;
    if (is_latest(to, &back) && first.benchmark.type)
        s->benchmark = first.benchmark;
    if (!find_bound(s, to, has_at, true, &last))
        return false;
    if (!first.benchmark.type || !last.benchmark.type ||
        span_equal(value_as_span(first.benchmark), value_as_span(last.benchmark)))
        s->benchmark = first.benchmark.type  ? first.benchmark
                       : last.benchmark.type ? last.benchmark
                                             : s->benchmark;
    return runs_of_query(s->q,
                         "SELECT id FROM runs WHERE (taken_at, id) BETWEEN (:from, :first) AND (:to, "
                         ":last)" IN_BENCHMARK,
                         PARAMS({"benchmark", s->benchmark}, {"from", first.time}, {"first", first.id},
                                {"to", last.time}, {"last", last.id}),
                         out, s->err) &&
           keep_wanted_kind(s, out) &&
           (out->count || fail(s->err, "write the earlier end first", "no run lies from '%.*s' to '%.*s'",
                               SPAN_SHOWN(from), SPAN_SHOWN(to)));
}

static bool select_item(struct selector s, struct span item, struct run_set *out)
{
    struct span text = item, from, to;
    bool has_at = false;
    if (!find_exact(&s, item, false, out))
        return false;
    if (out->count)
        return true;
    if (!take_benchmark(&s, &text, &has_at) || !find_term(&s, text, has_at, out))
        return false;
    if (!out->count && span_split(text, "..", &from, &to) && from.size && to.size && !span_starts(to, "/"))
        return find_range(&s, from, to, has_at, out) && check_one_benchmark(&s, item, out);
    return (out->count || fail_none(&s, item)) && check_one_benchmark(&s, item, out);
}

bool runs_select(struct query *q, const char *text, const char *benchmark, enum selecting purpose,
                 struct run_set *out, struct error *err)
{
    struct selector s = {q, value_text(benchmark), purpose, err};
    struct span rest = span_of(text);
    if (!runs_check_benchmark(q, benchmark, err))
        return false;
    if (!span_contains(rest, ","))
        return select_item(s, rest, out);
    if (!find_exact(&s, rest, false, out))
        return false;
    if (out->count)
        return true;
    ARRAY(int64_t) ids = {0};
    bool ok = true;
    for (struct span item; ok && span_next(&rest, ',', &item);) {
        ok = select_item(s, span_trim(item), out);
        for (size_t i = 0; ok && i < out->count; i++)
            ok = array_add(&ids, out->ids[i]) || fail_memory(err);
    }
    ok = ok && runs_of_ids(q, ids.items, ids.count, out, err);
    free(ids.items);
    return ok;
}

bool runs_commit(struct query *q, const struct run_set *runs, bool is_needed, const char **out,
                 struct error *err)
{
    struct value found[2];
    if (!sql_row(q->db, last_commit_sql, PARAMS({"runs", value_text(runs->json)}), &q->arena, found, 2, err))
        return false;
    *out = found[0].text;
    return !is_needed || found[1].integer ||
           fail(err,
                *out ? "name the runs of one commit"
                     : "import it with --commit, or give it one with 'profdb tag RUN --set-commit HASH'",
                "--repo needs to know the commit, and %s has %s", runs->label, *out ? "several" : "none");
}
