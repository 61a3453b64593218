/* The libFuzzer targets, in one program: `fuzz --target=NAME`, where NAME is a reader's or one listed below.
 * Besides the sanitizers' findings, it is a fault if a refusal has no hint, or if what was read cannot be
 * stored and verified. `fuzz --list` names them all. */
#include "tests/fuzz/fuzz.h"
#include "ingest/manifest.h"
#include "ingest/read.h"
#include "ingest/reader.h"
#include "query/scope/scope.h"
#include "query/series/settings.h"
#include "query/source/parts.h"
#include "query/sql_mistakes.h"
#include "schema/names.h"
#include "schema/outline.h"
#include "schema/remote/layout.h"
#include "schema/verify/verify.h"
#include "schema/warehouse.h"
#include "tests/support/store.h"

#include <stdio.h>

int LLVMFuzzerInitialize(int *count, char ***words);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer passes no context to a target. */
static struct {
    const char *name;
    void (*run)(struct span bytes);
    sqlite3 *db;
} target;

void require(bool ok, const struct error *err)
{
    if (ok)
        return;
    fprintf(stderr, "%s: %s\nhint: %s\n", target.name, err->message, err->hint);
    abort();
}

void require_explained(bool ok, const struct error *err)
{
    require(ok || (err->message[0] && err->hint[0]), err);
}

void require_sound(sqlite3 *db)
{
    struct verification v = {db};
    struct error err = {0};
    require(verify_tables(&v, &err) &&
                (!v.problems.count || fail(&err, NULL, "%s", v.problems.items[0].text)),
            &err);
    verification_free(&v);
}

static void fuzz_reader(struct span bytes)
{
    const struct origin origin = {"fuzzed", -1, bytes};
    const struct read_options options = {.from = target.name};
    struct profile *profile;
    struct error err = {0};
    int64_t run;
    /* Storing and the other readers' bids take many times as long as reading, so only some inputs
     * get them. */
    uint64_t lot = hash_bytes(bytes);
    if (lot % 8 == 0)
        reader_recognise(bytes, BID_POSSIBLE);
    require_explained(profile_read(&(struct read_request){&options, &origin, 1}, &profile, &err), &err);
    if (profile && lot % 32 == 0) {
        require(warehouse_begin(target.db, &err), &err);
        require(store_profile(target.db, profile, &(struct run_spec){"default"}, DETAIL_ALL, &run, &err),
                &err);
        require_sound(target.db);
        warehouse_end(target.db, false, &err);
    }
    profile_free(profile);
}

static void fuzz_manifest(struct span bytes)
{
    struct arena arena = {0};
    struct error err = {0};
    require_explained(manifest_read(&(struct manifest){&arena}, (struct origin){"fuzzed", -1, bytes}, NULL,
                                    (enum date_order)(bytes.size % 3), &err),
                      &err);
    arena_free(&arena);
}

/* A time that is understood is stored in a form that is understood, and stays the same. */
static void fuzz_timestamp(struct span bytes)
{
    struct timestamp time;
    struct error err = {0};
    char stored[TIMESTAMP_SIZE], again[TIMESTAMP_SIZE];
    bool ok = timestamp_parse(bytes, (enum date_order)(bytes.size % 3), &time, &err);
    require_explained(ok, &err);
    if (!ok)
        return;
    require(timestamp_parse(span_of(timestamp_format(time.seconds, stored)), DATE_ORDER_UNKNOWN, &time, &err),
            &err);
    require(strcmp(stored, timestamp_format(time.seconds, again)) == 0, &err);
}

static void fuzz_selector(struct span bytes)
{
    struct query q = {target.db};
    struct run_set runs;
    struct error err = {0};
    bool ok = runs_select(&q, arena_copy(&q.arena, bytes), bytes.size % 4 ? NULL : "server",
                          (enum selecting)(bytes.size % 2), &runs, &err);
    require_explained(ok, &err);
    require(!ok || runs.count, &err);
    arena_free(&q.arena);
}

/* Each line is an option's name, a space and its value. */
static struct filters read_filters(struct arena *arena, struct span rest)
{
    enum { MOST_STEPS = 6 };
    struct filter *steps = arena_array(arena, MOST_STEPS, sizeof *steps);
    struct filters filters = {steps};
    for (struct span line; filters.count < MOST_STEPS && span_next_line(&rest, &line);) {
        struct span name = line, argument = {0};
        span_split(line, " ", &name, &argument);
        filters.regex |= span_is(name, "regex");
        filters.normalize |= span_is(name, "normalize");
        steps[filters.count] = (struct filter){arena_copy(arena, name), arena_copy(arena, argument)};
        filters.count += filter_exists(steps[filters.count].name);
    }
    return filters;
}

static void fuzz_filters(struct span bytes)
{
    struct query q = {target.db};
    struct scope_spec spec = {.filters = read_filters(&q.arena, bytes)};
    struct scope scope;
    struct error err = {0};
    require(runs_of_ids(&q, &(int64_t){(int64_t)(bytes.size % 3) + 1}, 1, &spec.runs, &err), &err);
    bool ok = scope_open(&scope, &q, &spec, &err);
    require_explained(ok, &err);
    require(!ok || sql_run(q.db, "SELECT * FROM scope_flat", NULL, &err), &err);
    arena_free(&q.arena);
}

/* The first line is a file's name, which says the language. The parts nest, and start in order. */
static void fuzz_source(struct span bytes)
{
    struct span path = {0};
    span_next_line(&bytes, &path);
    build_role_of(path);
    const struct language *language = language_of(path);
    struct interner names = {0};
    struct source_parts parts = {0};
    const struct error err = {"a part is out of place"};
    require(!language || parts_find(language, bytes, &names, &parts), &err);
    for (size_t i = 0; i < parts.count; i++) {
        const struct source_part *part = &parts.items[i], *found = parts_at(&parts, part->last);
        require(part->first >= 1 && part->first <= part->last && part->parent <= i, &err);
        require(!i || part[-1].first <= part->first, &err);
        require(!part->parent || parts.items[part->parent - 1].last >= part->last, &err);
        require(!found || (found->name && found->first <= part->last && found->last >= part->last), &err);
    }
    free(parts.items);
    interner_free(&names);
}

/* All that is made of the name of a function or a module. */
static void fuzz_symbol(struct span bytes)
{
    struct buffer key = {0};
    name_key(&key, bytes);
    source_name_of(buffer_span(&key));
    name_module_key(&key, bytes);
    require(!key.failed, &(struct error){"out of memory"});
    buffer_free(&key);
}

/* Each line is KEY=VALUE. What is accepted makes a JSON object. */
static void fuzz_settings(struct span bytes)
{
    struct settings settings = {0};
    struct arena arena = {0};
    struct error err = {0};
    bool ok = true;
    for (struct span key, value = {0}; ok && span_next_line(&bytes, &key);) {
        span_split(key, "=", &key, &value);
        require_explained(ok = settings_give(&settings, "", key, value, &err), &err);
    }
    require(!ok || sql_run(target.db, "SELECT json(:all)",
                           PARAMS({"all", value_text(settings_json(&settings, &arena))}), &err),
            &err);
    settings_free(&settings);
    arena_free(&arena);
}

static int allow_no_setting(void *context, int action, const char *a, const char *b, const char *c,
                            const char *d)
{
    (void)context, (void)a, (void)b, (void)c, (void)d;
    return action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK; /* Some act as they are compiled. */
}

/* The tokenizer that explains a mistake. Nothing is run. */
static void fuzz_sql_mistake(struct span bytes)
{
    char *text = strndup(bytes.data, bytes.size);
    const struct sql_place place = {bytes.size % 2 ? "fuzzed" : NULL, text, sql_skip_blanks(text)};
    struct error err = {0};
    sqlite3_stmt *statement;
    sqlite3_set_authorizer(target.db, allow_no_setting, NULL);
    bool ok = sqlite3_prepare_v2(target.db, place.start, -1, &statement, NULL) == SQLITE_OK;
    sqlite3_set_authorizer(target.db, NULL, NULL);
    if (!ok)
        sql_explain_mistake(target.db, place, &err);
    else if (!(ok = !sqlite3_bind_parameter_count(statement)))
        sql_explain_parameter(sqlite3_bind_parameter_name(statement, 1), NULL, place, &err);
    require_explained(ok, &err);
    sqlite3_finalize(statement);
    free(text);
}

/* The blob of a damaged warehouse. Every entry takes some of it. */
static void fuzz_outline(struct span bytes)
{
    struct outline outline = {bytes};
    for (size_t left = bytes.size; outline_next(&outline); left = outline.rest.size)
        require(outline.rest.size < left, &(struct error){"an entry took no bytes"});
}

/* No path that is taken for one of ours leads out of the remote. */
static void fuzz_remote_path(struct span bytes)
{
    struct span folder, name;
    char made[FOLDER_SIZE];
    layout_folder(bytes, made);
    require(!layout_kind(bytes, &folder, &name) || (!span_contains(bytes, "/.") && !span_starts(bytes, "/")),
            &(struct error){"the path leads astray"});
}

/* Three runs to choose from and to filter: with recursion, with threads and times, and a graph. */
static void add_runs(struct error *err)
{
    static const char *const profiles[] = {
        "main;a;b;a 5\nmain;b;b 3\nidle 1\n",
        "app 1/1 1.0: 5 cycles:\n\t1 a (app)\n\t2 main (app)\n\napp 1/2 2.0: 7 cycles:\n\t1 b (app)\n\n",
        "events: Ir\nfn=main\n1 5\ncfn=a\ncalls=1 1\n1 7\nfn=a\n1 7\n",
    };
    const struct tag tag = {span_of("branch"), span_of("main")};
    const struct run_spec specs[] = {
        {"server", "monday", "2026-11-02T02:00:00Z", "4f2a9c1", .tags = &tag, .tag_count = 1},
        {"server", "tuesday", "2026-11-03T02:00:00Z", "4f2b000"},
        {"client", "tuesday", "2026-11-03T03:00:00Z", .tags = &tag, .tag_count = 1},
    };
    for (size_t i = 0; i < COUNT_OF(profiles); i++) {
        const struct origin origin = {"seed", -1, span_of(profiles[i])};
        struct profile *profile;
        int64_t run;
        require(profile_read(&(struct read_request){&(struct read_options){0}, &origin, 1}, &profile, err) &&
                    store_once(target.db, profile, &specs[i], NULL, &run, &(bool){0}, err),
                err);
        profile_free(profile);
    }
}

int LLVMFuzzerInitialize(int *count, char ***words)
{
    static const struct {
        const char *name;
        void (*run)(struct span bytes);
    } others[] = {
        {"manifest", fuzz_manifest},       {"timestamp", fuzz_timestamp},     {"selector", fuzz_selector},
        {"filters", fuzz_filters},         {"source", fuzz_source},           {"symbol", fuzz_symbol},
        {"settings", fuzz_settings},       {"sql-mistake", fuzz_sql_mistake}, {"outline", fuzz_outline},
        {"remote-path", fuzz_remote_path}, {"remote", fuzz_remote},           {"git-log", fuzz_git_log},
        {"request", fuzz_request}};
    struct error err = {0};
    if (*count == 2 && strcmp((*words)[1], "--list") == 0) {
        for (size_t i = 0; readers[i]; i++)
            puts(readers[i]->name);
        for (size_t i = 0; i < COUNT_OF(others); i++)
            puts(others[i].name);
        exit(0);
    }
    target.name = "";
    target.run = fuzz_reader;
    for (int i = 1; i < *count; i++)
        if (span_starts(span_of((*words)[i]), "--target="))
            target.name = strchr((*words)[i], '=') + 1;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcmp(target.name, others[i].name) == 0)
            target.run = others[i].run;
    require(target.run != fuzz_reader || reader_named(target.name, &err), &err);
    require((target.db = warehouse_open_scratch(&err)) && query_add_functions(target.db, &err), &err);
    add_runs(&err);
    /* Some readers start a converter, which is not ours to fuzz. */
    setenv("PATH", "/dev/null", 1);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    target.run((struct span){(const char *)data, size});
    return 0;
}
