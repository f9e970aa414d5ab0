#include "markup/inverted_faces.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

#include <fmt/format.h>

#include "builder/common/format_position.hpp"
#include "builder/common/plan_geometry.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"
#include "markup/staircase.hpp"
#include "markup/underside_query.hpp"

namespace navgraph::baker {
namespace {

std::string quote_part_name(const std::string& name) { return name.empty() ? "the surface" : "'" + name + "'"; }

/// `surface.parts[0]` is the part that the description names.
void report_inverted_surface(InvertedSurface surface, Level& level) {
    level.warnings.push_back(
        {"floor_faces_down",
         surface.description + ", so the agent cannot walk there; flip the normals, or make the material double-sided",
         surface.position, level.parts[surface.parts[0]].name});
    level.inverted_surfaces.push_back(std::move(surface));
}

/// Reports the parts whose horizontal faces all point down.
void check_inverted_parts(std::span<const TriangleBatch> batches, Level& level) {
    struct Underside {
        bool has_top = false;
        float area = 0, max_double_area = 0;
        Vec3 centre;
    };
    std::vector<Underside> undersides(level.parts.size());
    for (const TriangleBatch& batch : batches) {
        Underside& underside = undersides[batch.part];
        if (underside.has_top || level.parts[batch.part].role != Role::solid || level.parts[batch.part].double_sided)
            continue;
        for (const Triangle& triangle : batch.triangles) {
            const Vec3 normal = compute_normal(triangle);
            if (normal.y * normal.y <= 0.5F * dot(normal, normal)) continue;
            underside.has_top = normal.y > 0;
            if (underside.has_top) break;
            underside.area -= normal.y / 2;
            if (-normal.y <= underside.max_double_area) continue;
            underside.max_double_area = -normal.y;
            underside.centre = compute_centroid(triangle);
        }
    }

    for (std::size_t i = 0; i < undersides.size(); ++i) {
        const Underside& underside = undersides[i];
        if (underside.has_top || underside.area < 0.9F) continue;
        // A ceiling has a walkable surface below it, and the underside of a slab has one just above it.
        const std::string& name = level.parts[i].name;
        const bool has_floor_name = matches_pattern("floor*", name) || matches_pattern("ground*", name);
        const Vec3 position = underside.centre;
        const float min_height =
            has_floor_name && !matches_pattern("*ceil*", name) ? position.y - 0.05F : -limits::max_coordinate;
        if (find_floor_height(batches, level.parts, plan(position), min_height, position.y + 2)) continue;
        report_inverted_surface({{static_cast<std::uint32_t>(i)},
                                 position,
                                 fmt::format("{} at {} faces down", quote_part_name(name), format_position(position))},
                                level);
    }
}

/// A triangle that faces down and would be flat enough to walk on if it were flipped.
struct DownwardFace {
    const Triangle* triangle = nullptr;
    std::uint32_t part = 0;
    /// In plan view.
    float area = 0;
    Vec3 centroid;
};

/// Priority sampling (Duffield, Lund and Thorup) of faces by area. The priorities come from a hash of the position, so
/// the sample does not depend on the order of the faces.
class AreaSampler {
public:
    void add_face(const DownwardFace& face) {
        std::uint64_t hash = 0;
        for (const float coordinate : {face.centroid.x, face.centroid.y, face.centroid.z})
            hash = std::rotl(hash ^ std::bit_cast<std::uint32_t>(coordinate), 29) * 0x9E3779B97F4A7C15;
        const float priority = face.area * 0x1p24F / static_cast<float>((hash >> 40) + 1);
        if (priority <= threshold_) return;
        entries_.insert(std::ranges::upper_bound(entries_, priority, std::greater{}, &Entry::priority),
                        {priority, face});
        if (entries_.size() <= max_sample_count) return;
        threshold_ = entries_.back().priority;
        entries_.pop_back();
    }

    /// Returns the sample, in which each area is an unbiased estimate of the area that the face represents.
    [[nodiscard]] std::vector<DownwardFace> get_sample() const {
        std::vector<DownwardFace> sample;
        sample.reserve(entries_.size());
        for (const Entry& entry : entries_)
            sample.emplace_back(entry.face).area = std::max(entry.face.area, threshold_);
        return sample;
    }

private:
    static constexpr std::size_t max_sample_count = 32;
    struct Entry {
        float priority = 0;
        DownwardFace face;
    };
    std::vector<Entry> entries_;
    float threshold_ = 0;
};

/// Reports a level in which a significant area faces down and is neither an underside nor a ceiling.
void check_inverted_area(UndersideQuery& undersides, std::span<const DownwardFace> sample, double mean_floor_height,
                         const Agent& agent, Level& level) {
    float total_area = 0, inverted_area = 0;
    InvertedSurface surface;
    for (const DownwardFace& face : sample) {
        total_area += face.area;
        for (const Vec3 vertex : {face.triangle->a, face.triangle->b, face.triangle->c}) {
            const Vec3 point = (face.centroid + vertex) * 0.5F;
            const std::optional<float> gap = undersides.measure_gap(point);
            // A ceiling has room under it. An inside-out slab has only its own bottom face, which points up.
            if (!gap || (*gap > agent.height / 3 && *gap != HUGE_VALF)) continue;
            // Above most of the floor, a face with nothing under it is a ceiling over a pit or a wall.
            if (*gap == HUGE_VALF && point.y > mean_floor_height + agent.height / 2) continue;
            inverted_area += face.area / 3;
            if (surface.parts.empty()) surface.position = point;
            if (!std::ranges::contains(surface.parts, face.part)) surface.parts.push_back(face.part);
        }
    }
    if (inverted_area < std::max(agent.height * agent.height, total_area / 20)) return;
    surface.description =
        fmt::format("about {:.0f} square metres of floor face down, including {} at {}", inverted_area,
                    quote_part_name(level.parts[surface.parts[0]].name), format_position(surface.position));
    report_inverted_surface(std::move(surface), level);
}

/// Returns the `faces` that have a congruent face one step above or below them. This is much cheaper than a spatial
/// query, and rejects nearly all undersides.
std::vector<DownwardFace> find_stepped_faces(std::vector<DownwardFace> faces) {
    constexpr float min_rise = 0.06F, max_rise = 0.75F, max_run = 1;
    // The divisor keeps round areas away from the boundaries of the classes.
    const auto get_area_class = [](const DownwardFace& face) { return static_cast<int>(face.area / 0.0137F); };
    std::ranges::sort(faces, {}, [&](const DownwardFace& face) {
        return std::tuple(get_area_class(face), face.centroid.x, face.centroid.z, face.centroid.y);
    });
    // Bounds the cost for a dense mesh.
    constexpr std::size_t max_neighbour_count = 64;
    std::vector<char> is_stepped(faces.size());
    std::vector<DownwardFace> stepped;
    for (std::size_t i = 0; i < faces.size(); ++i) {
        for (std::size_t j = i + 1; j < std::min(faces.size(), i + max_neighbour_count); ++j) {
            const Vec3 offset = faces[j].centroid - faces[i].centroid;
            if (get_area_class(faces[j]) != get_area_class(faces[i]) || offset.x > max_run) break;
            if (std::abs(offset.z) <= max_run && std::abs(offset.y) > min_rise && std::abs(offset.y) <= max_rise)
                is_stepped[i] = is_stepped[j] = 1;
        }
        if (is_stepped[i] != 0) stepped.push_back(faces[i]);
    }
    return stepped;
}

/// Reports staircases whose treads face down. Unlike a stepped ceiling, such a staircase starts one step above a floor.
void check_inverted_treads(std::span<const TriangleBatch> batches, std::vector<DownwardFace> candidates,
                           UndersideQuery& undersides, Level& level) {
    // Bounds the cost for a level with very many open stairs.
    constexpr std::size_t max_query_count = 2000;
    std::vector<DownwardFace> stepped = find_stepped_faces(std::move(candidates));
    stepped.resize(std::min(stepped.size(), max_query_count));
    std::vector<Triangle> flipped;
    for (const auto& [triangle, part, area, centroid] : stepped)
        if (undersides.measure_gap(centroid)) flipped.push_back({triangle->a, triangle->c, triangle->b, part});
    if (flipped.empty()) return;

    for (const Staircase& staircase : find_staircases(flipped)) {
        const Tread& first = staircase.treads[0];
        const Vec2 foot = first.nose.offset_outward(0.1F).get_midpoint();
        if (staircase.treads.size() < 3 ||
            !find_floor_height(batches, level.parts, foot, first.get_height() - 1.6F * staircase.rise,
                               first.get_height()))
            continue;
        InvertedSurface surface{.position = at_height(first.nose.get_midpoint(), first.get_height())};
        for (const Tread& tread : staircase.treads) surface.parts.push_back(tread.triangles[0].part);
        surface.description =
            fmt::format("the treads of {} at {} face down", quote_part_name(level.parts[surface.parts[0]].name),
                        format_position(surface.position));
        report_inverted_surface(std::move(surface), level);
    }
}

}  // namespace

void check_inverted_faces(std::span<const TriangleBatch> batches, const Agent& agent, Level& level) {
    constexpr float min_tread_triangle_area = 0.02F, max_tread_triangle_area = 4;
    check_inverted_parts(batches, level);
    std::vector<char> is_reported(level.parts.size());
    for (const InvertedSurface& surface : level.inverted_surfaces) is_reported[surface.parts[0]] = 1;

    AreaSampler sampler;
    double floor_area = 0, floor_moment = 0;
    std::vector<DownwardFace> tread_candidates;
    for (const TriangleBatch& batch : batches) {
        const PartTags& tags = level.parts[batch.part];
        if (tags.role != Role::solid || tags.double_sided || is_reported[batch.part] != 0) continue;
        for (const Triangle& triangle : batch.triangles) {
            const Vec3 normal = compute_normal(triangle);
            if (!(normal.y * normal.y > 0.5F * dot(normal, normal))) continue;
            if (normal.y > 0) {
                floor_area += normal.y;
                floor_moment += double{normal.y} * compute_centroid(triangle).y;
                continue;
            }
            const DownwardFace face{&triangle, batch.part, -normal.y / 2, compute_centroid(triangle)};
            sampler.add_face(face);
            if (is_horizontal(normal * -1) && face.area > min_tread_triangle_area &&
                face.area < max_tread_triangle_area)
                tread_candidates.push_back(face);
        }
    }
    UndersideQuery undersides(batches, level.parts, agent);
    check_inverted_treads(batches, std::move(tread_candidates), undersides, level);
    check_inverted_area(undersides, sampler.get_sample(), floor_area > 0 ? floor_moment / floor_area : HUGE_VAL, agent,
                        level);
}

}  // namespace navgraph::baker
