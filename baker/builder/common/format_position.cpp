#include "builder/common/format_position.hpp"

#include <fmt/format.h>

namespace navgraph::baker {

std::string format_position(Vec3 position) {
    return fmt::format("({:.1f}, {:.1f}, {:.1f})", position.x, position.y, position.z);
}

}  // namespace navgraph::baker
