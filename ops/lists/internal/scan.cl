// A work-group goes through a list in order if each work-item takes one stretch of it.
#define FOR_OWN_STRETCH(i, count)                                                        \
    for (int each_ = ((count) + (int)get_local_size(0) - 1) / (int)get_local_size(0),    \
             i = min(each_ * (int)get_local_id(0), count), end_ = min(i + each_, count); \
         i < end_; ++i)

#define IS_LAST_ITEM (get_local_id(0) + 1 == get_local_size(0))

// The sum of `own` over the earlier work-items of the group.
INLINE int count_before(local int* parts, int own) {
    parts[get_local_id(0)] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    int sum = 0;
    for (int i = 0; i < get_local_id(0); ++i) sum += parts[i];
    return sum;
}
