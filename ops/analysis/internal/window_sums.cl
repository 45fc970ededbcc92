// A row of bytes adds up exactly in an int.
#if T_IS_FLOAT
typedef Fine Row;
#else
typedef int Row;
#endif

/// For each place of a template: the sums of the samples under it times its own, of them alone, and of their
/// squares.
/// @internal
/// @types T = u8 f16 f32
/// @size src-templ+1
/// @sampler src radius=templ border=replicate
/// @param channels fixed=yes
OP void window_sums(Sampler src, Table templ, int channels, Position p, Fine* products, Fine* sums,
                    Fine* squares) {
    for (int y = 0; y < templ.height; ++y) {
        Row product = 0, sum = 0, square = 0;
        for (int x = 0; x < templ.width / channels; ++x) {
            const Row sample = at(src, p.x + x, p.y + y);
            product += sample * at(templ, x * channels + p.channel, y);
            sum += sample;
            square += sample * sample;
        }
        *products += product;
        *sums += sum;
        *squares += square;
    }
}
