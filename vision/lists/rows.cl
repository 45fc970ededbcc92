KERNEL void take_rows(IN(Sample, list), int columns, IN(float, indices), int column, OUT(Sample, taken),
                      OUT(int, stray)) {
    PLACE(columns, COUNT(indices));
    if (x == 0 && y == 0) SET_COUNT(taken, COUNT(indices));
    const float index = AT(indices, column, y), row = index < 0 ? index + COUNT(list) : index;
    if (row >= 0 && row < COUNT(list) && row == floor(row))
        AT(taken, x, y) = AT(list, x, (int)row);
    else if (x == 0)
        APPEND(stray);
}

KERNEL void keep_rows(IN(Sample, list), int columns, IN(float, mask), OUT(Sample, kept), OUT(int, mismatch),
                      local int* parts) {
    const int rows = min(COUNT(list), COUNT(mask));
    int next = 0;
    FOR_OWN_STRETCH(row, rows) next += AT(mask, 0, row) != 0;
    next = count_before(parts, next);
    FOR_OWN_STRETCH(row, rows) {
        if (AT(mask, 0, row) == 0) continue;
        for (int i = 0; i < columns && next < ROOM(kept); ++i) AT(kept, i, next) = AT(list, i, row);
        ++next;
    }
    if (!IS_LAST_ITEM) return;
    SET_COUNT(kept, next);
    if (COUNT(list) != COUNT(mask)) APPEND(mismatch);
}

KERNEL void whole_pairs(IN(Sample, list), OUT(int2, pairs)) {
    PLACE(COUNT(list), 1);
    if (x == 0) SET_COUNT(pairs, COUNT(list));
    AT(pairs, 0, x) = convert_int2_sat((float2)(NUMBER(AT(list, 0, x)), NUMBER(AT(list, 1, x))));
}
