#include <algorithm>

#include <fmt/format.h>
#include <navgraph/baker/settings_file.hpp>

#include "io/source_reader.hpp"
#include "io/text.hpp"
#include "settings/read_settings.hpp"

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;

fs::path to_absolute_directory(const fs::path& directory) {
    return (fs::absolute(directory.empty() ? "." : directory) / "").lexically_normal().parent_path();
}

/// Merges the settings files and overrides of one directory or level in order of precedence.
class SettingsResolver {
public:
    explicit SettingsResolver(const fs::path& level_directory) : directory_(to_absolute_directory(level_directory)) {}

    void add_file(const fs::path& file) {
        const std::string text = read_source(file, result_.files, limits::max_settings_bytes);
        std::error_code error;
        const fs::path relative_directory = fs::proximate(to_absolute_directory(file.parent_path()), directory_, error);
        merged_files_.merge(parse_settings_yaml(text, {path_text(file), relative_directory}));
    }

    /// Adds `stem`.yaml or `stem`.yml and returns true if one exists.
    bool add_optional_file(const fs::path& stem) {
        std::vector<fs::path> found;
        for (const char* extension : {".yaml", ".yml"}) {
            const fs::path file = fs::path(stem) += extension;
            std::error_code error;
            (exists(fs::symlink_status(file, error)) ? found : result_.absent).push_back(file);
        }
        if (found.size() > 1)
            throw BakeError(fmt::format("both {} and {} exist; keep one", path_text(found[0]), path_text(found[1])));
        if (!found.empty()) add_file(found[0]);
        return !found.empty();
    }

    void add_project_file() {
        for (fs::path directory = directory_;
             !add_optional_file(directory / "navgraph") && directory.has_relative_path();)
            directory = directory.parent_path();
    }

    ResolvedSettings finish(const std::vector<std::string>& overrides) {
        SettingNode root = merged_files_;
        std::vector<SettingNode> assignments;
        for (const std::string& assignment : overrides)
            root.merge(assignments.emplace_back(parse_override(assignment)));

        for (const std::string& name : read_agent_names(root)) {
            // An agent's own keys take precedence over `agent`, and an override takes precedence over both.
            SettingNode agent_root = root;
            merge_agent_keys(agent_root, root, name);
            for (const SettingNode& assignment : assignments) {
                if (assignment.find("agent") != nullptr) agent_root.merge(assignment);
                merge_agent_keys(agent_root, assignment, name);
            }
            Settings settings = read_settings(agent_root, name);
            for (MaskSetting& mask : settings.masks) make_relative(mask.file);
            for (PlacedFile& placed : settings.files) make_relative(placed.file);
            result_.agents.push_back({name, std::move(settings)});
        }
        result_.levels = read_selection(root.find("levels"));
        return std::move(result_);
    }

private:
    static std::vector<std::string> read_agent_names(const SettingNode& root) {
        const SettingNode* const agents = root.find("agents");
        if (agents == nullptr || agents->get_entries().empty()) return {""};
        std::vector<std::string> names;
        for (const SettingNode& agent : agents->children) {
            const auto is_allowed_character = [](char c) {
                return is_letter(c) || is_digit(c) || c == '_' || c == '-';
            };
            if (agent.key.empty() || !std::ranges::all_of(agent.key, is_allowed_character))
                agent.throw_error("is used in a file name, so it may contain only letters, digits, _ and -");
            if (std::ranges::any_of(names,
                                    [&](const std::string& name) { return equals_ignore_case(name, agent.key); }))
                agent.throw_error("differs from another agent only in case");
            names.push_back(agent.key);
        }
        return names;
    }

    static void merge_agent_keys(SettingNode& root, const SettingNode& layer, const std::string& name) {
        const SettingNode* const agents = layer.find("agents");
        const SettingNode* const agent = agents == nullptr ? nullptr : agents->find(name);
        if (agent == nullptr) return;
        SettingNode wrapped{.kind = SettingNode::Kind::map, .children = {*agent}};
        wrapped.children[0].key = "agent";
        root.merge(wrapped);
    }

    void make_relative(std::string& file) const {
        std::error_code error;
        if (parse_path(file).is_absolute()) file = path_text(fs::proximate(parse_path(file), directory_, error));
    }

    [[nodiscard]] LevelSelection read_selection(const SettingNode* node) const {
        LevelSelection selection{directory_};
        if (node == nullptr) return selection;
        node->check_keys({"include", "exclude"});
        selection.folder = to_absolute_directory(directory_ / node->origin->directory);
        for (const SettingNode& list : node->children)
            for (const SettingNode& glob : list.get_items())
                (list.key == "include" ? selection.include : selection.exclude).push_back(glob.as_string());
        return selection;
    }

    fs::path directory_;
    SettingNode merged_files_{.kind = SettingNode::Kind::map};
    ResolvedSettings result_;
};

}  // namespace

ResolvedSettings resolve_settings(const fs::path& level, const SettingsRequest& request) {
    const LevelFormat format = level_format(level);
    SettingsResolver resolver(level.parent_path());
    if (request.file.empty()) resolver.add_project_file();
    if (format == LevelFormat::assembly)
        resolver.add_file(level);
    else if (request.file.empty())
        resolver.add_optional_file(level_stem(level) += ".nav");
    std::error_code error;
    if (!request.file.empty() && !(format == LevelFormat::assembly && equivalent(level, request.file, error)))
        resolver.add_file(request.file);

    ResolvedSettings result = resolver.finish(request.overrides);
    if (format == LevelFormat::png)
        for (AgentSettings& agent : result.agents) agent.settings.agent.radius = 0;
    return result;
}

LevelSelection resolve_level_selection(const fs::path& directory, const SettingsRequest& request) {
    SettingsResolver resolver(directory);
    request.file.empty() ? resolver.add_project_file() : resolver.add_file(request.file);
    // Other overrides may depend on a level's own settings file.
    std::vector<std::string> overrides;
    std::ranges::copy_if(request.overrides, std::back_inserter(overrides),
                         [](std::string_view assignment) { return trim_whitespace(assignment).starts_with("levels"); });
    return resolver.finish(overrides).levels;
}

}  // namespace navgraph::baker
