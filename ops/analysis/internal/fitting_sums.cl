/// What window_sums gives, from the sums of all windows, and from the products with the template less
/// `centre`. Those products are summed over the channels already.
/// @internal
/// @types T = u32 i32 f32 f64
/// @sampler all_sums radius=ksize border=replicate
/// @sampler all_squares radius=ksize
/// @table centre type=Fine converts=yes inside=yes
/// @param ksize
OP void fitting_sums(float centred, Sampler all_sums, Sampler all_squares, Table centre, Size ksize,
                     Position p, Fine* products, Fine* sums, Fine* squares) {
    all_sums.inside = all_squares.inside = ALONG_A_ROW;
    *sums = at(all_sums, p.x, p.y);
    *squares = at(all_squares, p.x, p.y);
    *products = (p.channel == 0 ? centred : 0) + at(centre, p.channel) * *sums;
}
