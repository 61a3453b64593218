/* The XML of a CUBE report: the anchor.xml of a .cubex file, or a whole CUBE3 file. */
#include "ingest/formats/cube/report.h"

#include "schema/support/limits.h"
#include "schema/support/text.h"

#include <expat.h>
#include <inttypes.h>

enum element_kind { OTHER, DOCUMENT, CUBE, METRIC, REGION, CNODE, PROCESS, LOCATION, MATRIX, ROW };

struct element {
    enum element_kind kind;
    uint32_t index; /* of what it describes; for a process, of its first location */
};

struct anchor {
    struct cube_report *report;
    struct error *err;
    XML_Parser parser;
    const char *file;
    bool has_values, is_declared, failed;
    ARRAY(struct element) open;
    struct buffer text;
    size_t fed_since_tag; /* in whole chunks; both we and expat hold on to all of it */
    struct map metric_ids, region_ids;
    ARRAY(int64_t) callees; /* by cnode, less 1: a region may be defined after its use */
    int64_t rank;
};

static struct where place(const struct anchor *a)
{
    return (struct where){a->file, (int64_t)XML_GetCurrentLineNumber(a->parser), -1};
}

static struct span attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (span_is_caseless(span_of(attributes[0]), name))
            return span_of(attributes[1]);
    return span_of("");
}

static bool parse_integer(struct anchor *a, struct span text, const char *what, int64_t *out)
{
    return span_integer(span_trim(text), out) ||
           fail_at(a->err, place(a), CUBE_DAMAGED, "%s '%.*s' is not an integer", what, SPAN_SHOWN(text));
}

static bool integer_attribute(struct anchor *a, const char **attributes, const char *name, int64_t *out)
{
    return parse_integer(a, attribute(attributes, name), name, out);
}

static bool define_id(struct anchor *a, struct map *ids, int64_t id, size_t index, const char *kind)
{
    if (map_get(ids, (uint64_t)id))
        return fail_at(a->err, place(a), CUBE_DAMAGED, "two %s have the id %" PRId64, kind, id);
    return map_put(ids, (uint64_t)id, (uint32_t)index) || fail_memory(a->err);
}

static bool look_up(struct anchor *a, const struct map *ids, const char **attributes, const char *name,
                    uint32_t *index)
{
    int64_t id;
    return integer_attribute(a, attributes, name, &id) &&
           ((*index = map_get(ids, (uint64_t)id)) ||
            fail_at(a->err, place(a), CUBE_DAMAGED, "%s %" PRId64 " is not defined", name, id));
}

static bool start_metric(struct anchor *a, const char **attributes, struct element parent,
                         struct element *made)
{
    struct cube_report *r = a->report;
    struct span type = attribute(attributes, "type");
    struct cube_metric metric = {.parent = parent.kind == METRIC ? parent.index : 0,
                                 .is_inclusive = span_is(type, "INCLUSIVE")};
    bool is_stored =
        metric.is_inclusive || !type.size || span_is(type, "EXCLUSIVE") || span_is(type, "SIMPLE");
    metric.is_left_out = !is_stored || span_is(attribute(attributes, "viztype"), "GHOST");
    *made = (struct element){METRIC, (uint32_t)r->metrics.count};
    return integer_attribute(a, attributes, "id", &metric.id) &&
           define_id(a, &a->metric_ids, metric.id, made->index, "metrics") &&
           (array_add(&r->metrics, metric) || fail_memory(a->err));
}

static bool start_region(struct anchor *a, const char **attributes, struct element *made)
{
    struct cube_report *r = a->report;
    struct cube_region region = {.file = attribute(attributes, "mod")};
    int64_t id;
    if (!span_integer(attribute(attributes, "begin"), &region.line) || region.line < 0)
        region.line = 0;
    *made = (struct element){REGION, (uint32_t)r->regions.count};
    return integer_attribute(a, attributes, "id", &id) &&
           define_id(a, &a->region_ids, id, made->index, "regions") &&
           ((cube_keep(r, &region.file) && array_add(&r->regions, region)) || fail_memory(a->err));
}

static bool start_cnode(struct anchor *a, const char **attributes, struct element parent,
                        struct element *made)
{
    struct cube_cnode cnode = {.parent = parent.kind == CNODE ? parent.index : 0};
    int64_t callee;
    if (!cnode.parent && a->open.count > 3)
        return fail_at(a->err, place(a), CUBE_DAMAGED, "a cnode stands outside the call tree");
    *made = (struct element){CNODE, (uint32_t)a->report->cnodes.count};
    return integer_attribute(a, attributes, "id", &cnode.id) &&
           integer_attribute(a, attributes, "calleeId", &callee) &&
           cube_add_cnode(a->report, cnode, place(a), a->err) &&
           (array_add(&a->callees, callee) || fail_memory(a->err));
}

static bool start_parameter(struct anchor *a, const char **attributes, struct element cnode)
{
    if (cnode.index + 1 < a->report->cnodes.count) {
        builder_warn(a->report->out, "parameters after a cnode's children, which give no label");
        return true;
    }
    return cube_add_parameter(a->report, attribute(attributes, "parkey"), attribute(attributes, "parvalue"),
                              span_is(attribute(attributes, "partype"), "numeric")) ||
           fail_memory(a->err);
}

static bool start_location(struct anchor *a, const char **attributes, struct element *made)
{
    struct cube_location location = {0};
    *made = (struct element){LOCATION, (uint32_t)a->report->locations.count};
    return integer_attribute(a, attributes, "Id", &location.id) &&
           (array_add(&a->report->locations, location) || fail_memory(a->err));
}

static bool declare(struct anchor *a)
{
    struct cube_report *r = a->report;
    if (a->is_declared)
        return true;
    a->is_declared = true;
    for (size_t i = 0; i < a->callees.count; i++) {
        struct cube_cnode *cnode = &r->cnodes.items[i + 1];
        if (!(cnode->region = map_get(&a->region_ids, (uint64_t)a->callees.items[i])))
            return fail_at(a->err, where_file(a->file), CUBE_DAMAGED,
                           "cnode %" PRId64 " calls region %" PRId64 ", which is not defined", cnode->id,
                           a->callees.items[i]);
    }
    if (!r->locations.count)
        return fail_at(a->err, where_file(a->file), CUBE_DAMAGED, "the report has no threads");
    return cube_declare(r, where_file(a->file), a->err) && cube_declare_metrics(r, a->err);
}

static bool start_root(struct anchor *a, struct span name, const char **attributes, struct element *made)
{
    made->kind = CUBE;
    if (!span_is(name, "cube"))
        return fail_at(a->err, place(a), "leave out --from to have the format recognised",
                       "the XML starts with <%.*s>, not <cube>", SPAN_SHOWN(name));
    if (a->has_values && span_starts(attribute(attributes, "version"), "4"))
        return fail_at(a->err, place(a), "import the whole .cubex file",
                       "this is the anchor.xml of a CUBE report, which has no values");
    return true;
}

static bool start_definition(struct anchor *a, struct span name, const char **attributes,
                             struct element parent, struct element *made)
{
    if (span_is(name, "cnode"))
        return start_cnode(a, attributes, parent, made);
    if (span_is(name, "region"))
        return start_region(a, attributes, made);
    if (span_is(name, "metric"))
        return start_metric(a, attributes, parent, made);
    if (parent.kind == CNODE && span_is(name, "parameter"))
        return start_parameter(a, attributes, parent);
    if (parent.kind == PROCESS && (span_is(name, "location") || span_is(name, "thread")))
        return start_location(a, attributes, made);
    if (span_is(name, "locationgroup") || span_is(name, "process")) {
        *made = (struct element){PROCESS, (uint32_t)a->report->locations.count};
        return integer_attribute(a, attributes, "Id", &a->rank); /* unless a <rank> follows */
    }
    if (parent.kind == CUBE && span_is(name, "attr"))
        cube_note_attribute(a->report, attribute(attributes, "key"), attribute(attributes, "value"));
    return true;
}

static bool start(struct anchor *a, struct span name, const char **attributes, struct element *made)
{
    struct element parent = a->open.items[a->open.count - 1];
    if (a->open.count > LIMIT_NESTING)
        return fail_at(a->err, place(a), "limit the depth with SCOREP_PROFILING_MAX_CALLPATH_DEPTH",
                       "the XML is nested deeper than the limit of %d", LIMIT_NESTING);
    if (parent.kind == DOCUMENT)
        return start_root(a, name, attributes, made);
    if (a->has_values && span_is(name, "matrix")) {
        made->kind = MATRIX;
        return declare(a) && look_up(a, &a->metric_ids, attributes, "metricId", &made->index);
    }
    if (parent.kind == MATRIX && span_is(name, "row")) {
        made->kind = ROW;
        return look_up(a, &a->report->cnode_ids, attributes, "cnodeId", &made->index);
    }
    if (a->is_declared)
        return fail_at(a->err, place(a), CUBE_DAMAGED, "<%.*s> stands among the values", SPAN_SHOWN(name));
    return start_definition(a, name, attributes, parent, made);
}

static bool end_row(struct anchor *a, uint32_t cnode, const struct cube_metric *metric)
{
    struct cube_report *r = a->report;
    struct span rest = buffer_span(&a->text), word;
    struct value cost;
    for (size_t i = 0; metric->handle && span_next_word(&rest, &word); i++) {
        if (i == r->locations.count)
            return fail_at(a->err, place(a), CUBE_DAMAGED,
                           "a row has more values than there are threads (%zu)", i);
        if (!cube_parse_number(word, &cost))
            return fail_at(a->err, place(a), CUBE_DAMAGED, "'%.*s' in the row that ends here is not a number",
                           SPAN_SHOWN(word));
        if (!cube_add_cost(r, cnode, &r->locations.items[i], metric, cost))
            return fail_memory(a->err);
    }
    return true;
}

static bool keep_text(struct anchor *a, struct span text, struct span *out)
{
    *out = text;
    return cube_keep(a->report, out) || fail_memory(a->err);
}

static bool end_metric_field(struct anchor *a, struct span name, struct span text, struct cube_metric *metric)
{
    if (span_is(name, "uniq_name"))
        return keep_text(a, text, &metric->name);
    if (span_is(name, "uom"))
        return keep_text(a, text, &metric->unit);
    if (span_is(name, "dtype"))
        metric->type = cube_type_named(text);
    metric->is_void |= span_is(name, "val") && span_is(text, "VOID");
    return true;
}

/* An element that holds only text, about its parent. */
static bool end_field(struct anchor *a, struct span name, struct element parent)
{
    struct cube_report *r = a->report;
    struct span text = buffer_span(&a->text);
    if (parent.kind == METRIC)
        return end_metric_field(a, name, span_trim(text), &r->metrics.items[parent.index]);
    if (parent.kind == REGION && span_is(name, "name"))
        return keep_text(a, text, &r->regions.items[parent.index].name);
    if (parent.kind == REGION && span_is(name, "role"))
        r->regions.items[parent.index].is_artificial = span_is(span_trim(text), "artificial");
    if (parent.kind == PROCESS && span_is(name, "rank"))
        return parse_integer(a, text, "rank", &a->rank);
    if (parent.kind == LOCATION && span_is(name, "rank"))
        return parse_integer(a, text, "rank", &r->locations.items[parent.index].number);
    if (parent.kind == LOCATION && span_is(name, "name"))
        return keep_text(a, span_trim(text), &r->locations.items[parent.index].name);
    return true;
}

static bool end(struct anchor *a, struct span name)
{
    struct element closed = a->open.items[--a->open.count], parent = a->open.items[a->open.count - 1];
    if (a->text.failed)
        return fail_memory(a->err);
    for (size_t i = closed.index; closed.kind == PROCESS && i < a->report->locations.count; i++)
        a->report->locations.items[i].rank = a->rank;
    if (closed.kind == ROW)
        return end_row(a, closed.index, &a->report->metrics.items[parent.index]);
    return closed.kind != OTHER || end_field(a, name, parent);
}

static void stop_unless(struct anchor *a, bool ok)
{
    a->text.size = a->fed_since_tag = 0;
    if (!ok) {
        a->failed = true;
        XML_StopParser(a->parser, XML_FALSE);
    }
}

static void on_start(void *context, const char *name, const char **attributes)
{
    struct anchor *a = context;
    struct element made = {OTHER};
    if (!a->failed)
        stop_unless(a, start(a, span_of(name), attributes, &made) &&
                           (array_add(&a->open, made) || fail_memory(a->err)));
}

static void on_end(void *context, const char *name)
{
    struct anchor *a = context;
    if (!a->failed)
        stop_unless(a, end(a, span_of(name)));
}

static void on_text(void *context, const char *text, int size)
{
    struct anchor *a = context;
    buffer_add_bytes(&a->text, text, (size_t)size);
}

static bool starts_entity(struct span after_ampersand)
{
    static const char *const names[] = {"amp;", "lt;", "gt;", "quot;", "apos;"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_starts(after_ampersand, names[i]))
            return true;
    if (!span_skip(&after_ampersand, "#"))
        return false;
    bool is_hex = span_skip(&after_ampersand, "x");
    size_t digits = 0;
    while (digits < after_ampersand.size && (is_hex ? is_hex_digit : is_digit)(after_ampersand.data[digits]))
        digits++;
    return digits && span_starts(span_tail(after_ampersand, digits), ";");
}

/* CUBE's own parser takes a bare '&' and any bytes, so its files hold both; expat takes neither. */
static void add_mended(struct buffer *out, struct span line)
{
    for (struct span before; span_split(line, "&", &before, &line);) {
        text_add_clean(out, before);
        buffer_add_text(out, starts_entity(line) ? "&" : "&amp;");
    }
    text_add_clean(out, line);
    buffer_add_char(out, '\n');
}

static bool feed(struct anchor *a, struct buffer *chunk, bool is_last)
{
    if (chunk->failed)
        return fail_memory(a->err);
    if ((a->fed_since_tag += chunk->size) > LIMIT_LINE_BYTES)
        return fail_at(a->err, place(a), CUBE_DAMAGED,
                       "an XML text or tag is longer than the limit of %d MiB",
                       (int)(LIMIT_LINE_BYTES >> 20));
    bool ok = XML_Parse(a->parser, buffer_span(chunk).data, (int)chunk->size, is_last) == XML_STATUS_OK;
    chunk->size = 0;
    if (ok || a->failed)
        return ok;
    enum XML_Error code = XML_GetErrorCode(a->parser);
    if (code == XML_ERROR_NO_MEMORY)
        return fail_memory(a->err);
    if (code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN)
        return fail_at(a->err, place(a), CUBE_DAMAGED, "the XML is cut off");
    return fail_at(a->err, place(a), CUBE_DAMAGED, "bad XML: %s", XML_ErrorString(code));
}

static bool parse(struct anchor *a, struct input *in)
{
    enum { CHUNK_BYTES = 1 << 18 };
    struct buffer chunk = {0};
    bool ok = true;
    XML_SetUserData(a->parser, a);
    XML_SetElementHandler(a->parser, on_start, on_end);
    XML_SetCharacterDataHandler(a->parser, on_text);
    for (struct span line; ok && input_line(in, &line);) {
        add_mended(&chunk, line);
        ok = chunk.size < CHUNK_BYTES || feed(a, &chunk, false);
    }
    ok = ok && input_finish(in, a->err) && feed(a, &chunk, true);
    buffer_free(&chunk);
    return ok;
}

bool cube_read_xml(struct cube_report *r, struct input *in, bool has_values, struct error *err)
{
    struct anchor a = {r, err, XML_ParserCreate("UTF-8"), input_where(in).file, has_values};
    bool ok = ((a.parser && array_add(&a.open, (struct element){DOCUMENT})) || fail_memory(err)) &&
              parse(&a, in) && declare(&a);
    XML_ParserFree(a.parser);
    free(a.open.items);
    free(a.callees.items);
    buffer_free(&a.text);
    map_free(&a.metric_ids);
    map_free(&a.region_ids);
    return ok;
}
