/* A run's benchmark cases and their measurements. */
#include "ingest/store/writer.h"

#include <math.h>

static struct value number_of(double value)
{
    return value == floor(value) && fabs(value) < 0x1p53 ? value_integer((int64_t)value) : value_real(value);
}

static bool find_cases(struct writer *w, int64_t *ids)
{
    sqlite3_stmt *find =
        sql_prepare(w->db, "SELECT id FROM cases WHERE (name, package) = (?, ?)", NULL, w->err);
    sqlite3_stmt *add =
        find ? sql_prepare(w->db, "INSERT INTO cases (name, package) VALUES (?, ?)", NULL, w->err) : NULL;
    bool ok = add != NULL;
    for (size_t i = 1; ok && i < w->profile->cases.count; i++) {
        const struct value key[] = {value_span(w->profile->cases.items[i].name),
                                    value_span(w->profile->cases.items[i].package)};
        ok = writer_find(w, find, key, 2, &ids[i]) && (ids[i] || sql_put(add, key, 2, w->err));
        ids[i] = ids[i] ? ids[i] : sqlite3_last_insert_rowid(w->db);
    }
    sqlite3_finalize(find);
    sqlite3_finalize(add);
    return ok;
}

static bool write_cases(struct writer *w, const int64_t *ids)
{
    static const char *const outcomes[] = {"ok", "skipped", "failed"};
    const struct profile *p = w->profile;
    writer_start_batch(w, "run_cases");
    for (uint32_t i = 1; i < p->cases.count; i++) {
        const struct result_case *c = &p->cases.items[i];
        batch_add(&w->batch, w->run, value_integer(ids[i]), value_integer(i),
                  value_text(outcomes[c->outcome]), c->message.size ? value_span(c->message) : value_null());
    }
    if (!batch_finish(&w->batch))
        return false;
    writer_start_batch(w, "case_metrics");
    for (uint32_t i = 1; i < p->metrics.count; i++)
        batch_add(&w->batch, w->run, value_integer(w->metric_ids[i]),
                  value_integer(p->metrics.items[i].is_rate), value_integer(p->metrics.items[i].is_primary));
    return batch_finish(&w->batch);
}

static bool write_values(struct writer *w, const int64_t *ids)
{
    const struct profile *p = w->profile;
    writer_start_batch(w, "case_values");
    for (const struct median *m = p->medians.items; m < array_end(&p->medians); m++) {
        const struct result *r = &p->results.items[m->first];
        batch_add(&w->batch, w->run, value_integer(w->metric_ids[r->metric]),
                  value_integer(ids[r->case_handle]), number_of(m->value),
                  value_integer((int64_t)(m->end - m->first)));
    }
    if (!batch_finish(&w->batch))
        return false;
    writer_start_batch(w, "repetitions");
    for (const struct median *m = p->medians.items; m < array_end(&p->medians); m++)
        for (const struct result *first = p->results.items + m->first, *r = first;
             r < p->results.items + m->end; r++)
            batch_add(&w->batch, w->run, value_integer(w->metric_ids[r->metric]),
                      value_integer(ids[r->case_handle]), value_integer(r - first + 1), number_of(r->value),
                      value_nonzero(r->iterations));
    return batch_finish(&w->batch);
}

bool write_results(struct writer *w)
{
    int64_t *ids = writer_array(w, w->profile->cases.count, sizeof *ids);
    return ids && find_cases(w, ids) && write_cases(w, ids) && write_values(w, ids);
}
