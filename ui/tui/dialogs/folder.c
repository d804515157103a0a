#include "ui/tui/dialogs/folder.h"

#include "core/internal.h"
#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

static int compare_files(gconstpointer a, gconstpointer b)
{
    const TuiFile *x = *(TuiFile *const *)a, *y = *(TuiFile *const *)b;
    return x->is_folder != y->is_folder ? y->is_folder - x->is_folder
                                        : g_ascii_strcasecmp(x->name, y->name);
}

static TuiFile *describe_file(DIR *folder, const char *name)
{
    struct stat status;
    TuiFile *file = g_malloc0(sizeof(TuiFile) + strlen(name) + 1);
    memcpy(file->name, name, strlen(name) + 1);
    if (fstatat(dirfd(folder), name, &status, 0) == 0) {
        file->is_folder = S_ISDIR(status.st_mode);
        file->size = status.st_size;
    }
    return file;
}

GPtrArray *tui_list_folder(const char *path, GCancellable *cancellable, GError **error)
{
    DIR *folder = opendir(path);
    if (!folder) {
        g_set_error(error, COP_ERROR, COP_ERROR_FILE, "%s", g_strerror(errno));
        return NULL;
    }
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *item;
         !g_cancellable_is_cancelled(cancellable) && (item = readdir(folder));)
        if (!g_str_equal(item->d_name, "."))
            g_ptr_array_add(files, describe_file(folder, item->d_name));
    closedir(folder);
    g_ptr_array_sort(files, compare_files);
    return files;
}
