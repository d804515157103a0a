#include "ui/gtk/views/toast.h"

#define TOAST_KEY "latest-toast"
#define SECONDS 3

static void forget(AdwToast *toast, GObject *overlay)
{
    if (g_object_get_data(overlay, TOAST_KEY) == toast)
        g_object_set_data(overlay, TOAST_KEY, NULL);
}

void cop_toast(gpointer widget, const char *format, ...)
{
    GtkWidget *overlay = gtk_widget_get_ancestor(widget, ADW_TYPE_TOAST_OVERLAY);
    if (!overlay)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);

    AdwToast *earlier = g_object_get_data(G_OBJECT(overlay), TOAST_KEY);
    if (earlier)
        adw_toast_dismiss(earlier);
    AdwToast *toast = adw_toast_new(markup);
    adw_toast_set_timeout(toast, SECONDS);
    g_object_set_data(G_OBJECT(overlay), TOAST_KEY, toast);
    g_signal_connect_object(toast, "dismissed", G_CALLBACK(forget), overlay, 0);
    adw_toast_overlay_add_toast(ADW_TOAST_OVERLAY(overlay), toast);
}
