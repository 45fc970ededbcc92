#pragma once

#include "interop/importer.hpp"

// What dma-bufs and Android's hardware buffers share: planes in one allocation, and Arm's and Qualcomm's ways
// to import that.
namespace cloom::external {

/// One allocation, as the driver has taken it.
struct Allocation {
    runtime::Owned<cl_mem> memory;
    /// What must outlive it, beside the caller's owner.
    Owner backing = {};
    runtime::Handover handover = {};
};

runtime::Owned<cl_mem> by_arm(const Importer& device, std::intptr_t type, void* memory, cl_mem_flags access,
                              std::size_t bytes);

/// `description` starts with the type of the allocation and with `qualcomm_policy`.
runtime::Owned<cl_mem> by_qualcomm(const Importer& device, void* description, cl_mem_flags access,
                                   std::size_t bytes);

/// It must say how the memory was allocated, or the GPU sees stale pixels.
inline cl_uint qualcomm_policy(bool is_cached) {
    return is_cached ? 0x40A5 : 0x40A4;
}

/// Adreno may read so many bytes past a buffer's end.
std::size_t qualcomm_padding(const Importer& device);
std::size_t qualcomm_page_size(const Importer& device);

/// The byte at which the last of the planes ends.
std::size_t end_of(const std::vector<Plane>& planes);

exec::Foreign plane_in(const Importer& device, const Allocation& allocation, const Plane& plane,
                       bool is_written);
std::vector<Image> images_in(const Importer& device, const Allocation& allocation,
                             const std::vector<Plane>& planes);
std::vector<Image> copies_of(const Importer& device, const void* start, const std::vector<Plane>& planes);

}  // namespace cloom::external
