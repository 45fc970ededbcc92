// PoCL compiles three copies of a kernel, and of every function that asks which work-item runs it. So where a
// work-group is one work-item, the kernel only asks, and hands the answers to a function that stays out of
// line. That function has a parameter `work_item`, which hides the array of that name, and these macros read
// it.

#define OUTLINED static __attribute__((noinline)) WIDEST_VECTORS

#define ALL_AXES(query) query(0), query(1), query(2)

#define THIS_WORK_ITEM {ALL_AXES(get_global_id), ALL_AXES(get_group_id), ALL_AXES(get_num_groups)}

constant int work_item[9] = {0};

#define IS_OUTLINED (sizeof work_item == sizeof(int*))

#define get_global_id(axis) (IS_OUTLINED ? (size_t)work_item[axis] : get_global_id(axis))

#define get_group_id(axis) (IS_OUTLINED ? (size_t)work_item[3 + (axis)] : get_group_id(axis))

#define get_num_groups(axis) (IS_OUTLINED ? (size_t)work_item[6 + (axis)] : get_num_groups(axis))

#define get_local_id(axis) (IS_OUTLINED ? (size_t)0 : get_local_id(axis))

#define get_local_size(axis) (IS_OUTLINED ? (size_t)1 : get_local_size(axis))

#define barrier(flags) (IS_OUTLINED ? (void)0 : barrier(flags))
