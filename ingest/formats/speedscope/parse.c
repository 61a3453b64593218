/* Parses speedscope's own JSON: a table of frames, and profiles that list stacks, or opens and closes. */
#include "ingest/formats/speedscope/document.h"
#include "ingest/input/json.h"
#include "ingest/reader.h"

#include "schema/support/limits.h"

#include <inttypes.h>

static const char hint[] = "have the profiler write the file again, and check that it opens in speedscope";

enum place {
    SHARED = JSON_TOP + 1,
    EXPORTER,
    FRAMES,
    FRAME,
    FRAME_NAME,
    FRAME_FILE,
    FRAME_LINE,
    PROFILES,
    PROFILE,
    PROFILE_NAME,
    UNIT,
    STACKS,
    STACK,
    STACK_FRAME,
    WEIGHTS,
    WEIGHT,
    EVENTS,
    EVENT,
    EVENT_TYPE,
    EVENT_FRAME,
    EVENT_AT,
};

static const struct json_rule rules[] = {
    {JSON_TOP, "shared", JSON_OBJECT, SHARED},   {JSON_TOP, "profiles", JSON_ARRAY, PROFILES},
    {JSON_TOP, "exporter", JSON_TEXT, EXPORTER}, {SHARED, "frames", JSON_ARRAY, FRAMES},
    {FRAMES, NULL, JSON_OBJECT, FRAME},          {FRAME, "name", JSON_TEXT, FRAME_NAME},
    {FRAME, "file", JSON_TEXT, FRAME_FILE},      {FRAME, "line", JSON_INTEGER, FRAME_LINE},
    {PROFILES, NULL, JSON_OBJECT, PROFILE},      {PROFILE, "name", JSON_TEXT, PROFILE_NAME},
    {PROFILE, "unit", JSON_TEXT, UNIT},          {PROFILE, "samples", JSON_ARRAY, STACKS},
    {PROFILE, "weights", JSON_ARRAY, WEIGHTS},   {PROFILE, "events", JSON_ARRAY, EVENTS},
    {STACKS, NULL, JSON_ARRAY, STACK},           {STACK, NULL, JSON_INTEGER, STACK_FRAME},
    {WEIGHTS, NULL, JSON_NUMBER, WEIGHT},        {EVENTS, NULL, JSON_OBJECT, EVENT},
    {EVENT, "type", JSON_TEXT, EVENT_TYPE},      {EVENT, "frame", JSON_INTEGER, EVENT_FRAME},
    {EVENT, "at", JSON_NUMBER, EVENT_AT},
};

static int speedscope_bid(struct span head)
{
    if ((json_has(head, "$schema") && span_contains(head, "speedscope.app")) ||
        (json_has(head, "shared.frames") && json_has(head, "profiles")))
        return BID_CERTAIN;
    bool likely = json_has(head, "shared.frames.*.name") || json_has(head, "profiles.*.events.*.at") ||
                  json_has(head, "profiles.*.samples.*.*") || json_has(head, "profiles.*.weights");
    return likely ? BID_LIKELY : BID_NONE;
}

struct event {
    char type;
    struct value frame, at;
};

struct parser {
    struct speedscope_document document;
    bool has_profiles;
    uint32_t node; /* the stack so far */
    struct event event;
    size_t event_count;
    struct value last_at;
    uint32_t frames_needed;
    size_t neediest_profile;
};

static struct speedscope_profile *last_profile(struct parser *p)
{
    return &p->document.profiles.items[p->document.profiles.count - 1];
}

static struct speedscope_frame *last_frame(struct parser *p)
{
    return &p->document.frames.items[p->document.frames.count - 1];
}

static bool begin(void *context, int place, struct error *err)
{
    struct parser *p = context;
    struct speedscope_document *document = &p->document;
    switch (place) {
    case JSON_TOP:
        return call_tree_start(&document->tree) || fail_memory(err);
    case FRAME:
        return array_add(&document->frames, (struct speedscope_frame){0}) || fail_memory(err);
    case PROFILES:
        p->has_profiles = true;
        return true;
    case PROFILE:
        return array_add(&document->profiles, (struct speedscope_profile){0}) || fail_memory(err);
    case EVENT:
        p->event = (struct event){0};
        return true;
    default:
        return true;
    }
}

static bool push_frame(struct parser *p, int64_t frame, bool is_event, struct error *err)
{
    struct call_tree *tree = &p->document.tree;
    if (frame < 0 || frame > LIMIT_ROWS)
        return fail(err, hint, "there is no frame %" PRId64, frame);
    if (tree->nodes.items[p->node].level + 1 >= LIMIT_STACK_DEPTH || tree->nodes.count > LIMIT_ROWS)
        return fail(err, "have the profiler cut its stacks shorter",
                    "the stacks are above the limit of %d frames each, or %d call paths", LIMIT_STACK_DEPTH,
                    LIMIT_ROWS);
    if (frame >= p->frames_needed) {
        p->frames_needed = (uint32_t)frame + 1;
        p->neediest_profile = p->document.profiles.count - 1;
    }
    p->node = call_tree_child(tree, p->node, speedscope_step((uint32_t)frame, is_event));
    return p->node || fail_memory(err);
}

static bool keep_text(struct parser *p, struct value text, uint32_t *number, struct error *err)
{
    return (*number = interner_add(&p->document.texts, value_as_span(text))) || fail_memory(err);
}

static bool take(void *context, int place, struct value value, struct error *err)
{
    struct parser *p = context;
    switch (place) {
    case EXPORTER:
        return keep_text(p, value, &p->document.exporter, err);
    case FRAME_NAME:
        return keep_text(p, value, &last_frame(p)->name, err);
    case FRAME_FILE:
        return keep_text(p, value, &last_frame(p)->file, err);
    case FRAME_LINE:
        last_frame(p)->line = frame_line(value.integer);
        return true;
    case PROFILE_NAME:
        return keep_text(p, value, &last_profile(p)->name, err);
    case UNIT:
        return keep_text(p, value, &last_profile(p)->unit, err);
    case STACK_FRAME:
        return push_frame(p, value.integer, false, err);
    case WEIGHT:
        last_profile(p)->is_sampled = true;
        return array_add(&last_profile(p)->weights, value) || fail_memory(err);
    case EVENT_TYPE:
        p->event.type = (char)(value.size == 1 ? value.text[0] : 0);
        return true;
    case EVENT_FRAME:
        p->event.frame = value;
        return true;
    default:
        p->event.at = value;
        return true;
    }
}

static struct value difference(struct value later, struct value earlier)
{
    int64_t whole;
    if (later.type == VALUE_INTEGER && earlier.type == VALUE_INTEGER &&
        !__builtin_sub_overflow(later.integer, earlier.integer, &whole))
        return value_integer(whole);
    return value_real(value_as_real(later) - value_as_real(earlier));
}

static bool fail_backwards(const struct parser *p, struct error *err)
{
    struct buffer text = {0};
    value_write_number(&text, p->last_at);
    buffer_add_text(&text, " to ");
    value_write_number(&text, p->event.at);
    (void)fail(err, hint, "goes back in time, from %s", buffer_text(&text));
    buffer_free(&text);
    return false;
}

/* An error's message says what the event does wrong, and lacks its subject. */
static bool apply_event(struct parser *p, struct error *err)
{
    struct speedscope_profile *profile = last_profile(p);
    const struct event *event = &p->event;
    if ((event->type != 'O' && event->type != 'C') || !event->frame.type || !event->at.type)
        return fail(err, hint, "needs \"frame\", \"at\", and a \"type\" of O or C");
    struct value gap = p->event_count ? difference(event->at, p->last_at) : value_integer(0);
    if (value_as_real(gap) < 0)
        return fail_backwards(p, err);
    if (p->node && value_as_real(gap) > 0 &&
        !(array_add(&profile->nodes, p->node) && array_add(&profile->weights, gap) &&
          array_add(&profile->times, value_as_real(p->last_at))))
        return fail_memory(err);
    p->last_at = event->at;
    if (event->type == 'O')
        return push_frame(p, event->frame.integer, true, err);
    const struct call_node *top = &p->document.tree.nodes.items[p->node];
    if (!p->node)
        return fail(err, hint, "closes frame %" PRId64 ", but none is open", event->frame.integer);
    if (speedscope_step_frame(top->function) != event->frame.integer)
        return fail(err, hint, "closes frame %" PRId64 ", but the last one opened is %" PRIu32,
                    event->frame.integer, speedscope_step_frame(top->function));
    p->node = top->parent;
    return true;
}

static bool end_event(struct parser *p, struct error *err)
{
    if (!apply_event(p, err))
        return fail(err, err->hint, "profiles[%zu].events[%zu]: %s", p->document.profiles.count - 1,
                    p->event_count, err->message);
    p->event_count++;
    return true;
}

static bool end_events(struct parser *p, struct error *err)
{
    last_profile(p)->is_evented = true;
    p->event_count = 0;
    return !p->node || fail(err, hint, "profiles[%zu] ends with frame %" PRIu32 " still open",
                            p->document.profiles.count - 1,
                            speedscope_step_frame(p->document.tree.nodes.items[p->node].function));
}

static bool end_profile(struct parser *p, struct error *err)
{
    const struct speedscope_profile *profile = last_profile(p);
    struct span name = interner_get(&p->document.texts, profile->name);
    size_t index = p->document.profiles.count - 1;
    if (profile->is_sampled == profile->is_evented)
        return fail(err, hint, "profiles[%zu] ('%.*s') needs either \"samples\" or \"events\"", index,
                    SPAN_SHOWN(name));
    return profile->nodes.count == profile->weights.count ||
           fail(err, hint, "profiles[%zu] ('%.*s') has %zu samples but %zu weights", index, SPAN_SHOWN(name),
                profile->nodes.count, profile->weights.count);
}

static bool end_document(struct parser *p, struct error *err)
{
    if (!p->has_profiles)
        return fail(err, hint, "there are no \"profiles\"");
    return p->frames_needed <= p->document.frames.count ||
           fail(err, hint, "profiles[%zu] uses frame %" PRIu32 ", but shared.frames has %zu",
                p->neediest_profile, p->frames_needed - 1, p->document.frames.count);
}

static bool end(void *context, int place, struct error *err)
{
    struct parser *p = context;
    uint32_t node = p->node;
    switch (place) {
    case FRAME:
        return last_frame(p)->name ||
               fail(err, hint, "shared.frames[%zu] has no \"name\"", p->document.frames.count - 1);
    case STACK:
        p->node = 0;
        return array_add(&last_profile(p)->nodes, node) || fail_memory(err);
    case STACKS:
        last_profile(p)->is_sampled = true;
        return true;
    case EVENT:
        return end_event(p, err);
    case EVENTS:
        return end_events(p, err);
    case PROFILE:
        return end_profile(p, err);
    case JSON_TOP:
        return end_document(p, err);
    default:
        return true;
    }
}

static void free_document(struct speedscope_document *document)
{
    for (size_t i = 0; i < document->profiles.count; i++) {
        free(document->profiles.items[i].nodes.items);
        free(document->profiles.items[i].weights.items);
        free(document->profiles.items[i].times.items);
    }
    free(document->profiles.items);
    free(document->frames.items);
    interner_free(&document->texts);
    call_tree_free(&document->tree);
}

static bool speedscope_read(struct input *in, struct builder *out, struct error *err)
{
    static const struct json_grammar grammar = {rules, COUNT_OF(rules), hint, begin, end, take};
    struct parser p = {0};
    bool ok = json_read(in, &grammar, &p, err);
    if (ok && !(ok = speedscope_build(&p.document, out) || fail_memory(err)))
        error_locate(err, input_where(in));
    free_document(&p.document);
    return ok;
}

const struct reader speedscope_reader = {
    .name = "speedscope", .bid = speedscope_bid, .read = speedscope_read};
