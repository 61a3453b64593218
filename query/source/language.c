#include "query/source/language.h"

#include "schema/support/array.h"

static const struct language languages[] = {
    {"c h cc cpp cxx c++ hh hpp hxx inc inl ipp tcc cu cuh mm", "//", true},
    {"go", "//", true},
    {"rs", "//", true},
    {"java kt kts scala groovy", "//", true},
    {"js jsx mjs cjs ts tsx vue", "//", true},
    {"cs", "//", true},
    {"swift", "//", true},
    {"php", "//", true},
    {"zig", "//", true},
    {"dart", "//", true},
    {"R r", "#", true},
    {"pl pm", "#", true},
    {"py pyx pxd", "#", false},
    {"rb", "#", false},
    {"jl", "#", false},
    {"ex exs", "#", false},
    {"lua", "--", false},
    {"hs", "--", false},
    {"ml", "(*", false},
    {"m erl", "%", false},
    {"f f90 F F90 f95 f03 f08", "!", false},
};

static struct span suffix_of(struct span path)
{
    struct span stem, suffix = {0};
    span_split_last(span_base_name(path), ".", &stem, &suffix);
    return suffix;
}

const struct language *language_of(struct span path)
{
    struct span suffix = suffix_of(path);
    for (size_t i = 0; suffix.size && i < COUNT_OF(languages); i++)
        if (span_is_among(suffix, languages[i].suffixes))
            return &languages[i];
    return NULL;
}

enum build_role build_role_of(struct span path)
{
    struct span name = span_base_name(path), suffix = suffix_of(path);
    if (span_is_among(suffix, "lock lockfile") ||
        (span_starts(name, "requirements") && span_is(suffix, "txt")) ||
        span_is_among(name, "go.mod go.sum package.json package-lock.json pnpm-lock.yaml pom.xml "
                            "libs.versions.toml Cargo.toml "
                            "pyproject.toml Pipfile Gemfile DESCRIPTION conanfile.txt conanfile.py "
                            "vcpkg.json environment.yml "
                            "MODULE.bazel .gitmodules"))
        return BUILD_DEPENDENCIES;
    return span_is_among(suffix, "mk cmake gradle bazel bzl gn gni csproj pgo") ||
                   span_starts(name, "Dockerfile") || span_starts(name, "rust-toolchain") ||
                   span_contains(name, ".gradle.") ||
                   span_is_among(name, "Makefile GNUmakefile makefile Makefile.am Makefile.in Makevars "
                                       "CMakeLists.txt CMakePresets.json "
                                       "meson.build configure configure.ac BUILD .bazelrc build.rs build.zig "
                                       "setup.py setup.cfg "
                                       "tsconfig.json .tool-versions .python-version .nvmrc .ruby-version")
               ? BUILD_SETTINGS
               : BUILD_NONE;
}

bool language_is_remark(const struct language *language, struct span line)
{
    bool has_blocks = language && language->comment[0] == '/';
    return !line.size || (language && span_starts(line, language->comment)) ||
           (has_blocks &&
            (span_is(line, "*") || span_starts(line, "* ") || span_starts(line, "*/") ||
             (span_starts(line, "/*") && (span_ends(line, "*/") || !span_contains(line, "*/")))));
}

bool next_identifier(struct span *rest, struct span *name)
{
    size_t start = 0, end = 0;
    do {
        for (start = end; start < rest->size && !is_name_char(rest->data[start]);)
            start++;
        for (end = start; end < rest->size && is_name_char(rest->data[end]);)
            end++;
    } while (start < end && is_digit(rest->data[start]));
    *name = span_head(span_tail(*rest, start), end - start);
    *rest = span_tail(*rest, end);
    return name->size;
}

static bool names_closure(struct span word)
{
    span_skip(&word, "gowrap");
    span_skip(&word, "deferwrap");
    return span_is_digits(word) || (span_skip(&word, "func") && span_is_digits(word)) ||
           span_is_among(word, "const fm noexcept");
}

struct span source_name_of(struct span key)
{
    struct span name = {0};
    size_t depth = 0;
    for (size_t at = 0, end; at < key.size; at = end) {
        char c = key.data[at];
        for (end = at; end < key.size && is_name_char(key.data[end]) && key.data[end] != '$';)
            end++;
        struct span word = span_head(span_tail(key, at), end - at);
        name = word.size && !depth && !names_closure(word) ? word : name;
        end += !word.size;
        depth += c == '(' || c == '<' || c == '[' || c == '{';
        depth -= depth && (c == ')' || c == '>' || c == ']' || c == '}');
    }
    return name;
}
