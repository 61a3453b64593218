/* CUBE reports, from Score-P and Scalasca: .cubex archives, and the single XML file of CUBE3. */
#include "ingest/formats/cube/archive.h"

static bool is_report_member(struct span name)
{
    if (span_is(name, "anchor.xml") || span_is(name, "remapping.spec"))
        return true;
    span_skip(&name, "ghost_");
    return (span_chop(&name, ".data") || span_chop(&name, ".index")) && span_is_digits(name);
}

static bool is_cube_xml(struct span head)
{
    struct span skipped;
    for (head = span_trim_left(head); span_starts(head, "<?") || span_starts(head, "<!");
         head = span_trim_left(head))
        if (!span_split(head, span_starts(head, "<!--") ? "-->" : ">", &skipped, &head))
            return false;
    return span_skip(&head, "<cube") && span_starts(span_trim_left(head), "version");
}

static int cube_bid(struct span head)
{
    if (!cube_is_tar_header(head))
        return is_cube_xml(head) ? BID_CERTAIN : BID_NONE;
    for (; head.size >= TAR_BLOCK; head = span_tail(head, TAR_BLOCK)) {
        if (!cube_is_tar_header(head) || !is_report_member(cube_member_name(head)))
            continue;
        struct span name = cube_member_name(head), content = span_tail(head, TAR_BLOCK);
        if (!is_digit(name.data[0]) || span_starts(content, "CUBEX.") || span_starts(content, "ZCUBEX."))
            return BID_CERTAIN;
    }
    return BID_NONE;
}

/* The anchor may be gzipped, which an input of its own undoes. */
static bool read_anchor(struct cube_report *r, const struct cube_archive *archive, struct error *err)
{
    struct origin origin = {arena_format(&r->arena, "%s(anchor.xml)", archive->file), -1,
                            cube_archive_member(archive, "anchor.xml")};
    if (!origin.name)
        return fail_memory(err);
    if (!origin.bytes.data)
        return fail_at(err, where_file(archive->file), "check that the measurement ran to its end",
                       "the archive has no anchor.xml");
    struct input *in = input_open(origin, NULL, false, err);
    bool ok = in && cube_read_xml(r, in, false, err);
    input_close(in);
    return ok;
}

static bool read_archive(struct cube_report *r, struct input *in, struct error *err)
{
    struct cube_archive archive = {input_where(in).file};
    bool ok = input_all(in, &archive.bytes, err) && cube_archive_read(&archive, err) &&
              read_anchor(r, &archive, err) && cube_read_values(r, &archive, err);
    cube_archive_free(&archive);
    return ok;
}

static bool cube_read(struct input *in, struct builder *out, struct error *err)
{
    /* The cnode ids of two reports mean different things, so a run of several has none. */
    struct reader_state *state = builder_reader_state(out);
    bool is_first = !state->data;
    state->data = out;
    if (!is_first)
        builder_forget_cnodes(out);

    struct cube_report report;
    bool ok = (cube_report_start(&report, out, is_first) || fail_memory(err)) &&
              (span_starts(span_trim_left(input_head(in)), "<") ? cube_read_xml(&report, in, true, err)
                                                                : read_archive(&report, in, err));
    cube_report_free(&report);
    return ok;
}

const struct reader cube_reader = {.name = "cube", .bid = cube_bid, .read = cube_read};
