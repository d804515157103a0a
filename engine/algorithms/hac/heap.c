#include "algorithms/hac/heap.h"

#include "core/memory.h"

/* Four children to a node halve the depth, and so the cache misses. */
#define ARITY 4

gboolean cop_heap_init(CopHeap *heap, gint32 ids, GError **error)
{
    *heap = (CopHeap){0, cop_new(CopHeapEntry, ids, error), cop_new(gint32, ids, error)};
    return heap->entries != NULL && heap->places != NULL;
}

void cop_heap_clear(CopHeap *heap)
{
    g_free(heap->entries);
    g_free(heap->places);
}

static inline gboolean precedes(const CopHeapEntry *a, const CopHeapEntry *b)
{
    return G_LIKELY(a->value != b->value) ? a->value < b->value : a->tie < b->tie;
}

static inline void put(CopHeap *heap, gint64 place, CopHeapEntry entry)
{
    heap->entries[place] = entry;
    heap->places[entry.id] = (gint32)place + 1;
}

static void sift(CopHeap *heap, gint64 place, CopHeapEntry entry)
{
    const CopHeapEntry *entries = heap->entries;
    while (place > 0 && precedes(&entry, &entries[(place - 1) / ARITY])) {
        put(heap, place, entries[(place - 1) / ARITY]);
        place = (place - 1) / ARITY;
    }
    for (gint64 first = place * ARITY + 1; first < heap->count; first = place * ARITY + 1) {
        gint64 least = first;
        for (gint64 child = first + 1; child < MIN(first + ARITY, heap->count); child++)
            least = precedes(&entries[child], &entries[least]) ? child : least;
        if (!precedes(&entries[least], &entry))
            break;
        put(heap, place, entries[least]);
        place = least;
    }
    put(heap, place, entry);
}

void cop_heap_set(CopHeap *heap, CopHeapEntry entry)
{
    gint32 place = heap->places[entry.id];
    sift(heap, place > 0 ? place - 1 : heap->count++, entry);
}

void cop_heap_remove(CopHeap *heap, gint32 id)
{
    gint32 place = heap->places[id];
    if (place == 0)
        return;
    heap->places[id] = 0;
    if (place - 1 < --heap->count)
        sift(heap, place - 1, heap->entries[heap->count]);
}
