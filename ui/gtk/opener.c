#include "ui/gtk/opener.h"

#include "app/session/recent.h"
#include "ui/gtk/file-chooser.h"
#include "ui/gtk/menus.h"
#include "ui/gtk/unsaved.h"

static CopSession *session_of(gpointer window)
{
    return cop_window_get_session(COP_WINDOW(window));
}

static void open_now(GtkWindow *window, gpointer path)
{
    cop_session_open(session_of(window), path);
}

static void open_path(const char *path, gpointer window)
{
    cop_ask_about_unsaved(window, session_of(window), NULL, open_now, g_strdup(path), g_free);
}

static void on_open(GSimpleAction *action, GVariant *unused, gpointer window)
{
    cop_choose_file(window, &(CopFileQuestion){.title = "Open Data or a Result"}, open_path, window,
                    NULL);
}

static void on_open_folder(GSimpleAction *action, GVariant *unused, gpointer window)
{
    cop_choose_folder(window, "Open a 10x Folder", open_path, window, NULL);
}

static void on_open_path(GSimpleAction *action, GVariant *path, gpointer window)
{
    open_path(g_variant_get_bytestring(path), window);
}

static void open_sample_now(GtkWindow *window, gpointer sample)
{
    cop_session_open_sample(session_of(window), sample);
}

static void on_open_sample(GSimpleAction *action, GVariant *name, gpointer window)
{
    const CopSample *sample = cop_sample_find(g_variant_get_string(name, NULL), NULL);
    if (sample)
        cop_ask_about_unsaved(window, session_of(window), NULL, open_sample_now, (gpointer)sample,
                              NULL);
}

static void close_now(GtkWindow *window, gpointer unused)
{
    cop_session_close(session_of(window));
}

static void on_close_data(GSimpleAction *action, GVariant *unused, gpointer window)
{
    cop_ask_about_unsaved(window, session_of(window), NULL, close_now, NULL, NULL);
}

void cop_opener_add_actions(CopWindow *window)
{
    static const GActionEntry entries[] = {
        {.name = "open", .activate = on_open},
        {.name = "open-folder", .activate = on_open_folder},
        {.name = "open-path", .activate = on_open_path, .parameter_type = "ay"},
        {.name = "open-sample", .activate = on_open_sample, .parameter_type = "s"},
        {.name = "close-data", .activate = on_close_data},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(window), entries, G_N_ELEMENTS(entries), window);
}

/* Some formats come as several files, of which one leads to the others. */
static GFile *find_main_file(GSList *files)
{
    for (GSList *file = files; file && files->next; file = file->next) {
        g_autofree char *name = g_file_get_basename(file->data);
        if (strstr(name, ".mtx") || strstr(name, ".hdr") || g_str_has_suffix(name, ".cdt"))
            return file->data;
    }
    return files && !files->next ? files->data : NULL;
}

static gboolean on_drop(AdwToastOverlay *toasts, const GValue *value)
{
    GFile *file = find_main_file(g_value_get_boxed(value));
    const char *path = file ? g_file_peek_path(file) : NULL;
    if (path)
        open_path(path, gtk_widget_get_root(GTK_WIDGET(toasts)));
    else
        adw_toast_overlay_add_toast(toasts,
                                    adw_toast_new(file ? "Only files on this computer can be opened"
                                                       : "Drop one file or folder at a time"));
    return path != NULL;
}

void cop_opener_accept_drops(GtkWidget *zone, AdwToastOverlay *toasts)
{
    GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), toasts);
    gtk_widget_add_controller(zone, GTK_EVENT_CONTROLLER(target));
}

static void on_recent_listed(GObject *source, GAsyncResult *result, gpointer section)
{
    g_autoptr(GMenu) recent = section;
    g_auto(GStrv) paths = cop_recent_list_finish(result, NULL);
    g_menu_remove_all(recent);
    for (char **path = paths; *path; path++) {
        g_autofree char *name = g_filename_display_basename(*path);
        cop_menu_append_text(recent, name, "win.open-path", g_variant_new_bytestring(*path));
    }
}

static void list_recent(GMenu *recent)
{
    cop_recent_list_async(NULL, on_recent_listed, g_object_ref(recent));
}

void cop_opener_fill_menu(AdwSplitButton *button)
{
    g_autoptr(GMenu) samples = g_menu_new();
    for (const CopSample *sample = cop_samples(); sample->name; sample++)
        cop_menu_append_text(samples, sample->title, "win.open-sample",
                             g_variant_new_string(sample->name));
    g_autoptr(GMenu) recent = g_menu_new();
    g_autoptr(GMenu) menu = g_menu_new();
    g_menu_append(menu, "Open a 10x _Folder…", "win.open-folder");
    g_menu_append_submenu(menu, "_Samples", G_MENU_MODEL(samples));
    g_menu_append_section(menu, NULL, G_MENU_MODEL(recent));
    adw_split_button_set_menu_model(button, G_MENU_MODEL(menu));

    GtkPopover *popover = adw_split_button_get_popover(button);
    gtk_popover_set_has_arrow(popover, FALSE);
    g_signal_connect_object(popover, "show", G_CALLBACK(list_recent), recent, G_CONNECT_SWAPPED);
    list_recent(recent);
}
