/* The views of `selectivity`, `join`, `dbscan` and `dimension`. */
#pragma once

#include "ui/gtk/views/view.h"

CopView *cop_selectivity_view_new(CopSession *session, GActionMap *actions);
CopView *cop_neighbours_view_new(CopSession *session, GActionMap *actions);
CopView *cop_methods_view_new(CopSession *session, GActionMap *actions);
CopView *cop_dimension_view_new(CopSession *session, GActionMap *actions);
