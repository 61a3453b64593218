#include "ingest/formats/valgrind/frames.h"

#include "ingest/formats/place.h"
#include "ingest/formats/pprof/conventions.h"

static bool chop_line(struct span *place, int64_t *line)
{
    struct span file, number;
    if (!span_split_last(*place, ":", &file, &number) || !span_is_digits(number) ||
        !span_integer(number, line))
        return false;
    *place = file;
    return true;
}

struct valgrind_frame valgrind_frame(struct builder *out, struct span text, struct buffer *scratch)
{
    struct span address, name, place;
    int64_t line = 0;
    if (span_starts(text, "0x"))
        span_split(text, ": ", &address, &text);
    struct function_spec spec = {text};
    if (split_place(text, &name, &place)) {
        if (span_skip(&place, "in ")) {
            spec = (struct function_spec){name, .module = place};
        } else if (chop_line(&place, &line)) {
            chop_line(&place, &line); /* Rust's dhat crate adds the column. */
            spec = (struct function_spec){name, span_is(place, "???") ? span_of("") : place};
        }
    }
    if (span_is(spec.name, "???"))
        spec.name = pprof_name_after(spec.module, scratch);
    return (struct valgrind_frame){{builder_function(out, spec), frame_line(line)},
                                   span_starts(span_base_name(spec.module), "vgpreload_") ||
                                       span_is(span_base_name(spec.file), "vg_replace_malloc.c")};
}
