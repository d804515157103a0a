/* Files of other kinds are refused by name, never misread as tables. */
#include "io/format.h"
#include "reading.h"

static void test_other_formats(void)
{
    static const char *const cases[][2] = {
        {"\xD0\xCF\x11\xE0 1,2\n", "Excel 97"},
        {"MATLAB 5.0 MAT-file, 1,2\n", "MATLAB"},
        {"<html>\n1,2\n", "HTML"},
        {"version https://git-lfs.github.com/spec/v1\nsize 12\n", "git lfs pull"},
        {"PK\3\4 1,2\n", "zip archive"},
        {"{\n \"a\": [1,\n2]}\n", "JSON"},
        {"\1\2\3\4,1\n", "binary"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(Reading) reading = read_bytes(cases[i][0], -1, NULL);
        assert_refused(&reading, cases[i][1]);
    }
}

static void test_names(void)
{
    g_autofree char *path = scratch_file("input", "1\n", -1);
    g_autoptr(CopContext) context = cop_context_new(NULL, NULL, NULL);
    g_autoptr(CopSource) source = cop_source_open(path, context, NULL);
    for (const char *const *name = cop_format_names; *name; name++)
        g_assert_nonnull(cop_format_find(source, *name, NULL));
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/formats/others-are-refused-by-name", test_other_formats);
    g_test_add_func("/formats/each-name-has-a-reader", test_names);
    return g_test_run();
}
