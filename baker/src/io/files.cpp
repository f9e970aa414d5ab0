#include <navgraph/baker/files.hpp>

#include <cerrno>
#include <chrono>
#include <fstream>
#include <random>

#include <fmt/format.h>

#include <navgraph/baker/diagnostics.hpp>

#include "io/source_reader.hpp"

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_extension = ".navgraph-tmp";

/// Streams do not record the cause of a failure, but errno has it.
std::error_code get_stream_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

/// Removes the temporary files of killed processes, once they are too old to belong to a running one.
void remove_abandoned_temporaries(const fs::path& directory) {
    const auto abandoned_before = fs::file_time_type::clock::now() - std::chrono::minutes(10);
    std::error_code error, ignored;
    for (fs::directory_iterator entry(directory, error), end; !error && entry != end; entry.increment(error))
        if (entry->path().extension() == temporary_extension && entry->last_write_time(ignored) < abandoned_before)
            fs::remove(entry->path(), ignored);
}

std::error_code write_file(const fs::path& file, std::span<const std::byte> bytes) {
    errno = 0;
    std::ofstream stream(file, std::ios::binary);
    stream.write(reinterpret_cast<const char*>(bytes.data()), static_cast<std::streamsize>(bytes.size()));
    if (stream) stream.close();
    return stream ? std::error_code() : get_stream_error();
}

}  // namespace

fs::path text_path(std::string_view utf8) { return std::u8string(utf8.begin(), utf8.end()); }

std::vector<std::byte> read_whole_file(const fs::path& file) {
    const auto make_error = [&](const std::string& cause) {
        return BakeError(fmt::format("cannot read {}: {}", path_text(file), cause));
    };
    std::error_code error;
    if (!fs::is_regular_file(file, error)) throw make_error(error ? error.message() : "it is not a regular file");
    // The size is read from the open file because a concurrent bake may replace the path at any time.
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    if (!stream) throw make_error(get_stream_error().message());
    std::vector<std::byte> bytes(static_cast<std::size_t>(std::max<std::streamoff>(stream.tellg(), 0)));
    if (!stream.seekg(0).read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(bytes.size())))
        throw make_error(get_stream_error().message());
    return bytes;
}

void replace_file(const fs::path& file, std::span<const std::byte> bytes) {
    const auto make_error = [&](const std::string& cause) {
        return BakeError(fmt::format("cannot write {}: {}", path_text(file), cause));
    };
    std::error_code error, ignored;
    if (fs::exists(file, ignored) && !fs::is_regular_file(file, ignored)) throw make_error("it is not a regular file");
    // Renaming over a symbolic link would replace the link and leave its target stale.
    const fs::path target = fs::is_symlink(file, ignored) ? fs::weakly_canonical(file, error) : file;
    const fs::path directory = target.has_parent_path() ? target.parent_path() : ".";
    if (!error) fs::create_directories(directory, error);
    if (error) throw make_error(error.message());
    remove_abandoned_temporaries(directory);

    std::random_device random;
    const fs::path temporary = directory / fmt::format(".{:08x}{:08x}{}", random(), random(), temporary_extension);
    error = write_file(temporary, bytes);
    if (!error) fs::rename(temporary, target, error);
    if (!error) return;
    fs::remove(temporary, ignored);
    throw make_error(error.message());
}

Graph load_graph(const fs::path& file) { return load_graph(read_whole_file(file), file); }

Graph load_graph(std::span<const std::byte> bytes, const fs::path& file) {
    reject_lfs_pointer({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, file);
    auto graph = Graph::load(bytes);
    if (!graph) throw BakeError(fmt::format("{}: {}", path_text(file), graph.error().message()));
    return *std::move(graph);
}

NodeGraph load_nodes(const Graph& graph, const NodeGraphOptions& options) {
    auto nodes = NodeGraph::load(graph, options);
    if (!nodes) throw BakeError(fmt::format("cannot read the graph's nodes: {}", nodes.error().message()));
    return *std::move(nodes);
}

}  // namespace navgraph::baker
