#include "core/output.h"
#include "io/h5.h"
#include "reading.h"
#include <signal.h>
#include <sys/resource.h>

#define TABLE "gene,a,b,c,kind\nw,0,1,9,p\nx,1,1,8,p\né,3,NA,0,\nz,7,5,1,q/r\n"
#define MATRIX                                                                                     \
    "a b c / w: 0 1 9 {kind=p} / x: 1 1 8 {kind=p} / é: 3 NA 0 {kind=} / z: 7 5 1 {kind=q/r}"
#define SETTINGS "axis=both linkage=single metric=cityblock k=2 column-k=2"

/* HDF5 loses some of its own memory when a read or a write fails. */
const char *__lsan_default_suppressions(void); // NOLINT(bugprone-reserved-identifier)
const char *__lsan_default_suppressions(void)  // NOLINT(bugprone-reserved-identifier)
{
    return "leak:libhdf5";
}

static char *save_example(void)
{
    g_auto(Reading) run = run_on_text("hac", TABLE, SETTINGS);
    char *path = scratch_path("result.h5");
    g_assert_no_error(run.error);
    g_assert_true(cop_result_save(run.result, path, NULL, NULL));
    return path;
}

static Reading load(const char *path)
{
    Reading reading = {.warnings = g_string_new(NULL)};
    reading.result = cop_result_load(path, NULL, &reading.error);
    reading.matrix = reading.result ? cop_result_get_matrix(reading.result) : NULL;
    return reading;
}

static void assert_is_example(const Reading *loaded)
{
    static const CopMerge row_merges[] = {{0, 1, 2, 2}, {2, 3, 7.5, 2}, {4, 5, 15, 4}};
    static const CopMerge column_merges[] = {{0, 1, 4, 2}, {2, 3, 25, 3}};
    static const gint64 row_labels[] = {1, 1, 2, 2}, column_labels[] = {1, 1, 2};
    const void *const expected[] = {row_merges, column_merges, row_labels, column_labels};
    const char *const names[] = {"row_tree", "column_tree", "row_labels", "column_labels"};

    assert_gave(loaded, MATRIX);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        gint64 rows = 0, columns = 0;
        const void *values = cop_result_get_array(
            loaded->result, names[i], i < 2 ? COP_TYPE_F64 : COP_TYPE_I64, &rows, &columns);
        g_assert_nonnull(values);
        g_assert_cmpmem(values, rows * columns * 8, expected[i], rows * columns * 8);
    }
    g_assert_cmpstr(cop_job_get(cop_result_get_job(loaded->result), "metric"), ==, "cityblock");
    g_assert_cmpint(json_object_get_int_member(cop_result_get_summary(loaded->result), "clusters"),
                    ==, 2);
}

static void test_round_trip(void)
{
    g_autofree char *path = save_example(), *input = scratch_path("input");
    g_assert_true(cop_is_result_file(path));
    g_assert_false(cop_is_result_file(input));
    g_auto(Reading) table = load(input);
    assert_refused(&table, "is not a result file");
    g_assert_cmpint(remove(input), ==, 0);
    g_auto(Reading) loaded = load(path);
    assert_is_example(&loaded);
}

static void test_large_f32(void)
{
    enum {
        ROWS = 70001,
        COLUMNS = 9
    };
    const gsize size = sizeof(float) * ROWS * COLUMNS;
    float *values = g_malloc(size);
    for (int i = 0; i < ROWS * COLUMNS; i++)
        values[i] = (float)i;
    g_autoptr(GBytes) bytes = g_bytes_new_take(values, size);
    g_autoptr(CopMatrix) matrix = cop_matrix_new(COP_TYPE_F32, ROWS, COLUMNS, bytes, NULL);
    g_autoptr(CopJob) job = job_with("info", NULL);
    cop_job_set_matrix(job, matrix);
    g_autoptr(CopResult) result = cop_job_run(job, NULL, NULL, NULL, NULL);
    g_autofree char *path = scratch_path("large.h5");
    g_assert_true(cop_result_save(result, path, NULL, NULL));

    g_auto(Reading) loaded = load(path);
    g_assert_no_error(loaded.error);
    g_assert_cmpmem(cop_matrix_get_values(loaded.matrix), cop_matrix_get_bytes(loaded.matrix),
                    values, size);
}

static void test_version_1(void)
{
    g_auto(Reading) loaded =
        load(g_test_get_filename(G_TEST_DIST, "tests/fixtures/v1/result.h5", NULL));
    assert_is_example(&loaded);
    const CopTextColumn *group =
        cop_names_get_annotation(cop_matrix_get_names(loaded.matrix, COP_AXIS_COLUMNS), 0);
    g_assert_cmpstr(group->heading, ==, "group");
    g_assert_cmpstr(group->values[2], ==, "treated");

    g_autofree char *json =
        file_text(g_test_get_filename(G_TEST_DIST, "tests/fixtures/v1/job.json", NULL));
    Reading rerun = {0};
    g_autoptr(CopJob) job = cop_job_from_json(json, &rerun.error);
    g_assert_no_error(rerun.error);
    cop_job_set_matrix(job, loaded.matrix);
    g_autoptr(CopResult) result = cop_job_run(job, NULL, NULL, NULL, &rerun.error);
    g_assert_no_error(rerun.error);
    rerun = (Reading){.result = result, .matrix = cop_result_get_matrix(result)};
    assert_is_example(&rerun);
}

static void test_newer(void)
{
    g_autofree char *path = save_example();
    hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
    H5Adelete(file, "format_version");
    g_assert_true(cop_hdf5_set_integer(file, "format_version", 2));
    H5Fclose(file);
    g_auto(Reading) loaded = load(path);
    assert_refused(&loaded, "format version 2");
}

static void test_unsound_contents(void)
{
    static const double cyclic_tree[] = {0, 4, 1, 2, 1, 2, 1, 2, 3, 5, 1, 4};
    static const gint64 wild_labels[] = {1, 1, 9, 2};
    static const struct {
        const char *name;
        int type; /* -1 for text */
        CopHdf5Shape shape;
        const void *values;
    } parts[] = {
        {"arrays/row_tree", COP_TYPE_F64, {2, 3, 4}, cyclic_tree},
        {"arrays/column_tree", COP_TYPE_F64, {2, 3, 4}, cyclic_tree},
        {"arrays/row_labels", COP_TYPE_I64, {1, 4, 1}, wild_labels},
        {"arrays/row_labels", COP_TYPE_I64, {1, 2, 1}, wild_labels},
        {"matrix", COP_TYPE_F64, {2, 3, 4}, cyclic_tree},
        {"rows/names", -1, {1, 4, 1}, "a\0b\0\xFF\0d"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = save_example();
        hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        g_auto(CopHandle) type =
            parts[i].type < 0 ? cop_hdf5_text_type(2) : cop_hdf5_number_type(parts[i].type);
        H5Ldelete(file, parts[i].name, H5P_DEFAULT);
        hid_t dataset =
            cop_hdf5_write(file, parts[i].name, type, parts[i].shape, parts[i].values, NULL);
        g_assert_true(cop_hdf5_set_text(dataset, "heading", ""));
        H5Dclose(dataset);
        H5Fclose(file);
        g_auto(Reading) loaded = load(path);
        assert_refused(&loaded, "damaged");
    }
}

static void test_damage(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr_unmatched("*HDF5*");
        return;
    }
    g_autofree char *path = save_example(), *bytes = NULL;
    gsize length;
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    g_autofree char *cut_path = scratch_file("cut.h5", bytes, (gssize)length / 2);
    g_auto(Reading) cut = load(cut_path);
    g_assert_true(cop_is_result_file(cut_path));
    assert_refused(&cut, "cut short");

    for (gsize place = 0; place < length; place += 37) {
        bytes[place] ^= 0x10;
        g_autofree char *changed = scratch_file("changed.h5", bytes, (gssize)length);
        bytes[place] ^= 0x10;
        g_auto(Reading) loaded = load(changed);
        if (loaded.result)
            assert_is_example(&loaded);
        else
            assert_refused(&loaded, "changed.h5");
    }
    g_assert_cmpint(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE | H5F_OBJ_DATASET), ==, 0);
}

/* A limit on the size of files stands in for a full disk. */
static void test_failed_saves(void)
{
    g_auto(Reading) run = run_on_text("hac", TABLE, SETTINGS);
    g_autofree char *path = scratch_file("result.h5", "old", -1);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) cancelled = NULL;
    g_cancellable_cancel(cancellable);
    cop_result_save(run.result, path, cancellable, &cancelled);
    g_assert_error(cancelled, G_IO_ERROR, G_IO_ERROR_CANCELLED);

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (rlim_t room = 100; room < 6000; room += 1100) {
        g_autoptr(GError) error = NULL;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
        cop_result_save(run.result, path, NULL, &error);
        setrlimit(RLIMIT_FSIZE, &usual);
        g_assert_error(error, COP_ERROR, COP_ERROR_FILE);
        assert_contains(error->message, "File too large");
    }
    g_autofree char *text = file_text(path);
    g_assert_cmpstr(text, ==, "old");

    g_assert_true(cop_result_save(run.result, path, NULL, NULL));
    g_auto(Reading) loaded = load(path);
    assert_is_example(&loaded);
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/result-file/opens-without-its-data", test_round_trip);
    g_test_add_func("/result-file/keeps-a-large-f32-matrix", test_large_f32);
    g_test_add_func("/result-file/version-1-still-opens", test_version_1);
    g_test_add_func("/result-file/a-newer-version-is-refused", test_newer);
    g_test_add_func("/result-file/unsound-contents-are-refused", test_unsound_contents);
    g_test_add_func("/result-file/damage-is-refused-quietly-or-harmless", test_damage);
    g_test_add_func("/result-file/a-failed-save-keeps-the-old-file", test_failed_saves);
    return g_test_run();
}
