#include "scene-support.h"

#include <float.h>

static CopScale scale_of(const double *values, gint64 count)
{
    g_autoptr(CopMatrix) matrix = make_matrix(count, 1, values, NULL);
    return cop_scale_for_matrix(matrix);
}

/* CIE L*, which is independent of the Oklab that the maps are made in. */
static double lightness(CopColour colour)
{
    const double weights[] = {0.2126, 0.7152, 0.0722};
    double luminance = 0;
    for (int channel = 0; channel < 3; channel++) {
        double value = cop_colour_channel(colour, channel);
        luminance += weights[channel] *
                     (value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    return 116 * cbrt(luminance) - 16;
}

static void test_lightness_changes_evenly(void)
{
    CopColour sequential[COP_N_SHADES], diverging[COP_N_SHADES];
    cop_colour_map_fill(COP_COLOUR_MAP_SEQUENTIAL, sequential);
    cop_colour_map_fill(COP_COLOUR_MAP_DIVERGING, diverging);
    for (int shade = 0; shade + 25 <= COP_SHADE_HIGHEST; shade += 25)
        g_assert_cmpfloat_with_epsilon(
            lightness(sequential[shade + 25]) - lightness(sequential[shade]), 7.5, 2);
    for (int shade = 0; shade + 25 <= COP_SHADE_HIGHEST / 2; shade += 25) {
        g_assert_cmpfloat_with_epsilon(
            lightness(diverging[shade + 25]) - lightness(diverging[shade]), 13, 2);
        g_assert_cmpfloat_with_epsilon(lightness(diverging[shade]),
                                       lightness(diverging[COP_SHADE_HIGHEST - shade]), 4);
    }
}

static void test_centred_data_diverge_from_zero(void)
{
    CopScale scale = scale_of((const double[]){-2, -1, 0, 1, 4}, 5);
    g_assert_cmpint(scale.map, ==, COP_COLOUR_MAP_DIVERGING);
    g_assert_cmpfloat(scale.low, ==, -scale.high);
    g_assert_cmpint(cop_scale_shade(&scale, 0), ==, COP_SHADE_HIGHEST / 2);
    g_assert_cmpint(scale_of((const double[]){-1, 30, 90}, 3).map, ==, COP_COLOUR_MAP_SEQUENTIAL);
}

static void test_an_outlier_does_not_stretch_the_range(void)
{
    double values[1000];
    for (int i = 0; i < 1000; i++)
        values[i] = i % 11;
    values[500] = 1e9;
    CopScale scale = scale_of(values, 1000);
    g_assert_cmpfloat(scale.low, ==, 0);
    g_assert_cmpfloat(scale.high, ==, 10);
}

static void test_awkward_values_have_a_range(void)
{
    const double pairs[][2] = {
        {0, 0}, {7, 7}, {-7, -7}, {NAN, NAN}, {-DBL_MAX, DBL_MAX}, {0, 5e-324}, {1e15, 1e15 + 1},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        CopScale scale = scale_of(pairs[i], 2);
        g_assert_true(isfinite(scale.low) && isfinite(scale.high) && scale.low < scale.high);
        g_assert_cmpint(cop_scale_shade(&scale, pairs[i][0]) == COP_SHADE_MISSING, ==,
                        isnan(pairs[i][0]) != 0);
    }
}

static void test_a_track_sorts_its_categories(void)
{
    const char *values[] = {"10", "b", "2", "", "b", "a"};
    const gint64 order[] = {5, 4, 3, 2, 1, 0};
    const CopTextColumn annotation = {"class", values};
    CopAnnotationSummary summary = cop_annotation_summarise(&annotation, 6);
    g_autofree CopTrack *track = cop_track_new(&annotation, &summary, order, 6, 0, NULL);
    g_assert_cmpuint(track->n_categories, ==, 4);
    g_assert_cmpstr(track->categories[0], ==, "2");
    g_assert_cmpstr(track->categories[1], ==, "10");
    const guint8 expected[] = {2, 3, COP_NO_CATEGORY, 0, 3, 1};
    g_assert_cmpmem(track->codes, 6, expected, 6);
}

static void test_values_that_never_repeat_are_no_track(void)
{
    const char *values[] = {"a", "b", "c"};
    g_assert_false(cop_annotation_summarise(&(CopTextColumn){"id", values}, 3).is_informative);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scene/colour/lightness-changes-evenly", test_lightness_changes_evenly);
    g_test_add_func("/scene/colour/centred-data-diverge-from-zero",
                    test_centred_data_diverge_from_zero);
    g_test_add_func("/scene/colour/an-outlier-does-not-stretch-the-range",
                    test_an_outlier_does_not_stretch_the_range);
    g_test_add_func("/scene/colour/awkward-values-have-a-range", test_awkward_values_have_a_range);
    g_test_add_func("/scene/colour/a-track-sorts-its-categories",
                    test_a_track_sorts_its_categories);
    g_test_add_func("/scene/colour/values-that-never-repeat-are-no-track",
                    test_values_that_never_repeat_are_no_track);
    return g_test_run();
}
