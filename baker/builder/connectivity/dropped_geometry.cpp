#include "builder/connectivity/dropped_geometry.hpp"

#include "builder/common/plan_geometry.hpp"
#include "builder/input/enclosing_solid.hpp"
#include "builder/rasterize/chunk_frame.hpp"

namespace navgraph::baker {
namespace {

/// Returns one item for each object that has triangles in the sky box.
std::vector<DroppedItem> list_sky_box_objects(const BakeContext& context) {
    std::vector<DroppedItem> items;
    for (const std::uint32_t index : context.shell.get_sky_box_triangles()) {
        const Triangle& triangle = context.level.get_triangle(index);
        const std::string& name = context.level.get_tags(triangle).name;
        auto item = std::ranges::find(items, name, &DroppedItem::object);
        if (item == items.end()) item = items.insert(item, {DroppedItem::Kind::sky_box, name, triangle.a});
        item->area += length(compute_normal(triangle)) / 2;
    }
    return items;
}

/// Returns the area in square quanta.
double compute_polygon_area(std::span<const formats::EdgeRecord> edges) {
    std::int64_t doubled_area = 0;
    for (std::size_t i = 2; i < edges.size(); ++i)
        doubled_area += std::int64_t{edges[i - 1].x - edges[0].x} * (edges[i].z - edges[0].z) -
                        std::int64_t{edges[i - 1].z - edges[0].z} * (edges[i].x - edges[0].x);
    return static_cast<double>(doubled_area) / 2;
}

}  // namespace

Dropped list_dropped_geometry(const BakeContext& context, const WalkableSurface& surface, const Partition& islands,
                              const std::vector<bool>& keep_flags) {
    struct EnclosedIsland {
        /// In square quanta.
        double area = 0, max_polygon_area = 0;
        /// That of the largest polygon.
        std::uint32_t votes_index = no_index;
    };
    std::vector<EnclosedIsland> enclosed(islands.count);
    for (std::size_t index = 0; index < surface.polygons.size(); ++index) {
        if (keep_flags[islands.labels[index]]) continue;
        const SurfacePolygon& polygon = surface.polygons[index];
        const double area =
            compute_polygon_area(std::span(surface.edges).subspan(polygon.first_edge, polygon.edge_count));
        EnclosedIsland& island = enclosed[islands.labels[index]];
        island.area += area;
        if (area > island.max_polygon_area) island = {island.area, area, polygon.votes_index};
    }
    std::erase_if(enclosed, [](const EnclosedIsland& island) { return island.votes_index == no_index; });
    std::ranges::sort(enclosed, {},
                      [](const EnclosedIsland& island) { return std::pair(-island.area, island.votes_index); });

    const BakeConfig& config = context.config;
    Dropped dropped{.largest = list_sky_box_objects(context)};
    dropped.count = static_cast<std::uint32_t>(dropped.largest.size() + enclosed.size());
    for (const EnclosedIsland& island : enclosed) {
        if (dropped.largest.size() >= Dropped::most_listed) break;
        const InteriorVotes& votes = surface.interior_votes[island.votes_index];
        const ChunkInput chunk = context.bins[votes.chunk];
        const Vec3 position = ChunkFrame(config, chunk.position).to_world(votes.sample_point);
        const Triangle* const face =
            find_enclosing_face(context.level, config, context.shell, chunk.triangles, position);
        dropped.largest.push_back({DroppedItem::Kind::enclosed_floor,
                                   face != nullptr ? context.level.get_tags(*face).name : "", position,
                                   static_cast<float>(island.area * config.quantum * config.quantum)});
    }
    dropped.largest.resize(std::min(dropped.largest.size(), Dropped::most_listed));
    return dropped;
}

}  // namespace navgraph::baker
