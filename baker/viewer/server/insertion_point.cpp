#include "insertion_point.hpp"

#include <ranges>

#include <yaml-cpp/yaml.h>

#include <navgraph/baker/files.hpp>

namespace navgraph::viewer {
namespace {

Json make_insertion_point(const std::filesystem::path& file, const char* kind, int line_index, int column) {
    return {{"file", baker::path_text(file.filename())}, {"kind", kind}, {"line", line_index + 1}, {"indent", column}};
}

YAML::Node load_document(const std::filesystem::path& file) {
    const std::vector<std::byte> bytes = baker::read_whole_file(file);
    return YAML::Load(std::string(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

Json find_in_settings(const baker::BakeJob& job, const char* key, const std::filesystem::path& default_file) {
    const std::vector<baker::SourceFile> files = baker::resolve_settings(job.level, job.settings).files;
    for (const baker::SourceFile& file : std::views::reverse(files))
        for (const auto& entry : load_document(file.path)) {
            if (entry.first.Scalar() != key) continue;
            const YAML::Mark name = entry.first.Mark(), list = entry.second.Mark();
            if (entry.second.Style() == YAML::EmitterStyle::Flow)
                return make_insertion_point(file.path, "flow_list", list.line, 0);
            const int column = entry.second.IsSequence() ? list.column : name.column + 2;
            return make_insertion_point(file.path, "block_list", name.line, column);
        }

    // The name's extension may be .yaml or .yml.
    if (files.empty() || files.back().path.stem() != default_file.stem())
        return make_insertion_point(default_file, "block_map", 0, 0);
    const YAML::Node root = load_document(files.back().path);
    const bool is_flow = root.Style() == YAML::EmitterStyle::Flow;
    return make_insertion_point(files.back().path, is_flow ? "flow_map" : "block_map", root.Mark().line,
                                root.IsMap() ? root.Mark().column : 0);
}

}  // namespace

Json find_insertion_point(const baker::BakeJob& job, const char* key) {
    const std::filesystem::path stem = job.level.empty() ? "NAME" : baker::level_stem(job.level);
    const auto default_file =
        job.settings.file.empty() ? std::filesystem::path(stem) += ".nav.yaml" : job.settings.file;
    try {
        return find_in_settings(job, key, default_file);
    } catch (const std::runtime_error&) {
        // The banner reports settings that do not load.
        return make_insertion_point(default_file, "block_map", 0, 0);
    }
}

}  // namespace navgraph::viewer
