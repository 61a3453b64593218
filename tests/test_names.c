/* What stays of a name from one build to the next. */
#include "tests/support/harness.h"

#include "schema/names.h"
#include "schema/support/array.h"

static void check_keys(void (*key_of)(struct buffer *, struct span), const char *const (*cases)[2],
                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct buffer key = {0};
        buffer_add_text(&key, "0x1");
        key_of(&key, span_of(cases[i][0]));
        assert_string_equal(buffer_text(&key) + 3, cases[i][1] ? cases[i][1] : cases[i][0]);
        buffer_free(&key);
    }
}

static void a_key_lacks_the_suffixes_of_compilers(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"parse.isra.0", "parse"},
        {"parse.constprop.12.isra.0", "parse"},
        {"parse.part.0.cold", "parse"},
        {"main.cold", "main"},
        {"parse.cold.3", "parse"},
        {"parse.lto_priv.0", "parse"},
        {"parse.llvm.8273645501928374655", "parse"},
        {"parse.__uniq.1234567890.llvm.42", "parse"},
        {"_ZN3app5parseEi.isra.0", "app::parse(int)"},
        {"_ZN3app5parseEi.cold", "app::parse(int)"},
        {"app::parse(int) [clone .constprop.0] [clone .cold]", "app::parse(int)"},
        {"app::parse(int) (.llvm.123)", "app::parse(int)"},
    };
    check_keys(name_key, cases, COUNT_OF(cases));
}

static void a_key_lacks_hashes_and_addresses(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"app::parse::h0123456789abcdef", "app::parse"},
        {"app::parse::h0123456789abcdef.llvm.99", "app::parse"},
        {"_ZN3app5parse17h0123456789abcdefE", "app::parse"},
        {"app[3c1c0e5f9a2b7d41]::parse", "app::parse"},
        {"Ledger$$Lambda$79+0x00007f8ae8007a08.1763344271.run", "Ledger$$Lambda.run"},
        {"Ledger$$Lambda$79/0x0000000800c01000.run", "Ledger$$Lambda.run"},
        {"Ledger$$Lambda/0x00007f8ae8007a08.run", "Ledger$$Lambda.run"},
        {"Ledger$$Lambda$7/1763344271.run", "Ledger$$Lambda.run"},
        {"java.lang.invoke.LambdaForm$MH+0x00007f8ae8001000.22.invoke",
         "java.lang.invoke.LambdaForm$MH.invoke"},
        {"jdk.proxy2.$Proxy41.save", "jdk.proxy2.$Proxy.save"},
        {"jdk.internal.reflect.GeneratedMethodAccessor17.invoke",
         "jdk.internal.reflect.GeneratedMethodAccessor.invoke"},
        {"Shop$$EnhancerBySpringCGLIB$$1a2b3c4d.buy", "Shop$$EnhancerBySpringCGLIB$.buy"},
        {"0x7f8ae8007a08", "0x?"},
        {"<code at 0x00007f8ae8007a08>", "<code at 0x?>"},
    };
    check_keys(name_key, cases, COUNT_OF(cases));
}

static void names_that_only_look_as_if_they_drift_are_kept(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {""},
        {"main.func1.2"},
        {"pkg.init.0"},
        {"cache.(*Tier).cold"},
        {"mime.part"},
        {".cold"},
        {".part.1"},
        {"Ledger.lambda$main$0"},
        {"sha256_block"},
        {"app::hash"},
        {"0x0000000000401a30"},
        {"table[16]"},
        {"tree234.to_assoc_list_acc/3-0"},
        {"Outer$1.run"},
        {"crc<0xedb88320>"},
    };
    check_keys(name_key, cases, COUNT_OF(cases));
}

static void a_module_key_lacks_process_ids_hashes_and_versions(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"/tmp/perf-4711.map", "perf.map"},
        {"jitted-4711-23.so", "jitted.so"},
        {"[JIT] tid 4711", "[JIT] tid"},
        {"/usr/lib/libz.so.1.2.13", "libz.so"},
        {"libc-2.31.so", "libc.so"},
        {"target/release/deps/bench-0123456789abcdef", "bench"},
        {"/srv/app (deleted)", "app"},
        {"guava-33.1.0-jre.jar", "guava-jre.jar"},
        {"[kernel.kallsyms]"},
        {"tree234"},
        {"stage_2"},
        {"libfacade.so"},
        {".hidden"},
        {""},
    };
    check_keys(name_module_key, cases, COUNT_OF(cases));
}

/* Each argument is a pair of the one before it, so the last has 2^34 parts. */
static void a_name_too_long_to_demangle_stays_mangled(void **state)
{
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    struct buffer name = {0};
    (void)state;
    buffer_add_text(&name, "_Z1f1PIiiE");
    for (int i = 0; i < 33; i++)
        buffer_format(&name, "S_IS%c_S%c_E", digits[i], digits[i]);
    const char *const cases[][2] = {{"_Z1f1PIiiES_IS0_S0_E", "f(P<int, int>, P<P<int, int>, P<int, int> >)"},
                                    {buffer_text(&name)}};
    check_keys(name_key, cases, COUNT_OF(cases));
    buffer_free(&name);
}

static void names_from_macos_and_from_the_linker_are_demangled(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"__ZN3foo3barEv", "foo::bar()"},
        {"__ZN3foo3barEv.cold.1", "foo::bar()"},
        {"__ZN4core3fmt5write17h0123456789abcdefE", "core::fmt::write"},
        {"__RNvC3foo3bar", "foo::bar"},
        {"_ZN3foo3barEv@plt", "foo::bar()@plt"},
        {"_Znwm@@GLIBCXX_3.4", "operator new(unsigned long)@@GLIBCXX_3.4"},
        {"memcpy@plt"},
        {"__Zero@plt"},
        {"___ZN3foo3barEv"},
        {"_Z@"},
        {"__"},
    };
    check_keys(name_key, cases, COUNT_OF(cases));
}

static const char *repeated(struct world *w, const char *part, size_t count)
{
    char *text = arena_array(&w->arena, strlen(part) * count + 1, 1);
    for (size_t i = 0; i < strlen(part) * count; i++)
        text[i] = part[i % strlen(part)];
    return text;
}

static void a_long_name_is_demangled_up_to_the_limit(void **state)
{
    struct world *w = *state;
    /* With "_Z", five digits and "v", the fourth is at the limit and the fifth is past it. */
    const size_t sizes[] = {1017, 1018, 5000, 65528, 65529};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *word = repeated(w, "x", sizes[i]);
        const char *const cases[][2] = {
            {text_of(w, "_Z%zu%sv", sizes[i], word), sizes[i] < 65529 ? text_of(w, "%s()", word) : NULL}};
        check_keys(name_key, cases, 1);
    }
    const char *const cases[][2] = {{text_of(w, "_Z1fI%sEvv", repeated(w, "3BoxIiE", 400)),
                                     text_of(w, "void f<%sBox<int> >()", repeated(w, "Box<int>, ", 399))}};
    check_keys(name_key, cases, 1);
}

static void no_name_overflows_the_stack(void **state)
{
    struct world *w = *state;
    const char *const cases[][2] = {
        {text_of(w, "_Z1f%si", repeated(w, "P", 65000))},
        {text_of(w, "_Z1f%s", repeated(w, "1AI", 21000))},
        {text_of(w, "_Z1fI%s", repeated(w, "J", 65000))},
        {text_of(w, "_Z1fIX%s", repeated(w, "ng", 32000))},
        {text_of(w, "_Z%s", repeated(w, "Z", 65000))},
        {text_of(w, "_R%sC1a", repeated(w, "Nv", 32000))},
        {text_of(w, "_Z1fI%sEv%s", repeated(w, "1AIiE", 6000), repeated(w, "RT_", 10000))},
    };
    check_keys(name_key, cases, COUNT_OF(cases));
    /* This one needs a table of 900 x 900 entries, which is more than an ordinary stack holds. */
    const char *const wide[][2] = {
        {text_of(w, "_Z1fI%sEv%s", repeated(w, "1AIiE", 900), repeated(w, "RT_", 900)),
         text_of(w, "void f<%sA<int> >(%sA<int>&)", repeated(w, "A<int>, ", 899),
                 repeated(w, "A<int>&, ", 899))}};
    check_keys(name_key, wide, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_key_lacks_the_suffixes_of_compilers),
        cmocka_unit_test(a_key_lacks_hashes_and_addresses),
        cmocka_unit_test(names_that_only_look_as_if_they_drift_are_kept),
        cmocka_unit_test(a_name_too_long_to_demangle_stays_mangled),
        cmocka_unit_test(a_module_key_lacks_process_ids_hashes_and_versions),
        cmocka_unit_test(names_from_macos_and_from_the_linker_are_demangled),
        TEST(a_long_name_is_demangled_up_to_the_limit),
        TEST(no_name_overflows_the_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
