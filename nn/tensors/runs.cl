// One kernel serves both kinds of device. A GPU's work-item takes one sample of an array, and a CPU's takes
// `each` runs of up to RUN samples of a row, in loops that LLVM vectorises.

// Declares the row y, and the `first` column and the `count` of each run.
#define FOR_OWN_RUNS(size, each)                                                             \
    for (int runs_ = (size.x - 1) / RUN + 1, at_ = get_global_id(0) * (RUN == 1 ? 1 : each), \
             left_ = min(RUN == 1 ? 1 : each, runs_ * size.y - at_), y, first, count;        \
         left_ > 0 && (y = (uint)at_ / runs_, first = (at_ - y * runs_) * RUN,               \
                      count = RUN == 1 ? 1 : min(RUN, size.x - first), true);                \
         ++at_, --left_)

#if RUN == 1
#define FOR_RUN(i) for (int i = 0; i < 1; ++i)
#else
#define FOR_RUN(i) IN_LANES(16) for (int i = 0; i < count; ++i)
#endif
