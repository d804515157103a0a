#include "core/staged-file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MOST_LINKS = 40
};

struct CopStagedFile {
    char *path;
    char *target;    /* the path with its links followed; NULL for a device or a pipe */
    char *temporary; /* NULL once it is renamed */
    FILE *stream;    /* NULL once it is finished */
    gboolean replaces;
    int failure; /* the errno of finishing */
};

static gboolean fail(const CopStagedFile *file, int code, GError **error)
{
    g_autofree char *name = g_filename_display_name(file->path);
    return cop_fail(error, COP_ERROR_FILE, "cannot write %s: %s", name,
                    code == ENOENT ? "its folder does not exist" : g_strerror(code));
}

/* Follows a dangling link too. Returns NULL for an open descriptor such as /dev/stdout. */
static char *follow_links(const char *path)
{
    g_autofree char *current = g_strdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        g_autofree char *link = g_file_read_link(current, NULL);
        if (!link)
            break;
        if (g_str_has_prefix(current, "/proc/") || g_str_has_prefix(current, "/dev/fd/"))
            return NULL;
        g_autofree char *folder = g_path_get_dirname(current);
        g_free(current);
        current = g_path_is_absolute(link) ? g_strdup(link) : g_build_filename(folder, link, NULL);
    }
    return g_steal_pointer(&current);
}

static gboolean open_temporary(CopStagedFile *file, const struct stat *old, GError **error)
{
    g_autofree char *folder =
        file->target ? g_path_get_dirname(file->target) : g_strdup(g_get_tmp_dir());
    g_autofree char *name = g_build_filename(folder, ".coppice-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, old ? 0600 : 0666);
    if (descriptor < 0)
        return fail(file, errno, error);
    file->temporary = g_steal_pointer(&name);

    /* Not every user or file system may set these, and the file is of use without them. */
    if (old && file->target) {
        G_GNUC_UNUSED int refused = fchown(descriptor, old->st_uid, old->st_gid) != 0 &&
                                    fchown(descriptor, (uid_t)-1, old->st_gid) != 0;
        fchmod(descriptor, old->st_mode & 0777);
    }
    file->stream = fdopen(descriptor, "wb");
    if (file->stream)
        return TRUE;
    int code = errno;
    close(descriptor);
    return fail(file, code, error);
}

static gboolean stage(CopStagedFile *file, GError **error)
{
    struct stat old;
    file->replaces = stat(file->path, &old) == 0;
    if (!file->replaces && errno != ENOENT)
        return fail(file, errno, error);
    if (*file->path == '\0')
        return cop_fail(error, COP_ERROR_FILE, "cannot write a file with an empty name");
    if (file->replaces && S_ISDIR(old.st_mode))
        return fail(file, EISDIR, error);
    if (file->replaces && access(file->path, W_OK) != 0)
        return fail(file, errno, error);
    if (!file->replaces || S_ISREG(old.st_mode))
        file->target = follow_links(file->path);
    return open_temporary(file, file->replaces ? &old : NULL, error);
}

CopStagedFile *cop_staged_file_new(const char *path, GError **error)
{
    g_autoptr(CopStagedFile) file = g_new0(CopStagedFile, 1);
    file->path = g_strdup(path);
    return stage(file, error) ? g_steal_pointer(&file) : NULL;
}

const char *cop_staged_file_get_path(const CopStagedFile *file)
{
    return file->path;
}

FILE *cop_staged_file_get_stream(CopStagedFile *file)
{
    return file->stream;
}

const char *cop_staged_file_get_temporary_path(const CopStagedFile *file)
{
    return file->temporary;
}

/* Closes the stream, and returns the errno of anything that went wrong with it, or 0. */
static int close_stream(FILE *stream, gboolean synchronize)
{
    int code = fflush(stream) == 0 ? 0 : errno;
    /* A stream keeps the fact of an earlier failure but not its cause; one more write shows it. */
    if (code == 0 && ferror(stream))
        code = write(fileno(stream), "", 1) < 0 ? errno : EIO;
    if (code == 0 && synchronize && fsync(fileno(stream)) != 0 && errno != EINVAL)
        code = errno;
    if (fclose(stream) != 0 && code == 0)
        code = errno;
    return code;
}

gboolean cop_staged_file_finish(CopStagedFile *file, GError **error)
{
    /* Waiting for the disk is worth its time only when a crash could cost an older file. */
    if (file->stream)
        file->failure =
            close_stream(g_steal_pointer(&file->stream), file->replaces && file->target);
    return file->failure == 0 || fail(file, file->failure, error);
}

/* Returns an errno, or 0. */
static int pour(const char *from, const char *to)
{
    FILE *in = fopen(from, "rbe");
    if (!in)
        return errno;
    FILE *out = fopen(to, "abe");
    int code = out ? 0 : errno;
    char buffer[BUFSIZ];
    for (size_t count; out && code == 0 && (count = fread(buffer, 1, sizeof buffer, in)) > 0;)
        code = fwrite(buffer, 1, count, out) == count ? 0 : errno;
    if (code == 0 && ferror(in))
        code = EIO;
    if (out && fclose(out) != 0 && code == 0)
        code = errno;
    fclose(in);
    return code;
}

gboolean cop_staged_file_commit(CopStagedFile *file, GError **error)
{
    if (!cop_staged_file_finish(file, error))
        return FALSE;
    if (!file->temporary)
        return TRUE;

    if (file->target) {
        if (rename(file->temporary, file->target) != 0)
            return fail(file, errno, error);
    } else {
        int code = pour(file->temporary, file->path);
        if (code != 0)
            return fail(file, code, error);
        unlink(file->temporary);
    }
    g_clear_pointer(&file->temporary, g_free);
    return TRUE;
}

void cop_staged_file_free(CopStagedFile *file)
{
    if (!file)
        return;
    if (file->stream)
        fclose(file->stream);
    if (file->temporary)
        unlink(file->temporary);
    g_free(file->temporary);
    g_free(file->target);
    g_free(file->path);
    g_free(file);
}
