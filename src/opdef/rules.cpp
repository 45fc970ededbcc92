#include "opdef/rules.hpp"

#include <algorithm>
#include <array>

namespace cloom::opdef {
namespace {

/// The lines that change how results are combined or laid out.
void check_results(const Definition& op, std::string_view place) {
    const SourceFile file = op.source_file();
    const std::array has_line{op.reduces(), op.scans(), !op.planar.empty(), !op.repeats.empty()};
    if (std::ranges::count(has_line, true) > 1)
        file.refuse(place, "an operator may have only one of @reduce, @scan, @planar and @repeats");
    if (op.scans() && (op.has(Role::window) || op.keeps_alpha))
        file.refuse(place, "a scan takes no Window and no '@alpha keep'; make that an operator of its own");
    if (!op.repeats.empty() && (op.has(Role::point) || op.has(Role::window) || !op.has(Role::position)))
        file.refuse(place,
                    "@repeats needs an operator that takes a Position, and reads only tables and samplers");
}

}  // namespace

void check_whole(const Definition& op, const Outline& outline) {
    const SourceFile file = op.source_file();
    const std::string_view place = outline.functions.front().head.name;
    for (const std::string_view directive : outline.other_files) {
        if (!op.composite) file.refuse(directive, "an operator is one file, so it takes no #{}", directive);
    }
    if (op.results.empty())
        file.refuse(place, "{} has no result: return one, or take pointers to several", op.name);
    for (const int result : op.results) {
        if ((op.slots[result].reduction != Reduction::none) != op.reduces())
            file.refuse(place, "either every result has a @reduce line or none has");
    }
    for (const Declaration& argument : outline.functions.front().arguments) {
        const auto mentions = static_cast<std::size_t>(std::ranges::count(outline.words, argument.name));
        if (argument.pointer && mentions <= outline.functions.size())
            file.refuse(argument.name, "the result '{}' is never written", argument.name);
    }
    if (op.reduces() && (op.has(Role::window) || op.has(Role::sampler))) {
        file.refuse(place,
                    "a reduction takes single samples; make the Window or Sampler an operator of its own");
    }
    check_results(op, place);
    const bool follows_an_image = op.has(Role::point) || op.has(Role::window);
    if (follows_an_image && !op.size.empty()) file.refuse(place, "with @size, read images through a Sampler");
    if (!op.composite && !follows_an_image && !op.has(Role::sampler) && op.size.empty()) {
        file.refuse(place, "{} reads no image, so it needs a line such as '/// @size [width, height]'",
                    op.name);
    }
    const auto image = std::ranges::find_if(op.slots, is_image, &Slot::role);
    if (image != op.slots.end() && image->numbers) file.refuse(place, "the first image cannot take numbers=");
    if (image != op.slots.end() && !op.gives.empty() && !std::ranges::all_of(op.forms, &Form::whole_pixel))
        file.refuse(place, "@gives needs an operator on whole pixels, or one that reads no image");
    if (op.keeps_alpha && !follows_an_image)
        file.refuse(place, "'@alpha keep' needs a sample or a Window as input");
}

}  // namespace cloom::opdef
