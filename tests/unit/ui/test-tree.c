#include "scene-support.h"

#include "core/result.h"
#include "ui/scene/layers/layers.h"
#include "ui/scene/navigation.h"

#define ROWS COP_AXIS_ROWS

/* Whether a line runs along the rows at `height` over the given positions. */
static gboolean has_bar(const CopScene *scene, double height, double from, double to)
{
    g_autoptr(CopDisplayList) list = draw(scene);
    g_autoptr(GArray) ends = collect_tree_ends(list, scene);
    double x = cop_scene_height_to_point(scene, ROWS, height);
    CopSpan y = cop_ruler_to_points(&scene->layout.rulers[ROWS], from, to);
    for (guint i = 0; i < ends->len; i += 2) {
        CopPoint a = g_array_index(ends, CopPoint, i), b = g_array_index(ends, CopPoint, i + 1);
        if (a.x == b.x && fabs(a.x - x) <= 1 && MIN(a.y, b.y) <= y.from + 1 &&
            MAX(a.y, b.y) >= y.to - 1)
            return TRUE;
    }
    return FALSE;
}

static void test_leaves_are_in_the_engines_order(void)
{
    g_autoptr(CopScene) scene =
        make_scene(cluster(make_random_matrix(300, 3), (const char *[]){NULL}));
    CopTree tree;
    g_assert_true(cop_result_get_tree(scene->heatmap->result, ROWS, &tree));
    g_autofree gint64 *order = cop_tree_leaf_order(&tree, NULL);
    g_assert_cmpmem(scene->heatmap->axes[ROWS].order, 300 * sizeof(gint64), order,
                    300 * sizeof(gint64));
}

static void test_every_cut_has_the_engines_labels(void)
{
    const gint64 rows = 120;
    g_autoptr(CopScene) scene = make_scene(
        cluster(make_random_matrix(rows, 3), (const char *[]){"linkage", "centroid", NULL}));
    CopTree tree;
    g_assert_true(cop_result_get_tree(scene->heatmap->result, ROWS, &tree));
    for (gint64 k = 1; k <= rows; k++) {
        cop_scene_cut_into(scene, ROWS, k);
        const CopCut *cut = scene->cuts[ROWS];
        g_autofree gint64 *labels = cop_tree_cut_count(&tree, k, NULL);
        for (gint64 position = 0; position < rows; position++)
            g_assert_cmpint(cop_cut_find(cut, position)->label, ==,
                            labels[scene->heatmap->axes[ROWS].order[position]]);
        for (gint64 i = 1; i < k; i++)
            g_assert_cmphex(cut->clusters[i].colour, !=, cut->clusters[i - 1].colour);
    }
}

static void test_moving_the_line_cuts_at_its_height(void)
{
    const double points[] = {0, 1, 3, 7}; /* merges at 1, 3 and 7 */
    g_autoptr(CopScene) scene = make_scene(
        cluster(make_matrix(4, 1, points, NULL), (const char *[]){"linkage", "complete", NULL}));
    const double heights[] = {7.5, 5, 2, 0.5};
    for (int i = 0; i < 4; i++) {
        double point = cop_layout_height_to_point(&scene->layout, ROWS, 7, heights[i]);
        cop_scene_move_cut_line(scene, ROWS, point);
        g_assert_cmpint(scene->cuts[ROWS]->count, ==, i + 1);
        g_assert_cmpfloat_with_epsilon(cop_scene_get_cut_line(scene, ROWS), point, 1e-9);
    }
}

static void test_a_branch_in_view_fills_the_band(void)
{
    const double points[] = {0, 1, 3, 700}; /* drawn as 700, 3, 0, 1 */
    g_autoptr(CopScene) scene = make_scene(
        cluster(make_matrix(4, 1, points, NULL), (const char *[]){"linkage", "complete", NULL}));
    cop_scene_set_visible(scene, ROWS, 0, 4);
    double root = cop_scene_height_to_point(scene, ROWS, 700);

    cop_scene_set_visible(scene, ROWS, 1, 3);
    g_assert_cmpfloat(cop_scene_height_to_point(scene, ROWS, 3), ==, root);
    g_assert_true(has_bar(scene, 3, 1.5, 3));
    g_assert_true(has_bar(scene, 1, 2.5, 3.5));
    cop_scene_move_cut_line(scene, ROWS, cop_scene_height_to_point(scene, ROWS, 2));
    g_assert_cmpint(scene->cuts[ROWS]->count, ==, 3);

    cop_scene_set_visible(scene, ROWS, 2, 1);
    g_assert_cmpfloat(cop_scene_get_top(scene, ROWS), ==, 700);
}

static void test_merges_at_zero_draw(void)
{
    const double points[] = {5, 5, 5, 9};
    g_autoptr(CopScene) scene = make_scene(
        cluster(make_matrix(4, 1, points, NULL), (const char *[]){"linkage", "single", NULL}));
    g_assert_true(has_bar(scene, 0, 2.5, 3.5));
    g_assert_true(has_bar(scene, 0, 1.5, 3));
    g_assert_true(has_bar(scene, 4, 0.5, 2.25));
}

static void test_a_tree_of_only_zeros_draws(void)
{
    const double points[] = {5, 5, 5};
    g_autoptr(CopScene) scene =
        make_scene(cluster(make_matrix(3, 1, points, NULL), (const char *[]){NULL}));
    g_assert_true(has_bar(scene, 0, 1.5, 2.5));
    g_assert_true(has_bar(scene, 0, 0.5, 2));
}

static void test_an_inversion_is_drawn(void)
{
    const double points[] = {0, 0, 2, 0, 1, 1.8};
    g_autoptr(CopScene) scene = make_scene(cluster(
        make_matrix(3, 2, points, NULL), (const char *[]){"linkage", "centroid", "k", "2", NULL}));
    g_assert_true(has_bar(scene, 2, 1.5, 2.5));
    g_assert_true(has_bar(scene, 1.8, 0.5, 2));
    g_assert_cmpint(scene->cuts[ROWS]->count, ==, 2);
}

static guint count_lines(const CopScene *scene)
{
    g_autoptr(CopDisplayList) list = draw(scene);
    g_autoptr(GArray) ends = collect_tree_ends(list, scene);
    return ends->len / 2;
}

static void test_a_deep_chain_draws_in_few_lines(void)
{
    const gint64 leaves = 100000;
    g_autoptr(CopScene) scene = make_scene(make_chain(leaves));
    g_assert_cmpuint(count_lines(scene), >, 400);
    g_assert_cmpuint(count_lines(scene), <, 4000);

    cop_scene_set_visible(scene, ROWS, (double)leaves - 20, 20);
    g_assert_true(has_bar(scene, 1, (double)leaves - 1.5, (double)leaves - 0.5));
    g_assert_cmpuint(count_lines(scene), <, 200);

    cop_scene_move_cut_line(scene, ROWS, scene->layout.cells.x);
    g_assert_cmpint(scene->cuts[ROWS]->count, ==, COP_MAX_MOVED_CLUSTERS);
}

static void test_zoomed_in_every_leaf_has_a_stem(void)
{
    g_autoptr(CopScene) scene = make_scene(
        cluster(make_random_matrix(2000, 2), (const char *[]){"linkage", "single", NULL}));
    cop_scene_set_visible(scene, ROWS, 900, 40);
    g_autoptr(CopDisplayList) list = draw(scene);
    g_autoptr(GArray) ends = collect_tree_ends(list, scene);
    for (int position = 900; position < 940; position++) {
        double y = cop_ruler_to_point(&scene->layout.rulers[ROWS], position + 0.5);
        gboolean is_reached = FALSE;
        for (guint i = 0; i < ends->len; i++) {
            CopPoint end = g_array_index(ends, CopPoint, i);
            is_reached |= fabs(end.y - y) <= 1 && end.x >= scene->layout.bands[ROWS].tree.to - 1;
        }
        g_assert_true(is_reached);
    }
}

static void assert_height_labels_are_apart(const CopScene *scene)
{
    g_autoptr(CopDisplayList) list = cop_display_list_new(800, 600, 1, &cop_light_theme);
    cop_draw_height_axis(list, scene, ROWS);
    double edge = INFINITY;
    for (guint i = 0; i < list->items->len; i++) {
        const CopItem *item = &g_array_index(list->items, CopItem, i);
        if (item->kind != COP_ITEM_TEXT)
            continue;
        double half = cop_text_measure(item->text.text, item->text.style.font) / 2;
        g_assert_cmpfloat(item->text.anchor.x + half + 4, <, edge);
        edge = item->text.anchor.x - half;
    }
    g_assert_true(isfinite(edge));
}

static void test_height_labels_never_touch(void)
{
    for (int quarter_decades = -40; quarter_decades <= 60; quarter_decades++) {
        const double values[] = {0, pow(10, quarter_decades / 4.0)};
        g_autoptr(CopScene) scene =
            make_scene(cluster(make_matrix(2, 1, values, NULL), (const char *[]){NULL}));
        assert_height_labels_are_apart(scene);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scene/tree/leaves-are-in-the-engines-order",
                    test_leaves_are_in_the_engines_order);
    g_test_add_func("/scene/tree/every-cut-has-the-engines-labels",
                    test_every_cut_has_the_engines_labels);
    g_test_add_func("/scene/tree/moving-the-line-cuts-at-its-height",
                    test_moving_the_line_cuts_at_its_height);
    g_test_add_func("/scene/tree/a-branch-in-view-fills-the-band",
                    test_a_branch_in_view_fills_the_band);
    g_test_add_func("/scene/tree/merges-at-zero-draw", test_merges_at_zero_draw);
    g_test_add_func("/scene/tree/a-tree-of-only-zeros-draws", test_a_tree_of_only_zeros_draws);
    g_test_add_func("/scene/tree/an-inversion-is-drawn", test_an_inversion_is_drawn);
    g_test_add_func("/scene/tree/a-deep-chain-draws-in-few-lines",
                    test_a_deep_chain_draws_in_few_lines);
    g_test_add_func("/scene/tree/zoomed-in-every-leaf-has-a-stem",
                    test_zoomed_in_every_leaf_has_a_stem);
    g_test_add_func("/scene/tree/height-labels-never-touch", test_height_labels_never_touch);
    return g_test_run();
}
