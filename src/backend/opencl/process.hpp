#pragma once

// A driver has threads and state of its own. It does not survive `fork`, and it is taken down during `exit`.
namespace cloom::runtime {

/// Call once a driver has started.
void watch_process();

/// Throws in a child that was forked after that. Call it before taking a lock: another thread may have held
/// it.
void check_process();

/// False in such a child, and late in `exit`. Objects are then left to the end of the process.
bool driver_is_alive();

}  // namespace cloom::runtime
