#pragma once

#include <gio/gio.h>

static inline void cop_action_set_enabled(GActionMap *actions, const char *name, gboolean enabled)
{
    g_simple_action_set_enabled(G_SIMPLE_ACTION(g_action_map_lookup_action(actions, name)),
                                enabled);
}

/* Returns a group that calls `callback`, with `self` first, for a signal of its target to come. */
static inline GSignalGroup *cop_signal_group_new(GType type, const char *signal, GCallback callback,
                                                 gpointer self)
{
    /* A type has no signals until its class is made. */
    g_type_class_unref(g_type_class_ref(type));
    GSignalGroup *group = g_signal_group_new(type);
    g_signal_group_connect_swapped(group, signal, callback, self);
    return group;
}
