#include "parallel/communicator.h"

static gboolean all_of_one(const CopCommunicator *self, gboolean ok)
{
    return ok;
}

static void gather_nothing(const CopCommunicator *self, void *items, gint64 count, gsize item_size)
{
}

const CopCommunicator *cop_communicator_self(void)
{
    static const CopCommunicator self = {0, 1, all_of_one, gather_nothing};
    return &self;
}

gboolean cop_ranks_agree(CopContext *context, gboolean ok, GError **error)
{
    if (context->ranks_stopped)
        return FALSE;
    ok = ok && cop_context_continue(context, error);
    if (context->communicator->all(context->communicator, ok))
        return TRUE;
    context->ranks_stopped = TRUE;
    if (ok)
        g_set_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED, "another rank stopped");
    return FALSE;
}
