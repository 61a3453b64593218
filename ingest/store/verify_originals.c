#include "ingest/store/verify_originals.h"

#include "ingest/input/decoder.h"
#include "ingest/store/original.h"

/* A run's checksum is its one file's, or else that of all its files' checksums. */
static bool are_its_files(struct span checksums, struct span of_run)
{
    char combined[CHECKSUM_SIZE];
    source_checksum(checksums, combined);
    return !checksums.size || span_equal(checksums, of_run) ||
           span_equal((struct span){combined, CHECKSUM_SIZE}, of_run);
}

static bool verify_run(struct verification *v, int64_t run, struct span checksum, struct error *err)
{
    sqlite3_stmt *parts = sql_prepare(
        v->db, "SELECT part, checksum FROM sources WHERE run_id = :run GROUP BY part ORDER BY part",
        PARAMS({"run", value_integer(run)}), err);
    struct buffer checksums = {0};
    int64_t damaged = 0;
    bool ok = true, is_bad;
    while (sql_next(parts, &ok, err)) {
        buffer_add(&checksums, value_as_span(sql_column(parts, 1)));
        ok = original_check(v->db, run, sqlite3_column_int64(parts, 0), &is_bad, err);
        damaged += is_bad;
    }
    sqlite3_finalize(parts);
    ok = ok && (!checksums.failed || fail_memory(err)) &&
         verification_add(
             v, (struct problem){run, "originals", "an original file does not match its checksum", damaged},
             err) &&
         verification_add(v,
                          (struct problem){run, "originals",
                                           "the original files are not those that the run was read from",
                                           !are_its_files(buffer_span(&checksums), checksum)},
                          err);
    buffer_free(&checksums);
    return ok;
}

bool verify_originals(struct verification *v, struct error *err)
{
    if (v->is_unreadable)
        return true;
    sqlite3_stmt *runs = sql_prepare(v->db,
                                     "SELECT id, checksum FROM runs WHERE :runs IS NULL OR id IN (SELECT "
                                     "value FROM json_each(:runs)) ORDER BY id",
                                     PARAMS({"runs", value_text(v->runs)}), err);
    bool ok = true;
    while (sql_next(runs, &ok, err))
        ok = verify_run(v, sqlite3_column_int64(runs, 0), value_as_span(sql_column(runs, 1)), err);
    sqlite3_finalize(runs);
    return ok;
}
