#include "query/series/own_code.h"

/* Each list has blanks between its words. */
static const char system_keys[] =
    "runtime. runtime/internal/ internal/runtime/ gcWriteBarrier (garbage (program) (idle) <GC>";
static const char system_paths[] = "[kernel [vdso";
static const char key_starts[] =
    "java. javax. jdk. sun. com.sun. scala. kotlin. std:: __gnu_cxx:: core:: alloc:: <core:: "
    "<alloc:: <std:: syscall. <built-in <method";
static const char path_starts[] =
    "/usr/lib /usr/include/ /usr/share/ /usr/bin/ /usr/local/lib /usr/local/include/ "
    "/usr/local/go/ /lib/ /lib64/ /rustc/ /System/ node: <frozen";
static const char path_parts[] =
    "site-packages/ dist-packages/ node_modules/ /vendor/ /third_party/ .cargo/registry/ "
    "/pkg/mod/ /lib/python /lib/ruby/ /gems/ /sysdeps/";

/* With -trimpath, Go's own files start with one of these, and those of a dependency have its version. */
static const char go_directories[] = "archive bufio bytes cmp compress container context crypto database "
                                     "embed encoding errors fmt hash html image "
                                     "internal io iter log maps math mime net os path reflect regexp runtime "
                                     "slices sort strconv strings sync syscall "
                                     "testing text time unicode unique vendor";

static bool starts_with_any(struct span text, const char *words)
{
    for (struct span rest = span_of(words), word; text.size && span_next(&rest, ' ', &word);)
        if (word.size <= text.size && word.data[0] == text.data[0] &&
            span_equal(word, span_head(text, word.size)))
            return true;
    return false;
}

static bool is_library_path(struct span path)
{
    for (struct span rest = span_of(path_parts), word; path.size && span_next(&rest, ' ', &word);)
        if (memmem(path.data, path.size, word.data, word.size))
            return true;
    return starts_with_any(path, path_starts);
}

static bool is_go_library(struct span file)
{
    struct span directory, rest;
    return (span_ends(file, ".go") || span_ends(file, ".s")) && span_split(file, "/", &directory, &rest) &&
           (span_is_among(directory, go_directories) || span_contains(file, "@v"));
}

enum owner owner_of(struct span key, struct span file, struct span module)
{
    if (starts_with_any(key, system_keys) || starts_with_any(module, system_paths) ||
        span_ends(key, "_[k]") || (span_starts(file, "runtime/") && is_go_library(file)))
        return OWNER_SYSTEM;
    /* An interpreter is in /usr/bin too, so a module counts only for a function that has no file of its
     * own. */
    bool is_library = starts_with_any(key, key_starts) || is_library_path(file) || is_go_library(file) ||
                      ((!file.size || span_contains(module, ".so")) && is_library_path(module));
    return is_library ? OWNER_LIBRARY : OWNER_PROGRAM;
}
