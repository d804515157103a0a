#include "data/triangular.h"

static void check_cell(CopNumbering numbering, gint64 side, gint64 index, gint64 row, gint64 column)
{
    CopTriangularCell cell = cop_triangular_cell(numbering, side, index);
    g_assert_cmpint(cell.row, ==, row);
    g_assert_cmpint(cell.column, ==, column);
    g_assert_cmpint(cop_triangular_index(numbering, side, cell), ==, index);
}

static void test_follows_nested_loops(void)
{
    for (gint64 side = 1; side < 40; side++) {
        gint64 by_rows = 0, by_columns = 0, strictly = 0;
        for (gint64 outer = 0; outer < side; outer++) {
            for (gint64 column = 0; column <= outer; column++)
                check_cell(COP_NUMBERING_ROW_WISE, side, by_rows++, outer, column);
            for (gint64 row = outer; row < side; row++)
                check_cell(COP_NUMBERING_COLUMN_WISE, side, by_columns++, row, outer);
            for (gint64 row = outer + 1; row < side; row++)
                check_cell(COP_NUMBERING_STRICT, side, strictly++, row, outer);
        }
        g_assert_cmpint(cop_triangular_count(COP_NUMBERING_ROW_WISE, side), ==, by_rows);
        g_assert_cmpint(cop_triangular_count(COP_NUMBERING_COLUMN_WISE, side), ==, by_columns);
        g_assert_cmpint(cop_triangular_count(COP_NUMBERING_STRICT, side), ==, strictly);
    }
}

static void test_is_exact_where_a_root_rounds(void)
{
    const gint64 side = (gint64)1 << 31;
    for (gint64 i = 1; i < side - 1; i += i / 100 + 1) {
        gint64 row_start = i * (i + 1) / 2, column_start = side * i - row_start;
        check_cell(COP_NUMBERING_ROW_WISE, side, row_start, i, 0);
        check_cell(COP_NUMBERING_ROW_WISE, side, row_start - 1, i - 1, i - 1);
        check_cell(COP_NUMBERING_STRICT, side, column_start, i + 1, i);
        check_cell(COP_NUMBERING_STRICT, side, column_start - 1, side - 1, i - 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/triangular/follows-nested-loops", test_follows_nested_loops);
    g_test_add_func("/triangular/is-exact-where-a-root-rounds", test_is_exact_where_a_root_rounds);
    return g_test_run();
}
