#pragma once

// Put this before a short loop. Otherwise GCC unrolls the loop completely and does not vectorize it.
#if defined(__GNUC__) && !defined(__clang__)
#define NAVGRAPH_VECTOR_LOOP _Pragma("GCC unroll 1")
#else
#define NAVGRAPH_VECTOR_LOOP
#endif
