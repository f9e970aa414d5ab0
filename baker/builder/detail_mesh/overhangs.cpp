// Polygons follow the scanlines and are simplified, so their borders miss the true edge of a step. This finds the parts
// of each polygon where the top face belongs to another detail mesh, by hidden-surface removal in plan view.
#include "builder/detail_mesh/overhangs.hpp"

#include "builder/detail_mesh/border_zones.hpp"
#include "builder/detail_mesh/face_polygon.hpp"

namespace navgraph::baker {
namespace {

// In metres. A smaller error is within the height tolerance, and not worth a BSP node.
constexpr float min_overhang_height = 0.017F;
// In metres. Of two faces this close in height, the polygon's own is on top.
constexpr float coplanar_tolerance = 0.003F;
// In quanta: how far an overhang extends past its polygon, so that it covers even the thinnest one.
constexpr float overhang_margin = 0.75F;

struct ZoneFace {
    std::uint32_t index = 0;
    DetailMeshKey key;
};

/// The bounds of the spans that one plane has in a zone, with one key.
struct ZonePlane {
    std::uint32_t plane_id = 0;
    DetailMeshKey key;
    Interval x, z;
};

/// Returns the part of the box `x` by `z` that is at most `margin` outside each edge of `polygon`.
ConvexPolygon clip_box_to_polygon(Interval x, Interval z, const ConvexPolygon& polygon, float margin) {
    ConvexPolygon box{{{x.low, z.low}, {x.high, z.low}, {x.high, z.high}, {x.low, z.high}}};
    polygon.for_each_edge([&](PlanLine edge, float) {
        const auto get_depth = [&](Vec2 point) { return edge(point) + margin; };
        if (box.compute_range(get_depth).low < 0) box = box.clip(get_depth);
    });
    return box;
}

// The file rounds both the BSP nodes and the triangles. A plane is valid past its face, so it can cover the resulting
// crack beside a slope, through which a lower floor would show.
ConvexPolygon inflate_by_rounding_error(const ConvexPolygon& polygon) {
    constexpr float margin = 1.5F;
    return clip_box_to_polygon(polygon.compute_x_range().inflate(2 * margin),
                               polygon.compute_z_range().inflate(2 * margin), polygon, margin);
}

class OverhangFinder {
public:
    OverhangFinder(const SpanChains& chains, std::span<const Face> faces, const BakeConfig& config,
                   DetailMeshBuilder& detail_meshes)
        : chains_(chains), faces_(faces), config_(config), detail_meshes_(detail_meshes) {}

    std::vector<Overhang> find(const WalkableSurface& surface, ChunkPosition chunk) {
        const std::vector<BorderZone> zones = find_border_zones(chains_, runs_, config_);
        if (zones.empty()) return {};
        std::vector<PolygonShape> shapes;
        shapes.reserve(surface.polygons.size());
        for (const SurfacePolygon& polygon : surface.polygons) {
            const auto outline =
                ConvexPolygon::from_edges(std::span(surface.edges).subspan(polygon.first_edge, polygon.edge_count),
                                          {chunk.get_min_x(), chunk.get_min_z()});
            shapes.push_back({static_cast<std::uint32_t>(shapes.size()), outline.compute_x_range(),
                              outline.compute_z_range(), outline});
        }
        const auto by_detail_mesh = CsrVector<PolygonShape>::group_by(
            shapes, detail_meshes_.get_count(),
            [&](const PolygonShape& shape) { return surface.polygons[shape.polygon].detail_mesh; });
        for (const BorderZone& zone : zones) {
            zone_faces_.clear();
            for (const DetailMeshKey key : zone.keys)
                if (const std::uint32_t detail_mesh = detail_meshes_.find_detail_mesh(key);
                    detail_mesh < by_detail_mesh.size())
                    for (const PolygonShape& shape : by_detail_mesh[detail_mesh])
                        if (shape.x.intersects(zone.x) && shape.z.intersects(zone.z)) search_polygon(shape, key, zone);
        }
        std::ranges::stable_sort(overhangs_, {}, &Overhang::polygon);
        return std::move(overhangs_);
    }

private:
    struct PolygonShape {
        std::uint32_t polygon = 0;
        Interval x, z;
        ConvexPolygon outline;
    };

    /// Collects the floor faces in `zone`. Those of its two detail meshes count at any height, because they may hide a
    /// floor that continues under them.
    void collect_zone_faces(const BorderZone& zone) {
        const Interval heights = zone.y.inflate(config_.min_headroom);
        const Interval other_heights{zone.y.low, zone.y.high + config_.min_headroom / 3};
        planes_.clear();
        for (const auto [chain, scanline] : chains_.index.find({config_, zone.z}, {zone.x, heights})) {
            for (const DetailMeshRun& run : runs_[chain]) {
                const Interval x = run.x & zone.x;
                if (x.length() <= 0) continue;
                const bool is_zone_mesh = std::ranges::contains(zone.keys, run.key);
                for (const Span& span : chains_.get_spans(chains_.scanlines.items[chain], x)) {
                    const Interval part = span.x & x;
                    if (part.length() > 0 && (is_zone_mesh || span.y.compute_image(part).intersects(other_heights)))
                        add_zone_span(span.face, run.key, part, static_cast<float>(config_.get_scanline_z(scanline)));
                }
            }
        }
        for (const ZonePlane& plane : planes_) {
            const Interval x = plane.x.inflate(quanta_per_scanline), z = plane.z.inflate(quanta_per_scanline);
            // The faces of a plane are sorted by x.
            for (std::uint32_t i = plane.plane_id;
                 i < faces_.size() && faces_[i].plane_id == plane.plane_id && faces_[i].outline.x.low < x.high; ++i)
                if (overlaps(faces_[i], x, z)) zone_faces_.push_back({i, plane.key});
        }
        const auto get_order = [](const ZoneFace& face) { return std::pair(face.index, face.key); };
        std::ranges::sort(zone_faces_, {}, get_order);
        zone_faces_.erase(std::ranges::unique(zone_faces_, {}, get_order).begin(), zone_faces_.end());
    }

    void add_zone_span(std::uint32_t plane_id, DetailMeshKey key, Interval x, float z) {
        std::uint32_t& index = plane_indices_[plane_id];
        if (index >= planes_.size() || planes_[index].plane_id != plane_id || planes_[index].key != key) {
            index = static_cast<std::uint32_t>(planes_.size());
            planes_.push_back({plane_id, key, {}, {}});
        }
        planes_[index].x.include(x);
        planes_[index].z.include(z);
    }

    void search_polygon(const PolygonShape& shape, DetailMeshKey key, const BorderZone& zone) {
        const ConvexPolygon window = clip_box_to_polygon(zone.x, zone.z, shape.outline, overhang_margin);
        if (window.is_degenerate()) return;
        if (zone_faces_.empty()) collect_zone_faces(zone);
        sort_faces_by_owner(key, window);
        const Region region = detail_meshes_.get_region(key);
        const Interval accurate_heights = region.surface_type == SurfaceType::flat
                                              ? Interval{region.height, region.height}.inflate(min_overhang_height)
                                              : Interval{};
        for (const ZoneFace& candidate : other_faces_) {
            const Face& face = faces_[candidate.index];
            if (accurate_heights.contains(face.outline.y) || !may_overlap(window, face.outline)) continue;
            parts_.assign(1, clip_to_face(window, face.outline));
            if (parts_[0].is_degenerate()) continue;
            const Interval x = parts_[0].compute_x_range(), z = parts_[0].compute_z_range();
            for (const std::uint32_t own : own_faces_)
                if (overlaps(faces_[own], x, z)) subtract_occluder(face, faces_[own], -coplanar_tolerance);
            // A detail mesh resolves its own sloped faces, but a flat face may be replaced by a plane.
            for (const ZoneFace& other : other_faces_)
                if (other.index != candidate.index && (other.key != candidate.key || face.flat) &&
                    overlaps(faces_[other.index], x, z))
                    subtract_occluder(face, faces_[other.index], coplanar_tolerance);
            const bool is_plane_beside_slope =
                face.flat && std::ranges::any_of(own_faces_, [&](std::uint32_t own) {
                    return !faces_[own].flat && overlaps(faces_[own], x.inflate(1), z.inflate(1));
                });
            for (ConvexPolygon& part : parts_)
                if (has_wrong_height(part, face, key) && !is_in_closed_gap(part, face))
                    overhangs_.push_back({shape.polygon, detail_meshes_.get_or_add_for_face(candidate.key, face, part),
                                          is_plane_beside_slope ? inflate_by_rounding_error(part) : std::move(part)});
        }
    }

    static bool overlaps(const Face& face, Interval x, Interval z) {
        return std::max(face.outline.x.compute_gap(x), face.outline.z.compute_gap(z)) < 0;
    }

    void sort_faces_by_owner(DetailMeshKey key, const ConvexPolygon& window) {
        const Interval window_x = window.compute_x_range(), window_z = window.compute_z_range();
        // Own faces beside the window count too, because the nearest one gives the height.
        const Interval x = window_x.inflate(max_ledge_chord), z = window_z.inflate(max_ledge_chord);
        own_faces_.clear();
        other_faces_.clear();
        for (const ZoneFace& face : zone_faces_)
            if (face.key == key && overlaps(faces_[face.index], x, z)) own_faces_.push_back(face.index);
        for (const ZoneFace& face : zone_faces_)
            if (face.key != key && overlaps(faces_[face.index], window_x, window_z) &&
                !std::ranges::binary_search(own_faces_, face.index))
                other_faces_.push_back(face);
    }

    /// Removes from `parts_` the area where `occluder` is at least `min_rise` above `face`, and not another storey.
    void subtract_occluder(const Face& face, const Face& occluder, float min_rise) {
        if (parts_.empty() || occluder.outline.y.high + coplanar_tolerance < face.outline.y.low + min_rise) return;
        const auto get_rise = [&](Vec2 point) {
            return occluder.plane.get_height(point) - face.plane.get_height(point) - min_rise;
        };
        for (std::size_t i = parts_.size(); i-- > 0;) {
            if (!may_overlap(parts_[i], occluder.outline) ||
                !parts_[i].compute_range(get_rise).intersects({0, config_.min_headroom}) ||
                clip_to_face(parts_[i].clip(get_rise), occluder.outline).is_degenerate())
                continue;
            ConvexPolygon remainder = std::exchange(parts_[i], parts_.back());
            parts_.pop_back();
            const auto split_off_outside = [&](auto get_depth) {
                if (remainder.compute_range(get_depth).low >= 0) return;
                if (ConvexPolygon outside = remainder.clip([&](Vec2 point) { return -get_depth(point); });
                    !outside.is_degenerate())
                    parts_.push_back(std::move(outside));
                remainder = remainder.clip(get_depth);
            };
            split_off_outside(get_rise);
            make_face_polygon(occluder.outline).for_each_edge([&](PlanLine edge, float) { split_off_outside(edge); });
        }
    }

    /// Returns the heights that the polygon's own detail mesh may give at `point`, as DetailMeshSet computes them.
    [[nodiscard]] Interval compute_own_heights(Vec2 point, DetailMeshKey key) const {
        const Region& region = detail_meshes_.get_region(key);
        const bool has_base_plane = region.surface_type == SurfaceType::flat;
        detail::HeightProbe probe(point, infinity);
        for (const std::uint32_t own : own_faces_) {
            const FaceOutline& outline = faces_[own].outline;
            if (outline.x.clamp(point.x) != point.x || outline.z.clamp(point.z) != point.z) continue;
            for (std::size_t i = 2; i < outline.vertex_count; ++i)
                probe.test_triangle(outline.get_vertex(0), outline.get_vertex(i - 1), outline.get_vertex(i));
        }
        if (has_base_plane || probe.is_covered()) {
            const float height = std::max(has_base_plane ? region.height : -infinity,
                                          probe.is_covered() ? probe.get_height() : -infinity);
            return {height, height};
        }
        // The nearest edge decides. After rounding, that may be any that is nearly as close.
        const auto for_each_own_edge = [&](auto visit) {
            for (const std::uint32_t own : own_faces_) {
                const FaceOutline& outline = faces_[own].outline;
                for (std::size_t i = 0; i < outline.vertex_count; ++i) {
                    const Vec2 nearest = detail::find_nearest_on_segment(point, plan(outline.get_vertex(i)),
                                                                         plan(outline.get_vertex((i + 1) % 4)));
                    visit(distance(point, nearest), faces_[own].plane.get_height(nearest));
                }
            }
        };
        float min_distance = infinity;
        for_each_own_edge([&](float gap, float) { min_distance = std::min(min_distance, gap); });
        Interval heights;
        for_each_own_edge([&](float gap, float height) {
            if (gap <= min_distance + 1) heights.include(height);
        });
        return heights;
    }

    [[nodiscard]] bool has_wrong_height(const ConvexPolygon& part, const Face& face, DetailMeshKey key) const {
        const auto is_wrong_at = [&](Vec2 point) {
            const float height = face.plane.get_height(point);
            return !Interval{height, height}.inflate(min_overhang_height).contains(compute_own_heights(point, key));
        };
        const Vec2 centre = part.compute_vertex_mean();
        // The agent cannot step to a face that is further away.
        const float centre_height = face.plane.get_height(centre);
        if (compute_own_heights(centre, key).compute_gap({centre_height, centre_height}) > 1.5F * config_.max_step)
            return false;
        return is_wrong_at(centre) || std::ranges::any_of(part.vertices, [&](Vec2 vertex) {
                   return is_wrong_at(vertex + (centre - vertex) * 0.05F);
               });
    }

    /// Returns whether `part` shows `face` through a gap that dilation closes, such as one between planks.
    [[nodiscard]] bool is_in_closed_gap(const ConvexPolygon& part, const Face& face) const {
        const auto is_hidden = [&](Vec2 point) {
            return std::ranges::any_of(zone_faces_, [&](const ZoneFace& zone_face) {
                const Face& other = faces_[zone_face.index];
                return overlaps(other, {point.x, point.x}, {point.z, point.z}) &&
                       other.plane.get_height(point) > face.plane.get_height(point) + min_overhang_height &&
                       make_face_polygon(other.outline).contains(point);
            });
        };
        const Vec2 centre = part.compute_vertex_mean();
        bool is_closed = false;
        part.for_each_edge([&](PlanLine edge, float) {
            const float width = part.compute_range(edge).high;
            const Vec2 offset = Vec2{-edge.direction.z, edge.direction.x} * width;
            is_closed = is_closed ||
                        (width <= 2 * config_.dilation && is_hidden(centre + offset) && is_hidden(centre - offset));
        });
        return is_closed;
    }

    const SpanChains& chains_;
    std::span<const Face> faces_;
    const BakeConfig& config_;
    DetailMeshBuilder& detail_meshes_;
    const CsrVector<DetailMeshRun> runs_ = detail_meshes_.list_runs();
    std::vector<ZonePlane> planes_;
    /// For each plane, the index of its last entry in `planes_`. It may be from an earlier zone.
    std::vector<std::uint32_t> plane_indices_ = std::vector<std::uint32_t>(faces_.size());
    std::vector<ZoneFace> zone_faces_, other_faces_;
    /// In ascending order.
    std::vector<std::uint32_t> own_faces_;
    /// The visible parts of one face.
    std::vector<ConvexPolygon> parts_;
    std::vector<Overhang> overhangs_;
};

}  // namespace

std::vector<Overhang> find_overhangs(const WalkableSurface& surface, const SpanChains& chains,
                                     std::span<const Face> faces, const BakeConfig& config, ChunkPosition chunk,
                                     DetailMeshBuilder& detail_meshes) {
    if (detail_meshes.get_count() == 0 || !detail_meshes.has_borders()) return {};
    std::vector<Overhang> overhangs = OverhangFinder(chains, faces, config, detail_meshes).find(surface, chunk);
    for (Overhang& overhang : overhangs) {
        const formats::EdgeRecord& origin = surface.edges[surface.polygons[overhang.polygon].first_edge];
        const Vec2 offset{static_cast<float>(origin.x - chunk.get_min_x()),
                          static_cast<float>(origin.z - chunk.get_min_z())};
        for (Vec2& vertex : overhang.outline.vertices) vertex = vertex - offset;
    }
    return overhangs;
}

}  // namespace navgraph::baker
