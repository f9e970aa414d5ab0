#include "builder/rasterize/faces.hpp"

#include <bit>

#include "builder/common/clip_polygon.hpp"
#include "builder/common/uninitialized_vector.hpp"
#include "builder/rasterize/chunk_frame.hpp"
#include "builder/rasterize/occupancy_grid.hpp"
#include "builder/rasterize/rough_ground.hpp"

namespace navgraph::baker {
namespace {

class FaceBuilder {
public:
    FaceBuilder(const Level& level, const BakeConfig& config, ChunkPosition chunk, ClassifiedFaces& result)
        : level_(level), config_(config), frame_(config, chunk), result_(result) {}

    /// Adds the triangle at `i`, merged with the next if they form a quad. Returns the number of triangles consumed.
    std::size_t add_triangle(std::span<const std::uint32_t> triangles, std::size_t i) {
        const Triangle& triangle = level_.get_triangle(triangles[i]);
        const Vec3 normal = compute_normal(triangle);
        const PartTags& tags = level_.get_tags(triangle);
        ClipPolygon polygon(triangle);
        if (i + 1 < triangles.size()) {
            const Triangle& next = level_.get_triangle(triangles[i + 1]);
            if (next.part == triangle.part || pack_tag_bits(level_.get_tags(next)) == pack_tag_bits(tags))
                polygon.try_merge_quad(triangle, normal, next);
        }
        add_polygon(polygon, normal, tags, is_walkable(normal, tags, config_));
        return polygon.vertex_count - 2;
    }

    void add_ground_triangle(const GroundTriangle& ground) {
        add_polygon(ClipPolygon(ground.triangle), ground.normal, level_.get_tags(ground.triangle), ground.walkable,
                    ground.smoothed);
    }

    /// Adds the non-floor triangles that can affect a floor. The floors must have been added.
    void add_triangles_near_floor(std::span<const std::uint32_t> triangles, std::span<const std::uint8_t> is_upright,
                                  std::span<const GroundTriangle> ground_triangles) {
        const OccupancyGrid occupancy = build_occupancy_grid();
        // A non-vertical face may also be a ceiling over the bevels around a floor. A vertical one blocks only above
        // step height.
        const float rise = 1.25F * config_.max_step + 0.02F, bevel = config_.max_bevel_width;
        const std::array search_boxes{
            SimdAabb({-bevel, -config_.min_headroom - rise, -bevel, 0}, {bevel, rise, bevel, 0}),
            SimdAabb({0, -config_.min_headroom - 0.05F, 0, 0}, {0, 0.05F - config_.max_step, 0, 0})};
        const auto is_near_floor = [&](const Triangle& triangle, const SimdAabb& search_box) {
            const SimdAabb box = frame_.to_local_approximate(SimdAabb(triangle));
            return occupancy.may_have_floor({box.low + search_box.low, box.high + search_box.high});
        };
        for (std::size_t i = 0; i < triangles.size();)
            i += is_near_floor(level_.get_triangle(triangles[i]), search_boxes[is_upright[i]])
                     ? add_triangle(triangles, i)
                     : 1;
        for (const GroundTriangle& ground : ground_triangles)
            if (!ground.walkable && is_near_floor(ground.triangle, search_boxes[0])) add_ground_triangle(ground);
    }

private:
    /// The floors are inflated by the adjacent scanlines, in which walls still count, and upwards where they need extra
    /// headroom.
    [[nodiscard]] OccupancyGrid build_occupancy_grid() const {
        const float margin = 1.5F * quanta_per_scanline + 2 * config_.dilation;
        OccupancyGrid occupancy(
            {result_.heights.low, result_.heights.high + (result_.max_headroom - config_.min_headroom)});
        for (const Face& face : result_.faces) {
            const Interval x = face.outline.x.inflate(margin), y = face.outline.y, z = face.outline.z.inflate(margin);
            occupancy.add(
                {{x.low, y.low, z.low, 0}, {x.high, y.high + (face.headroom - config_.min_headroom), z.high, 0}});
        }
        return occupancy;
    }

    [[nodiscard]] bool crosses_scanline(Interval z) const {
        const ScanlineRange scanlines(config_, z);
        return scanlines.first < scanlines.end;
    }

    void add_polygon(const ClipPolygon& polygon, Vec3 normal, const PartTags& tags, bool walkable,
                     bool smoothed = false) {
        const FaceOutline outline = to_local(polygon);
        if (walkable) {
            add_face(outline, polygon, normal, tags, FaceKind::floor, smoothed);
            if (crosses_scanline(outline.z.inflate(config_.dilation))) return;
        }
        Wall wall{outline, {}, {}, plan(normal)};
        const float thickness = measure_footprint(wall);
        wall.vertical = thickness < 2;
        if (!walkable && !wall.vertical && normal.y != 0 && crosses_scanline(outline.z.inflate(raster_epsilon))) {
            const bool could_be_bevel = tags.role != Role::obstacle && (normal.y > 0 || tags.double_sided) &&
                                        outline.y.length() <= 4 * config_.max_step;
            add_face(outline, polygon, normal, tags, could_be_bevel ? FaceKind::steep : FaceKind::ceiling);
        }
        if (thickness < 2 * quanta_per_scanline) result_.walls.push_back(wall);
    }

    [[nodiscard]] FaceOutline to_local(const ClipPolygon& polygon) const {
        const Float4 x = frame_.to_local_x(polygon.x), z = frame_.to_local_z(polygon.z);
        return {x.to_floats(),    polygon.y.to_floats(),    z.to_floats(),   polygon.vertex_count,
                compute_range(x), compute_range(polygon.y), compute_range(z)};
    }

    /// Sets the ends of `wall`, and returns the thickness of its footprint.
    static float measure_footprint(Wall& wall) {
        const FaceOutline& outline = wall.outline;
        const bool along_x = outline.x.length() > outline.z.length();
        const Float4 coordinates(along_x ? outline.xs : outline.zs);
        const Interval extent = along_x ? outline.x : outline.z;
        const auto find_vertex = [&](float coordinate) {
            return plan(outline.get_vertex(std::countr_zero(compare_equal(coordinates, coordinate).get_bits() | 8)));
        };
        wall.from = find_vertex(extent.low);
        wall.to = find_vertex(extent.high);
        if (wall.from.z > wall.to.z) std::swap(wall.from, wall.to);
        const Vec2 direction = wall.to - wall.from;
        const Float4 offsets =
            direction.x * (Float4(outline.zs) - wall.from.z) - direction.z * (Float4(outline.xs) - wall.from.x);
        return compute_range(offsets).length() / std::max(length(direction), 1e-3F);
    }

    void add_face(const FaceOutline& outline, const ClipPolygon& polygon, Vec3 normal, const PartTags& tags,
                  FaceKind kind, bool smoothed = false) {
        Face& face = (kind == FaceKind::ceiling ? result_.ceilings : result_.faces)
                         .emplace_back(Face{.outline = outline,
                                            .kind = kind,
                                            .area = kind == FaceKind::ceiling ? std::uint8_t{0} : tags.area,
                                            .faces_up = normal.y > 0,
                                            .marked_as_stairs = tags.role == Role::stairs});
        face.headroom = config_.min_headroom;
        if (face.faces_up) {
            for (Float4::Floats* coordinates : {&face.outline.xs, &face.outline.ys, &face.outline.zs}) {
                const Float4 values(*coordinates);
                (outline.vertex_count == 4 ? values.swizzle<3, 2, 1, 0>() : values.swizzle<2, 1, 0, 2>())
                    .store(coordinates->data());
            }
        }
        // Smoothed ground is one continuous surface, which the faces that happen to be level must not divide.
        face.nearly_flat = !smoothed && outline.y.length() <= config_.get_max_bump_height() / 3 &&
                           dot(plan(normal), plan(normal)) <= 1e-4F * normal.y * normal.y;
        face.flat = face.nearly_flat && outline.y.length() <= 0.004F;
        if (face.flat) {
            face.plane.intercept = static_cast<float>(floor_to_int(outline.y.get_midpoint() * 1000.0 + 0.5) * 0.001);
            return;
        }
        const double slope_x = -double{normal.x} / normal.y;
        const double slope_z = -double{normal.z} / normal.y;
        if (kind == FaceKind::floor && !face.marked_as_stairs)
            face.headroom += std::min(static_cast<float>(std::sqrt(slope_x * slope_x + slope_z * slope_z)) *
                                          std::max(0.0F, config_.agent.radius - 0.04F),
                                      config_.min_headroom / 4);
        const Vec3 reference_point{polygon.x.get_first(), polygon.y.get_first(), polygon.z.get_first()};
        face.plane = {static_cast<float>(reference_point.y + slope_x * (frame_.origin_x - reference_point.x) +
                                         slope_z * (frame_.origin_z - reference_point.z)),
                      static_cast<float>(slope_x * config_.quantum), static_cast<float>(slope_z * config_.quantum)};
    }

    const Level& level_;
    const BakeConfig& config_;
    ChunkFrame frame_;
    ClassifiedFaces& result_;
};

std::uint32_t to_sortable_bits(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return (bits >> 31) != 0 ? ~bits : bits | 1U << 31;
}

// Makes coplanar flat faces consecutive and sorted by x, so that their spans merge during rasterization.
void sort_by_plane(std::vector<Face>& faces) {
    constexpr std::uint64_t sloped_key = UINT64_MAX;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> keys(faces.size());
    for (std::uint32_t i = 0; i < faces.size(); ++i) {
        const Face& face = faces[i];
        const std::uint64_t tags =
            std::uint64_t{face.area} << 8 | (face.faces_up ? 2U : 0U) | (face.marked_as_stairs ? 1U : 0U);
        keys[i] = {face.flat ? std::uint64_t{to_sortable_bits(face.plane.intercept)} << 32 | tags : sloped_key,
                   std::uint64_t{to_sortable_bits(face.outline.x.low)} << 32 | i};
    }
    std::sort(keys.begin(), keys.end());
    std::vector<Face> ordered;
    // Extra capacity for the steep faces.
    ordered.reserve(faces.size() * 3 / 2);
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
        const bool same_plane = i > 0 && keys[i].first == keys[i - 1].first && keys[i].first != sloped_key;
        ordered.push_back(faces[static_cast<std::uint32_t>(keys[i].second)]);
        ordered[i].plane_id = same_plane ? ordered[i - 1].plane_id : i;
    }
    faces = std::move(ordered);
}

}  // namespace

ClassifiedFaces classify_faces(const Level& level, std::span<const std::uint32_t> triangles, const BakeConfig& config,
                               ChunkPosition chunk) {
    ClassifiedFaces result;
    UninitializedVector<std::uint32_t> floors(triangles.size()), non_floors(triangles.size());
    UninitializedVector<std::uint8_t> is_upright(triangles.size());
    std::size_t floor_count = 0, other_count = 0;
    const RoughGround rough = resolve_rough_ground(level, triangles, config, chunk, SteepGround::keep_facets);
    for (std::size_t i = 0; i < triangles.size(); ++i) {
        if (!rough.is_replaced.empty() && rough.is_replaced[i]) continue;
        const std::uint32_t index = triangles[i];
        const Triangle& triangle = level.get_triangle(index);
        const Vec3 normal = compute_normal(triangle);
        const bool walkable = is_walkable(normal, level.get_tags(triangle), config);
        floors[floor_count] = non_floors[other_count] = index;
        is_upright[other_count] = std::abs(normal.y) <= 1e-5F * (std::abs(normal.x) + std::abs(normal.z)) ? 1 : 0;
        floor_count += walkable ? 1 : 0;
        other_count += walkable || normal == Vec3{} ? 0 : 1;
    }
    floors.resize(floor_count);
    non_floors.resize(other_count);

    result.faces.reserve(floors.size());
    result.walls.reserve(non_floors.size() / 2);
    result.ceilings.reserve(non_floors.size() / 8);
    FaceBuilder builder(level, config, chunk, result);
    for (std::size_t i = 0; i < floors.size();) i += builder.add_triangle(floors, i);
    for (const GroundTriangle& ground : rough.triangles)
        if (ground.walkable) builder.add_ground_triangle(ground);
    sort_by_plane(result.faces);
    result.floor_count = result.faces.size();
    result.max_headroom = config.min_headroom;
    for (const Face& face : result.faces) {
        result.heights.include(face.outline.y);
        result.max_headroom = std::max(result.max_headroom, face.headroom);
    }
    if (!non_floors.empty() || !rough.triangles.empty())
        builder.add_triangles_near_floor(non_floors, is_upright, rough.triangles);
    for (std::size_t i = result.floor_count; i < result.faces.size(); ++i)
        result.faces[i].plane_id = static_cast<std::uint32_t>(i);
    return result;
}

std::vector<Face> make_all_faces(const Level& level, std::span<const std::uint32_t> triangles, const BakeConfig& config,
                                 ChunkPosition chunk) {
    ClassifiedFaces result;
    FaceBuilder builder(level, config, chunk, result);
    for (std::size_t i = 0; i < triangles.size();) i += builder.add_triangle(triangles, i);
    result.faces.append_range(result.ceilings);
    return std::move(result.faces);
}

}  // namespace navgraph::baker
