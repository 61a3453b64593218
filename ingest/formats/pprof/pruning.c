#include "ingest/formats/pprof/pruning.h"

static bool compile_whole(struct span pattern, struct regex **out)
{
    struct buffer whole = {0};
    struct error unused;
    if (!pattern.size)
        return true;
    buffer_add_text(&whole, "^(?:");
    buffer_add(&whole, pattern);
    buffer_add_text(&whole, ")\\z");
    *out = whole.failed ? NULL : regex_compile(buffer_span(&whole), &unused);
    buffer_free(&whole);
    return *out != NULL;
}

bool pruning_start(struct pruning *pruning, struct span drop, struct span keep)
{
    if (compile_whole(drop, &pruning->drop) && compile_whole(keep, &pruning->keep))
        return true;
    pruning_free(pruning);
    return false;
}

static struct span without_arguments(struct span name)
{
    span_skip(&name, ".");
    struct span rest = name;
    while (rest.size) {
        if (span_skip(&rest, "(anonymous namespace)") || span_skip(&rest, "operator()"))
            continue;
        if (rest.data[0] == '(')
            break;
        rest = span_tail(rest, 1);
    }
    return span_head(name, name.size - rest.size);
}

bool pruning_drops(const struct pruning *pruning, struct span name, bool *drops, struct error *err)
{
    bool keeps = false;
    *drops = false;
    if (!pruning->drop || !name.size)
        return true;
    name = without_arguments(name);
    if (!regex_match(pruning->drop, name, drops, err) ||
        (*drops && pruning->keep && !regex_match(pruning->keep, name, &keeps, err)))
        return false;
    *drops = *drops && !keeps;
    return true;
}

void pruning_free(struct pruning *pruning)
{
    regex_free(pruning->drop);
    regex_free(pruning->keep);
    *pruning = (struct pruning){0};
}
