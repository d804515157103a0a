#include "core/staged-file.h"
#include "reading.h"
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static CopStagedFile *stage(const char *path, const char *text)
{
    g_autoptr(GError) error = NULL;
    CopStagedFile *file = cop_staged_file_new(path, &error);
    g_assert_no_error(error);
    fputs(text, cop_staged_file_get_stream(file));
    return file;
}

static void write_whole(const char *path, const char *text)
{
    g_autoptr(CopStagedFile) file = stage(path, text);
    g_assert_true(cop_staged_file_commit(file, NULL));
}

static void assert_holds(const char *path, const char *expected)
{
    g_autofree char *text = file_text(path);
    g_assert_cmpstr(text, ==, expected);
}

static int count_files(void)
{
    g_autoptr(GDir) folder = g_dir_open(scratch_folder(), 0, NULL);
    int count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}

static mode_t get_mode(const char *path)
{
    struct stat status;
    g_assert_cmpint(lstat(path, &status), ==, 0);
    return status.st_mode;
}

static void test_whole_or_not(void)
{
    g_autofree char *path = scratch_file("out", "old", -1);
    CopStagedFile *abandoned = stage(path, "new");
    g_assert_true(cop_staged_file_finish(abandoned, NULL));
    cop_staged_file_free(abandoned);
    assert_holds(path, "old");
    write_whole(path, "new");
    assert_holds(path, "new");
    g_assert_cmpint(count_files(), ==, 1);
}

static void test_modes(void)
{
    g_autofree char *path = scratch_path("out");
    mode_t mask = umask(027);
    write_whole(path, "a");
    g_assert_cmpint(get_mode(path) & 0777, ==, 0640);
    g_assert_cmpint(chmod(path, 0664), ==, 0);
    write_whole(path, "b");
    g_assert_cmpint(get_mode(path) & 0777, ==, 0664);
    umask(mask);
}

static void test_links(void)
{
    g_autofree char *link = scratch_path("link"), *target = scratch_path("target");
    g_assert_cmpint(symlink("target", link), ==, 0);
    write_whole(link, "through a dangling link");
    write_whole(link, "again");
    g_assert_true(S_ISLNK(get_mode(link)));
    assert_holds(target, "again");
}

static void test_fifo(void)
{
    g_autofree char *path = scratch_path("fifo");
    g_assert_cmpint(mkfifo(path, 0600), ==, 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    char received[8] = "";
    write_whole(path, "text");
    g_assert_cmpint(read(reader, received, sizeof received - 1), ==, 4);
    g_assert_cmpstr(received, ==, "text");
    g_assert_true(S_ISFIFO(get_mode(path)));
    close(reader);
}

static void test_unwritable(void)
{
    g_autofree char *orphan = scratch_path("absent/out");
    const char *const cases[][2] = {{orphan, "folder does not exist"},
                                    {scratch_folder(), "directory"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(cop_staged_file_new(cases[i][0], &error));
        g_assert_error(error, COP_ERROR, COP_ERROR_FILE);
        assert_contains(error->message, cases[i][1]);
    }
}

/* A limit on the size of files stands in for a full disk. */
static void test_no_room(void)
{
    g_autofree char *path = scratch_file("out", "old", -1);
    g_autofree char *text = g_strnfill(100000, 'x');
    g_autoptr(GError) error = NULL;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    CopStagedFile *file = stage(path, text);
    gboolean committed = cop_staged_file_commit(file, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    g_assert_false(committed);
    g_assert_false(cop_staged_file_commit(file, NULL));
    cop_staged_file_free(file);
    assert_contains(error->message, "out: File too large");
    assert_holds(path, "old");
    g_assert_cmpint(count_files(), ==, 1);
}

int main(int argc, char **argv)
{
    io_test_init(&argc, &argv);
    g_test_add_func("/staged-file/appears-only-when-committed", test_whole_or_not);
    g_test_add_func("/staged-file/follows-the-umask-or-the-old-mode", test_modes);
    g_test_add_func("/staged-file/writes-through-links", test_links);
    g_test_add_func("/staged-file/feeds-a-fifo-and-leaves-it", test_fifo);
    g_test_add_func("/staged-file/fails-at-once-on-a-bad-path", test_unwritable);
    g_test_add_func("/staged-file/keeps-the-old-file-when-out-of-room", test_no_room);
    return g_test_run();
}
