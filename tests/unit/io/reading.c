#include "reading.h"

#include <math.h>
#include <stdio.h>

static char *folder, *folder_owner;

static void remove_folder(void)
{
    g_autoptr(GDir) files = folder ? g_dir_open(folder, 0, NULL) : NULL;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        remove(path);
    }
    if (folder)
        remove(folder);
    g_clear_pointer(&folder, g_free);
    g_clear_pointer(&folder_owner, g_free);
}

/* G_TEST_OPTION_ISOLATE_DIRS would do this, but it leaks, which fails the sanitizer build. */
void io_test_init(int *argc, char ***argv)
{
    g_test_init(argc, argv, NULL);
    atexit(remove_folder);
}

const char *scratch_folder(void)
{
    if (g_strcmp0(folder_owner, g_test_get_path()) != 0) {
        remove_folder();
        folder = g_dir_make_tmp("coppice-test-XXXXXX", NULL);
        folder_owner = g_strdup(g_test_get_path());
    }
    g_assert_nonnull(folder);
    return folder;
}

char *scratch_path(const char *name)
{
    return g_build_filename(scratch_folder(), name, NULL);
}

char *scratch_file(const char *name, const void *bytes, gssize length)
{
    char *path = scratch_path(name);
    const gsize size = length < 0 ? strlen(bytes) : (gsize)length;
    remove(path); /* truncating it instead makes some file systems wait for the disk */
    FILE *stream = fopen(path, "wb");
    g_assert_nonnull(stream);
    g_assert_cmpuint(fwrite(bytes, 1, size, stream), ==, size);
    g_assert_cmpint(fclose(stream), ==, 0);
    return path;
}

char *file_text(const char *path)
{
    char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

CopJob *job_with(const char *operation, const char *settings)
{
    g_autoptr(GError) error = NULL;
    CopJob *job = cop_job_new(operation, &error);
    g_auto(GStrv) pairs = g_strsplit(settings ? settings : "", " ", -1);
    for (char **pair = pairs; *pair && !error; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        cop_job_set(job, parts[0], parts[1] ? parts[1] : "true", &error);
    }
    g_assert_no_error(error);
    return job;
}

static void collect_warning(CopEvent *event, gpointer warnings)
{
    if (cop_event_get_kind(event) == COP_EVENT_WARNING)
        g_string_append_printf(warnings, "%s\n", cop_event_get_message(event));
}

Reading run_on_file(const char *operation, const char *path, const char *settings)
{
    g_autoptr(CopJob) job = job_with(operation, settings);
    g_assert_true(cop_job_set(job, "file", path, NULL));
    Reading reading = {.warnings = g_string_new(NULL)};
    reading.result = cop_job_run(job, collect_warning, reading.warnings, NULL, &reading.error);
    g_assert_true(!reading.result != !reading.error);
    reading.matrix = reading.result ? cop_result_get_matrix(reading.result) : NULL;
    return reading;
}

Reading run_on_text(const char *operation, const char *text, const char *settings)
{
    g_autofree char *path = scratch_file("input", text, -1);
    return run_on_file(operation, path, settings);
}

Reading read_bytes(const void *bytes, gssize length, const char *settings)
{
    g_autofree char *path = scratch_file("input", bytes, length);
    return run_on_file("info", path, settings);
}

static void describe_row(GString *text, const CopMatrix *matrix, gint64 row)
{
    const CopNames *names = cop_matrix_get_names(matrix, COP_AXIS_ROWS);
    if (cop_names_get_names(names))
        g_string_append_printf(text, " %s:", cop_matrix_get_name(matrix, COP_AXIS_ROWS, row));
    for (gint64 column = 0; column < cop_matrix_get_columns(matrix); column++) {
        char number[G_ASCII_DTOSTR_BUF_SIZE];
        double value = cop_matrix_get(matrix, row, column);
        g_string_append_printf(
            text, " %s",
            isnan(value) ? "NA" : g_ascii_formatd(number, sizeof number, "%.7g", value));
    }
    for (guint i = 0; i < cop_names_count_annotations(names); i++) {
        const CopTextColumn *annotation = cop_names_get_annotation(names, i);
        g_string_append_printf(text, " {%s=%s}", annotation->heading, annotation->values[row]);
    }
}

char *describe_matrix(const CopMatrix *matrix)
{
    GString *text = g_string_new(NULL);
    const char *heading;
    for (gint64 i = 0; (heading = cop_matrix_get_name(matrix, COP_AXIS_COLUMNS, i)); i++)
        g_string_append_printf(text, " %s", heading);
    for (gint64 row = 0; row < cop_matrix_get_rows(matrix); row++) {
        if (text->len > 0)
            g_string_append(text, " /");
        describe_row(text, matrix, row);
    }
    return g_string_free(g_string_erase(text, 0, 1), FALSE);
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_assert_cmpstr(text, ==, part);
}

void assert_gave(const Reading *reading, const char *description)
{
    g_assert_no_error(reading->error);
    g_autofree char *actual = describe_matrix(reading->matrix);
    g_assert_cmpstr(actual, ==, description);
}

void assert_refused(const Reading *reading, const char *part_of_message)
{
    g_autofree char *actual =
        reading->error ? g_strdup(reading->error->message) : describe_matrix(reading->matrix);
    assert_contains(actual, part_of_message);
    g_assert_null(reading->result);
}

void reading_clear(Reading *reading)
{
    g_clear_pointer(&reading->result, cop_result_unref);
    g_clear_error(&reading->error);
    g_string_free(reading->warnings, TRUE);
}
