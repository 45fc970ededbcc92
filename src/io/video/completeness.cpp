#include "io/video/completeness.hpp"

#include "io/files.hpp"
#include "io/formats.hpp"

#include <fstream>

namespace cloom::detail::io {
namespace {

class Container {
public:
    explicit Container(const std::filesystem::path& path)
        : file_(path, std::ios::binary), size_(std::filesystem::file_size(path)) {}

    /// MP4 and QuickTime. Phones append data that is no box, so only the boxes of the film count.
    bool cuts_a_box() {
        for (std::uint64_t start = 0, length = 0; start < size_; start += length) {
            const std::string head = bytes(start, 16);
            length = number_in(head.substr(0, 4), std::endian::big);
            if (length == 1) length = number_in(part_of(head, 8), std::endian::big);
            const std::string_view type = part_of(head, 4, 4);
            if (length > size_ - start) return type == "mdat" || type == "moov" || type == "moof";
            if (length < 8) break;
        }
        return false;
    }

    /// Matroska has a header and a segment. A live stream gives a length of all ones, which says nothing.
    bool cuts_the_segment() {
        std::uint64_t end = 0;
        for (int element = 0; element < 2; ++element) {
            const std::string head = bytes(end + 4, 8);
            if (head.empty() || head[0] == 0) return head.empty();
            const int digits = std::countl_zero(static_cast<unsigned char>(head[0])) + 1;
            const std::uint64_t all_ones = (std::uint64_t{1} << 7 * digits) - 1;
            const std::uint64_t length = number_in(head.substr(0, digits), std::endian::big) & all_ones;
            if (length == all_ones) return false;
            end += 4 + digits + length;
        }
        return end > size_;
    }

    /// AVI. One that was written to a pipe gives the largest length.
    bool cuts_a_chunk() {
        std::uint64_t end = 0;
        for (std::string head; (head = bytes(end + end % 2, 8)).starts_with("RIFF");) {
            const std::uint64_t length = number_in(part_of(head, 4), std::endian::little);
            if (length == UINT32_MAX) return false;
            end += end % 2 + 8 + length;
        }
        return end > size_;
    }

    bool cuts_a_packet(std::uint64_t packet_length) const { return size_ % packet_length != 0; }

private:
    std::string bytes(std::uint64_t start, std::size_t count) {
        std::string read(count, '\0');
        file_.clear();
        file_.seekg(static_cast<std::streamoff>(start))
            .read(read.data(), static_cast<std::streamsize>(count));
        return read.substr(0, static_cast<std::size_t>(file_.gcount()));
    }

    std::ifstream file_;
    std::uint64_t size_;
};

}  // namespace

bool is_cut_short(const std::filesystem::path& path) {
    const std::string start = start_of_file(path);
    if (bool is_whole = true; start.starts_with("GIF8")) {
        frames_in_gif(read_file(path, longest_file), &is_whole);
        return !is_whole;
    }
    Container container(path);
    if (start.starts_with("\x1a\x45\xdf\xa3")) return container.cuts_the_segment();
    if (start.starts_with("RIFF")) return container.cuts_a_chunk();
    if (const std::size_t length = transport_packet_length(start); length > 0)
        return container.cuts_a_packet(length);
    return container.cuts_a_box();
}

}  // namespace cloom::detail::io
