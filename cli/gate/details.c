#include "cli/gate/details.h"

#include "cli/cli.h"
#include "cli/render/gate.h"

enum { SUSPECTS_SHOWN = 3, NIGHTS_SHOWN = 30 };

/* Each is said once. */
static void remark(struct gate_details *d, const char *lack, const struct error *err)
{
    const char *text = table_text(d->table, "%s: %s.%s%s%s", lack, err->message,
                                  *err->hint ? " To mend that, " : "", err->hint, *err->hint ? "." : "");
    for (size_t i = 0; i < d->table->headers.count; i++)
        if (strcmp(d->table->headers.items[i], text) == 0)
            return;
    table_add_header(d->table, "%s", text);
    if (!d->call->is_for_people)
        console_say(d->call->console, "profdb: %s", text);
}

void details_start(struct gate_details *d, struct series_request *request)
{
    struct error err;
    struct branch_point point;
    if (!call_flag(d->call, "repo"))
        return;
    d->has_repo = inquiry_open(&d->inquiry, call_option(d->call, "repo"), &err) &&
                  (!d->path || repo_commit(&d->inquiry.repo, "HEAD", &d->head, &err));
    if (!d->has_repo) {
        remark(d, "--repo is of no use", &err);
    } else if (d->path &&
               !runs_behind(&d->call->query, &d->inquiry.repo, request->benchmark, d->head, &point, &err)) {
        remark(d, "The baseline ends at the latest run, not at this branch's start", &err);
    } else if (d->path) {
        request->earlier = point.runs;
        table_add_note(d->table,
                       "The baseline ends at %s (%.*s), the latest run that this branch descends from.",
                       point.name, SPAN_SHOWN(commit_shortened(span_of(point.commit))));
    }
}

void details_free(struct gate_details *d)
{
    inquiry_free(&d->inquiry);
}

static void add_line(struct table *table, size_t index, const char *line)
{
    struct value *row = table_row(table, index), before = table_cell(table, row, "details");
    table_set(table, row, "details",
              value_text(table_text(table, "%s%s%s", value_as_span(before).data, before.type ? "\n" : "",
                                    table_one_line(table, line))));
}

static bool add_history(struct gate_details *d, size_t index, struct error *err)
{
    struct table history = {0};
    struct query q = {d->call->warehouse};
    int64_t number = table_cell(d->table, table_row(d->table, index), "number").integer;
    bool ok = report_finding_history(&q, number, NIGHTS_SHOWN, &history, err);
    if (ok && history.chart_lines)
        add_line(d->table, index,
                 table_text(d->table, "the last %s: %s",
                            figure_plural((int64_t)table_row_count(&history), "run").text,
                            history.headers.items[0]));
    table_free(&history);
    arena_free(&q.arena);
    return ok;
}

/* The profile was read with too little for its lines, and the runs before it must be beside it. */
static bool read_again(struct gate_details *d, struct accused *all, size_t count, struct error *err)
{
    struct call *call = d->call;
    ARRAY(int64_t) ids = {0};
    struct run_set stored, files;
    bool ok = true;
    for (size_t i = 0; i < count; i++)
        for (size_t side = 0; side < SIDES; side++)
            for (size_t j = 0; ok && j < all[i].runs[side].count; j++)
                ok = array_add(&ids, all[i].runs[side].ids[j]) || fail_memory(err);
    bool can = ids.count && strcmp(d->path, "-") != 0;
    sqlite3_close(call->scratch);
    call->scratch = NULL;
    ok = ok && (!can || (runs_of_ids(&call->query, ids.items, ids.count, &stored, err) &&
                         call_copy_runs(call, &stored, DETAIL_ALL, err) &&
                         call_read_paths(call, d->path, DETAIL_ALL, &files, err)));
    for (size_t i = 0; ok && i < count; i++) {
        if (all[i].names[NEW])
            continue;
        all[i].commits[NEW] = d->head;
        all[i].names[NEW] = d->path;
        all[i].runs[NEW] = can ? files : (struct run_set){0};
    }
    free(ids.items);
    return ok;
}

static void show_suspects(struct gate_details *d, size_t index, const struct table *suspects,
                          struct table *section)
{
    struct table *table = d->table;
    for (size_t i = 0; is_suspect(suspects, i); i++) {
        const struct value *row = table_row(suspects, i);
        struct value cells[] = {table_cell(table, table_row(table, index), "finding"),
                                table_cell(suspects, row, "rank"),
                                table_cell(suspects, row, "commit"),
                                table_cell(suspects, row, "author"),
                                table_cell(suspects, row, "subject"),
                                table_cell(suspects, row, "reason")};
        add_line(table, index,
                 table_text(table, "suspect %.8s (%s: %s) %s", cells[2].text, cells[3].text, cells[4].text,
                            cells[5].text));
        if (section)
            table_add_row(section, cells);
    }
    if (!is_suspect(suspects, 0))
        add_line(table, index, suspects->title);
}

/* The line that changed most, or else where the function is defined. */
static bool add_place(struct gate_details *d, size_t index, struct source_tree *tree,
                      const struct table *lines, struct error *err)
{
    struct table *table = d->table;
    struct value *row = table_row(table, index), path = {0}, line = table_cell(table, row, "line");
    struct span key = value_as_span(table_cell(table, row, "key"));
    const struct source_file *file;
    if (lines && table_row_count(lines)) {
        path = table_cell(lines, table_row(lines, 0), "file");
        line = table_cell(lines, table_row(lines, 0), "line");
    } else if (!tree_find(tree, value_as_span(table_cell(table, row, "file")), key, &file, err)) {
        return false;
    } else if (file) {
        const struct source_part *part = source_definition(tree, file, key, line.integer);
        path = value_text(file->path);
        line = part ? value_integer(part->first) : line;
    }
    table_set(table, row, "path",
              path.type && path.text[0] != '/' ? value_text(table_text(table, "%s", path.text))
                                               : value_null());
    table_set(table, row, "line", line);
    return true;
}

static bool add_suspects(struct gate_details *d, const size_t *rows, size_t count, struct error *err)
{
    static const struct column columns[] = {{"finding", COLUMN_TEXT},
                                            {"rank", COLUMN_ID},
                                            {"commit", COLUMN_COMMIT},
                                            {"author", COLUMN_TEXT},
                                            {"subject", COLUMN_TEXT},
                                            {"reason", COLUMN_TEXT},
                                            {0}};
    struct query *q = &d->call->query;
    struct accused *all = arena_array(&q->arena, count + 1, sizeof *all);
    struct table *section =
        d->call->is_for_people ? NULL : table_add_section(d->table, "suspects", "Suspects", err);
    bool ok = (all || fail_memory(err)) && (d->call->is_for_people || section);
    if (section)
        table_add_columns(section, columns);
    for (size_t i = 0; ok && i < count; i++)
        ok = accused_read(q, table_cell(d->table, table_row(d->table, rows[i]), "number").integer, &all[i],
                          err);
    ok = ok && (!d->path || read_again(d, all, count, err));
    for (size_t i = 0; ok && i < count; i++) {
        struct table suspects = {0};
        struct error lack;
        if (report_suspects(q, &d->inquiry, &all[i], SUSPECTS_SHOWN, &suspects, &lack) &&
            add_place(d, rows[i], &d->inquiry.trees[NEW], suspects.next, &lack))
            show_suspects(d, rows[i], &suspects, section);
        else
            remark(d, "No suspects", &lack);
        table_free(&suspects);
    }
    return ok;
}

/* A CI job runs in its checkout. */
static bool add_places_here(struct gate_details *d, struct error *err)
{
    struct source_tree here;
    struct interner names = {0};
    bool ok = true;
    tree_open_directory(&here, ".", &names);
    for (size_t i = 0; ok && i < table_row_count(d->table); i++)
        ok = table_cell(d->table, table_row(d->table, i), "path").type || add_place(d, i, &here, NULL, err);
    tree_free(&here);
    interner_free(&names);
    return ok;
}

static bool leads_finding(const struct table *table, size_t index)
{
    const struct value *row = table_row(table, index);
    return gate_is_regression(table, row) && table_cell(table, row, "number").type;
}

bool details_add(struct gate_details *d, struct error *err)
{
    const struct renderer *renderer = cli_renderer(d->call);
    struct table *table = d->table;
    ARRAY(size_t) rows = {0};
    bool ok = true, is_comment = renderer == &markdown_renderer && !d->call->query.script;
    for (size_t i = 0; ok && i < table_row_count(table); i++)
        ok = !leads_finding(table, i) ||
             ((array_add(&rows, i) || fail_memory(err)) && (!is_comment || add_history(d, i, err)));
    ok = ok && (!d->has_repo || d->call->query.script || add_suspects(d, rows.items, rows.count, err));
    for (size_t i = 0; ok && is_comment && i < rows.count; i++) {
        struct value id = table_cell(table, table_row(table, rows.items[i]), "finding");
        if (id.type)
            add_line(table, rows.items[i],
                     table_text(table, " profdb triage %s --as accepted --note WHY", id.text));
    }
    free(rows.items);
    return ok && ((renderer != &github_renderer && renderer != &junit_renderer) || add_places_here(d, err));
}
