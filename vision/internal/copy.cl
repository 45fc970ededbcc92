// Copies a rectangle of words. Each corner is a word of a row, and a row.
KERNEL void copy_words(IN(uint4, source), int2 from, int2 words, int2 to, OUT(uint4, target)) {
    PLACE(words.x, words.y);
    AT(target, to.x + x, to.y + y) = AT(source, from.x + x, from.y + y);
}
