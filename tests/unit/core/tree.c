#include "core/result.h"
#include "tests/support/shapes.h"
#include <math.h>

static CopResult *cluster(double *values, int rows, int columns, const char *linkage, const char *k)
{
    g_autoptr(CopJob) job =
        sample_job(&(Sample){rows, columns, values}, "linkage", linkage, "k", k, NULL);
    g_autoptr(GError) error = NULL;
    CopResult *result = cop_job_run(job, NULL, NULL, NULL, &error);
    g_assert_no_error(error);
    return result;
}

static CopTree tree_of(const CopResult *result)
{
    CopTree tree;
    g_assert_true(cop_result_get_tree(result, COP_AXIS_ROWS, &tree));
    g_assert_true(cop_tree_validate(&tree, NULL));
    return tree;
}

#define assert_integers(actual, ...)                                                               \
    g_assert_cmpmem(actual, sizeof((gint64[]){__VA_ARGS__}), ((gint64[]){__VA_ARGS__}),            \
                    sizeof((gint64[]){__VA_ARGS__}))

static void test_known_heights(void)
{
    static const struct {
        const char *linkage;
        double heights[3];
    } cases[] = {
        {"single", {1, 2, 4}},
        {"complete", {1, 3, 7}},
        {"average", {1, 2.5, 5.666667}},
        {"centroid", {1, 2.5, 5.666667}},
        {"weighted", {1, 2.5, 5.25}},
        {"median", {1, 2.5, 5.25}},
        {"ward", {1, 2.886751, 6.940221}},
    };
    for (gsize c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_autoptr(CopResult) result = cluster((double[]){0, 1, 3, 7}, 4, 1, cases[c].linkage, NULL);
        for (int i = 0; i < 3; i++)
            g_assert_cmpfloat_with_epsilon(tree_of(result).merges[i].height, cases[c].heights[i],
                                           1e-6);
    }
}

static void test_extreme_scales(void)
{
    static const double scales[] = {1e-300, 1e-170, 1e170, 1e300};
    for (gsize i = 0; i < G_N_ELEMENTS(scales); i++) {
        double s = scales[i];
        g_autoptr(CopResult) result = cluster((double[]){0, s, 3 * s, 7 * s}, 4, 1, "ward", NULL);
        g_assert_cmpfloat_with_epsilon(tree_of(result).merges[2].height / s, 6.940221, 1e-6);
    }
}

static void test_cut_on_ties(void)
{
    g_autoptr(CopResult) result = cluster((double[]){0, 1, 10, 11}, 4, 1, "single", "3");
    assert_integers(cop_result_get_labels(result, COP_AXIS_ROWS), 1, 1, 2, 3);
}

static void test_inversion(void)
{
    g_autoptr(CopResult) result = cluster((double[]){0, 0, 2, 0, 1, 1.8}, 3, 2, "centroid", "2");
    CopTree tree = tree_of(result);
    g_assert_cmpfloat_with_epsilon(tree.merges[0].height, 2, 1e-12);
    g_assert_cmpfloat_with_epsilon(tree.merges[1].height, 1.8, 1e-12);
    assert_integers(cop_result_get_labels(result, COP_AXIS_ROWS), 1, 1, 2);

    /* The top merge is below 1.9, but one inside it is not. */
    gint64 clusters = 0;
    g_autofree gint64 *labels = cop_tree_cut_height(&tree, 1.9, &clusters, NULL);
    g_assert_cmpint(clusters, ==, 3);
    assert_integers(labels, 1, 2, 3);
}

static void test_leaf_order(void)
{
    g_autoptr(CopResult) result = cluster((double[]){0, 7, 1, 3}, 4, 1, "single", NULL);
    CopTree tree = tree_of(result);
    g_autofree gint64 *order = cop_tree_leaf_order(&tree, NULL);
    assert_integers(order, 1, 3, 0, 2);
}

static void test_recut(void)
{
    g_autoptr(CopResult) result = cluster((double[]){0, 1, 3, 7}, 4, 1, "single", "2");
    g_autoptr(CopResult) finer = cop_result_recut(result, COP_AXIS_ROWS, 3, NULL);
    assert_integers(cop_result_get_labels(finer, COP_AXIS_ROWS), 1, 1, 2, 3);
    assert_integers(cop_result_get_labels(result, COP_AXIS_ROWS), 1, 1, 1, 2);
    g_assert_cmpstr(cop_job_get(cop_result_get_job(finer), "k"), ==, "3");
    g_assert_cmpint(json_object_get_int_member(cop_result_get_summary(finer), "clusters"), ==, 3);

    g_autoptr(CopResult) whole = cop_result_recut(result, COP_AXIS_ROWS, 0, NULL);
    g_assert_null(cop_result_get_labels(whole, COP_AXIS_ROWS));
    g_assert_null(cop_result_recut(result, COP_AXIS_ROWS, 5, NULL));
    g_assert_null(cop_result_recut(result, COP_AXIS_COLUMNS, 1, NULL));
}

static void test_damaged_trees(void)
{
    static const CopMerge damaged[][2] = {
        {{0, 1, 1, 2}, {1, 2, 2, 2}},   {{0, 3, 1, 2}, {1, 2, 2, 3}},
        {{0, 1, 1, 2}, {2, 3, 2, 4}},   {{0, 1, NAN, 2}, {2, 3, 2, 3}},
        {{0, 1.5, 1, 2}, {2, 3, 2, 3}}, {{-1, 1, 1, 2}, {2, 3, 2, 3}},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(damaged); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(cop_tree_validate(&(CopTree){3, damaged[i]}, &error));
        g_assert_error(error, COP_ERROR, COP_ERROR_INPUT);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/tree/heights/are-the-known-ones-on-a-line", test_known_heights);
    g_test_add_func("/tree/heights/survive-scales-whose-squares-do-not", test_extreme_scales);
    g_test_add_func("/tree/cut/gives-exactly-k-clusters-on-ties", test_cut_on_ties);
    g_test_add_func("/tree/cut/keeps-and-respects-an-inversion", test_inversion);
    g_test_add_func("/tree/cut/again-leaves-the-first-result-alone", test_recut);
    g_test_add_func("/tree/leaf-order/puts-the-smaller-id-first", test_leaf_order);
    g_test_add_func("/tree/validate/refuses-damaged-trees", test_damaged_trees);
    return g_test_run();
}
