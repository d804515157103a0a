#include "ui/gtk/views/view.h"

G_DEFINE_INTERFACE(CopView, cop_view, GTK_TYPE_WIDGET)

static void cop_view_default_init(CopViewInterface *interface)
{
}

void cop_view_set_entry(CopView *self, CopEntry *entry)
{
    COP_VIEW_GET_IFACE(self)->set_entry(self, entry);
}

CopFigureRequest *cop_view_dup_figure(CopView *self)
{
    return COP_VIEW_GET_IFACE(self)->dup_figure(self);
}
