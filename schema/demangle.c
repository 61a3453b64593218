/* C++ and Rust names as they were written, by libiberty's demanglers. */
#include "schema/names.h"

#include "schema/support/limits.h"

#include <libiberty/demangle.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>

/* The C++ demangler keeps all its tables on the stack, and so trusts an ordinary one only with names of up to
 * this size. */
enum { SHORT_NAME_BYTES = DEMANGLE_RECURSION_LIMIT / 2 };
enum { STACK_BYTES = 1 << 20, STACK_FOR_A_BYTE = 1024, STACK_FOR_A_PAIR = 64, MOST_STACK_BYTES = 256 << 20 };

struct demangling {
    struct buffer *out;
    size_t start;
    const char *mangled;
    bool is_rust, has_own_stack, is_done;
    jmp_buf too_long;
};

/* A mangled name refers back to its own parts, so a few hundred bytes can stand for terabytes, and only a
 * jump stops the demanglers. They hold no memory, except while Rust's prints a word that is not ASCII. */
static void add_piece(const char *text, size_t size, void *context)
{
    struct demangling *d = context;
    bool is_ascii = true;
    buffer_add_bytes(d->out, text, size);
    if (!d->out->failed && d->out->size - d->start <= LIMIT_NAME_BYTES)
        return;
    for (size_t i = 0; d->is_rust && i < size; i++)
        is_ascii &= (unsigned char)text[i] < 0x80;
    if (is_ascii)
        longjmp(d->too_long, 1);
}

static bool try_language(struct demangling *d, bool is_rust)
{
    d->is_rust = is_rust;
    d->out->size = d->start;
    if (setjmp(d->too_long))
        return false;
    int options = DMGL_PARAMS | DMGL_ANSI | (d->has_own_stack ? DMGL_NO_RECURSE_LIMIT : 0);
    return d->is_rust ? rust_demangle_callback(d->mangled, 0, add_piece, d)
                      : cplus_demangle_v3_callback(d->mangled, options, add_piece, d);
}

static void *demangle(void *context)
{
    struct demangling *d = context;
    d->is_done = try_language(d, true) || try_language(d, false);
    return NULL;
}

/* The most that the C++ demangler can need. Each byte may be a level of recursion, and one table has four
 * entries for each pair of a template (I) and a reference (R or O) to a parameter (T, or S for a repeat). */
static uint64_t stack_needed(const char *mangled)
{
    uint64_t size = 0, templates = 0, references = 0;
    for (const char *c = mangled; *c; c++, size++) {
        templates += *c == 'I';
        references += (*c == 'R' || *c == 'O') && (c[1] == 'T' || c[1] == 'S');
    }
    return STACK_BYTES + size * STACK_FOR_A_BYTE + templates * references * STACK_FOR_A_PAIR;
}

static void demangle_on_own_stack(struct demangling *d)
{
    uint64_t needed = stack_needed(d->mangled);
    pthread_attr_t attributes;
    pthread_t thread;
    if (needed > MOST_STACK_BYTES || (d->out->failed |= pthread_attr_init(&attributes) != 0))
        return;
    d->has_own_stack = true;
    /* Some systems take only whole pages. */
    if (pthread_attr_setstacksize(&attributes, (needed / STACK_BYTES + 1) * STACK_BYTES) == 0 &&
        pthread_create(&thread, &attributes, demangle, d) == 0)
        pthread_join(thread, NULL);
    else
        d->out->failed = true;
    pthread_attr_destroy(&attributes);
}

static bool add_demangled(struct buffer *out, struct span symbol)
{
    char room[SHORT_NAME_BYTES + 1], *mangled = symbol.size < sizeof room ? room : malloc(symbol.size + 1);
    if (!mangled) {
        out->failed = true;
        return false;
    }
    memcpy(mangled, symbol.data, symbol.size);
    mangled[symbol.size] = 0;
    struct demangling d = {out, out->size, mangled};
    if (mangled == room) {
        demangle(&d);
    } else {
        demangle_on_own_stack(&d);
        free(mangled);
    }
    if (!d.is_done)
        out->size = d.start;
    return d.is_done;
}

void name_demangle(struct buffer *out, struct span name)
{
    struct span symbol = span_tail(name, span_starts(name, "__")), version;
    bool is_mangled = span_starts(symbol, "_Z") || span_starts(symbol, "_R");
    if (is_mangled && span_split(symbol, "@", &symbol, &version))
        version = (struct span){version.data - 1, version.size + 1};
    else
        version = span_of("");
    buffer_add(out, is_mangled && symbol.size <= LIMIT_MANGLED_BYTES && add_demangled(out, symbol) ? version
                                                                                                   : name);
}
