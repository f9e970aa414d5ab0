// Enables assertions in release builds too. This file is a program of its own, and its element type has internal
// linkage, so the linker cannot substitute an instantiation of Array that was compiled without them.
#undef NDEBUG

#include <gtest/gtest.h>

#include <utility>

#include <navgraph/memory.hpp>

namespace navgraph::detail {
namespace {

struct Element {
    int value = 0;
};

/// An array whose capacity exceeds its size, so that AddressSanitizer alone would accept index 2.
class ArrayDeathTest : public testing::Test {
protected:
    void SetUp() override { ASSERT_TRUE(array.reserve(8) && array.resize(2)); }

    Array<Element> array{Allocator{}};
};

TEST_F(ArrayDeathTest, IndexMustBeLessThanTheSize) {
    EXPECT_EQ(array[1].value, 0);
    EXPECT_DEATH(array[2].value = 1, "i < size_");
    EXPECT_DEATH(static_cast<void>(std::as_const(array)[2]), "i < size_");
}

TEST_F(ArrayDeathTest, BackAndPopRequireAnElement) {
    array.pop();
    EXPECT_EQ(array.back().value, 0);
    array.pop();
    EXPECT_DEATH(array.back().value = 1, "empty");
    EXPECT_DEATH(static_cast<void>(std::as_const(array).back()), "empty");
    EXPECT_DEATH(array.pop(), "empty");
}

TEST_F(ArrayDeathTest, ResizeUninitializedMustFitTheCapacity) {
    array.resize_uninitialized(array.capacity());
    EXPECT_DEATH(array.resize_uninitialized(array.capacity() + 1), "capacity");
}

}  // namespace
}  // namespace navgraph::detail
