#include "level_arguments.hpp"

#include <fmt/format.h>

#include "isolated_import.hpp"
#include "text/console.hpp"

namespace navgraph::cli {

std::vector<Option> LevelArguments::make_options(const std::string& paths_help) {
    return {
        {"paths", "PATH", paths_help, &paths_, true},
        {"-o,--output", "PATH", "The graph's file, or a directory for the graphs (default: beside the level)",
         &output_},
        {"-c,--config", "FILE", "Settings to use instead of NAME.nav.yaml and navgraph.yaml", &settings_file_},
        {"--set", "KEY=VALUE", "One setting, over any file; may be repeated", &overrides_},
    };
}

baker::LevelRequest LevelArguments::make_request() const {
    return {{paths_.begin(), paths_.end()}, output_, {settings_file_, overrides_}};
}

void BakeArguments::add_options(std::vector<Option>& options) {
    options.insert(
        options.end(),
        {
            {"-j,--threads", "N", "At most this many threads (default: all cores)", &thread_count_},
            {"--force", "", "Bake from scratch, ignoring the existing graph and the cache", &force_},
            {"--strict", "", "Fail, and write nothing, if there is a warning", &strict_},
            {"--cache", "DIRECTORY", "Where chunks are kept (default: NAVGRAPH_CACHE, or the user's cache)",
             &cache_directory_},
            {"--cache-size", "MB", fmt::format("The cache's limit (default: {})", cache_megabytes_), &cache_megabytes_},
            {"--no-cache", "", "Neither read nor write the cache", &no_cache_},
        });
}

baker::LevelOptions BakeArguments::make_level_options() const {
    baker::LevelOptions options{.bake = {thread_count_, make_progress_bar()},
                                .cache = {.max_bytes = std::uint64_t{cache_megabytes_} << 20},
                                .force = force_,
                                .strict = strict_,
                                .importer = import_isolated};
    if (!cache_directory_.empty()) options.cache.folder = cache_directory_;
    if (no_cache_) options.cache.folder.clear();
    return options;
}

}  // namespace navgraph::cli
