/* The rows that describe a run, and the order in which the rest is written. */
#include "ingest/store/writer.h"

#include "ingest/store/write_behind.h"
#include "schema/outline.h"
#include "schema/support/text.h"
#include "schema/support/timestamp.h"
#include "schema/upkeep/run_edits.h"

enum { PIECE_BYTES = 4 << 20 };

#define UID_OF_RUN "uid_of(:checksum, :benchmark, :name, :time, :commit)"

/* A scratch warehouse may be given one file twice. */
#define FREE_UID                                                                                             \
    "coalesce((SELECT uid_of(uid, (SELECT max(id) FROM runs)) FROM runs WHERE uid = " UID_OF_RUN             \
    "), " UID_OF_RUN ")"

/* What the user typed, as text that can be stored. */
static bool clean(struct writer *w, struct span text, struct value *out)
{
    struct buffer cleaned = {0};
    text_add_clean(&cleaned, text);
    const char *copy = cleaned.failed ? NULL : arena_copy(&w->arena, buffer_span(&cleaned));
    buffer_free(&cleaned);
    *out = value_text(copy);
    return copy || fail_memory(w->err);
}

/* What a run is called, with the defaults filled in. */
struct run_texts {
    struct value benchmark, name, commit, time;
    char own_time[TIMESTAMP_SIZE];
};

static bool clean_spec(struct writer *w, const struct run_spec *spec, struct run_texts *out)
{
    const struct profile *p = w->profile;
    *out = (struct run_texts){0};
    out->time = value_text(spec->taken_at ? spec->taken_at : timestamp_format(p->taken_at, out->own_time));
    return clean(w, span_of(spec->benchmark), &out->benchmark) &&
           clean(w, span_of(spec->name ? spec->name : p->sources.items[0].name), &out->name) &&
           (!spec->commit || clean(w, span_of(spec->commit), &out->commit));
}

static bool write_run(struct writer *w, const struct run_spec *spec)
{
    const struct profile *p = w->profile;
    struct run_texts texts;
    bool ok =
        clean_spec(w, spec, &texts) &&
        kept_run(
            &w->known->statements,
            "INSERT INTO runs (id, name, benchmark, commit_id, taken_at, format, shape, is_ordered,"
            " iterations, checksum, options, uid) VALUES (:id, :name, :benchmark, :commit, :time, :format,"
            " :shape, :is_ordered, :iterations, :checksum, :options, coalesce(:uid, " FREE_UID "))",
            PARAMS({"id", value_nonzero(spec->id)}, {"uid", value_text(spec->uid)}, {"name", texts.name},
                   {"benchmark", texts.benchmark}, {"commit", texts.commit}, {"time", texts.time},
                   {"format", value_text(p->format)},
                   {"shape", value_text(profile_is_results(p) ? "results"
                                        : p->is_graph         ? "graph"
                                                              : "stacks")},
                   {"is_ordered", value_integer(p->is_ordered)}, {"iterations", spec->iterations},
                   {"checksum", value_blob((struct span){p->checksum, CHECKSUM_SIZE})},
                   {"options", value_text(p->options)}),
            NULL, w->err);
    w->run = value_integer(sqlite3_last_insert_rowid(w->db));
    for (size_t i = 0; ok && i < spec->tag_count; i++) {
        struct value key, value;
        ok = clean(w, spec->tags[i].key, &key) && clean(w, spec->tags[i].value, &value) &&
             sql_run(w->db, "REPLACE INTO run_tags VALUES (:run, :key, :value)",
                     PARAMS({"run", w->run}, {"key", key}, {"value", value}), w->err);
    }
    return ok;
}

static bool write_facts(struct writer *w)
{
    writer_start_batch(w, "run_facts");
    for (size_t i = 0; i < w->profile->facts.count; i++) {
        const struct fact *fact = &w->profile->facts.items[i];
        batch_add(&w->batch, w->run, value_text(fact->kind), value_text(fact->key), fact->value);
    }
    return batch_finish(&w->batch);
}

static bool write_metrics(struct writer *w)
{
    static const char *const kinds[] = {"sampled", "timed", "counted"};
    const struct profile *p = w->profile;
    for (size_t i = 1; i < p->metrics.count; i++) {
        const struct metric_spec *spec = &p->metrics.items[i].spec;
        const struct param *params =
            PARAMS({"name", value_span(spec->name)}, {"unit", value_span(spec->unit)});
        int64_t id;
        if (!sql_integer(w->db, "SELECT id FROM metrics WHERE name = :name AND unit = :unit", params, &id,
                         w->err) ||
            (!id &&
             !sql_run(w->db, "INSERT INTO metrics (name, unit) VALUES (:name, :unit)", params, w->err)))
            return false;
        w->metric_ids[i] = id ? id : sqlite3_last_insert_rowid(w->db);
    }
    writer_start_batch(w, "run_metrics");
    for (uint32_t i = 1; i < p->metrics.count; i++) {
        const struct metric *m = &p->metrics.items[i];
        batch_add(&w->batch, w->run, value_integer(w->metric_ids[i]), m->total,
                  value_text(kinds[m->spec.kind]), value_integer(i == p->default_metric), value_integer(i),
                  value_integer(m->spec.is_memory), value_integer(!m->spec.lacks_totals),
                  value_integer(m->spec.counts_calls), m->spec.period,
                  value_integer(w->metric_ids[m->stored]), value_integer(m->factor));
    }
    return batch_finish(&w->batch);
}

static bool write_threads(struct writer *w)
{
    writer_start_batch(w, "threads");
    for (uint32_t i = 1; i < w->profile->threads.count; i++) {
        const struct thread *thread = &w->profile->threads.items[i];
        batch_add(&w->batch, w->run, value_integer(i), value_span(thread->label),
                  thread->name.size ? value_span(thread->name) : value_null(),
                  thread->number.size ? value_span(thread->number) : value_null());
    }
    return batch_finish(&w->batch);
}

static bool write_cnodes(struct writer *w)
{
    const struct cnode *cnodes = w->profile->cnodes.items;
    writer_start_batch(w, "cnodes");
    for (uint32_t i = 1; i < w->profile->cnodes.count; i++)
        batch_add(&w->batch, w->run, value_integer(cnodes[i].id),
                  cnodes[i].parent ? value_integer(cnodes[cnodes[i].parent].id) : value_null(),
                  value_integer(i), value_integer(w->node_ids[cnodes[i].node]));
    return batch_finish(&w->batch);
}

static bool write_source(struct writer *w, const struct source *source, int64_t part)
{
    struct span rest = buffer_span(&source->data);
    struct value name;
    bool ok = clean(w, span_of(source->name), &name);
    for (int64_t piece = 1; ok && rest.size; piece++) {
        struct span data = span_head(rest, rest.size < PIECE_BYTES ? rest.size : PIECE_BYTES);
        rest = span_tail(rest, data.size);
        ok = sql_run(
            w->db,
            "INSERT INTO sources VALUES (:run, :part, :piece, :name, :size, :checksum, :is_packed, :data)",
            PARAMS({"run", w->run}, {"part", value_integer(part)}, {"piece", value_integer(piece)},
                   {"name", name}, {"size", value_integer(source->size)},
                   {"checksum", value_blob((struct span){source->checksum, CHECKSUM_SIZE})},
                   {"is_packed", value_integer(source->is_packed)}, {"data", value_blob(data)}),
            w->err);
    }
    return ok;
}

static bool write_sources(struct writer *w)
{
    const struct profile *p = w->profile;
    bool ok = true;
    for (size_t i = 0; ok && p->keeps_sources && i < p->sources.count; i++)
        ok = write_source(w, &p->sources.items[i], (int64_t)i + 1);
    return ok;
}

static bool write_outline(struct writer *w)
{
    return kept_run(&w->known->statements, outline_runs_sql,
                    PARAMS({"first_run", w->run}, {"last_run", w->run}), NULL, w->err);
}

/* Where other runs follow in the transaction, they would change the same pages again. */
static bool is_large(const struct profile *p, bool is_alone)
{
    enum { NODE_BYTES = 40, LARGE_ALONE = 256 << 10, LARGE_AMONG_OTHERS = 8 << 20 };
    size_t bytes = p->tree.nodes.count * NODE_BYTES;
    for (size_t i = 0; i < p->sources.count; i++)
        bytes += p->sources.items[i].data.size;
    return bytes >= (is_alone ? LARGE_ALONE : LARGE_AMONG_OTHERS);
}

static bool write_profile(sqlite3 *db, const struct profile *p, const struct run_spec *spec,
                          enum detail detail, struct known_rows *known, int64_t *run, struct error *err)
{
    struct known_rows own = {{db}};
    struct write_behind behind = {0};
    struct writer w = {.db = db,
                       .profile = p,
                       .detail = detail,
                       .err = err,
                       .known = known ? known : &own,
                       .keeps_nodes = known != NULL};
    bool ok = (w.metric_ids = writer_array(&w, p->metrics.count, sizeof(int64_t))) &&
              (w.path_ids = writer_array(&w, p->paths.strings.count + 1, sizeof(int64_t))) &&
              write_run(&w, spec) && write_facts(&w) && write_metrics(&w) && write_threads(&w) &&
              (!profile_is_results(p) || write_results(&w)) && write_functions(&w) &&
              (detail == DETAIL_FUNCTIONS || (find_call_lines(&w) && write_nodes(&w) && write_cnodes(&w))) &&
              write_sources(&w) && (!is_large(p, !known) || write_behind_start(&behind, db, err)) &&
              (detail != DETAIL_ALL || (write_label_sets(&w) && write_stacks(&w))) && write_costs(&w) &&
              (detail != DETAIL_ALL || write_outline(&w));
    ok = write_behind_end(&behind, ok, err);
    *run = w.run.integer;
    known_forget(&own);
    arena_free(&w.arena);
    return ok;
}

bool store_profile(sqlite3 *db, const struct profile *p, const struct run_spec *spec, enum detail detail,
                   int64_t *run, struct error *err)
{
    return write_profile(db, p, spec, detail, NULL, run, err);
}

bool store_known(sqlite3 *db, const struct profile *p, const struct run_spec *spec, struct known_rows *known,
                 int64_t *run, struct error *err)
{
    return (!known || known_refresh(known, db, err)) &&
           write_profile(db, p, spec, DETAIL_ALL, known, run, err);
}

static bool find_repeat(struct kept_statements *kept, const struct profile *p, const struct run_spec *spec,
                        int64_t *run, struct error *err)
{
    struct writer w = {.profile = p, .err = err};
    struct run_texts texts;
    bool ok =
        clean_spec(&w, spec, &texts) &&
        kept_run(
            kept,
            "SELECT id FROM runs WHERE uid = coalesce(:uid, " UID_OF_RUN ") UNION ALL"
            " SELECT id FROM runs WHERE checksum = :checksum AND +benchmark = :benchmark AND :uid IS NULL"
            " AND (NOT :has_name OR name = :name) AND (NOT :has_time OR taken_at = :time)"
            " AND (:commit IS NULL OR commit_id = :commit)",
            PARAMS({"checksum", value_blob((struct span){p->checksum, CHECKSUM_SIZE})},
                   {"uid", value_text(spec->uid)}, {"benchmark", texts.benchmark}, {"name", texts.name},
                   {"time", texts.time}, {"commit", texts.commit},
                   {"has_name", value_integer(spec->name != NULL)},
                   {"has_time", value_integer(spec->taken_at != NULL)}),
            run, err);
    arena_free(&w.arena);
    return ok;
}

bool store_if_new(sqlite3 *db, const struct profile *p, const struct run_spec *spec, struct known_rows *known,
                  int64_t *run, bool *is_new, struct error *err)
{
    struct kept_statements own = {0}, *kept = known ? &known->statements : &own;
    kept->db = db;
    bool ok = find_repeat(kept, p, spec, run, err);
    *is_new = ok && !*run;
    ok = ok && (*run || (store_known(db, p, spec, known, run, err) && run_edits_add_import(kept, *run, err)));
    kept_free(&own);
    return ok;
}
