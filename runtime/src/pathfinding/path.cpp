#include <navgraph/path.hpp>

namespace navgraph::detail {

void PathData::reset(const Allocator& allocator) noexcept {
    detail::reset_array(waypoints, allocator);
    length = cost = 0;
}

}  // namespace navgraph::detail
