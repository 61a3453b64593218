/* Which stored runs a branch has grown from. */
#include "query/suspects/suspects.h"

static const char behind_sql[] = {
#include "query/suspects/behind.sql.inc"
};
static const char run_commits_sql[] = {
#include "query/suspects/run_commits.sql.inc"
};

struct lookup {
    struct interner hashes;
    ARRAY(uint32_t) of_runs; /* the number of each run's hash; 0 if the repository lacks it */
    ARRAY(bool) is_behind;   /* by that number */
};

/* There is a line for each name: a hash, or the name and what is wrong with it. */
static bool read_hashes(FILE *stream, void *context, struct error *err)
{
    struct lookup *l = context;
    char *line = NULL;
    size_t room = 0;
    bool ok = true;
    while (ok && getline(&line, &room, stream) >= 0) {
        bool is_known = !strchr(line, ' ');
        uint32_t number = is_known ? interner_add(&l->hashes, span_trim(span_of(line))) : 0;
        ok = (number || !is_known) && array_add(&l->of_runs, number) &&
             array_extend(&l->is_behind, (size_t)number + 1);
    }
    free(line);
    return ok || fail_memory(err);
}

static bool read_ancestors(FILE *stream, void *context, struct error *err)
{
    (void)err;
    struct lookup *l = context;
    for (char line[128]; fgets(line, sizeof line, stream);)
        l->is_behind.items[interner_find(&l->hashes, span_trim(span_of(line)))] = true;
    return true;
}

static void list_runs(const struct lookup *l, struct span ids, bool are_behind, struct buffer *json)
{
    struct span id;
    buffer_add_text(json, "[0");
    for (size_t i = 0; i < l->of_runs.count && span_next_word(&ids, &id); i++)
        if (l->of_runs.items[i] && l->is_behind.items[l->of_runs.items[i]] == are_behind)
            buffer_format(json, ",%.*s", SPAN_SHOWN(id));
    buffer_add_char(json, ']');
}

bool runs_behind(struct query *q, const struct repo *repo, const char *benchmark, const char *commit,
                 struct branch_point *out, struct error *err)
{
    struct value runs[2], found[3];
    struct lookup l = {0};
    struct buffer behind = {0}, aside = {0};
    bool ok =
        sql_row(q->db, run_commits_sql, PARAMS({"benchmark", value_text(benchmark)}), &q->arena, runs, 2,
                err) &&
        (array_extend(&l.is_behind, 1) || fail_memory(err)) &&
        git_stream(repo->directory, GIT("cat-file", "--batch-check=%(objectname)"), value_as_span(runs[1]),
                   read_hashes, &l, err) &&
        git_stream(repo->directory, GIT("rev-list", commit, "--"), span_of(""), read_ancestors, &l, err);
    if (ok) {
        list_runs(&l, value_as_span(runs[0]), true, &behind);
        list_runs(&l, value_as_span(runs[0]), false, &aside);
    }
    ok = ok && (!(behind.failed || aside.failed) || fail_memory(err)) &&
         sql_row(q->db, behind_sql,
                 PARAMS({"benchmark", value_text(benchmark)}, {"behind", value_span(buffer_span(&behind))},
                        {"aside", value_span(buffer_span(&aside))}),
                 &q->arena, found, 3, err);
    if (ok)
        *out = (struct branch_point){found[0].text, found[1].text, found[2].text};
    buffer_free(&behind);
    buffer_free(&aside);
    interner_free(&l.hashes);
    free(l.of_runs.items);
    free(l.is_behind.items);
    return ok && (out->runs ||
                  (repo->is_shallow ? repo_fail_shallow(repo, "that has been profiled", err)
                                    : fail(err, "import the main branch's runs with --commit",
                                           "no run of %s is of a commit that this branch has", benchmark)));
}
