/* The rows or columns as a table that can be sorted, selected from, copied and saved. */
#pragma once

#include "ui/gtk/views/view.h"

CopView *cop_table_view_new(CopSession *session, GActionMap *actions);
