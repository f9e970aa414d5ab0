#include <algorithm>

#include <navgraph/baker/settings_file.hpp>

#include "io/text.hpp"

namespace navgraph::baker {
namespace {

std::vector<std::string> split_path(const std::filesystem::path& path) {
    std::vector<std::string> components;
    for (const std::filesystem::path& component : path)
        if (!component.empty() && component != "." && component != "/") components.push_back(path_text(component));
    return components;
}

/// Follows .gitignore: a glob without a slash matches at any depth, and a glob that matches a directory matches
/// everything in it.
bool matches_glob(std::string_view glob, const std::vector<std::string>& components) {
    std::vector<std::string> patterns = split_path(parse_path(glob));
    if (glob.find_first_of("/\\") >= glob.size() - 1) patterns.insert(patterns.begin(), "**");

    // `matched[i]` is set if the patterns so far can match the first i path components.
    std::vector<char> matched(components.size() + 1);
    matched[0] = 1;
    for (const std::string& pattern : patterns) {
        if (pattern == "**") {
            std::fill(std::ranges::find(matched, 1), matched.end(), 1);
            continue;
        }
        for (std::size_t i = components.size(); i > 0; --i)
            matched[i] = matched[i - 1] != 0 && matches_pattern(pattern, components[i - 1]) ? 1 : 0;
        matched[0] = 0;
    }
    return std::ranges::contains(matched, 1);
}

}  // namespace

bool LevelSelection::selects(const std::filesystem::path& file) const {
    std::error_code error;
    const std::vector<std::string> components =
        split_path(proximate(absolute(file).parent_path(), folder, error) / file.filename());
    const LevelFormat format = level_format(file);
    const bool is_model = format == LevelFormat::gltf || format == LevelFormat::fbx;
    const auto matches_path = [&](const std::string& glob) { return matches_glob(glob, components); };
    // "maps/*" must not select textures and settings files as levels.
    const auto includes_path = [&](const std::string& glob) {
        return matches_path(glob) &&
               (is_model || (format != LevelFormat::unknown && level_format(parse_path(glob)) == format));
    };
    return (include.empty() ? is_model : std::ranges::any_of(include, includes_path)) &&
           std::ranges::none_of(exclude, matches_path);
}

}  // namespace navgraph::baker
