/* The names of Mercury procedures, as mdprof shows them: list.foldl/4-0. */
#include "ingest/formats/mercury/deep.h"

#include <inttypes.h>

static void write_compiler_made(struct buffer *out, const struct deep_label *label)
{
    static const char *const known[] = {"Unify", "Compare", "CompareRep", "Index"};
    struct span name = label->name, bare = name;
    if (span_skip(&bare, "__") && span_chop(&bare, "__"))
        for (size_t i = 0; i < COUNT_OF(known); i++)
            name = span_is(bare, known[i]) ? bare : name;
    buffer_add(out, name);
    buffer_add_text(out, " for ");
    buffer_add(out, label->module);
    buffer_add_char(out, '.');
    buffer_add(out, label->type);
    buffer_format(out, "/%" PRId64, label->arity);
    if (label->mode)
        buffer_format(out, " mode %" PRId64, label->mode);
}

/* TypeSpecOf__pred__NAME__[TYPES]_1 */
static bool split_specialised(struct span text, struct span *name, struct span *types)
{
    struct span rest;
    return span_skip(&text, "TypeSpecOf__") &&
           (span_skip(&text, "pred__") || span_skip(&text, "func__") || span_skip(&text, "pred_or_func__")) &&
           span_split(text, "__[", name, &text) && span_split_last(text, "]", types, &rest);
}

/* IntroducedFrom__pred__NAME__LINE__COUNTER */
static bool split_lambda(struct span text, struct span *name, struct span *line)
{
    struct span counter;
    return span_skip(&text, "IntroducedFrom__") &&
           (span_skip(&text, "pred__") || span_skip(&text, "func__")) &&
           span_split_last(text, "__", &text, &counter) && span_split_last(text, "__", name, line) &&
           span_is_digits(*line);
}

void deep_write_name(struct buffer *out, const struct deep_label *label)
{
    if (label->kind == DEEP_COMPILER_MADE) {
        write_compiler_made(out, label);
        return;
    }
    struct span name, detail;
    bool is_specialised = split_specialised(label->name, &name, &detail);
    bool is_lambda = !is_specialised && split_lambda(label->name, &name, &detail);
    buffer_add(out, label->module);
    buffer_add_char(out, '.');
    buffer_add(out, is_specialised || is_lambda ? name : label->name);
    if (is_lambda) {
        buffer_add_text(out, " lambda line ");
        buffer_add(out, detail);
    }
    buffer_format(out, "/%" PRId64 "%s", label->arity, label->kind == DEEP_FUNCTION ? "+1" : "");
    if (!is_lambda)
        buffer_format(out, "-%" PRId64, label->mode);
    if (is_specialised) {
        buffer_add_text(out, " [");
        buffer_add(out, detail);
        buffer_add_char(out, ']');
    }
}
