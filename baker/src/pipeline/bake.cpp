#include <navgraph/baker/bake.hpp>

#include <algorithm>

#include <navgraph/baker/settings_file.hpp>

#include "builder/common/parallel.hpp"
#include "markup/warning_filter.hpp"
#include "pipeline/bake_prepared.hpp"

namespace navgraph::baker {
namespace {

Pruned summarize_pruned_regions(std::vector<PrunedRegion> regions) {
    Pruned pruned{static_cast<std::uint32_t>(regions.size())};
    for (const PrunedRegion& region : regions) pruned.area += region.area;
    std::ranges::stable_sort(regions, std::greater{}, &PrunedRegion::area);
    regions.resize(std::min(regions.size(), Pruned::most_listed));
    pruned.largest = std::move(regions);
    return pruned;
}

}  // namespace

SettingValues get_non_default_settings(const Settings& settings) {
    static const SettingValues defaults = describe(Settings{});
    SettingValues values = describe(settings);
    std::erase_if(values, [](const auto& value) { return std::ranges::contains(defaults, value); });
    return values;
}

BakeResult bake_prepared(const PreparedLevel& prepared, const Settings& settings, const BakeOptions& options,
                         const BakeOrigin& origin, ChunkCache* cache) {
    BuiltGraph built = build_graph(prepared.level, settings, options, cache);
    filter_warnings(built.diagnostics.warnings, settings.accepted_warnings);
    const BakeRecord record{.algorithm_version = algorithm_version,
                            .geometry_hash = prepared.digest.hash,
                            .chunk_count = static_cast<std::uint32_t>(built.chunks_total),
                            .origin = origin,
                            .settings = get_non_default_settings(settings),
                            .level_warnings = prepared.level.warnings,
                            .graph_warnings = std::move(built.diagnostics.warnings),
                            .slabs = record_slabs(prepared.digest),
                            .pruned = summarize_pruned_regions(std::move(built.diagnostics.pruned)),
                            .dropped = std::move(built.diagnostics.dropped)};
    built.sections.push_back({formats::tags::provenance, write_record(record)});
    return {formats::write_container(built.sections),
            record.warnings(),
            built.chunks_rebuilt,
            built.chunks_total,
            record.geometry_hash,
            record.pruned,
            built.contents,
            record.dropped};
}

BakeResult bake(const Scene& scene, const Settings& settings, const BakeOptions& options) {
    validate(settings);
    return compute_with_thread_limit(
        options.threads, [&] { return bake_prepared(PreparedLevel(scene, settings), settings, options, {}, nullptr); });
}

std::uint64_t geometry_hash(const Scene& scene, const Settings& settings) {
    validate(settings);
    return PreparedLevel(scene, settings).digest.hash;
}

}  // namespace navgraph::baker
