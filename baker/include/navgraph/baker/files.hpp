#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <navgraph/node_graph.hpp>

namespace navgraph::baker {

/// Returns `path` as UTF-8 with forward slashes on every platform.
[[nodiscard]] std::string path_text(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path text_path(std::string_view utf8);

/// Returns the contents of a regular file. Throws BakeError with the file name and the cause.
[[nodiscard]] std::vector<std::byte> read_whole_file(const std::filesystem::path& file);

/// Replaces `file` atomically by writing a temporary file and renaming it. Creates missing directories. Throws
/// BakeError with the file name and the cause.
void replace_file(const std::filesystem::path& file, std::span<const std::byte> bytes);

/// Throws BakeError if the file is missing or is not a valid graph.
[[nodiscard]] Graph load_graph(const std::filesystem::path& file);
/// Loads a graph from memory. `file` is used only in the error message.
[[nodiscard]] Graph load_graph(std::span<const std::byte> bytes, const std::filesystem::path& file);

/// Calls NodeGraph::load and throws BakeError if it fails.
[[nodiscard]] NodeGraph load_nodes(const Graph& graph, const NodeGraphOptions& options = {});

}  // namespace navgraph::baker
