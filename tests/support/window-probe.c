/* Preloaded into the window by its end-to-end tests, so that they can find widgets by what they
 * say. On SIGUSR1 it writes one line of JSON for each widget on the screen to $WINDOW_PROBE. It
 * presses nothing: the tests act through the X server, as a user does. */
#include <gdk/x11/gdkx.h>
#include <glib-unix.h>
#include <gtk/gtk.h>
#include <json-glib/json-glib.h>

/* Until its first frame, what has just been shown has the size of its padding, in its parent's
 * corner, or the place that it had before. */
static gboolean is_laid_out(GtkWidget *widget)
{
    for (; widget; widget = gtk_widget_get_parent(widget))
        if (gtk_widget_get_width(widget) == 0 && gtk_widget_get_height(widget) == 0)
            return FALSE;
    return TRUE;
}

/* Returns the widget's X window, and gives its place on the screen. */
static Window locate(GtkWidget *widget, graphene_rect_t *bounds)
{
    GtkNative *native = gtk_widget_get_native(widget);
    GdkSurface *surface = gtk_native_get_surface(native);
    Display *display = gdk_x11_display_get_xdisplay(gdk_surface_get_display(surface));
    Window window = gdk_x11_surface_get_xid(surface), child;
    int x = 0, y = 0;
    double inset_x = 0, inset_y = 0;
    XTranslateCoordinates(display, window, DefaultRootWindow(display), 0, 0, &x, &y, &child);
    gtk_native_get_surface_transform(native, &inset_x, &inset_y);
    if (!is_laid_out(widget) || !gtk_widget_compute_bounds(widget, GTK_WIDGET(native), bounds))
        *bounds = *graphene_rect_zero();
    const float scale = (float)gdk_surface_get_scale_factor(surface);
    graphene_rect_offset(bounds, (float)inset_x, (float)inset_y);
    graphene_rect_scale(bounds, scale, scale, bounds);
    graphene_rect_offset(bounds, (float)x, (float)y);
    return window;
}

static const char *get_text(GtkWidget *widget)
{
    if (GTK_IS_LABEL(widget))
        return gtk_label_get_text(GTK_LABEL(widget));
    if (GTK_IS_INSCRIPTION(widget))
        return gtk_inscription_get_text(GTK_INSCRIPTION(widget));
    return GTK_IS_TEXT(widget) ? gtk_editable_get_text(GTK_EDITABLE(widget)) : NULL;
}

static gboolean shows_text(GtkWidget *widget)
{
    gboolean shows = GTK_IS_LABEL(widget) && *get_text(widget);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !shows;
         child = gtk_widget_get_next_sibling(child))
        shows = gtk_widget_get_mapped(child) && shows_text(child);
    return shows;
}

/* A control that is part of another, as a menu button's toggle is, goes by that one's name. */
static gboolean lacks_name(GtkWidget *widget)
{
    if (!GTK_IS_BUTTON(widget) && !GTK_IS_SWITCH(widget) && !GTK_IS_TEXT(widget) &&
        !GTK_IS_RANGE(widget) && !GTK_IS_CHECK_BUTTON(widget))
        return FALSE;
    if (gtk_widget_get_ancestor(widget, GTK_TYPE_SCROLLBAR) || shows_text(widget))
        return FALSE;
    GtkWidget *const candidates[] = {widget, gtk_widget_get_parent(widget)};
    for (gsize i = 0; i < G_N_ELEMENTS(candidates); i++) {
        GtkAccessible *accessible = GTK_ACCESSIBLE(candidates[i]);
        if (gtk_test_accessible_has_property(accessible, GTK_ACCESSIBLE_PROPERTY_LABEL) ||
            gtk_test_accessible_has_relation(accessible, GTK_ACCESSIBLE_RELATION_LABELLED_BY))
            return FALSE;
    }
    return TRUE;
}

static GSList *seen; /* our own widgets, until they are disposed of */

static void forget(gpointer unused, GObject *widget)
{
    seen = g_slist_remove(seen, widget);
}

static void remember(GtkWidget *widget)
{
    if (!g_str_has_prefix(G_OBJECT_TYPE_NAME(widget), "Cop") || g_slist_find(seen, widget))
        return;
    seen = g_slist_prepend(seen, widget);
    g_object_weak_ref(G_OBJECT(widget), forget, NULL);
}

__attribute__((destructor)) static void name_survivors(void)
{
    for (const GSList *link = seen; link; link = link->next)
        g_printerr("%s outlives its window\n", G_OBJECT_TYPE_NAME(link->data));
}

static void describe(GtkWidget *widget, GString *lines)
{
    if (!gtk_widget_get_mapped(widget))
        return;
    remember(widget);
    graphene_rect_t bounds;
    g_autoptr(JsonObject) object = json_object_new();
    json_object_set_int_member(object, "window", (gint64)locate(widget, &bounds));
    json_object_set_string_member(object, "kind", G_OBJECT_TYPE_NAME(widget));
    json_object_set_string_member(object, "text", get_text(widget));
    json_object_set_string_member(object, "tooltip", gtk_widget_get_tooltip_text(widget));
    json_object_set_int_member(object, "x", (gint64)bounds.origin.x);
    json_object_set_int_member(object, "y", (gint64)bounds.origin.y);
    json_object_set_int_member(object, "width", (gint64)bounds.size.width);
    json_object_set_int_member(object, "height", (gint64)bounds.size.height);
    json_object_set_boolean_member(object, "is_sensitive", gtk_widget_is_sensitive(widget));
    json_object_set_boolean_member(object, "is_focus", gtk_widget_is_focus(widget));
    json_object_set_boolean_member(object, "lacks_name", lacks_name(widget));
    g_autoptr(JsonNode) node = json_node_init_object(json_node_alloc(), object);
    g_autofree char *line = json_to_string(node, FALSE);
    g_string_append_printf(lines, "%s\n", line);
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
        describe(child, lines);
}

/* A hand moves slowly enough for a tooltip to get out of the way, but a test's pointer jumps. */
static gboolean let_clicks_through(GSignalInvocationHint *hint, guint n_values,
                                   const GValue *values, gpointer unused)
{
    GObject *widget = g_value_get_object(values);
    if (g_str_equal(G_OBJECT_TYPE_NAME(widget), "GtkTooltipWindow")) {
        cairo_region_t *nothing = cairo_region_create();
        gdk_surface_set_input_region(gtk_native_get_surface(GTK_NATIVE(widget)), nothing);
        cairo_region_destroy(nothing);
    }
    return TRUE;
}

static void watch_tooltips(void)
{
    static gboolean is_watching;
    if (is_watching)
        return;
    is_watching = TRUE;
    g_signal_add_emission_hook(g_signal_lookup("map", GTK_TYPE_WIDGET), 0, let_clicks_through, NULL,
                               NULL);
}

static gboolean report(gpointer unused)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    GListModel *windows = gtk_window_get_toplevels();
    for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
        g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
        watch_tooltips();
        describe(window, lines);
    }
    g_file_set_contents_full(g_getenv("WINDOW_PROBE"), lines->str, (gssize)lines->len,
                             G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
    return G_SOURCE_CONTINUE;
}

__attribute__((constructor)) static void listen_for_signal(void)
{
    g_unsetenv("LD_PRELOAD");
    g_unix_signal_add(SIGUSR1, report, NULL);
}
