// dma-bufs, through Arm's, Khronos's or Qualcomm's extension.
#include "base/files.hpp"
#include "base/shape.hpp"
#include "interop/planes.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <linux/dma-buf.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace cloom::external {
namespace {

class DmaBuf {
public:
    DmaBuf(int descriptor, const std::vector<Plane>& planes, bool is_written)
        : descriptor_(descriptor), is_written_(is_written), used_(end_of(planes)) {
        const off_t size = lseek(descriptor, 0, SEEK_END);
        if (size < 0 || fstat(descriptor, &file_) != 0)
            refuse("{} is not the descriptor of a dma-buf: {}", descriptor, system_reason());
        bytes_ = static_cast<std::size_t>(size);
        if (used_ > bytes_) refuse("the planes end at byte {}, but the dma-buf has {}", used_, bytes_);
        // Arm's driver would import it all the same, and then drop the writes.
        if (is_written && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY)
            refuse("the dma-buf was opened for reading alone");
    }

    Resource resource() const { return {"dma-buf", nullptr, file_.st_ino}; }

    std::optional<Allocation> shared_with(const Importer& device) const {
        return device.try_to_share("this dma-buf",
                                   "cl_arm_import_memory_dma_buf, cl_khr_external_memory_dma_buf, or "
                                   "cl_qcom_ion_host_ptr and room for its padding",
                                   [&] { return share(device); });
    }

    /// Maps it for the CPU, for as long as the result lives.
    std::shared_ptr<void> opened() const {
        const auto synchronise = [*this](std::uint64_t moment) {
            dma_buf_sync request{moment | (is_written_ ? DMA_BUF_SYNC_RW : DMA_BUF_SYNC_READ)};
            // Shared memory of any other kind has no such call, and needs none.
            ioctl(descriptor_, DMA_BUF_IOCTL_SYNC, &request);
        };
        const std::shared_ptr<void> mapping = mapped();
        synchronise(DMA_BUF_SYNC_START);
        return {mapping.get(), [mapping, synchronise](void*) { synchronise(DMA_BUF_SYNC_END); }};
    }

private:
    std::shared_ptr<void> mapped() const {
        void* const start = mmap(nullptr, bytes_, is_written_ ? PROT_READ | PROT_WRITE : PROT_READ,
                                 MAP_SHARED, descriptor_, 0);
        if (start == MAP_FAILED) fail("cannot map the dma-buf: {}", system_reason());
        return {start, [bytes = bytes_](void* mapping) { munmap(mapping, bytes); }};
    }

    std::optional<Allocation> share(const Importer& device) const {
        constexpr cl_uint arm_dma_buf = 0x40B4, khronos_dma_buf = 0x2067, qualcomm_ion = 0x40A8;
        // The bytes between the planes must stay, which a buffer that is only written does not promise.
        const cl_mem_flags access = is_written_ ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY;
        if (int own = descriptor_; device.has("cl_arm_import_memory_dma_buf"))
            return {{by_arm(device, arm_dma_buf, &own, access, bytes_)}};
        if (device.has("cl_khr_external_memory_dma_buf")) {
            const runtime::Handover handover = device.handover("ExternalMemObjectsKHR");
            const int own = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
            return {{device.buffer_on_descriptor(khronos_dma_buf, own, access, bytes_), {}, handover}};
        }
        if (!device.has("cl_qcom_ion_host_ptr") || used_ + qualcomm_padding(device) > bytes_)
            return std::nullopt;
        const std::shared_ptr<void> mapping = mapped();
        // The address must start one of the device's pages. Newer drivers do without it.
        const bool is_aligned =
            reinterpret_cast<std::uintptr_t>(mapping.get()) % qualcomm_page_size(device) == 0;
        struct {
            cl_uint type, policy;
            int descriptor;
            void* start;
        } description{qualcomm_ion, qualcomm_policy(device.options.is_cached), descriptor_,
                      is_aligned ? mapping.get() : nullptr};
        return {{by_qualcomm(device, &description, access, used_), mapping}};
    }

    int descriptor_;
    bool is_written_;
    std::size_t used_, bytes_ = 0;
    struct stat file_{};
};

}  // namespace

std::vector<Image> import_dma_buf(int descriptor, const std::vector<Plane>& planes, const Options& options) {
    const Importer device(options);
    const DmaBuf buffer(descriptor, planes, false);
    if (planes.empty()) return {};
    const auto allocation = buffer.shared_with(device);
    if (!allocation) return copies_of(device, buffer.opened().get(), planes);
    std::vector<Image> images = images_in(device, *allocation, planes);
    for (const Image& image : images) note_reader(buffer.resource(), image);
    return images;
}

void write_dma_buf(const std::vector<Image>& images, int descriptor, const std::vector<Plane>& planes,
                   const Options& options) {
    const DmaBuf buffer(descriptor, planes, true);
    if (images.size() != planes.size())
        refuse("there are {} images for {} planes", images.size(), planes.size());
    for (std::size_t i = 0; i < planes.size(); ++i) {
        exec::check_fits(images[i], {planes[i].type, planes[i].shape});
        if (images[i].device() != images[0].device()) refuse("the images lie on several devices");
    }
    if (planes.empty()) return;
    const Importer device({images[0].device(), options.allow_copy, options.owner, options.is_cached});
    std::vector<Image> sources = images;
    if (settle_readers(buffer.resource())) {
        for (Image& source : sources) source = exec::copy_of(source);
        evaluate(sources, {.wait = false});
    }
    if (const auto allocation = buffer.shared_with(device)) {
        for (std::size_t i = 0; i < planes.size(); ++i)
            exec::write_into(sources[i], plane_in(device, *allocation, planes[i], true));
        return device.context.finish();
    }
    const std::shared_ptr<void> start = buffer.opened();
    for (std::size_t i = 0; i < planes.size(); ++i)
        sources[i].read({static_cast<char*>(start.get()) + planes[i].offset, planes[i].type, planes[i].shape,
                         planes[i].row_stride});
}

}  // namespace cloom::external

#else

std::vector<cloom::Image> cloom::external::import_dma_buf(int, const std::vector<Plane>&, const Options&) {
    refuse("only Linux and Android have dma-bufs");
}

void cloom::external::write_dma_buf(const std::vector<Image>&, int, const std::vector<Plane>&,
                                    const Options&) {
    refuse("only Linux and Android have dma-bufs");
}

#endif
