#include "detection/internal/cascade.hpp"

#ifdef CLOOM_HAS_PUGIXML

#include "base/files.hpp"
#include "base/text.hpp"

#include <pugixml.hpp>

#include <algorithm>
#include <cmath>

namespace cloom::vision {
namespace {

using Element = pugi::xml_node;

/// The largest that OpenCV ships has 3 MB.
constexpr std::size_t longest_cascade = 64U << 20U;
/// A window's sum of squares must fit 31 bits.
constexpr int largest_window = 32768;

class CascadeReader {
public:
    explicit CascadeReader(const std::filesystem::path& path) : name_(path.string()) {
        const std::string text = read_file(path, longest_cascade);
        if (const pugi::xml_parse_result result = document_.load_buffer(text.data(), text.size()); !result)
            reject(fmt::format("its XML is cut short or wrong at byte {}: {}", result.offset,
                               lower_case(result.description())));
    }

    Cascade read() {
        const Element root = required(document_, "opencv_storage").find_child([](Element each) {
            return !each.child("stages").empty();
        });
        if (root.empty()) reject("it has no <stages>");
        root.child("size").empty() ? read_new_format(root) : read_old_format(root);
        if (cascade_.stages.empty()) reject("it has no stage");
        return std::move(cascade_);
    }

private:
    [[noreturn]] void reject(const std::string& reason) const {
        fail("'{}' is not a cascade that cloom reads: {}", name_, reason);
    }

    Element required(Element parent, const char* name) const {
        if (parent.child(name).empty()) reject(fmt::format("<{}> is missing", name));
        return parent.child(name);
    }

    /// With a `count` of 0, there may be any number of them.
    std::vector<double> numbers_in(Element element, std::size_t count = 0) const {
        std::string text;
        // A comment may part the numbers.
        for (const Element part : element.children()) text += std::string(part.value()) + " ";
        std::ranges::replace_if(text, [](char c) { return is_blank(c) || c == '\n'; }, ' ');
        std::vector<double> numbers;
        for (const std::string& word : split(text, ' ')) {
            const std::optional<double> number = parse_number(word);
            if (const bool fits = number && std::abs(*number) <= 0x1p32; !fits)
                reject(fmt::format("<{}> at byte {} holds '{:.40}'", element.name(), element.offset_debug(),
                                   word));
            numbers.push_back(number.value_or(0));
        }
        if (count != 0 && numbers.size() != count)
            reject(fmt::format("<{}> at byte {} has {} numbers, and not {}", element.name(),
                               element.offset_debug(), numbers.size(), count));
        return numbers;
    }

    double number_in(Element parent, const char* name) const {
        return numbers_in(required(parent, name), 1).front();
    }

    int index_from(double number, double least, double most, const char* what) const {
        if (number < least || number > most)
            reject(fmt::format("{} is {}, and must lie from {} to {}", what, number, least, most));
        return static_cast<int>(number);
    }

    void set_window(double width, double height) {
        cascade_.window = {index_from(width, 3, 1024, "the window's width"),
                           index_from(height, 3, 1024, "the window's height")};
        index_from(width * height, 9, largest_window, "the window's area");
    }

    Cascade::Rectangle rectangle_in(Element element, bool is_tilted) const {
        const std::vector<double> numbers = numbers_in(element, cascade_.is_lbp ? 4 : 5);
        const auto whole = [&](int i) {
            return index_from(numbers[i], 0, 1024, "a rectangle's place or size");
        };
        const Cascade::Rectangle r{whole(0), whole(1), whole(2), whole(3),
                                   static_cast<float>(numbers.back())};
        const int cells = cascade_.is_lbp ? 3 : 1;
        if (r.x + cells * r.width > cascade_.window.width ||
            r.y + cells * r.height + (is_tilted ? r.width : 0) > cascade_.window.height ||
            (is_tilted && r.x < r.height))
            reject(fmt::format("the rectangle at byte {} leaves the window", element.offset_debug()));
        return r;
    }

    /// A node with nothing but its feature.
    Cascade::Node feature_in(Element element) const {
        if (cascade_.is_lbp) return {{rectangle_in(required(element, "rect"), false)}};
        Cascade::Node node{{}, !element.child("tilted").empty() && number_in(element, "tilted") != 0};
        for (const Element each : required(element, "rects").children("_"))
            node.rectangles.push_back(rectangle_in(each, node.is_tilted));
        index_from(static_cast<double>(node.rectangles.size()), 1, 3, "a feature's number of rectangles");
        return node;
    }

    /// A branch leads to a later node, so a walk through the tree ends.
    int later_node(double index, const Cascade::Tree& so_far, std::size_t count) const {
        return index_from(index, static_cast<double>(so_far.size()) + 1, static_cast<double>(count) - 1,
                          "a tree's next node");
    }

    Cascade::Tree new_tree_in(Element element, const std::vector<Cascade::Node>& features) const {
        const std::vector<double> all = numbers_in(required(element, "internalNodes")),
                                  leaves = numbers_in(required(element, "leafValues"));
        const std::size_t length = cascade_.is_lbp ? 11 : 4;
        if (all.size() % length != 0)
            reject(fmt::format("the tree at byte {} has a node that is cut short", element.offset_debug()));
        Cascade::Tree tree;
        for (std::span<const double> numbers = all; !numbers.empty(); numbers = numbers.subspan(length)) {
            Cascade::Node node = features[index_from(numbers[2], 0, static_cast<double>(features.size()) - 1,
                                                     "a node's feature")];
            node.threshold = static_cast<float>(numbers[3]);
            for (std::size_t i = 0; i < 8 && cascade_.is_lbp; ++i)
                node.patterns[i] = static_cast<std::uint32_t>(std::llrint(numbers[3 + i]));
            for (const int side : {0, 1}) {
                if (numbers[side] > 0)
                    node.next[side] = later_node(numbers[side], tree, all.size() / length);
                else
                    node.votes[side] = leaves[index_from(
                        -numbers[side], 0, static_cast<double>(leaves.size()) - 1, "a node's leaf")];
            }
            tree.push_back(std::move(node));
        }
        return tree;
    }

    void read_new_format(Element root) {
        const std::string_view kind = trim(required(root, "featureType").child_value());
        if (kind != "HAAR" && kind != "LBP")
            reject(fmt::format("its features are {:.40}, and not HAAR or LBP", kind));
        cascade_.is_lbp = kind == "LBP";
        set_window(number_in(root, "width"), number_in(root, "height"));
        std::vector<Cascade::Node> features;
        for (const Element each : required(root, "features").children("_"))
            features.push_back(feature_in(each));
        for (const Element stage : root.child("stages").children("_")) {
            cascade_.stages.push_back({number_in(stage, "stageThreshold"), {}});
            for (const Element tree : required(stage, "weakClassifiers").children("_"))
                cascade_.stages.back().trees.push_back(new_tree_in(tree, features));
        }
    }

    Cascade::Tree old_tree_in(Element element) const {
        const auto nodes = element.children("_");
        const auto count = static_cast<std::size_t>(std::distance(nodes.begin(), nodes.end()));
        Cascade::Tree tree;
        for (const Element each : nodes) {
            Cascade::Node node = feature_in(required(each, "feature"));
            node.threshold = static_cast<float>(number_in(each, "threshold"));
            for (const int side : {0, 1}) {
                if (const char* branch = side == 0 ? "left_node" : "right_node"; !each.child(branch).empty())
                    node.next[side] = later_node(number_in(each, branch), tree, count);
                else
                    node.votes[side] = number_in(each, side == 0 ? "left_val" : "right_val");
            }
            tree.push_back(std::move(node));
        }
        return tree;
    }

    /// That of OpenCV 1, in which each node holds its own feature.
    void read_old_format(Element root) {
        const std::vector<double> size = numbers_in(root.child("size"), 2);
        set_window(size[0], size[1]);
        for (const Element stage : root.child("stages").children("_")) {
            cascade_.stages.push_back({number_in(stage, "stage_threshold"), {}});
            for (const Element tree : required(stage, "trees").children("_"))
                cascade_.stages.back().trees.push_back(old_tree_in(tree));
        }
    }

    std::string name_;
    pugi::xml_document document_;
    Cascade cascade_;
};

}  // namespace

Cascade read_cascade(const std::filesystem::path& path) {
    return CascadeReader(path).read();
}

}  // namespace cloom::vision

#else

cloom::vision::Cascade cloom::vision::read_cascade(const std::filesystem::path& /*path*/) {
    refuse(
        "this cloom was built without pugixml, so it reads no cascade; install libpugixml-dev and build "
        "again");
}

#endif
