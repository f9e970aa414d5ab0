#pragma once

#include <span>

#include "support/path_oracles/path_quality.hpp"
#include "unit/runtime/test_world.hpp"

namespace navgraph::support {

/// A family of seeded worlds on which path costs are compared with the oracles.
struct WorldFamily {
    const char* name = "";
    TestWorld (*make_world)(std::uint32_t seed) = nullptr;
    Relief relief = Relief::flat;

    friend std::ostream& operator<<(std::ostream& stream, const WorldFamily& family) { return stream << family.name; }
};

[[nodiscard]] std::span<const WorldFamily> get_world_families();

/// Builds 40 by 40 m of terrain with hills of up to 40 degrees, and for odd seeds some walls.
[[nodiscard]] TestWorld make_hilly_world(std::uint32_t seed);

}  // namespace navgraph::support
