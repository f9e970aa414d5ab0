#pragma once

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include <navgraph/assert.hpp>

namespace navgraph {

/// The source of all the runtime's memory. `allocate` returns memory aligned like malloc's, or null on failure. It is
/// called on the thread that uses the object that needs the memory.
struct Allocator {
    void* (*allocate)(void* user, std::size_t size) = [](void*, std::size_t size) { return std::malloc(size); };
    void (*release)(void* user, void* memory, std::size_t size) = [](void*, void* memory, std::size_t) {
        std::free(memory);
    };
    void* user = nullptr;
};

namespace detail {

/// The untyped storage of Array and UniquePtr, so that a game links the allocation code once.
class RawBuffer {
public:
    explicit RawBuffer(const Allocator& allocator) noexcept : allocator_(allocator) {}
    RawBuffer(RawBuffer&& other) noexcept { *this = std::move(other); }
    RawBuffer& operator=(RawBuffer&& other) noexcept;
    RawBuffer(const RawBuffer&) = delete;
    RawBuffer& operator=(const RawBuffer&) = delete;
    ~RawBuffer();

    /// Reallocates for at least `count` items of `item_size` bytes, and copies the first `preserved_count` items.
    [[nodiscard]] bool grow(std::size_t count, std::size_t item_size, std::size_t preserved_count) noexcept;
    [[nodiscard]] void* data() const noexcept { return data_; }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] const Allocator& allocator() const noexcept { return allocator_; }

private:
    Allocator allocator_;
    void* data_ = nullptr;
    std::size_t size_ = 0;
};

/// A vector of trivially copyable values. Operations that allocate return false on failure instead of throwing.
/// Indices are asserted, because AddressSanitizer cannot detect an access past the size but within the capacity.
template <class T>
class Array {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    explicit Array(const Allocator& allocator) noexcept : buffer_(allocator) {}
    Array(Array&& other) noexcept : buffer_(std::move(other.buffer_)), size_(std::exchange(other.size_, 0)) {}
    Array& operator=(Array&& other) noexcept {
        buffer_ = std::move(other.buffer_);
        std::swap(size_, other.size_);
        return *this;
    }
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() = default;

    [[nodiscard]] bool reserve(std::size_t count) noexcept {
        return count <= capacity() || buffer_.grow(count, sizeof(T), size_);  // NOLINT: T may be a pointer.
    }
    /// New elements are copies of `value`.
    [[nodiscard]] bool resize(std::size_t count, const T& value = {}) noexcept {
        if (!reserve(count)) return false;
        for (std::size_t i = size_; i < count; ++i) data()[i] = value;
        size_ = count;
        return true;
    }
    [[nodiscard]] bool push(T value) noexcept {
        if (!reserve(size_ + 1)) return false;
        data()[size_++] = value;
        return true;
    }
    /// `values` must not alias this array.
    [[nodiscard]] bool append(std::span<const T> values) noexcept {
        if (!reserve(size_ + values.size())) return false;
        if (!values.empty()) std::memcpy(static_cast<void*>(end()), values.data(), values.size_bytes());
        size_ += values.size();
        return true;
    }
    [[nodiscard]] bool assign(std::span<const T> values) noexcept {
        clear();
        return append(values);
    }
    /// Sets the size to `count`, which must not exceed the capacity. The caller initializes any added elements.
    void resize_uninitialized(std::size_t count) noexcept {
        NAVGRAPH_ASSERT(count <= capacity());
        size_ = count;
    }
    void pop() noexcept {
        NAVGRAPH_ASSERT(!empty());
        --size_;
    }
    void clear() noexcept { size_ = 0; }

    [[nodiscard]] T* data() noexcept { return static_cast<T*>(buffer_.data()); }
    [[nodiscard]] const T* data() const noexcept { return static_cast<const T*>(buffer_.data()); }
    [[nodiscard]] std::size_t size() const noexcept { return size_; }
    [[nodiscard]] std::size_t capacity() const noexcept { return buffer_.size() / sizeof(T); }  // NOLINT: as above.
    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }
    [[nodiscard]] const Allocator& allocator() const noexcept { return buffer_.allocator(); }
    T& operator[](std::size_t i) noexcept {
        NAVGRAPH_ASSERT(i < size_);
        return data()[i];
    }
    const T& operator[](std::size_t i) const noexcept {
        NAVGRAPH_ASSERT(i < size_);
        return data()[i];
    }
    [[nodiscard]] T& back() noexcept {
        NAVGRAPH_ASSERT(!empty());
        return data()[size_ - 1];
    }
    [[nodiscard]] const T& back() const noexcept {
        NAVGRAPH_ASSERT(!empty());
        return data()[size_ - 1];
    }
    [[nodiscard]] T* begin() noexcept { return data(); }
    [[nodiscard]] T* end() noexcept { return data() + size_; }
    [[nodiscard]] const T* begin() const noexcept { return data(); }
    [[nodiscard]] const T* end() const noexcept { return data() + size_; }

private:
    RawBuffer buffer_;
    std::size_t size_ = 0;
};

/// A unique pointer that uses an Allocator. Only `create` needs the complete type, which keeps headers small.
template <class T>
class UniquePtr {
public:
    UniquePtr() noexcept = default;
    UniquePtr(UniquePtr&& other) noexcept { *this = std::move(other); }
    UniquePtr& operator=(UniquePtr&& other) noexcept {
        buffer_ = std::move(other.buffer_);
        std::swap(destroy_, other.destroy_);
        return *this;
    }
    UniquePtr(const UniquePtr&) = delete;
    UniquePtr& operator=(const UniquePtr&) = delete;
    ~UniquePtr() {
        if (destroy_ != nullptr) destroy_(get());
    }

    /// Returns an empty pointer if allocation fails.
    template <class... Arguments>
    [[nodiscard]] static UniquePtr create(const Allocator& allocator, Arguments&&... arguments) noexcept {
        UniquePtr pointer;
        pointer.buffer_ = RawBuffer(allocator);
        if (!pointer.buffer_.grow(1, sizeof(T), 0)) return pointer;
        new (pointer.buffer_.data()) T(std::forward<Arguments>(arguments)...);
        pointer.destroy_ = [](T* object) { object->~T(); };
        return pointer;
    }

    explicit operator bool() const noexcept { return destroy_ != nullptr; }
    [[nodiscard]] T* get() const noexcept { return static_cast<T*>(buffer_.data()); }
    T& operator*() const noexcept { return *get(); }
    T* operator->() const noexcept { return get(); }

private:
    RawBuffer buffer_{Allocator{}};
    void (*destroy_)(T*) = nullptr;
};

}  // namespace detail
}  // namespace navgraph
