#include "ui/gtk/views/notice.h"

#include "app/session/describe.h"
#include "ui/gtk/resources.h"

struct _CopNotice {
    AdwBin parent_instance;
    GtkWidget *spinner;
    GtkLabel *label;
};

G_DEFINE_FINAL_TYPE(CopNotice, cop_notice, ADW_TYPE_BIN)

static void show(CopNotice *self, const char *text, gboolean is_busy)
{
    gtk_label_set_text(self->label, text);
    gtk_widget_set_visible(self->spinner, is_busy);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

void cop_notice_show_busy(CopNotice *self, const char *text)
{
    show(self, text, TRUE);
}

void cop_notice_show_text(CopNotice *self, const char *text)
{
    show(self, text, FALSE);
    g_debug("notice: %s", text);
}

void cop_notice_show_error(CopNotice *self, const GError *error)
{
    g_autofree char *message = cop_describe_message(error->message, NULL);
    cop_notice_show_text(self, message);
}

void cop_notice_hide(CopNotice *self)
{
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void cop_notice_class_init(CopNoticeClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, COP_RESOURCE("ui/notice.ui"));
    gtk_widget_class_bind_template_child(widget_class, CopNotice, spinner);
    gtk_widget_class_bind_template_child(widget_class, CopNotice, label);
}

static void cop_notice_init(CopNotice *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
