#include "app/desktop/window-state.h"

#define GROUP "Window"

enum {
    VERSION = 1,
    SMALLEST_SIDE = 300,
    LARGEST_SIDE = 16384,
};

/* The window's actions, which are also the keys. */
static const char *const panels[] = {"show-sidebar", "show-inspector"};

static char *get_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "coppice", "window.ini", NULL);
}

static void restore_size(GtkWindow *window, GKeyFile *state)
{
    int width = g_key_file_get_integer(state, GROUP, "width", NULL);
    int height = g_key_file_get_integer(state, GROUP, "height", NULL);
    if (MIN(width, height) >= SMALLEST_SIDE && MAX(width, height) <= LARGEST_SIDE)
        gtk_window_set_default_size(window, width, height);
    if (g_key_file_get_boolean(state, GROUP, "maximized", NULL))
        gtk_window_maximize(window);
}

static void restore(GtkWindow *window, GKeyFile *state)
{
    restore_size(window, state);
    for (gsize i = 0; i < G_N_ELEMENTS(panels); i++) {
        g_autofree char *is_shown = g_key_file_get_value(state, GROUP, panels[i], NULL);
        if (g_strcmp0(is_shown, "false") == 0)
            g_action_group_change_action_state(G_ACTION_GROUP(window), panels[i],
                                               g_variant_new_boolean(FALSE));
    }
    g_autofree char *style = g_key_file_get_string(state, GROUP, "style", NULL);
    if (style && g_strv_contains((const char *[]){"force-light", "force-dark", NULL}, style))
        g_action_group_change_action_state(G_ACTION_GROUP(g_application_get_default()), "style",
                                           g_variant_new_string(style));
}

static void store(GtkWindow *window)
{
    g_autoptr(GKeyFile) state = g_key_file_new();
    int width, height;
    gtk_window_get_default_size(window, &width, &height);
    g_key_file_set_integer(state, GROUP, "version", VERSION);
    g_key_file_set_integer(state, GROUP, "width", width);
    g_key_file_set_integer(state, GROUP, "height", height);
    g_key_file_set_boolean(state, GROUP, "maximized", gtk_window_is_maximized(window));
    for (gsize i = 0; i < G_N_ELEMENTS(panels); i++) {
        g_autoptr(GVariant) is_shown =
            g_action_group_get_action_state(G_ACTION_GROUP(window), panels[i]);
        g_key_file_set_boolean(state, GROUP, panels[i], g_variant_get_boolean(is_shown));
    }
    g_autoptr(GVariant) style =
        g_action_group_get_action_state(G_ACTION_GROUP(g_application_get_default()), "style");
    g_key_file_set_string(state, GROUP, "style", g_variant_get_string(style, NULL));

    /* It is a convenience: a home that cannot be written is no reason to complain. */
    g_autofree char *path = get_path();
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) == 0)
        g_key_file_save_to_file(state, path, NULL);
}

void cop_window_state_attach(AdwApplicationWindow *window)
{
    g_autofree char *path = get_path();
    g_autoptr(GKeyFile) state = g_key_file_new();
    g_key_file_load_from_file(state, path, G_KEY_FILE_NONE, NULL);
    int version = g_key_file_get_integer(state, GROUP, "version", NULL);
    if (version > VERSION)
        return; /* a newer release's file is neither read nor overwritten */
    if (version == VERSION)
        restore(GTK_WINDOW(window), state);
    g_signal_connect(window, "unrealize", G_CALLBACK(store), NULL);
}
