/* Files as sources of bytes: absent, gzipped, piped, cancelled. */
#include "reading.h"
#include <unistd.h>
#include <zlib.h>

static void append_member(const char *path, const char *text)
{
    gzFile file = gzopen(path, "ab");
    g_assert_cmpint(gzputs(file, text), >, 0);
    g_assert_cmpint(gzclose(file), ==, Z_OK);
}

static char *make_long_table(int rows)
{
    GString *text = g_string_new("a,b\n");
    for (int row = 0; row < rows; row++)
        g_string_append_printf(text, "%d,1\n", row);
    return g_string_free(text, FALSE);
}

static void test_absent(void)
{
    g_autofree char *path = scratch_path("absent.tsv");
    g_auto(Reading) absent = run_on_file("info", path, NULL);
    g_assert_error(absent.error, COP_ERROR, COP_ERROR_FILE);
    assert_refused(&absent, "absent.tsv: No such file");
    g_auto(Reading) folder = run_on_file("info", scratch_folder(), NULL);
    assert_refused(&folder, "is a folder");
}

static void test_members(void)
{
    g_autofree char *path = scratch_path("data");
    g_autofree char *text = make_long_table(50000);
    append_member(path, text);
    append_member(path, "-7,1\n");
    g_auto(Reading) reading = run_on_file("info", path, NULL);
    g_assert_no_error(reading.error);
    g_assert_cmpint(cop_matrix_get_rows(reading.matrix), ==, 50001);
    g_assert_cmpfloat(cop_matrix_get(reading.matrix, 49999, 0), ==, 49999);
    g_assert_cmpfloat(cop_matrix_get(reading.matrix, 50000, 0), ==, -7);
}

static void test_damaged_gzip(void)
{
    g_autofree char *path = scratch_path("data.gz");
    g_autofree char *text = make_long_table(50000), *bytes = NULL;
    gsize length;
    append_member(path, text);
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));

    for (gsize lost = 1; lost < length - 2; lost = lost * 3 + 1) {
        g_auto(Reading) cut = read_bytes(bytes, (gssize)(length - lost), NULL);
        assert_refused(&cut, "cut short");
    }
    bytes[length - 6] ^= 1; /* in the checksum */
    g_auto(Reading) changed = read_bytes(bytes, (gssize)length, NULL);
    assert_refused(&changed, "damaged");
}

static void test_pipe(void)
{
    int ends[2];
    g_assert_cmpint(pipe(ends), ==, 0);
    g_assert_cmpint(write(ends[1], "1,2\n3,4\n", 8), ==, 8);
    close(ends[1]);
    g_autofree char *path = g_strdup_printf("/dev/fd/%d", ends[0]);
    g_auto(Reading) reading = run_on_file("info", path, NULL);
    assert_gave(&reading, "1 2 / 3 4");
    close(ends[0]);
}

static void cancel_on_warning(CopEvent *event, gpointer cancellable)
{
    g_assert_cmpstr(cop_event_get_phase(event), ==, "read");
    if (cop_event_get_kind(event) == COP_EVENT_WARNING)
        g_cancellable_cancel(cancellable);
}

static void test_cancellation(void)
{
    g_autofree char *path = scratch_file("titled", "Title\na,b,c\n1,2,3\n4,5,6\n", -1);
    g_autoptr(CopJob) job = job_with("info", NULL);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    g_assert_true(cop_job_set(job, "file", path, NULL));
    g_assert_null(cop_job_run(job, cancel_on_warning, cancellable, cancellable, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/source/names-what-cannot-be-opened", test_absent);
    g_test_add_func("/source/reads-every-gzip-member", test_members);
    g_test_add_func("/source/refuses-cut-or-damaged-gzip", test_damaged_gzip);
    g_test_add_func("/source/reads-a-pipe", test_pipe);
    g_test_add_func("/source/stops-reading-when-cancelled", test_cancellation);
    return g_test_run();
}
