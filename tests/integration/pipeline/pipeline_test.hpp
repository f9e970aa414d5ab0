#pragma once

#include <atomic>

#include <gmock/gmock.h>

#include <navgraph/baker/bake_level.hpp>
#include <navgraph/baker/check.hpp>

#include "integration/pipeline/temporary_project.hpp"

namespace navgraph::baker {

namespace fs = std::filesystem;
using support::make_hall;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Outcome = BakedGraph::Outcome;
using CheckStatus = CheckReport::Status;

/// A project that contains hall.glb and has its own cache.
class PipelineTest : public testing::Test {
protected:
    PipelineTest() { project.write("hall.glb", make_hall()); }

    BakedGraph bake_file(const std::string& level = "hall.glb", const SettingsRequest& settings = {}) {
        return bake_level({project / level, {}, settings}, options).graphs.at(0);
    }
    CheckReport check_file(const std::string& graph = "hall.navgraph") {
        return check_graph(project / graph, options.importer);
    }

    /// Returns the bytes of a clean bake. Writes the graph file, and does not touch the cache.
    std::vector<std::byte> bake_without_cache(const std::string& level = "hall.glb") {
        return bake_level({project / level}, {.cache = {.folder = {}}, .force = true}).graphs.at(0).result.bytes;
    }

    support::TemporaryProject project;
    std::atomic<int> import_count = 0;
    LevelOptions options{.cache = {project.get_scratch_directory() / "cache"},
                         .importer = [this](const fs::path& level, const Settings& settings) {
                             ++import_count;
                             return import_level(level, settings);
                         }};
};

inline auto throws_error_containing(const std::string& text) {
    return testing::ThrowsMessage<BakeError>(HasSubstr(text));
}

}  // namespace navgraph::baker
