#include "pipeline/origin.hpp"

#include <fstream>

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <navgraph/baker/files.hpp>
#include <navgraph/formats/container.hpp>

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;

fs::path get_parent_directory(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

bool has_graph_magic(const fs::path& file) {
    std::array<char, 4> magic{};
    std::ifstream(file, std::ios::binary).read(magic.data(), magic.size());
    return formats::check_container(std::as_bytes(std::span(magic))) != formats::ContainerError::not_a_graph;
}

}  // namespace

fs::path canonicalize_path(const fs::path& file) {
    const fs::path directory = fs::absolute(get_parent_directory(file));
    std::error_code error;
    const fs::path canonical = fs::weakly_canonical(directory, error);
    return (error ? directory.lexically_normal() : canonical) / file.filename();
}

std::string make_recorded_path(const fs::path& anchor, const fs::path& file) {
    // The lexical path is the most relocatable, but ".." from a symbolically linked directory resolves elsewhere.
    const fs::path canonical_directory = canonicalize_path(anchor).parent_path(),
                   canonical_file = canonicalize_path(file);
    fs::path relative =
        fs::absolute(file).lexically_normal().lexically_relative(fs::absolute(anchor).lexically_normal().parent_path());
    if (relative.empty() || canonicalize_path(canonical_directory / relative) != canonical_file)
        relative = canonical_file.lexically_relative(canonical_directory);
    // There is no relative path to another Windows drive.
    return path_text(relative.empty() ? canonical_file : relative);
}

fs::path resolve_recorded_path(const fs::path& anchor, const std::string& recorded) {
    const fs::path joined = anchor.parent_path() / text_path(recorded);
    const fs::path canonical = canonicalize_path(joined), normalized = joined.lexically_normal();
    return canonicalize_path(normalized) == canonical ? normalized : canonical;
}

BakeOrigin make_bake_origin(const BakeJob& job, const std::string& agent) {
    const fs::path graph = job.graph_file(agent);
    return {.level = make_recorded_path(graph, job.level),
            .agent = agent,
            .settings_file = job.settings.file.empty() ? "" : make_recorded_path(graph, job.settings.file),
            .overrides = job.settings.overrides};
}

std::vector<RecordedSource> record_sources(const fs::path& level, std::span<const SourceFile> sources) {
    std::vector<RecordedSource> recorded;
    for (const SourceFile& source : sources)
        recorded.push_back({make_recorded_path(level, source.path), source.size, source.fingerprint});
    return recorded;
}

bool matches_fingerprint(const fs::path& file, const RecordedSource& source) {
    std::error_code error;
    if (!fs::is_regular_file(file, error) || fs::file_size(file, error) != source.size) return false;
    // Computes formats::hash_bytes in blocks that fit the processor cache, which is twice as fast as reading the whole
    // file.
    std::ifstream stream(file, std::ios::binary);
    std::vector<char> buffer(std::size_t{1} << 16);
    XXH64_state_t state;
    XXH64_reset(&state, 0);
    while (stream) {
        stream.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
        XXH64_update(&state, buffer.data(), static_cast<std::size_t>(stream.gcount()));
    }
    return stream.eof() && XXH64_digest(&state) == source.fingerprint;
}

StoredGraph read_stored_graph(const fs::path& file) {
    StoredGraph stored;
    try {
        // Avoids reading a large file of another type.
        std::error_code error;
        if (!fs::is_regular_file(file, error) || !std::ifstream(file) || has_graph_magic(file))
            stored.bytes = read_whole_file(file);
    } catch (const BakeError& error) {
        return {.error = error.what()};
    }
    const formats::ContainerError container_error = formats::check_container(stored.bytes);
    if (container_error != formats::ContainerError::none)
        return {.error = Graph::load(stored.bytes).error().message(),
                .is_other_file_type = container_error == formats::ContainerError::not_a_graph};
    stored.record = read_record(formats::find_section(stored.bytes, formats::tags::provenance));
    return stored;
}

}  // namespace navgraph::baker
