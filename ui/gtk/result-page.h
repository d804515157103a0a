/* The selected entry: its heatmap, or that it is busy, or what went wrong and the way out. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

#define COP_TYPE_RESULT_PAGE (cop_result_page_get_type())
G_DECLARE_FINAL_TYPE(CopResultPage, cop_result_page, COP, RESULT_PAGE, AdwBin)

/* Follows `session`, and adds the view's commands and "drop-constant-rows" to `actions`. */
void cop_result_page_bind(CopResultPage *self, CopSession *session, GActionMap *actions);
