/* Shortening, stripping and demangling function names. */
#include "model/names/names.h"
#include "support/random.h"
#include "support/test.h"

TEST(the_outermost_brackets_are_emptied)
{
    static const char *const examples[][2] = {
        { "map<int, Foo<T> >::at(pair<a, b> const&)", "map<>::at(pair<> const&)" },
        { "f<(1>2), void (*)(a<b>)>(int)", "f<>(int)" },
        { "f<&A::operator> >(int)", "f<>(int)" },
        { "name[abi:cxx11]<int>()", "name[abi:cxx11]<>()" },
        { "f()::{lambda(a<b>)#1}::operator()<int>()", "f()::{lambda(a<>)#1}::operator()<>()" },
        { "my_operator<int>()", "my_operator<>()" },
        { "cut<off", "cut<off" },
        { "<unknown>", "<unknown>" },
        { "App.List<T>::<Sort>b__0", "App.List<>::<Sort>b__0" },
        { "<Vec<T, A> as Drop>::drop", "<Vec<> as Drop>::drop" },
        { "<<A as B>::C as D<E>>::f", "<<A as B>::C as D<>>::f" },
        { "core::ptr::drop_in_place::<Box<dyn Fn() -> u8>>", "core::ptr::drop_in_place::<>" },
        { "core::slice::<impl [T]>::to_vec", "core::slice::<impl [T]>::to_vec" },
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_owned_text(name_shorten(examples[i][0]), examples[i][1]);
}

TEST(operators_are_left_alone)
{
    static const char *const operators[] = {
        "<",  "<<", "<=", "<=>", "<<=", ">", ">>", ">=", ">>=", "->", "->*", "()",   "[]",
        "==", "!=", "+",  "-",   "--",  "*", "/",  "&&", "=",   ",",  "~",   " new", " new[]",
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        /* A demangler puts a space between two opening brackets. */
        const char *gap = span_ends_with(span_of(operators[i]), "<") ? " " : "";
        for (int is_template = 0; is_template < 2; is_template++) {
            const char *space = is_template ? gap : "";
            char *name = string_format("bool A<T>::operator%s%s%s(B<U> const&) const", operators[i],
                                       space, is_template ? "<V>" : "");
            char *bare =
                string_format("A<>::operator%s%s%s", operators[i], space, is_template ? "<>" : "");
            char *shortened = string_format("bool %s(B<> const&) const", bare);
            assert_owned_text(name_shorten(name), shortened);

            struct span found = name_bare(shortened);
            assert_owned_text(string_copy_span(found.start, found.length), bare);
            free(name);
            free(bare);
            free(shortened);
        }
    }
}

TEST(a_bare_name_has_no_return_type_or_parameters)
{
    static const char *const examples[][2] = {
        { "malloc", "malloc" },
        { "unsigned int a::f(char) const", "a::f" },
        { "(anonymous namespace)::f(int)", "(anonymous namespace)::f" },
        { "a::f() const::{lambda()#1}::operator()() const",
          "a::f() const::{lambda()#1}::operator()" },
        { "a::operator unsigned long() const", "a::operator unsigned long" },
        { "decltype(auto) f<int, char>(int)", "f<int, char>" },
        { "decltype ((g)()) f<int>(int)", "f<int>" },
        { "<A as B>::f", "<A as B>::f" },
        { "(no stack)", "(no stack)" },
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        struct span bare = name_bare(examples[i][0]);
        assert_owned_text(string_copy_span(bare.start, bare.length), examples[i][1]);
    }
}

TEST(unbalanced_names_never_grow)
{
    struct random random = { 1 };
    for (int round = 0; round < 20000; round++) {
        char *name = random_text(&random, "aa<<>>()[]{}-: &", 12);
        char *shortened = name_shorten(name);
        struct span bare = name_bare(name);
        assert_true(strlen(shortened) <= strlen(name));
        assert_true(bare.start >= name && bare.start + bare.length <= name + strlen(name));
        free(shortened);
        free(name);
    }
}

TEST(rust_loses_its_hash)
{
    assert_owned_text(name_demangle("alloc::vec::grow::h0123456789abcdef"), "alloc::vec::grow");
    assert_owned_text(name_demangle("a::b::h0123456789abcdef (.llvm.123)"), "a::b");
    assert_owned_text(name_demangle("Vec<T>::push::h0123456789abcdef"), "Vec<T>::push");
    assert_null(name_demangle("shop::handle"));
    assert_null(name_demangle("_Zero"));
}

TEST(symbols_are_demangled)
{
#ifdef HAVE_LIBIBERTY
    assert_owned_text(name_demangle("_ZN4shop5auditEi"), "shop::audit(int)");
    assert_owned_text(name_demangle("_RNvNtCs1234_4shop5cache3get"), "shop::cache::get");
    assert_owned_text(name_demangle("_ZN4shop3get17h0123456789abcdefE"), "shop::get");
    assert_owned_text(name_demangle("core::Option$LT$T$GT$::map::h0123456789abcdef"),
                      "core::Option<T>::map");
#else
    skip();
#endif
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_outermost_brackets_are_emptied),
        cmocka_unit_test(operators_are_left_alone),
        cmocka_unit_test(a_bare_name_has_no_return_type_or_parameters),
        cmocka_unit_test(unbalanced_names_never_grow),
        cmocka_unit_test(rust_loses_its_hash),
        cmocka_unit_test(symbols_are_demangled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
