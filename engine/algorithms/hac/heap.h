/* A heap with one entry for each id, whose key can change. */
#pragma once

#include <glib.h>

typedef struct {
    double value;
    guint64 tie; /* orders equal values */
    gint32 id;
} CopHeapEntry;

typedef struct {
    gint32 count;
    CopHeapEntry *entries; /* the least is first */
    gint32 *places;        /* by id, from 1; 0 if it is absent */
} CopHeap;

gboolean cop_heap_init(CopHeap *heap, gint32 ids, GError **error);
void cop_heap_clear(CopHeap *heap);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CopHeap, cop_heap_clear)

/* Adds the entry, or replaces the one with its id. */
void cop_heap_set(CopHeap *heap, CopHeapEntry entry);
void cop_heap_remove(CopHeap *heap, gint32 id);
