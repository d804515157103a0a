#include "app/session/recent.h"

#include "app/session/worker.h"

#define MAX_FILES 6
#define GROUP "Recent"
#define KEY "files" /* URIs, because a key file holds UTF-8 and a path need not be */

static GMutex store_lock;

static char *store_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "coppice", "recent.ini", NULL);
}

static GStrv load_uris(void)
{
    g_autofree char *path = store_path();
    g_autoptr(GKeyFile) store = g_key_file_new();
    g_key_file_load_from_file(store, path, G_KEY_FILE_NONE, NULL);
    GStrv uris = g_key_file_get_string_list(store, GROUP, KEY, NULL, NULL);
    return uris ? uris : g_new0(char *, 1);
}

static void add_uri(GTask *task, gpointer source, gpointer uri, GCancellable *cancellable)
{
    g_mutex_lock(&store_lock);
    g_auto(GStrv) earlier = load_uris();
    const char *uris[MAX_FILES] = {uri};
    gsize count = 1;
    for (char **other = earlier; *other && count < MAX_FILES; other++)
        if (!g_str_equal(*other, uri))
            uris[count++] = *other;

    g_autoptr(GKeyFile) store = g_key_file_new();
    g_key_file_set_string_list(store, GROUP, KEY, uris, count);
    g_autofree char *path = store_path();
    g_autofree char *directory = g_path_get_dirname(path);
    /* The list is a convenience: a home that cannot be written is no reason to interrupt. */
    gboolean is_saved =
        g_mkdir_with_parents(directory, 0700) == 0 && g_key_file_save_to_file(store, path, NULL);
    g_mutex_unlock(&store_lock);
    g_task_return_boolean(task, is_saved);
}

void cop_recent_add(const char *path)
{
    char *uri = g_filename_to_uri(path, NULL, NULL);
    g_return_if_fail(uri);
    g_autoptr(GTask) task = g_task_new(NULL, NULL, NULL, NULL);
    g_task_set_task_data(task, uri, g_free);
    cop_worker_run(task, add_uri);
}

static void list_paths(GTask *task, gpointer source, gpointer unused, GCancellable *cancellable)
{
    g_mutex_lock(&store_lock);
    g_auto(GStrv) uris = load_uris();
    g_mutex_unlock(&store_lock);

    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (char **uri = uris; *uri; uri++) {
        g_autofree char *path = g_filename_from_uri(*uri, NULL, NULL);
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
            g_strv_builder_add(paths, path);
    }
    g_task_return_pointer(task, g_strv_builder_end(paths), (GDestroyNotify)g_strfreev);
}

void cop_recent_list_async(GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
    cop_worker_run(task, list_paths);
}

GStrv cop_recent_list_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
