#pragma once

#include <string>
#include <vector>

#include <navgraph/query.hpp>

#include "command.hpp"

namespace navgraph::cli {

/// The options that control how a point snaps to the navmesh.
class SnapArguments {
public:
    void add_options(std::vector<Option>& options);
    /// Throws baker::BakeError for a bad value.
    [[nodiscard]] SnapOptions make_snap_options() const;

private:
    std::string mode_ = "nearest", sideways_, down_, up_;
};

}  // namespace navgraph::cli
