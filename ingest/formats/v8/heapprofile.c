/* V8's sampled heap profile: a nested call tree, with the bytes still alive at each node. */
#include "ingest/formats/v8/tree.h"
#include "ingest/reader.h"

/* The file's "samples" do not add up to the tree, and are left out. */
static const struct json_rule rules[] = {
    {JSON_TOP, "head", JSON_OBJECT, V8_NODE},
    {V8_NODE, "callFrame", JSON_OBJECT, V8_FRAME},
    {V8_NODE, "selfSize", JSON_INTEGER, V8_COST},
    {V8_NODE, "children", JSON_ARRAY, V8_CHILDREN},
    {V8_CHILDREN, NULL, JSON_OBJECT, V8_NODE},
    V8_FRAME_RULES(V8_FRAME),
    V8_WRAPPER_RULES,
};

static int heapprofile_bid(struct span head)
{
    if (v8_has(head, "head.selfSize"))
        return BID_CERTAIN;
    if (v8_has(head, "head.children") && span_contains(head, "\"selfSize\""))
        return BID_LIKELY;
    return v8_has(head, "samples.*.nodeId") && v8_has(head, "samples.*.ordinal") ? BID_LIKELY : BID_NONE;
}

static bool heapprofile_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules,         COUNT_OF(rules), v8_hint,
                                                v8_tree_begin, v8_tree_end,     v8_tree_take};
    struct v8_tree tree = {out};
    uint32_t metric = builder_metric(out, (struct metric_spec){span_of("bytes"), span_of("bytes")});
    bool ok = json_read(in, &grammar, &tree, err);
    if (ok && !(ok = v8_tree_link(&tree, err) && v8_tree_add_costs(&tree, 0, metric, err)))
        error_locate(err, input_where(in));
    v8_tree_free(&tree);
    return ok;
}

const struct reader heapprofile_reader = {
    .name = "heapprofile", .bid = heapprofile_bid, .read = heapprofile_read};
