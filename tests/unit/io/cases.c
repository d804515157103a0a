#include "cases.h"

static char *describe_column_annotations(const CopMatrix *matrix)
{
    const CopNames *names = cop_matrix_get_names(matrix, COP_AXIS_COLUMNS);
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < cop_names_count_annotations(names); i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(names, i);
        g_string_append_printf(text, "%s%s", i > 0 ? " " : "", annotation->heading);
        for (gint64 j = 0; j < cop_matrix_get_columns(matrix); j++)
            g_string_append_printf(text, "%c%s", j > 0 ? ',' : '=', annotation->values[j]);
    }
    return g_string_free(text, FALSE);
}

void assert_accepted(const Case *test, const Reading *reading)
{
    assert_gave(reading, test->expected);
    g_autofree char *columns = describe_column_annotations(reading->matrix);
    g_assert_cmpstr(columns, ==, test->columns ? test->columns : "");
    if (test->warning)
        assert_contains(reading->warnings->str, test->warning);
    else
        g_assert_cmpstr(reading->warnings->str, ==, "");
}

static void test_accepts(gconstpointer data)
{
    const Case *test = data;
    g_auto(Reading) reading = read_bytes(test->text, -1, test->settings);
    assert_accepted(test, &reading);
}

static void test_refuses(gconstpointer data)
{
    const Case *test = data;
    g_auto(Reading) reading = read_bytes(test->text, -1, test->settings);
    assert_refused(&reading, test->expected);
}

static void add_cases(const char *topic, const char *verb, const Case *cases, gsize count,
                      GTestDataFunc test)
{
    for (gsize i = 0; i < count; i++) {
        g_autofree char *path = g_strdup_printf("/%s/%s/%s", topic, verb, cases[i].name);
        g_test_add_data_func(path, &cases[i], test);
    }
}

void add_accepted(const char *topic, const Case *cases, gsize count)
{
    add_cases(topic, "reads", cases, count, test_accepts);
}

void add_refused(const char *topic, const Case *cases, gsize count)
{
    add_cases(topic, "refuses", cases, count, test_refuses);
}
