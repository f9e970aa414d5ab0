#include "prepare_heap.hpp"

#include <cstdlib>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace navgraph::cli {

void prepare_heap() {
#ifdef __GLIBC__
    // Large arrays are allocated from the heap, which retains their memory for the next stage.
    mallopt(M_MMAP_THRESHOLD, 1 << 30);
    mallopt(M_TRIM_THRESHOLD, 1 << 30);
    // Requests huge pages for the start of the heap. Only touched pages are committed.
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    constexpr std::size_t size = 256 * huge_page;
    if (void* const block = std::aligned_alloc(huge_page, size)) {
        madvise(block, size, MADV_HUGEPAGE);
        std::free(block);
    }
#endif
}

}  // namespace navgraph::cli
