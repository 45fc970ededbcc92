#pragma once

/// Marks what a shared library exports. On Windows the build defines it, since a program needs no mark to
/// import.
#ifndef CLOOM_API
#ifdef _WIN32
#define CLOOM_API
#else
#define CLOOM_API __attribute__((visibility("default")))
#endif
#endif
