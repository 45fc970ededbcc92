#pragma once

#include "opdef/definition.hpp"
#include "opdef/header.hpp"

namespace cloom::opdef {

/// A spelled type, split into its sample type and its channels: `T3` is `T` and 3.
struct SpelledType {
    TypeName name;
    int lanes = 1;
};

/// Reads `float`, `u8`, `T`, `T3`, `Wide`, ... Throws with the place if it is none of these.
SpelledType read_type(const SourceFile& file, const Definition& definition, std::string_view spelling);

/// Throws with the place if the text is no number.
double read_number(const SourceFile& file, std::string_view text);

/// A declaration's slot, and the channels that it takes at once.
struct DeclaredSlot {
    Slot slot;
    int lanes = 1;
};

/// Makes the slot for one argument of the signature. `entry` is the header's line about it, if any.
DeclaredSlot read_slot(const SourceFile& file, const Definition& definition, const Declaration& declaration,
                       const Entry* entry);

/// Makes the slot for a `@param` line with `binds=`, which the signature does not show.
Slot read_type_parameter(const SourceFile& file, const Definition& definition, const Entry& entry);

/// The slots `border` and `border_value`, for an operator whose header has this `@window` or `@sampler` line.
std::vector<Slot> border_slots(const SourceFile& file, const Definition& definition, const Entry& entry);

}  // namespace cloom::opdef
