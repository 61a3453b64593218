#include "schema/names.h"

#include <libiberty/demangle.h>

static void add_piece(const char *text, size_t size, void *out)
{
    buffer_add_bytes(out, text, size);
}

void name_demangle(struct buffer *out, struct span name)
{
    char mangled[4096];
    size_t start = out->size;
    if ((span_starts(name, "_Z") || span_starts(name, "_R")) && name.size < sizeof mangled) {
        memcpy(mangled, name.data, name.size);
        mangled[name.size] = 0;
        if (rust_demangle_callback(mangled, 0, add_piece, out))
            return;
        out->size = start;
        if (cplus_demangle_v3_callback(mangled, DMGL_PARAMS | DMGL_ANSI, add_piece, out))
            return;
        out->size = start;
    }
    buffer_add(out, name);
}

void name_key(struct buffer *out, struct span name)
{
    name_demangle(out, name);
}

void name_module_key(struct buffer *out, struct span module)
{
    buffer_add(out, span_base_name(module));
}
