#include "scene-support.h"

#include "ui/scene/sheet-page.h"
#include <coppice/job.h>

static CopResult *make_small_result(void)
{
    static const double values[] = {3, 0.1, NAN, 0.2, -1, 0.3, 3, 0.4, 20, 0.5};
    return cluster(make_matrix(5, 2, values, (const char *[]){"s10", "=1+1", "s2", "007", "a,b"}),
                   (const char *[]){"linkage", "single", "k", "2", NULL});
}

static void test_sorting_is_stable_with_the_missing_last(void)
{
    static const char *const cases[][2] = {
        {"Column 1", "s2 s10 007 a,b =1+1"},
        {"Column 1:desc", "a,b s10 007 s2 =1+1"},
        {"name", "007 =1+1 a,b s2 s10"},
        {"Column 2:desc", "a,b 007 s2 =1+1 s10"},
    };
    g_autoptr(CopResult) result = make_small_result();
    g_autoptr(CopSheet) unsorted =
        cop_sheet_new(result, COP_AXIS_ROWS, (CopSheetOrder){COP_UNSORTED, FALSE}, NULL, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        CopSheetOrder order;
        g_assert_true(cop_sheet_parse_order(unsorted, cases[i][0], &order, NULL));
        g_autoptr(CopSheet) sheet = cop_sheet_new(result, COP_AXIS_ROWS, order, NULL, NULL);
        g_autoptr(GString) names = g_string_new(NULL);
        for (gint64 line = 0; line < sheet->n_lines; line++) {
            g_autofree char *name = cop_sheet_dup_text(sheet, line, 0, 5);
            g_string_append_printf(names, "%s%s", line ? " " : "", name);
        }
        g_autofree char *text = cop_sheet_dup_order(sheet);
        g_assert_cmpstr(names->str, ==, cases[i][1]);
        g_assert_cmpstr(text, ==, cases[i][0]);
    }
}

static void test_a_csv_holds_no_formula(void)
{
    g_autoptr(CopResult) result = make_small_result();
    g_autoptr(CopIndexSet) only = cop_index_set_new(5);
    cop_index_set_put(only, 1, TRUE);
    cop_index_set_put(only, 4, TRUE);
    g_autoptr(CopSheet) sheet =
        cop_sheet_new(result, COP_AXIS_ROWS, (CopSheetOrder){3, TRUE}, only, NULL);
    g_autofree char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    cop_sheet_write(sheet, NULL, ',', stream);
    fclose(stream);
    g_assert_cmpstr(text, ==, "name,cluster,Column 1,Column 2\n\"a,b\",2,20,0.5\n'=1+1,1,,0.2\n");
}

static void test_a_page_costs_what_it_shows(void)
{
    static const gint64 shapes[][2] = {{300000, 2}, {30, 20000}};
    for (gsize i = 0; i < G_N_ELEMENTS(shapes); i++) {
        g_autoptr(CopMatrix) matrix = make_random_matrix(shapes[i][0], shapes[i][1]);
        g_autoptr(CopJob) job = cop_job_new("info", NULL);
        cop_job_set_matrix(job, matrix);
        g_autoptr(CopResult) result = cop_job_run(job, NULL, NULL, NULL, NULL);
        g_autoptr(CopSheet) sheet =
            cop_sheet_new(result, COP_AXIS_ROWS, (CopSheetOrder){COP_UNSORTED, FALSE}, NULL, NULL);
        CopSheetPage page = {sheet,
                             NULL,
                             sheet->n_lines - 20,
                             cop_sheet_first_field_to_show(sheet, sheet->n_fields - 1, 800),
                             -1,
                             .cursor_field = -1};
        g_autoptr(CopDisplayList) list = cop_display_list_new(800, 600, 1, &cop_light_theme);
        cop_sheet_page_draw(&page, list, (CopRect){0, 0, 800, 600}, TRUE);
        g_autofree char *corner =
            cop_sheet_dup_text(sheet, sheet->n_lines - 1, sheet->n_fields - 1, 5);
        g_assert_true(has_text(list, corner));
        g_assert_cmpuint(list->items->len, <, 400);

        gint64 line, field;
        CopPoint point = {page.edges[page.n_fields] - 1, 20.5 * COP_SHEET_LINE_HEIGHT};
        g_assert_true(cop_sheet_page_find(&page, point, &line, &field));
        g_assert_true(line == sheet->n_lines - 1 && field == sheet->n_fields - 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sheet/sorting-is-stable-with-the-missing-last",
                    test_sorting_is_stable_with_the_missing_last);
    g_test_add_func("/sheet/a-csv-holds-no-formula", test_a_csv_holds_no_formula);
    g_test_add_func("/sheet/a-page-costs-what-it-shows", test_a_page_costs_what_it_shows);
    return g_test_run();
}
