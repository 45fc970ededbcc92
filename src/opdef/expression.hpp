#pragma once

#include <functional>
#include <string_view>
#include <vector>

namespace cloom::opdef {

/// A value for each axis. A single number stands for both.
struct Pair {
    double x = 0;
    double y = 0;
};

/// Arithmetic in a header, such as the radius `ksize/2` or the size `[width, src/2]`.
class Expression {
public:
    /// `slot_of` gives the slot that a name stands for, or throws. Throws `UsageError` for bad syntax.
    static Expression parse(std::string_view text, const std::function<int(std::string_view)>& slot_of);

    bool empty() const { return steps_.empty(); }

    /// The value, rounded down. `value_of` gives a parameter's value or an image's size.
    Pair evaluate(const std::function<Pair(int slot)>& value_of) const;

private:
    class Parser;

    /// Postfix order. `action` is an operator's sign, '#' for a number, '$' for a slot, ',' for a pair or
    /// 'c' for `ceil`.
    struct Step {
        char action = '#';
        double number = 0;
        int slot = 0;
    };

    std::vector<Step> steps_;
};

}  // namespace cloom::opdef
