#pragma once

namespace cloom::vision {

/// Solves `count` equations in place. Each row has its factors and then its value, and ends with its own
/// unknown there. The matrix must be positive definite, so it needs no pivoting. It gives false if a pivot is
/// not over `least`.
template <class Rows>
bool eliminate(Rows& rows, int count, double least) {
    for (int i = 0; i < count; ++i) {
        if (const bool is_fixed = rows[i][i] > least; !is_fixed) return false;
        for (int row = 0; row < count; ++row) {
            const double share = row == i ? 0 : rows[row][i] / rows[i][i];
            for (int j = i; j <= count; ++j) rows[row][j] -= share * rows[i][j];
        }
    }
    for (int i = 0; i < count; ++i) rows[i][count] /= rows[i][i];
    return true;
}

}  // namespace cloom::vision
