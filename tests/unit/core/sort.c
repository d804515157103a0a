#include "core/sort.h"

#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    const CopKeyed *x = a, *y = b;
    if (x->key != y->key)
        return x->key < y->key ? -1 : 1;
    return x->first != y->first ? x->first - y->first : x->second - y->second;
}

static void test_agrees_with_qsort(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 64; trial++) {
        gsize count = (gsize)g_rand_int_range(random, 1, 2 << trial % 17);
        g_autofree CopKeyed *items = g_new(CopKeyed, count);
        for (gsize i = 0; i < count; i++) {
            guint64 key = (guint64)g_rand_int(random) << 32 | g_rand_int(random);
            items[i] = (CopKeyed){key >> g_rand_int_range(random, trial, 64),
                                  g_rand_int_range(random, 0, 9), g_rand_int_range(random, 0, 9)};
        }
        g_autofree CopKeyed *expected = g_memdup2(items, count * sizeof *items);
        qsort(expected, count, sizeof *expected, compare);
        g_assert_true(cop_sort(items, (gint64)count, NULL, NULL, 1 + trial % 3, NULL));
        g_assert_cmpmem(items, count * sizeof *items, expected, count * sizeof *items);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sort/agrees-with-qsort", test_agrees_with_qsort);
    return g_test_run();
}
