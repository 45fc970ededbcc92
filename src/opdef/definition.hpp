#pragma once

#include "base/source_file.hpp"
#include "opdef/expression.hpp"
#include "opdef/suspects.hpp"

#include <cloom/operator.hpp>

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cloom::opdef {

/// What an argument is to its operator.
enum class Role {
    point,     ///< an image, read at the position being computed
    window,    ///< an image, read within a radius of it
    sampler,   ///< an image, read anywhere
    table,     ///< an array or a list, read by index
    position,  ///< the position itself
    integer,
    number,
    size,
    choice,
    vector,  ///< two to four numbers; each has a slot of its own after the results
    text,    ///< for composites alone
    list,    ///< likewise: numbers that the host must see
    type,    ///< a parameter that binds a type variable
    result,
};

inline bool is_image(Role role) {
    return role == Role::point || role == Role::window || role == Role::sampler;
}

/// Whether the kernel gets the argument as a number.
inline bool is_numeric(Role role) {
    return role == Role::integer || role == Role::number || role == Role::size;
}

/// How a result's values are combined over the image.
enum class Reduction { none, sum, min, max, count };

/// A running total of the results along each row or each column.
struct Scan {
    Reduction by = Reduction::none;
    bool goes_down = false;
};

/// How the samples of a window are combined.
enum class Combination { none, sum, min, max, median };

/// The channels that an input may have.
enum class Channels {
    declared,  ///< as its type says; a sample has those of the other images, or one that serves them all
    one,       ///< one, which serves each channel of the first image
    any,       ///< up to four; those that it lacks read as zero
};

/// A type as an operator spells it.
struct TypeName {
    enum class Kind {
        fixed,     ///< `float`, `uchar`, ...
        variable,  ///< `T`, or another variable from `@types`
        wide,      ///< `Wide`: what `widen` makes of the first variable
        real,      ///< `Real`: `double` if any variable has 64 bits, else `float`
        fine,      ///< `Fine`: `double` if the device has it, else `float`
    };
    Kind kind = Kind::fixed;
    Type fixed = Type::f32;
    int variable = 0;

    bool operator==(const TypeName&) const = default;
};

struct TypeVariable {
    std::string name;
    std::vector<Type> allowed;
};

/// A parameter's value when the caller gives none.
struct Default {
    enum class Kind {
        none,
        number,
        word,
        list,       ///< one number for each lane of a vector
        white,      ///< `WHITE` of the parameter's type
        automatic,  ///< left to a composite; for a type, that of the first variable
    };
    Kind kind = Kind::none;
    double number = 0;
    std::string word = {};
    std::vector<double> numbers = {};
};

/// An input, a parameter or a result.
struct Slot {
    std::string name;
    Role role = Role::point;
    TypeName type = {};
    std::string description = {};

    Default fallback = {};
    std::optional<double> minimum = {};
    std::optional<double> maximum = {};
    bool odd = false;
    bool rounds_down = false;
    bool keyword_only = false;
    /// An integer that is true or false.
    bool is_flag = false;
    /// A type parameter whose default a composite works out.
    bool left_open = false;
    /// It takes an array of any type.
    bool converts = false;
    /// A list that may be an array on the device instead.
    bool may_be_image = false;
    /// A composite's first input, if it takes any number of images.
    bool is_several = false;
    /// A user's argument that is an image only because the header says nothing of it.
    bool is_undeclared = false;
    /// The operator promises that, at positions inside the image, it reads nothing outside this table.
    bool read_inside = false;
    /// It promises to give a pixel of this sampler as it is, in runs; see `graph::Call::moves_pixels`.
    bool moves = false;
    /// What numbers or a statistic become, for an input that takes them in place of an image.
    std::optional<TypeName> numbers = {};
    Channels channels = Channels::declared;
    /// Compiled into the kernel: another value means another build.
    bool fixed = false;
    /// A radius depends on it, so it is compiled in where the radius is.
    bool sets_radius = false;

    /// Of a vector: how many numbers it has, what each of them is, and the slot of the first.
    int lanes = 1;
    Role lane_role = Role::number;
    int first_lane = -1;

    std::string enum_name = {};
    std::vector<std::string> choices = {};

    /// How far a window reaches left and up, and right and down. They are the same unless the header says.
    Expression before = {};
    Expression after = {};
    /// What the function makes of its window, if the header says, and the slot of a table with a weight for
    /// each sample.
    Combination combines = Combination::none;
    int weights = -1;

    /// Of a built-in's result: a name for each column, or one for them all. If it has none, it has those of
    /// the first image.
    std::vector<std::string> columns = {};

    Reduction reduction = Reduction::none;
    Expression bins = {};
    TypeName count_type = {};
};

/// One `OP` function. An operator may have several, for different numbers of channels.
struct Form {
    /// For each slot, the channels that the function takes or gives at once.
    std::vector<int> lanes;
    bool whole_pixel = false;
};

/// A stretch of the source that is written anew for each use of the operator.
struct Edit {
    std::size_t offset = 0;
    std::size_t length = 0;
    /// The slot whose `Window`, `Sampler` or `Table` type stands here; -1 for a name to be made unique.
    int slot = -1;
    int lanes = 1;
};

/// The schema of an operator and, unless it is a composite, its source.
struct Definition {
    /// Never used twice in a process, so that plans can be keyed by it.
    std::uint64_t id = 0;
    std::string name;
    std::string summary;
    std::string file;
    std::string source;
    Written written;

    bool composite = false;
    /// A composite of a library beside the core. It takes lists, empty ones too, and never a part of a
    /// picture.
    bool takes_lists = false;
    /// A composite that takes images by any name that is not one of its parameters.
    bool takes_further_inputs = false;
    bool builtin = false;
    bool internal = false;
    /// A composite whose number of results depends on its input.
    bool any_results = false;
    std::string opencv_name;
    std::vector<Bound> bounds;
    bool keeps_alpha = false;

    std::vector<TypeVariable> variables;
    /// The channel counts allowed in the first image; empty for any.
    std::vector<int> channels;
    /// The result's width and height, where they are not the first image's.
    Expression size;
    /// Likewise the results' channels, and the images in their batch.
    Expression gives;
    Expression batch;
    /// If it is not 0, each channel of the result is stored as an image of its own.
    Expression planar;
    /// The result is the same in each run of so many columns, and the position counts such runs.
    Expression repeats;
    Scan scan;

    /// What callers pass, in their order, then the position and the results.
    std::vector<Slot> slots;
    std::size_t argument_count = 0;
    /// The slots in the order of the function's signature.
    std::vector<int> signature;
    std::vector<int> results;
    /// The result that the function returns; -1 if it returns `void`.
    int returned = -1;
    /// The slot `border`, which `border_value` follows; -1 if there is none.
    int border = -1;

    std::vector<Form> forms;
    std::vector<Edit> edits;
    /// Those of a user's file. The built-ins' tests show that theirs are right.
    std::vector<Suspect> suspects;
    /// Macros that the source defines, which must not reach the next operator.
    std::vector<std::string> macros;

    /// Every word in the code, so that a kernel defines only what its operators use.
    std::set<std::string, std::less<>> words;
    bool uses_vectors = false;
    std::vector<std::string> extensions;

    SourceFile source_file() const { return {file, source, written}; }

    bool mentions(std::string_view word) const { return words.contains(word); }

    int slot_named(std::string_view wanted) const {
        for (std::size_t i = 0; i < slots.size(); ++i) {
            if (slots[i].name == wanted) return static_cast<int>(i);
        }
        return -1;
    }

    bool has(Role role) const {
        for (const Slot& slot : slots) {
            if (slot.role == role) return true;
        }
        return false;
    }

    bool reduces() const { return slots[results.front()].reduction != Reduction::none; }
    bool takes_several() const { return slots.front().is_several; }
    bool scans() const { return scan.by != Reduction::none; }
    bool counts() const { return slots[results.front()].reduction == Reduction::count; }
};

/// Whether the function uses more of its position than the channel.
bool depends_on_place(const Definition& op);

/// The OpenCL C type in which kernels hold a sample.
std::string_view c_name(Type type);

/// The most bytes in an operator file.
inline constexpr std::size_t longest_source = 256 * 1024;

/// Reads an operator file. Throws `UsageError` with the place.
Definition parse_definition(std::string_view file, std::string_view source, Written written = {});

/// The same for a file under ops/, where a name ending in ".cpp" marks a composite.
Definition parse_builtin(std::string_view file, std::string_view source);

}  // namespace cloom::opdef
