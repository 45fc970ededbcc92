KERNEL void to_f32(IN(Sample, list), int columns, OUT(float, floats)) {
    PLACE(columns, COUNT(list));
    if (x == 0 && y == 0) SET_COUNT(floats, COUNT(list));
    AT(floats, x, y) = NUMBER(AT(list, x, y));
}

// Each image takes the rows that name it, without that last column.
KERNEL void take_own_rows(IN(Sample, list), int columns, int batch, OUT(Sample, own), OUT(int, stray),
                          local int* parts) {
    const int image = get_global_id(2), rows = COUNT(list);
    int next = 0;
    FOR_OWN_STRETCH(row, rows) {
        const float named = NUMBER(AT(list, columns, row));
        next += named == image;
        if (image == 0 && !(named >= 0 && named < batch && named == (int)named)) APPEND(stray);
    }
    next = count_before(parts, next);
    FOR_OWN_STRETCH(row, rows) {
        if (NUMBER(AT(list, columns, row)) != image) continue;
        for (int i = 0; i < columns && next < ROOM(own); ++i) AT(own, i, next) = AT(list, i, row);
        ++next;
    }
    if (IS_LAST_ITEM) SET_COUNT(own, next);
}
