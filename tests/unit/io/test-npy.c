#include "reading.h"

typedef struct {
    const char *name;
    const char *type, *order, *shape;
    const char *values;
    gsize length;
    const char *expected; /* a matrix, or part of a message */
} Case;

#define BYTES(text) text, sizeof(text) - 1

// clang-format off
static const Case accepted[] = {
    {"f8", "'<f8'", "False", "(1, 2)", BYTES("\0\0\0\0\0\0\xF8\x3F" "\0\0\0\0\0\0\xF8\x7F"), "1.5 NA"},
    {"f8-big-endian", "'>f8'", "False", "(1, 1)", BYTES("\xBF\xF8\0\0\0\0\0\0"), "-1.5"},
    {"f4", "'<f4'", "False", "(1, 1)", BYTES("\0\0\xC0\x3F"), "1.5"},
    {"f4-big-endian", "'>f4'", "False", "(1, 1)", BYTES("\x3F\xC0\0\0"), "1.5"},
    {"f2", "'<f2'", "False", "(1, 3)", BYTES("\0\xBE" "\1\0" "\0\x7E"), "-1.5 5.960464e-08 NA"},
    {"i1", "'|i1'", "False", "(1, 2)", BYTES("\x80\x7F"), "-128 127"},
    {"u2", "'<u2'", "False", "(1, 1)", BYTES("\xFE\xFF"), "65534"},
    {"i4-big-endian", "'>i4'", "False", "(1, 1)", BYTES("\xFF\xFF\xFF\xFE"), "-2"},
    {"i8", "'<i8'", "False", "(1L, 1L)", BYTES("\xFD\xFF\xFF\xFF\xFF\xFF\xFF\xFF"), "-3"},
    {"booleans", "'|b1'", "False", "(1, 2)", BYTES("\1\0"), "1 0"},
    {"fortran-order", "'|u1'", "True", "(2, 3)", BYTES("\1\2\3\4\5\6"), "1 3 5 / 2 4 6"},
    {"a-vector-as-one-column", "'|u1'", "False", "(3,)", BYTES("\1\2\3"), "1 / 2 / 3"},
};

static const Case refused[] = {
    {"cut-short", "'|u1'", "False", "(2, 2)", BYTES("\1\2\3"), "cut short"},
    {"a-huge-claim", "'<f8'", "False", "(99999999999999999999, 4000000000)", BYTES(""), "cut short"},
    {"an-infinity", "'<f2'", "False", "(2, 1)", BYTES("\0\0\0\x7C"), "row 2, column 1 is infinite"},
    {"three-dimensions", "'|u1'", "False", "(1, 1, 1)", BYTES("\1"), "3 dimensions"},
    {"no-rows", "'|u1'", "False", "(0, 3)", BYTES(""), "no rows"},
    {"a-negative-shape", "'|u1'", "False", "(-1, 3)", BYTES("\1\2\3"), "damaged"},
    {"complex-numbers", "'<c8'", "False", "(1,)", BYTES("12345678"), "\"<c8\""},
    {"records", "[('a', '|u1')]", "False", "(1,)", BYTES("\1"), "records"},
};
// clang-format on

static GString *encode(const Case *test)
{
    g_autofree char *header = g_strdup_printf("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n",
                                              test->type, test->order, test->shape);
    GString *file = g_string_new_len("\x93NUMPY\1\0\0\0", 10);
    file->str[8] = (char)strlen(header);
    return g_string_append_len(g_string_append(file, header), test->values, (gssize)test->length);
}

static Reading read_case(const Case *test, const char *settings)
{
    g_autoptr(GString) file = encode(test);
    return read_bytes(file->str, (gssize)file->len, settings);
}

static void test_accepts(gconstpointer data)
{
    const Case *test = data;
    g_auto(Reading) reading = read_case(test, NULL);
    assert_gave(&reading, test->expected);
    gboolean is_narrow = strstr(test->type, "f4") || strstr(test->type, "f2");
    g_assert_cmpint(cop_matrix_get_element_type(reading.matrix), ==,
                    is_narrow ? COP_TYPE_F32 : COP_TYPE_F64);
}

static void test_refuses(gconstpointer data)
{
    g_auto(Reading) reading = read_case(data, NULL);
    assert_refused(&reading, ((const Case *)data)->expected);
}

static void test_table_flags(void)
{
    g_auto(Reading) reading = read_case(&accepted[0], "ignore=1");
    assert_refused(&reading, "--ignore does not apply");
}

static void test_damage(void)
{
    g_autoptr(GString) file = encode(&accepted[0]);
    for (gsize place = 0; place < file->len; place++) {
        g_auto(Reading) cut = read_bytes(file->str, (gssize)place, "format=npy");
        assert_refused(&cut, place ? "cut short" : "empty");

        for (const char *byte = "9'(,\xFF"; *byte; byte++) {
            g_autoptr(GString) changed = g_string_new_len(file->str, (gssize)file->len);
            changed->str[place] = *byte;
            g_auto(Reading) reading = read_bytes(changed->str, (gssize)changed->len, "format=npy");
            g_assert_true(reading.error || cop_matrix_get_bytes(reading.matrix) <= 16);
        }
    }
}

static void add_cases(const char *verb, const Case *cases, gsize count, GTestDataFunc test)
{
    for (gsize i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("/npy/%s/%s", verb, cases[i].name);
        g_test_add_data_func(path, &cases[i], test);
    }
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    add_cases("reads", accepted, G_N_ELEMENTS(accepted), test_accepts);
    add_cases("refuses", refused, G_N_ELEMENTS(refused), test_refuses);
    g_test_add_func("/npy/refuses/flags-for-tables", test_table_flags);
    g_test_add_func("/npy/damage-never-reads-past-the-file", test_damage);
    return g_test_run();
}
