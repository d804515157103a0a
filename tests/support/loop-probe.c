/* Preloaded into the window by its benchmarks. After each turn of the main loop it writes to
 * standard error when the turn ended and how long it took, both in microseconds. */
#include <glib.h>
#include <stdio.h>

static int timed_poll(GPollFD *descriptors, guint count, int timeout)
{
    static gint64 woke;
    if (woke > 0)
        fprintf(stderr, "turn: %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n", g_get_real_time(),
                g_get_monotonic_time() - woke);
    int ready = g_poll(descriptors, count, timeout);
    woke = g_get_monotonic_time();
    return ready;
}

__attribute__((constructor)) static void install(void)
{
    g_main_context_set_poll_func(g_main_context_default(), timed_poll);
}
