#include "io/number.h"
#include <math.h>

static void assert_scans_as_strtod(const char *text)
{
    char *expected_end;
    double value = 0, expected = g_ascii_strtod(text, &expected_end);
    const char *end = cop_number_scan(text, '.', &value);
    g_assert_cmpstr(end ? end : text, ==, expected_end);
    g_assert_cmpmem(&value, sizeof value, &expected, sizeof expected);

    g_autofree char *with_comma = g_strdelimit(g_strdup(text), ".", ',');
    cop_number_scan(with_comma, ',', &value);
    g_assert_cmpmem(&value, sizeof value, &expected, sizeof expected);
}

static void test_edges(void)
{
    g_auto(GStrv) texts = g_strsplit(
        "0 -0 +.5 5. . - e5 1e 1e+ 1e22 1e23 9007199254740992 9007199254740993 "
        "18446744073709551616 18446744073709551617.5 4.9e-324 2e-324 1.7976931348623157e308 "
        "1e309 1e-99999999999999999999 0e99999999999999999999 1.2.3",
        " ", -1);
    for (char **text = texts; *text; text++)
        assert_scans_as_strtod(*text);
}

static void append_digits(GString *text, GRand *random, int most)
{
    for (int count = g_rand_int_range(random, 0, most + 1); count > 0; count--)
        g_string_append_c(text, (char)g_rand_int_range(random, '0', '9' + 1));
}

static void test_random_texts(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 100000; i++) {
        g_autoptr(GString) text = g_string_new(g_rand_boolean(random) ? "-" : "");
        append_digits(text, random, 12);
        if (g_rand_boolean(random))
            g_string_append_c(text, '.');
        append_digits(text, random, 12);
        if (g_rand_boolean(random))
            g_string_append_printf(text, "e%d", g_rand_int_range(random, -30, 30));
        assert_scans_as_strtod(text->str);
    }
}

/* Long numbers next to the midpoint of two doubles are where rounding twice would show. */
static void test_near_midpoints(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int i = 0; i < 100000; i++) {
        const double low = ldexp(1 + g_rand_double(random), g_rand_int_range(random, -40, 64));
        const long double middle = ((long double)low + nextafter(low, INFINITY)) / 2;
        g_autofree char *text = g_strdup_printf("%.*Lg", g_rand_int_range(random, 16, 21), middle);
        assert_scans_as_strtod(text);
    }
}

static void test_format(void)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_assert_cmpstr(cop_number_format(0.1, text), ==, "0.1");
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 10000; i++) {
        double value = ldexp(g_rand_double(random) - 0.5, g_rand_int_range(random, -1070, 1020));
        g_assert_cmpfloat(g_ascii_strtod(cop_number_format(value, text), NULL), ==, value);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/number/scan/equals-strtod-at-the-edges", test_edges);
    g_test_add_func("/number/scan/equals-strtod-on-random-texts", test_random_texts);
    g_test_add_func("/number/scan/equals-strtod-between-two-doubles", test_near_midpoints);
    g_test_add_func("/number/format/reads-back-the-same", test_format);
    return g_test_run();
}
