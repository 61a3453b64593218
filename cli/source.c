#include "cli/source.h"

#include <sys/stat.h>

static bool fill(struct source_tree *tree, struct span key, const char *commit, struct table *lines,
                 struct error *err)
{
    bool lacks_source = false, has_source = false;
    for (size_t i = 0; table_column(lines, "source") && i < table_row_count(lines); i++) {
        struct value *row = table_row(lines, i);
        struct span path = value_as_span(table_cell(lines, row, "file"));
        const struct source_file *file;
        if (!tree_find(tree, path, key, &file, err))
            return false;
        struct span text =
            source_excerpt(source_line(file, value_as_integer(table_cell(lines, row, "line"))));
        lacks_source |= !file && path.size;
        has_source |= text.size > 0;
        table_set(lines, row, "source",
                  value_text(text.size ? table_text(lines, "%.*s", SPAN_SHOWN(text)) : NULL));
    }
    if (lacks_source)
        table_add_note(lines, tree->repo
                                  ? "The repository does not have all of these files."
                                  : "The source was not found; --repo or --source-dir says where it is.");
    if (has_source && commit)
        table_add_note(lines,
                       tree->repo
                           ? "The source is that of commit %.*s."
                           : "The source is as it is now, and the run is of commit %.*s; --repo shows that.",
                       SPAN_SHOWN(commit_shortened(span_of(commit))));
    return true;
}

bool call_add_source(struct call *call, const struct run_set *runs, struct table *report, struct error *err)
{
    const char *directory = call_option(call, "source-dir"), *commit;
    struct source_tree tree;
    struct interner names = {0};
    struct repo repo = {0};
    struct stat status;
    if (directory && call_flag(call, "repo"))
        return fail(err, "give only one", "--repo and --source-dir both say where the source is");
    if (directory && !(stat(directory, &status) == 0 && S_ISDIR(status.st_mode)))
        return fail(err, "give the top of the source tree", "--source-dir: '%s' is not a directory",
                    directory);
    tree_open_directory(&tree, directory, &names);
    bool ok = runs_commit(&call->query, runs, call_flag(call, "repo"), &commit, err) &&
              (!call_flag(call, "repo") || (repo_open(&repo, call_option(call, "repo"), err) &&
                                            tree_open_commit(&tree, &repo, commit, &names, err)));
    for (struct table *section = report; ok && section; section = section->next)
        ok = fill(&tree, value_as_span(table_fact(report, "function")), commit, section, err);
    tree_free(&tree);
    repo_free(&repo);
    interner_free(&names);
    return ok;
}
