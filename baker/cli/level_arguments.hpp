#pragma once

#include <string>
#include <vector>

#include <navgraph/baker/find_levels.hpp>

#include "command.hpp"

namespace navgraph::cli {

inline constexpr const char* no_levels_message =
    "found no levels; in a directory those are the glTF and FBX files, unless `levels` in navgraph.yaml selects others";

/// The options that select levels and their settings.
class LevelArguments {
public:
    [[nodiscard]] std::vector<Option> make_options(const std::string& paths_help);
    [[nodiscard]] baker::LevelRequest make_request() const;

private:
    std::vector<std::string> paths_, overrides_;
    std::string output_, settings_file_;
};

/// The options that control threads, the cache and strictness.
class BakeArguments {
public:
    void add_options(std::vector<Option>& options);
    [[nodiscard]] baker::LevelOptions make_level_options() const;

private:
    unsigned thread_count_ = 0, cache_megabytes_ = baker::CacheOptions().max_bytes >> 20;
    std::string cache_directory_;
    bool force_ = false, strict_ = false, no_cache_ = false;
};

}  // namespace navgraph::cli
