#pragma once

#include <cassert>

/// Checks an internal invariant, never a caller's input. With NDEBUG the condition is compiled but not evaluated.
/// It changes no layout and needs no symbol from the library, so a debug game may link a release build.
#ifdef NDEBUG
#define NAVGRAPH_ASSERT(...) static_cast<void>(false && (__VA_ARGS__))
#else
#define NAVGRAPH_ASSERT(...) assert((__VA_ARGS__))
#endif
