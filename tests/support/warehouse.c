#include "tests/support/warehouse.h"

#include <zstd.h>

const char *const sample_profiles[] = {
    "fixtures/callgrind/words-rubyprof.callgrind",
    "fixtures/csv/stacks.csv",
    "fixtures/cube/heat-base.cube.gz",
    "fixtures/cube/omp-params.cubex.dump-w.txt",
    "fixtures/firefox/perf-gecko-flat.json",
    "fixtures/folded/small.folded",
    "fixtures/gprof/calc-bsd.gprof.txt",
    "fixtures/jfr/short.jfr.json.gz",
    "fixtures/mercury/queens-v9-nocov.data",
    "fixtures/perf/cpp-two-events.perf.txt.gz",
    "fixtures/pprof/go-mem.pb.gz",
    "fixtures/pstats/report-py311.pstats",
    "fixtures/rprof/names-newline.out",
    "fixtures/speedscope/rbspy.speedscope.json",
    "fixtures/v8/node20.cpuprofile",
    "fixtures/v8/node20.heapprofile",
    NULL,
};

static int add_row(void *context, int count, char **cells, char **names)
{
    struct buffer *rows = context;
    (void)names;
    for (int i = 0; i < count; i++) {
        buffer_add_text(rows, i ? "|" : rows->size ? "\n" : "");
        buffer_add_text(rows, cells[i] ? cells[i] : "NULL");
    }
    return 0;
}

const char *rows_in(struct world *w, const char *path, const char *sql)
{
    struct buffer rows = {0};
    sqlite3 *db;
    if (sqlite3_open(path, &db) != SQLITE_OK || sqlite3_exec(db, sql, add_row, &rows, NULL) != SQLITE_OK)
        fail_test("%s: %s", sqlite3_errmsg(db), sql);
    sqlite3_close(db);
    const char *text = text_of(w, "%s", buffer_text(&rows));
    buffer_free(&rows);
    return text;
}

const char *contents_of(struct world *w, const char *path)
{
    static const char *const views[] = {
        "SELECT id AS run_id, format, shape, is_ordered, iterations, is_accepted, hex(checksum), options "
        "FROM runs",
        "SELECT * FROM run_tags",
        "SELECT * FROM run_facts",
        "SELECT run_id, part, piece, name, size, hex(checksum) FROM sources",
        "SELECT run_id, name, unit, total, kind, is_default, period FROM run_metrics JOIN metrics ON id = "
        "metric_id",
        "SELECT run_id, metric, function, key, file, module, line, self, total, total_min, total_kind, calls "
        "FROM flat_profile",
        "SELECT run_id, metric, path, self, total, calls FROM call_tree",
        "SELECT run_id, metric, caller, callee, calls, cost FROM call_edges",
        "SELECT run_id, line, path, cost FROM calls JOIN paths ON id = file_id",
        "SELECT run_id, metric, position, thread, labels, time, value, cnode_id, frames FROM sample_values "
        "LEFT JOIN"
        " (SELECT run_id, stack_id, group_concat(function || quote(file) || quote(line)) AS frames"
        "  FROM (SELECT * FROM stack_frames ORDER BY run_id, stack_id, level) GROUP BY run_id, stack_id) "
        "USING (run_id, stack_id)",
    };
    struct buffer all = {0};
    sqlite3 *db;
    assert_int_equal(sqlite3_open(path, &db), SQLITE_OK);
    for (size_t i = 0; i < sizeof views / sizeof *views; i++) {
        sqlite3_stmt *rows = sql_prepare(db, views[i], NULL, &w->err);
        const char *columns = "", *order = "1";
        for (int column = 1; column < sqlite3_column_count(rows); column++) {
            columns = text_of(w, "%s, v.\"%s\"", columns, sqlite3_column_name(rows, column));
            order = text_of(w, "%s, %d", order, column + 1);
        }
        sqlite3_finalize(rows);
        const char *sql =
            text_of(w,
                    "SELECT r.benchmark || ' ' || r.name || ' ' || r.taken_at || ' ' || quote(r.commit_id)%s"
                    " FROM (%s) v LEFT JOIN runs r ON r.id = v.run_id ORDER BY %s",
                    columns, views[i], order);
        if (sqlite3_exec(db, sql, add_row, &all, NULL) != SQLITE_OK)
            fail_test("%s: %s", sqlite3_errmsg(db), sql);
    }
    sqlite3_close(db);
    const char *text = text_of(w, "%s", buffer_text(&all));
    buffer_free(&all);
    return text;
}

const char *copy_file(struct world *w, const char *from, const char *name)
{
    return write_file(w, name, read_file(w, from));
}

const char *unpack_version(struct world *w, int version)
{
    struct span packed = read_file(w, text_of(w, "fixtures/warehouse/version-%d.db.zst", version));
    size_t size = (size_t)ZSTD_getFrameContentSize(packed.data, packed.size);
    char *bytes = arena_array(&w->arena, size, 1);
    assert_non_null(bytes);
    assert_int_equal(ZSTD_decompress(bytes, size, packed.data, packed.size), size);
    return write_file(w, "profiles.db", (struct span){bytes, size});
}
