/* The running job's phase, progress and time left, with Cancel. */
#pragma once

#include "app/session/session.h"
#include <adwaita.h>

#define COP_TYPE_JOB_BAR (cop_job_bar_get_type())
G_DECLARE_FINAL_TYPE(CopJobBar, cop_job_bar, COP, JOB_BAR, AdwBin)

/* Follows `session`, and adds "cancel" to `actions`. */
void cop_job_bar_bind(CopJobBar *self, CopSession *session, GActionMap *actions);
