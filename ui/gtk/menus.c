#include "ui/gtk/menus.h"

void cop_menu_append_text(GMenu *menu, const char *text, const char *action, GVariant *target)
{
    g_autoptr(GString) label = g_string_new(text);
    g_string_replace(label, "_", "__", 0);
    g_autoptr(GMenuItem) item = g_menu_item_new(label->str, NULL);
    g_menu_item_set_action_and_target_value(item, action, target);
    g_menu_append_item(menu, item);
}

void cop_menu_button_set_model(GtkMenuButton *button, GMenuModel *model)
{
    gtk_menu_button_set_menu_model(button, model);
    if (model)
        gtk_popover_set_has_arrow(gtk_menu_button_get_popover(button), FALSE);
}
