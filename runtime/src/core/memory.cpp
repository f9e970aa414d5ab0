#include <navgraph/memory.hpp>

#include <algorithm>
#include <cstdint>

namespace navgraph::detail {

RawBuffer& RawBuffer::operator=(RawBuffer&& other) noexcept {
    std::swap(allocator_, other.allocator_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    return *this;
}

RawBuffer::~RawBuffer() {
    if (data_ != nullptr) allocator_.release(allocator_.user, data_, size_);
}

bool RawBuffer::grow(std::size_t count, std::size_t item_size, std::size_t preserved_count) noexcept {
    if (count > SIZE_MAX / 2 / item_size) return false;
    RawBuffer larger(allocator_);
    larger.size_ = std::max(count * item_size, size_ + size_ / 2);
    larger.data_ = allocator_.allocate(allocator_.user, larger.size_);
    if (larger.data_ == nullptr) return false;
    if (preserved_count > 0) std::memcpy(larger.data_, data_, preserved_count * item_size);
    *this = std::move(larger);
    return true;
}

}  // namespace navgraph::detail
