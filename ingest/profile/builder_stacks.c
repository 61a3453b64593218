/* The builder's functions, nodes and stacks. */
#include "ingest/profile/building.h"

#include "schema/support/limits.h"
#include "schema/support/text.h"

uint32_t builder_path(struct builder *b, struct span path)
{
    if (!path.size || !builder_name_fits(b, path))
        return 0;
    uint32_t number = interner_find(&b->profile->paths, path);
    if (number)
        return number;
    b->cleaned.size = 0;
    text_add_clean(&b->cleaned, path);
    number = b->cleaned.failed ? 0 : interner_add(&b->profile->paths, buffer_span(&b->cleaned));
    return number ? number : builder_out_of_memory(b);
}

/* The function's place in key_functions, or 0. A name as read and a name as stored have separate keys. */
static uint32_t function_key(struct builder *b, const struct function_spec *spec, bool is_stored)
{
    struct buffer *key = &b->key;
    uint64_t head[] = {map_pair((uint32_t)spec->name.size, (uint32_t)spec->file.size) << 1 | is_stored,
                       spec->distinct ^ (uint64_t)spec->identity};
    key->size = 0;
    buffer_add_bytes(key, head, sizeof head);
    buffer_add(key, spec->name);
    buffer_add(key, spec->file);
    buffer_add(key, spec->module);
    uint32_t number = key->failed ? 0 : interner_add(&b->function_keys, buffer_span(key));
    return number && array_extend(&b->key_functions, (size_t)number + 1) ? number : builder_out_of_memory(b);
}

struct span builder_stored_name(struct builder *b, struct span name)
{
    name = builder_keep_text(b, name);
    for (size_t i = 0; i < b->renames.count && !b->failed; i++) {
        const struct rename *rename = &b->renames.items[i];
        b->key.size = 0;
        if (!regex_replace(rename->regex, name, rename->replacement, &b->key, &b->error))
            builder_stop(b);
        else if (!span_equal(name, buffer_span(&b->key)) && builder_name_fits(b, buffer_span(&b->key)))
            name = builder_keep_text(b, buffer_span(&b->key));
    }
    return name.size ? name : span_of("(anonymous)");
}

static uint32_t add_function(struct builder *b, const struct function_spec *spec)
{
    struct profile *p = b->profile;
    struct function made = {.identity = spec->identity, .distinct = spec->distinct};
    made.name = builder_stored_name(b, spec->name);
    made.file = builder_path(b, spec->file);
    made.module = builder_path(b, spec->module);

    /* Renaming and cleaning can make two names one. */
    struct function_spec stored = *spec;
    stored.name = made.name;
    stored.file = interner_get(&p->paths, made.file);
    stored.module = interner_get(&p->paths, made.module);
    uint32_t key = b->failed ? 0 : function_key(b, &stored, true);
    if (!key || !builder_has_room(b, p->functions.count, "functions"))
        return 0;
    if (!b->key_functions.items[key]) {
        if (!array_add(&p->functions, made))
            return builder_out_of_memory(b);
        b->key_functions.items[key] = (uint32_t)p->functions.count - 1;
    }
    return b->key_functions.items[key];
}

uint32_t builder_function(struct builder *b, struct function_spec spec)
{
    uint32_t key = builder_name_fits(b, spec.name) && builder_name_fits(b, spec.file)
                       ? function_key(b, &spec, false)
                       : 0;
    if (!key)
        return 0;
    uint32_t function = b->key_functions.items[key] ? b->key_functions.items[key] : add_function(b, &spec);
    b->key_functions.items[key] = function;
    if (function && !b->profile->functions.items[function].line && spec.line > 0 && spec.line <= UINT32_MAX)
        b->profile->functions.items[function].line = spec.line;
    return function;
}

static bool depth_fits(struct builder *b, size_t depth)
{
    if (depth <= LIMIT_STACK_DEPTH)
        return builder_has_room(b, b->profile->tree.nodes.count, "call paths");
    (void)fail(&b->error, "have the profiler cut its stacks shorter",
               "a stack is deeper than the limit of %d frames", LIMIT_STACK_DEPTH);
    return builder_stop(b);
}

uint32_t builder_node(struct builder *b, uint32_t parent, uint32_t function)
{
    struct call_tree *tree = &b->profile->tree;
    if (b->failed || !depth_fits(b, (size_t)(tree->nodes.items[parent].level + 1) + 1))
        return 0;
    uint32_t node = call_tree_child(tree, parent, function);
    return node ? node : builder_out_of_memory(b);
}

static uint32_t add_stack(struct builder *b, uint32_t node, uint32_t lines)
{
    struct profile *p = b->profile;
    if (!builder_has_room(b, p->stacks.count, "stacks"))
        return 0;
    return array_add(&p->stacks, (struct stack){node, lines}) ? (uint32_t)p->stacks.count - 1
                                                              : builder_out_of_memory(b);
}

uint32_t builder_node_stack(struct builder *b, uint32_t node)
{
    if (b->failed || !node)
        return 0;
    if (!array_extend(&b->node_stacks, (size_t)node + 1))
        return builder_out_of_memory(b);
    uint32_t *stack = &b->node_stacks.items[node];
    return *stack ? *stack : (*stack = add_stack(b, node, 0));
}

static char *put_varint(char *out, uint32_t number)
{
    for (; number >= 0x80; number >>= 7)
        *out++ = (char)(number | 0x80);
    *out++ = (char)number;
    return out;
}

static uint32_t stack_with_lines(struct builder *b, uint32_t node, const struct frame *frames, size_t count)
{
    struct profile *p = b->profile;
    enum { VARINT_BYTES = 5 };
    b->key.size = 0;
    if (!buffer_reserve(&b->key, (2 * count + 1) * VARINT_BYTES))
        return builder_out_of_memory(b);
    char *end = put_varint(b->key.data, node);
    uint32_t any = 0;
    for (size_t i = count; i-- > 0;) {
        const struct frame *frame = &frames[i];
        uint32_t path =
            frame->path && frame->path != p->functions.items[frame->function].file ? frame->path : 0;
        end = put_varint(put_varint(end, frame->line), path);
        any |= frame->line | path;
    }
    if (!any)
        return builder_node_stack(b, node);
    uint32_t lines = interner_add(&p->stack_lines, (struct span){b->key.data, (size_t)(end - b->key.data)});
    if (!lines || !array_extend(&b->line_stacks, (size_t)lines + 1))
        return builder_out_of_memory(b);
    uint32_t *stack = &b->line_stacks.items[lines];
    return *stack ? *stack : (*stack = add_stack(b, node, lines));
}

uint32_t builder_stack(struct builder *b, const struct frame *frames, size_t count)
{
    if (b->failed || !depth_fits(b, count))
        return 0;
    uint32_t node = 0, any_line = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(node = call_tree_child(&b->profile->tree, node, frames[i].function)))
            return builder_out_of_memory(b);
        any_line |= frames[i].line | frames[i].path;
    }
    return any_line ? stack_with_lines(b, node, frames, count) : builder_node_stack(b, node);
}

uint32_t builder_cnode(struct builder *b, int64_t id, uint32_t parent, uint32_t function)
{
    struct profile *p = b->profile;
    struct cnode made = {id, parent, builder_node(b, p->cnodes.items[parent].node, function)};
    if (!made.node || !builder_has_room(b, p->cnodes.count, "call paths"))
        return 0;
    return array_add(&p->cnodes, made) ? (uint32_t)p->cnodes.count - 1 : builder_out_of_memory(b);
}

void builder_forget_cnodes(struct builder *b)
{
    struct profile *p = b->profile;
    for (size_t i = 1; p->cnodes.count > 1 && i < p->samples.count; i++)
        p->samples.items[i].cnode = 0;
    p->cnodes.count = 1;
}
