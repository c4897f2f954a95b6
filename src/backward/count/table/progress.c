#include "backward/count/table/progress.h"

#include "base/minmax.h"

efil_status efil_side_add_table(efil_table_side *end, const efil_table_shape *shape, efil_peers *peers,
                                efil_job *job) {
    void **tables = efil_resize(job, end->tables, end->table_count + 1, sizeof *tables);
    if (tables) end->tables = tables;
    void *table = tables ? efil_alloc(job, efil_table_lines_held(shape), shape->pitch) : NULL;
    if (table) tables[end->table_count++] = table;
    efil_totals failures = {.sum = !table};
    EFIL_TRY(efil_peers_agree(peers, NULL, &failures));
    return failures.sum ? efil_never_ok(efil_peers_agree(peers, job, NULL)) : EFIL_OK;
}

void efil_side_drop_tables(efil_table_side *end, efil_job *job) {
    while (end->table_count) efil_release(job, end->tables[--end->table_count]);
}

static efil_span tile_row(const efil_table_shape *shape, const void *table, size_t line) {
    size_t size = efil_min(shape->lines - line, (size_t)EFIL_TILE_LINES) * shape->pitch;
    return (efil_span){(const char *)table + efil_table_offset(shape, line), size, false};
}

static void write_span(const void *context, efil_snapshot *snapshot) {
    const efil_span *span = context;
    efil_snapshot_put(snapshot, span->data, span->size);
}

static void write_table(const efil_table_shape *shape, const void *table, efil_snapshot *snapshot) {
    for (size_t line = 0; line < shape->lines; line += EFIL_TILE_LINES) {
        efil_span row = tile_row(shape, table, line);
        efil_snapshot_put_share(snapshot, efil_table_holder(shape, line), write_span, &row);
    }
}

static efil_status restore_table(const efil_table_shape *shape, void *table, efil_snapshot *snapshot) {
    for (size_t line = 0; line < shape->lines; line += EFIL_TILE_LINES) {
        efil_span row = tile_row(shape, table, line);
        EFIL_TRY(
            efil_snapshot_get_share(snapshot, efil_table_holder(shape, line), (void *)row.data, row.size));
    }
    return EFIL_OK;
}

typedef struct saved_sweep {
    const efil_table_progress *at;
    const efil_table_pass *pass;
    const efil_table_shape *shape;
} saved_sweep;

static void write_snapshot(const void *context, efil_snapshot *snapshot) {
    const saved_sweep *saved = context;
    const efil_table_progress *at = saved->at;
    efil_snapshot_put_size(snapshot, saved->pass->prime);
    efil_snapshot_put_size(snapshot, saved->pass->bytes);
    efil_natural_save(&saved->pass->count, snapshot);
    efil_natural_save(&saved->pass->product, snapshot);
    efil_snapshot_put_size(snapshot, at->under_way);
    efil_snapshot_put_size(snapshot, at->items_done);
    efil_snapshot_put_size(snapshot, at->steps_done);
    efil_snapshot_put(snapshot, &at->next_top, sizeof at->next_top);
    efil_natural_save(&at->total, snapshot);
    for (const efil_table_side *end = at->ends; end < at->ends + 2; end++) {
        efil_snapshot_put_size(snapshot, end->layer);
        efil_snapshot_put(snapshot, &end->top, sizeof end->top);
        efil_snapshot_put_size(snapshot, end->table_count);
        for (size_t i = 0; i < end->table_count; i++) write_table(saved->shape, end->tables[i], snapshot);
    }
}

efil_status efil_table_progress_save(const efil_table_progress *at, const efil_table_pass *pass,
                                     const efil_table_shape *shape, efil_snapshot *snapshot) {
    return efil_snapshot_save(snapshot, EFIL_SNAPSHOT_OF_TABLES, write_snapshot,
                              &(saved_sweep){at, pass, shape});
}

static efil_status restore_side(efil_table_side *end, const efil_table_shape *shape,
                                const efil_lattice *lattice, efil_snapshot *snapshot) {
    size_t tables;
    EFIL_TRY(efil_snapshot_get_size(snapshot, efil_lattice_layers(lattice) - 1, &end->layer));
    EFIL_TRY(efil_snapshot_get(snapshot, &end->top, sizeof end->top));
    EFIL_TRY(efil_snapshot_get_size(snapshot, efil_most_limbs(lattice), &tables));
    for (size_t i = 0; i < tables; i++) {
        EFIL_TRY(efil_side_add_table(end, shape, snapshot->peers, snapshot->job));
        EFIL_TRY(restore_table(shape, end->tables[i], snapshot));
    }
    return EFIL_OK;
}

efil_status efil_table_progress_restore(efil_table_progress *at, const efil_table_shape *shape,
                                        const efil_lattice *lattice, efil_snapshot *snapshot) {
    size_t under_way, items;
    EFIL_TRY(efil_snapshot_get_size(snapshot, EFIL_SQUARING, &under_way));
    EFIL_TRY(efil_snapshot_get_size(snapshot, SIZE_MAX, &items));
    at->under_way = (efil_table_stage)under_way;
    at->items_done = items;
    EFIL_TRY(efil_snapshot_get_size(snapshot, lattice->height, &at->steps_done));
    EFIL_TRY(efil_snapshot_get(snapshot, &at->next_top, sizeof at->next_top));
    EFIL_TRY(efil_natural_restore(&at->total, lattice, snapshot));
    for (int i = 0; i < 2; i++) EFIL_TRY(restore_side(&at->ends[i], shape, lattice, snapshot));
    return efil_snapshot_end_reading(snapshot);
}
