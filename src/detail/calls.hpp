#pragma once

#include "cloom/operator.hpp"

#include <filesystem>
#include <functional>
#include <map>

// For a call that makes many steps of its own, as a network does.
namespace cloom::detail {

/// Remembers the nodes that a function has made, for the formats of the last few inputs, and makes them again
/// from those notes. Unlike the cache of operators' calls, it keeps tables of any size, and frees them with
/// itself.
class CLOOM_API CallCache {
public:
    using Function = std::function<std::vector<Image>()>;

    CallCache();
    ~CallCache();

    /// `function` calls operators on `inputs`. It never runs in two threads at once.
    std::vector<Image> call(const std::vector<Image>& inputs, const Function& function);

private:
    struct Notes;
    std::unique_ptr<Notes> notes_;
};

/// Inside such a function, starts a step of this name. Reports and messages go by it.
CLOOM_API void begin_step(std::string name);

/// Says that the call being made depends on more than its inputs' formats, so that it is not remembered.
CLOOM_API void forget_call();

/// A composite that mentions this takes images by any name that is not one of its parameters.
CLOOM_API const std::map<std::string, Image>& further_inputs();

/// For such a composite, the user's own operators in the pipeline that calls it.
CLOOM_API std::vector<Operator> pipeline_operators();

/// What a composite whose first input is `Images` has been given. They have one type and the same channels.
CLOOM_API const std::vector<Image>& several_images();

/// What a message calls the one of those with this index: its file, if the command has read it.
CLOOM_API std::string name_of_image(std::size_t index);

/// Bytes that change when the file does, as a key for what has been read from it.
CLOOM_API std::string file_stamp(const std::filesystem::path& path);

/// It tells an operator's definition from every other.
CLOOM_API std::uint64_t identity_of(const Operator& op);

}  // namespace cloom::detail
