#include "ui/gtk/views/search-bar.h"

#include "app/session/search.h"
#include "app/session/selection.h"
#include "app/session/worker.h"
#include "ui/gtk/resources.h"
#include "ui/gtk/views/toast.h"
#include "ui/scene/text.h"

#define MAX_FIELD_BYTES 4000 /* a field lays out all its text, and drops what passes 64 KiB */
#define MAX_LISTED 500
#define MAX_SUMMARISED 8

struct _CopSearchBar {
    GtkBox parent_instance;
    GtkEditable *field;
    GtkLabel *found_label, *missing_label, *missing_list;
    GtkWidget *missing_button;
    CopEntry *entry;
    char *long_list, *stand_in; /* a pasted list too long for the field, and what shows for it */
    char *searched;             /* the latest query that was started */
    CopSearch *search;
    GCancellable *searching;
    gboolean shows_match; /* once the search is done */
};

G_DEFINE_FINAL_TYPE(CopSearchBar, cop_search_bar, GTK_TYPE_BOX)

typedef struct {
    CopMatrix *matrix;
    char *text;
} Query;

static void free_query(gpointer data)
{
    Query *query = data;
    cop_matrix_unref(query->matrix);
    g_free(query->text);
    g_free(query);
}

static void run_query(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Query *query = data;
    CopSearch *search = cop_search(query->matrix, query->text, cancellable);
    g_task_return_pointer(task, search, search ? (GDestroyNotify)cop_search_free : NULL);
}

static void show_missing(CopSearchBar *self, const CopSearch *search)
{
    g_autofree char *some = cop_search_list_missing(search, MAX_SUMMARISED);
    g_autofree char *printable = cop_text_make_printable(some, 200);
    g_autofree char *summary = g_strdup_printf("%u not found: %s", search->missing->len, printable);
    g_autofree char *many = cop_search_list_missing(search, MAX_LISTED);
    gtk_label_set_text(self->missing_label, summary);
    gtk_label_set_text(self->missing_list, many);
    g_debug("not found: %s", many);
}

static void show_outcome(CopSearchBar *self)
{
    const CopSearch *search = self->search;
    gint64 rows = search ? search->found[COP_AXIS_ROWS]->count : 0;
    gint64 columns = search ? search->found[COP_AXIS_COLUMNS]->count : 0;
    gboolean lists_missing = search && search->n_terms > 1 && search->missing->len > 0;
    g_autofree char *extent = cop_describe_extent(rows, columns);
    const char *none = search && search->n_terms > 0 && !lists_missing ? "Not found" : "";
    gtk_label_set_text(self->found_label, rows + columns > 0 ? extent : none);
    gtk_widget_set_visible(self->missing_button, lists_missing);
    if (lists_missing)
        show_missing(self, search);
}

static void select_found(CopSearchBar *self)
{
    cop_selection_set_both(cop_selection_of(self->entry), self->search->found[COP_AXIS_ROWS],
                           self->search->found[COP_AXIS_COLUMNS]);
    if (self->shows_match)
        gtk_widget_activate_action(GTK_WIDGET(self), "win.show-next-selected", "i", 1);
    self->shows_match = FALSE;
}

static void on_found(GObject *source, GAsyncResult *result, gpointer bar)
{
    CopSearch *search = g_task_propagate_pointer(G_TASK(result), NULL);
    if (!search)
        return; /* cancelled, and the bar may be gone */
    CopSearchBar *self = bar;
    g_clear_object(&self->searching);
    self->search = search;
    show_outcome(self);
    select_found(self);
    g_autofree char *outcome = cop_search_describe(search);
    g_debug("search: %s", outcome);
}

static void forget_search(CopSearchBar *self)
{
    g_cancellable_cancel(self->searching);
    g_clear_object(&self->searching);
    g_clear_pointer(&self->search, cop_search_free);
    g_clear_pointer(&self->searched, g_free);
}

static const char *get_query(CopSearchBar *self)
{
    const char *text = gtk_editable_get_text(self->field);
    return g_strcmp0(text, self->stand_in) == 0 ? self->long_list : text;
}

/* Emptying the field leaves the selection, which may have come from elsewhere since. */
static void on_search_changed(CopSearchBar *self)
{
    if (!self->entry || g_strcmp0(get_query(self), self->searched) == 0)
        return;
    forget_search(self);
    if (*get_query(self) == '\0') {
        show_outcome(self);
        return;
    }
    self->searched = g_strdup(get_query(self));
    self->searching = g_cancellable_new();
    Query *query = g_new(Query, 1);
    *query = (Query){cop_matrix_ref(cop_result_get_matrix(cop_entry_get_result(self->entry))),
                     g_strdup(self->searched)};
    g_autoptr(GTask) task = g_task_new(NULL, self->searching, on_found, self);
    g_task_set_task_data(task, query, free_query);
    cop_worker_run(task, run_query);
}

static void on_activate(CopSearchBar *self)
{
    on_search_changed(self);
    self->shows_match = self->searched != NULL;
    if (self->search)
        select_found(self);
}

static void on_previous(CopSearchBar *self)
{
    gtk_widget_activate_action(GTK_WIDGET(self), "win.show-next-selected", "i", -1);
}

static void on_stop(CopSearchBar *self)
{
    g_signal_emit_by_name(self, "dismissed");
}

static char *join_lines(const char *text)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n\t", -1);
    GString *joined = g_string_new(NULL);
    for (char **line = lines; *line; line++)
        if (*g_strstrip(*line))
            g_string_append_printf(joined, "%s%s", joined->len > 0 ? ", " : "", *line);
    return g_string_free(joined, FALSE);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, gpointer bar)
{
    g_autoptr(CopSearchBar) self = bar;
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (!text || !self->entry)
        return;
    g_autofree char *list = join_lines(text);
    if (strlen(list) > MAX_FIELD_BYTES) {
        g_free(self->long_list);
        g_free(self->stand_in);
        self->stand_in = cop_text_make_printable(list, 60);
        self->long_list = g_steal_pointer(&list);
        gtk_editable_set_text(self->field, self->stand_in);
    } else {
        gtk_editable_delete_selection(self->field);
        int position = gtk_editable_get_position(self->field);
        gtk_editable_insert_text(self->field, list, -1, &position);
        gtk_editable_set_position(self->field, position);
    }
    on_search_changed(self);
}

static void paste(CopSearchBar *self)
{
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(self)), NULL, on_pasted,
                                  g_object_ref(self));
}

static void on_paste(CopSearchBar *self, GtkText *text)
{
    g_signal_stop_emission_by_name(text, "paste-clipboard");
    paste(self);
}

static void on_copy_missing(CopSearchBar *self)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; self->search && i < self->search->missing->len; i++)
        g_string_append_printf(text, "%s\n", (char *)self->search->missing->pdata[i]);
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text->str);
    gtk_menu_button_popdown(GTK_MENU_BUTTON(self->missing_button));
    cop_toast(self, "Copied the names that were not found");
}

void cop_search_bar_set_entry(CopSearchBar *self, CopEntry *entry)
{
    if (!g_set_object(&self->entry, entry))
        return;
    forget_search(self);
    self->shows_match = FALSE;
    show_outcome(self);
}

void cop_search_bar_start(CopSearchBar *self, gboolean pastes)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->field));
    gtk_editable_select_region(self->field, 0, -1);
    if (pastes) {
        forget_search(self);
        paste(self);
    }
}

static void cop_search_bar_dispose(GObject *object)
{
    CopSearchBar *self = COP_SEARCH_BAR(object);
    forget_search(self);
    g_clear_object(&self->entry);
    g_clear_pointer(&self->long_list, g_free);
    g_clear_pointer(&self->stand_in, g_free);
    G_OBJECT_CLASS(cop_search_bar_parent_class)->dispose(object);
}

static void cop_search_bar_class_init(CopSearchBarClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = cop_search_bar_dispose;
    g_signal_new("dismissed", COP_TYPE_SEARCH_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                 G_TYPE_NONE, 0);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/search-bar.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopSearchBar, field);
    gtk_widget_class_bind_template_child(widget_class, CopSearchBar, found_label);
    gtk_widget_class_bind_template_child(widget_class, CopSearchBar, missing_button);
    gtk_widget_class_bind_template_child(widget_class, CopSearchBar, missing_label);
    gtk_widget_class_bind_template_child(widget_class, CopSearchBar, missing_list);
    gtk_widget_class_bind_template_callback(widget_class, on_search_changed);
    gtk_widget_class_bind_template_callback(widget_class, on_activate);
    gtk_widget_class_bind_template_callback(widget_class, on_previous);
    gtk_widget_class_bind_template_callback(widget_class, on_stop);
    gtk_widget_class_bind_template_callback(widget_class, on_copy_missing);
}

static void cop_search_bar_init(CopSearchBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    g_signal_connect_swapped(gtk_editable_get_delegate(self->field), "paste-clipboard",
                             G_CALLBACK(on_paste), self);
}
