#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include <navgraph/baker/bake_level.hpp>

namespace navgraph::viewer {

/// Serves the viewer for the graph in `file` on loopback; port 0 selects a free port. Calls `on_ready` with the
/// address, then polls `should_continue` until it returns false. Throws BakeError for bad input.
void serve(const std::filesystem::path& file, const baker::LevelOptions& options, unsigned port,
           const std::function<void(const std::string&)>& on_ready, const std::function<bool()>& should_continue);

/// The viewer with the graph and its level inside, as one HTML file.
[[nodiscard]] std::string make_standalone_page(const std::filesystem::path& file, const baker::LevelOptions& options);

}  // namespace navgraph::viewer
