/* Each cluster's mean and spread. A click selects the cluster. */
#pragma once

#include "ui/gtk/views/view.h"

CopView *cop_profiles_view_new(CopSession *session, GActionMap *actions);
