#pragma once

#include <navgraph/baker/import.hpp>

namespace navgraph::cli {

/// Runs baker::import_level in a child process when Assimp or Draco reads a file. A corrupt file can make them overflow
/// the stack or exhaust memory, which must fail one level and not a whole directory bake or a watch. On Windows the
/// import runs in this process.
[[nodiscard]] baker::ImportedLevel import_isolated(const std::filesystem::path& level, const baker::Settings& settings);

}  // namespace navgraph::cli
