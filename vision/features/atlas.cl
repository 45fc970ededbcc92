// Copies one level of a pyramid into the atlas, from the row `top` on.
KERNEL void place_level(IN(uint4, level), int2 words, int top, OUT(uint4, atlas)) {
    PLACE(words.x, words.y);
    AT(atlas, x, top + y) = AT(level, x, y);
}
