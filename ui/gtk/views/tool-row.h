/* A view's tools, side by side, and on more lines where the view is narrow. A label stays with the
 * tool that it names. Any child is a tool. */
#pragma once

#include <gtk/gtk.h>

#define COP_TYPE_TOOL_ROW (cop_tool_row_get_type())
G_DECLARE_FINAL_TYPE(CopToolRow, cop_tool_row, COP, TOOL_ROW, GtkWidget)
