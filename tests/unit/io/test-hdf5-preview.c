#include "core/preview.h"
#include "io/h5.h"
#include "reading.h"

enum {
    ROWS = 300,
    COLUMNS = 250,
};

static void put(hid_t group, const char *name, gint64 rows, gint64 columns, const gint64 *values)
{
    const CopHdf5Shape shape = {columns == 1 ? 1 : 2, rows, columns};
    g_auto(CopHandle) dataset = cop_hdf5_write(group, name, H5T_NATIVE_INT64, shape, values, NULL);
    g_assert_cmpint(dataset, >=, 0);
}

/* Each value is its row-major position; /sparse has them column by column. */
static char *write_file(void)
{
    g_autofree gint64 *dense = g_new(gint64, ROWS * (gsize)COLUMNS);
    g_autofree gint64 *data = g_new(gint64, ROWS * (gsize)COLUMNS);
    g_autofree gint64 *indices = g_new(gint64, ROWS * (gsize)COLUMNS);
    const gint64 total = (gint64)ROWS * COLUMNS;
    gint64 pointers[COLUMNS + 1];
    for (gint64 i = 0; i < total; i++) {
        dense[i] = i;
        indices[i] = i % ROWS;
        data[i] = indices[i] * COLUMNS + i / ROWS;
    }
    for (gint64 i = 0; i <= COLUMNS; i++)
        pointers[i] = i * ROWS;

    char *path = scratch_path("two.h5");
    g_auto(CopHdf5Session) session = cop_hdf5_begin();
    g_auto(CopHandle) file = cop_hdf5_create(path);
    g_auto(CopHandle) group = H5Gcreate2(file, "sparse", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    put(file, "dense", ROWS, COLUMNS, dense);
    put(file, "id", ROWS, 1, dense);
    put(group, "data", total, 1, data);
    put(group, "indices", total, 1, indices);
    put(group, "indptr", COLUMNS + 1, 1, pointers);
    put(group, "shape", 2, 1, (const gint64[]){ROWS, COLUMNS});
    return path;
}

static CopPreview *look(const char *path, const char *settings)
{
    g_autoptr(CopJob) job = job_with("info", settings);
    g_assert_true(cop_job_set(job, "file", path, NULL));
    CopPreview *preview = cop_input_preview(job, 3, NULL, NULL);
    g_assert_nonnull(preview);
    return preview;
}

static void test_corner(void)
{
    static const char *const settings[] = {"dataset=dense", "dataset=sparse"};
    g_autofree char *path = write_file();
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(CopPreview) preview = look(path, settings[i]);
        g_assert_no_error(preview->problem);
        g_assert_true(preview->is_partial);
        g_assert_cmpint(preview->total_rows, ==, ROWS);
        g_assert_cmpint(preview->total_columns, ==, COLUMNS);
        g_assert_cmpint(preview->n_rows, ==, 3);
        char **last_row = preview->cells + 2 * preview->n_columns;
        g_assert_cmpstr(last_row[0], ==, "2");
        g_assert_cmpstr(last_row[1], ==, "500");
        g_assert_cmpstr(last_row[preview->n_columns - 1], ==, "699");
    }
}

static void test_choices(void)
{
    g_autofree char *path = write_file();
    g_autoptr(CopPreview) preview = look(path, NULL);
    assert_contains(preview->problem->message, "--dataset");
    JsonArray *choices = json_object_get_array_member(preview->detected, "datasets");
    g_assert_cmpuint(json_array_get_length(choices), ==, 2);
    g_assert_cmpstr(json_array_get_string_element(choices, 1), ==, "/sparse");
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/hdf5-preview/reads-only-a-corner-dense-or-sparse", test_corner);
    g_test_add_func("/hdf5-preview/offers-the-matrices-to-choose-from", test_choices);
    return g_test_run();
}
