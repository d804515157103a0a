#include "scene-support.h"

#include "core/result.h"
#include "ui/scene/cairo-writer.h"
#include "ui/scene/scatter-plot.h"
#include <time.h>

/* Franklin's test, one edge at a time. */
static gboolean is_in_polygon(const double *corners, int count, double x, double y)
{
    gboolean is_inside = FALSE;
    for (const double *a = corners, *b = corners + 2 * (gsize)(count - 1);
         a < corners + 2 * (gsize)count; b = a, a += 2)
        if ((a[1] > y) != (b[1] > y) && x < (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) + a[0])
            is_inside = !is_inside;
    return is_inside;
}

static void test_a_lasso_takes_what_is_inside(void)
{
    g_autoptr(CopMatrix) matrix = make_random_matrix(3000, 2);
    g_autoptr(CopScatter) scatter =
        cop_scatter_new(matrix, COP_AXIS_ROWS, NULL, NULL, NULL, NULL, NULL);
    gint64 total = 0;
    for (int count = 1; count <= 40; count++) {
        double corners[80];
        for (int i = 0; i < 2 * count; i++)
            corners[i] = g_test_rand_double_range(-0.2, 1.2);
        g_autoptr(CopIndexSet) inside = cop_scatter_enclose(scatter, corners, count);
        for (gint64 i = 0; i < scatter->count; i++)
            g_assert_cmpint(cop_index_set_contains(inside, i), ==,
                            is_in_polygon(corners, count, scatter->sides[0].places[i],
                                          scatter->sides[1].places[i]));
        total += inside->count;
    }
    g_assert_cmpint(total, >, 3000);
}

static void test_missing_points_are_never_picked(void)
{
    g_autoptr(CopMatrix) matrix =
        make_matrix(4, 2, (double[]){1e9, 0, NAN, 5, 1e9 + 1, NAN, 1e9 + 2, 10}, NULL);
    g_autoptr(CopScatter) scatter =
        cop_scatter_new(matrix, COP_AXIS_ROWS, NULL, NULL, NULL, NULL, NULL);
    g_autoptr(CopIndexSet) all =
        cop_scatter_enclose(scatter, (double[]){-1, -1, 2, -1, 2, 2, -1, 2}, 4);
    g_assert_cmpint(all->count, ==, 2);
    g_assert_cmpfloat(scatter->sides[0].places[2], ==, 0.5);
    g_assert_cmpint(cop_scatter_find_nearest(scatter, (double[]){0.6, 0.6}, (double[]){1, 1}), ==,
                    3);
    g_assert_cmpint(cop_scatter_find_nearest(scatter, (double[]){0.5, 0.5}, (double[]){0.2, 0.2}),
                    ==, -1);
}

static void test_coordinates_read_back(void)
{
    g_autoptr(CopMatrix) matrix = make_matrix(5, 4, (double[20]){1, 2, 4, [7] = 3, [13] = 5},
                                              (const char *[]){"PC1", "twice", "twice", "1", ""});
    for (int kind = 0; kind < 3; kind++) {
        for (gint64 index = 0; index < (gint64[]){3, 5, 1}[kind]; index++) {
            CopCoordinate read;
            g_autofree char *text =
                cop_coordinate_to_text(matrix, COP_AXIS_COLUMNS, (CopCoordinate){kind, index});
            g_assert_true(cop_coordinate_parse(matrix, COP_AXIS_COLUMNS, 0, text, &read, NULL));
            g_assert_cmpint(read.kind, ==, kind);
            g_assert_cmpint(read.index, ==, index);
        }
    }
}

static CopResult *make_clouds(gint64 count)
{
    g_autofree double *values = g_new(double, 2 * count);
    for (gint64 i = 0; i < 2 * count; i++)
        values[i] = (i < count ? 0 : 4) + g_test_rand_double() + g_test_rand_double() +
                    g_test_rand_double();
    g_autoptr(CopMatrix) matrix = make_matrix(count, 2, values, NULL);
    g_autoptr(CopJob) job = cop_job_new("kmeans", NULL);
    cop_job_set(job, "k", "2", NULL);
    cop_job_set(job, "restarts", "1", NULL);
    cop_job_set_matrix(job, matrix);
    return cop_job_run(job, NULL, NULL, NULL, NULL);
}

static guint32 pixel_at(const CopDisplayList *list, double x, double y)
{
    guint32 pixel = 0;
    for (guint i = 0; i < list->items->len; i++) {
        const CopItem *item = &g_array_index(list->items, CopItem, i);
        const CopPicture *picture = &item->picture;
        if (item->kind == COP_ITEM_PICTURE)
            pixel = picture->pixels[(int)((1 - y) * picture->height) * picture->width +
                                    (int)(x * picture->width)];
    }
    return pixel;
}

static void assert_colour(guint32 pixel, CopColour colour)
{
    double opacity = (pixel >> 24) / 255.0;
    g_assert_cmpfloat(opacity, >, 0.6);
    for (int channel = 0; channel < 3; channel++)
        g_assert_cmpfloat_with_epsilon(cop_colour_channel(pixel, channel) / opacity,
                                       cop_colour_channel(colour, channel), 0.02);
}

static double time_frames(const CopScatterPlot *plot)
{
    const int frames = 5;
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 800, 600);
    clock_t start = clock();
    for (int i = 0; i < frames; i++) {
        CopScatterLayout layout;
        g_autoptr(CopDisplayList) list = cop_display_list_new(800, 600, 1, &cop_light_theme);
        cop_scatter_plot_draw(plot, list, cop_display_list_get_room(list), &layout, NULL);
        cairo_t *cr = cairo_create(surface);
        cop_cairo_draw_base(cr, list);
        cop_cairo_draw_overlay(cr, list);
        cairo_destroy(cr);
    }
    cairo_surface_destroy(surface);
    return 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC / frames;
}

static void test_a_million_points_are_one_image(void)
{
    g_autoptr(CopResult) result = make_clouds(1000000);
    g_autoptr(CopScatter) scatter =
        cop_scatter_new(cop_result_get_matrix(result), COP_AXIS_ROWS, NULL, NULL, NULL, NULL, NULL);
    g_autoptr(CopColouring) colouring =
        cop_colouring_new(result, COP_AXIS_ROWS, "cluster", NULL, NULL);
    CopScatterPlot plot = {scatter, colouring, .visible = {{0, 1}, {0, 1}}, .most_discs = 2000};
    CopScatterLayout layout;
    g_autoptr(CopDisplayList) list = cop_display_list_new(800, 600, 1, &cop_light_theme);
    g_assert_true(
        cop_scatter_plot_draw(&plot, list, cop_display_list_get_room(list), &layout, NULL));
    g_assert_cmpuint(list->items->len, <, 100);
    g_assert_true(has_text(list, "500,000"));
    assert_colour(pixel_at(list, 1.5 / 7, 1.5 / 7), cop_cluster_colour(0));
    assert_colour(pixel_at(list, 5.5 / 7, 5.5 / 7), cop_cluster_colour(1));
    g_assert_cmphex(pixel_at(list, 0.2, 0.8), ==, 0);

    g_autoptr(CopIndexSet) second = cop_colouring_find_members(colouring, 2);
    if (g_test_perf())
        g_test_message("CPU time of a frame: %.1f ms", time_frames(&plot));
    plot.selected = second;
    if (g_test_perf())
        g_test_message("with half selected: %.1f ms", time_frames(&plot));
    g_autoptr(CopDisplayList) selected = cop_display_list_new(800, 600, 1, &cop_light_theme);
    cop_scatter_plot_draw(&plot, selected, cop_display_list_get_room(selected), &layout, NULL);
    g_assert_cmphex(pixel_at(selected, 1.5 / 7, 1.5 / 7), ==, 0);
    assert_colour(pixel_at(selected, 5.5 / 7, 5.5 / 7), cop_cluster_colour(1));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scatter/a-lasso-takes-what-is-inside", test_a_lasso_takes_what_is_inside);
    g_test_add_func("/scatter/missing-points-are-never-picked",
                    test_missing_points_are_never_picked);
    g_test_add_func("/scatter/coordinates-read-back", test_coordinates_read_back);
    g_test_add_func("/scatter/a-million-points-are-one-image", test_a_million_points_are_one_image);
    return g_test_run();
}
