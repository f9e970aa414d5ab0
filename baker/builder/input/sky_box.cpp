#include "builder/input/sky_box.hpp"

#include <bit>
#include <bitset>
#include <set>

#include <map>
#include "builder/input/walkability.hpp"
#include "core/geometry.hpp"

namespace navgraph::baker {
namespace {

/// A set of vertices with a Bloom filter that rejects almost every non-member with one multiplication.
class VertexSet {
public:
    void add(const Triangle& triangle) {
        for (const Vec3 vertex : {triangle.a, triangle.b, triangle.c}) {
            bloom_filter_.set(compute_hash(vertex));
            vertices_.insert({vertex.x, vertex.y, vertex.z});
        }
    }
    [[nodiscard]] bool shares_vertex(const Triangle& triangle) const {
        return contains(triangle.a) || contains(triangle.b) || contains(triangle.c);
    }

private:
    static std::size_t compute_hash(Vec3 vertex) {
        return std::bit_cast<std::uint32_t>(vertex.x + 3 * vertex.y + 7 * vertex.z + 0.0F) * 0x9E3779B1U >> 18;
    }
    [[nodiscard]] bool contains(Vec3 vertex) const {
        return bloom_filter_[compute_hash(vertex)] && vertices_.contains({vertex.x, vertex.y, vertex.z});
    }

    std::bitset<1U << 14> bloom_filter_;
    std::set<std::array<float, 3>> vertices_;
};

bool is_included(const Level& level, const Triangle& triangle) {
    return level.get_tags(triangle).role != Role::ignored;
}

std::vector<Vec3> sample_points(const Level& level) {
    constexpr std::size_t max_sample_count = 64;
    std::vector<Vec3> points;
    const std::size_t count = level.get_triangle_count();
    for (std::size_t i = 0; i < std::min(count, max_sample_count); ++i) {
        const Triangle& triangle = level.get_triangle(i * count / std::min(count, max_sample_count));
        if (is_included(level, triangle)) points.push_back((triangle.a + triangle.b + triangle.c) * (1.0F / 3));
    }
    return points;
}

/// Returns 1 if nearly all `points` are behind `triangle`, -1 if nearly all are in front of it, and 0 otherwise.
int classify_facing(const Triangle& triangle, std::span<const Vec3> points) {
    const Vec3 normal = compute_normal(triangle);
    const float plane_tolerance = 0.01F * length(normal);
    int behind_count = 0;
    int in_front_count = 0;
    for (const Vec3 point : points) {
        behind_count += dot(point - triangle.a, normal) < -plane_tolerance ? 1 : 0;
        in_front_count += dot(point - triangle.a, normal) > plane_tolerance ? 1 : 0;
    }
    if (in_front_count * 16 <= behind_count) return 1;
    return behind_count * 16 <= in_front_count ? -1 : 0;
}

/// Marks the triangles connected to `first` in `in_shell`. Returns false as soon as one shows that they are not a hull
/// around the level.
bool grow_hull(const Level& level, std::size_t first, int outward, std::span<const Vec3> points,
               std::vector<bool>& in_shell) {
    constexpr int max_pass_count = 16;
    VertexSet hull_vertices;
    hull_vertices.add(level.get_triangle(first));
    const std::size_t count = level.get_triangle_count();
    for (int pass = 0; pass < max_pass_count; ++pass) {
        bool grew = false;
        // A mesh's triangles are contiguous, so a disqualifying triangle is most likely near `first`.
        for (std::size_t n = 0, i = first; n < count; ++n) {
            const Triangle& triangle = level.get_triangle(i);
            if (hull_vertices.shares_vertex(triangle) && !in_shell[i] && is_included(level, triangle)) {
                if (compute_normal(triangle) != Vec3{} && classify_facing(triangle, points) != outward) return false;
                hull_vertices.add(triangle);
                grew = in_shell[i] = true;
            }
            i = pass % 2 == 0 ? (i + 1 == count ? 0 : i + 1) : (i == 0 ? count : i) - 1;
        }
        if (!grew) return true;
    }
    return false;
}

/// The plane of a shell's face.
struct ShellPlane {
    /// `normal` has unit length and points out of the shell.
    Vec3 point, normal;
    bool is_walkable_from_inside = false;

    [[nodiscard]] float compute_depth(Vec3 position) const { return dot(point - position, normal); }
    /// Returns the minimum depth of any point in `box`.
    [[nodiscard]] float compute_min_depth(const Bounds& box) const {
        return compute_depth({normal.x > 0 ? box.max.x : box.min.x, normal.y > 0 ? box.max.y : box.min.y,
                              normal.z > 0 ? box.max.z : box.min.z});
    }
};

struct ShellShape {
    std::vector<ShellPlane> planes;
    Bounds bounds = empty_bounds;
    /// The areas, projected on the XZ plane, of the faces above and below the interior.
    double top_area = 0, bottom_area = 0;
};

ShellShape measure_shell(const Level& level, const BakeConfig& config, const OuterShell& shell, int outward) {
    ShellShape shape;
    for (const std::uint32_t index : shell.triangles) {
        const Triangle& triangle = level.get_triangle(index);
        const Vec3 face_normal = compute_normal(triangle);
        const Vec3 normal = face_normal * static_cast<float>(outward);
        shape.bounds = expand_bounds(shape.bounds, triangle);
        if (!(length(normal) > 0)) continue;
        (normal.y > 0 ? shape.top_area : shape.bottom_area) += std::abs(normal.y) / 2;
        shape.planes.push_back({triangle.a, normal * (1 / length(normal)),
                                normal.y < 0 && is_walkable(face_normal, level.get_tags(triangle), config)});
    }
    return shape;
}

/// Accumulates the areas of floor patches: sets of walkable triangles that are connected by shared vertices.
class FloorPatches {
public:
    /// Returns the area of the patch that contains `triangle`.
    double add_triangle(const Triangle& triangle, double area) {
        const std::uint32_t root = find_root(triangle.a);
        for (const Vec3 vertex : {triangle.b, triangle.c}) {
            const std::uint32_t other = find_root(vertex);
            if (other == root) continue;
            sets_[other].parent = root;
            area += sets_[other].area;
        }
        return sets_[root].area += area;
    }

private:
    struct DisjointSet {
        std::uint32_t parent = 0;
        double area = 0;
    };

    std::uint32_t find_root(Vec3 vertex) {
        const auto [entry, is_new] =
            indices_.try_emplace({vertex.x, vertex.y, vertex.z}, static_cast<std::uint32_t>(sets_.size()));
        std::uint32_t index = entry->second;
        if (is_new) sets_.push_back({index});
        while (sets_[index].parent != index) index = sets_[index].parent = sets_[sets_[index].parent].parent;
        return index;
    }

    std::map<std::array<float, 3>, std::uint32_t> indices_;
    std::vector<DisjointSet> sets_;
};

/// The rest of the level, relative to a shell.
struct ShellContents {
    /// The walkable areas of the triangles that are completely inside the shell, and of the others.
    double inner_floor_area = 0, outer_floor_area = 0;
    float min_y = infinity;
    /// True if one floor patch inside is large enough to be a part of a level, unlike the top of a lamp.
    bool has_main_floor = false;
    /// True if something touches or crosses the shell's sides or top, or a floor that the shell has on its inside.
    bool touches_walls = false, touches_floor = false;
};

/// The smallest area that counts as a level's own floor: a square twice as wide as the agent is tall.
double get_min_level_area(const Agent& agent) { return 4 * agent.height * agent.height; }

ShellContents measure_contents(const Level& level, const BakeConfig& config, const std::vector<bool>& in_shell,
                               const ShellShape& shape) {
    const auto for_each_other_triangle = [&](auto visit) {
        for (std::size_t i = 0; i < level.get_triangle_count(); ++i)
            if (const Triangle& triangle = level.get_triangle(i); !in_shell[i] && is_included(level, triangle))
                visit(triangle);
    };
    const float margin = std::max(config.max_step, 0.1F * config.agent.height);
    const auto is_within_shell_bounds = [&](const Triangle& triangle) {
        return detail::intersects(expand_bounds(empty_bounds, triangle), detail::inflate(shape.bounds, margin));
    };
    // Most planes are far from everything, which their distance from one box proves.
    Bounds bounds = empty_bounds;
    for_each_other_triangle([&](const Triangle& triangle) {
        if (is_within_shell_bounds(triangle)) bounds = expand_bounds(bounds, triangle);
    });
    if (bounds.min.x > bounds.max.x) return {};
    std::vector<ShellPlane> near_planes = shape.planes;
    std::erase_if(near_planes, [&](const ShellPlane& plane) { return plane.compute_min_depth(bounds) > margin; });

    ShellContents contents;
    FloorPatches patches;
    for_each_other_triangle([&](const Triangle& triangle) {
        bool is_inside = is_within_shell_bounds(triangle), is_separated = !is_inside;
        bool touches_walls = false, touches_floor = false;
        for (const ShellPlane& plane : near_planes) {
            const auto [min_depth, max_depth] = std::minmax(
                {plane.compute_depth(triangle.a), plane.compute_depth(triangle.b), plane.compute_depth(triangle.c)});
            is_inside = is_inside && min_depth >= -margin;
            is_separated = is_separated || max_depth < -margin;
            if (min_depth > margin) continue;
            touches_walls = touches_walls || plane.normal.y > -config.min_normal_y;
            touches_floor = touches_floor || plane.is_walkable_from_inside;
        }
        contents.touches_walls |= touches_walls && !is_separated;
        contents.touches_floor |= touches_floor && !is_separated;
        if (is_inside) contents.min_y = std::min({contents.min_y, triangle.a.y, triangle.b.y, triangle.c.y});

        const Vec3 normal = compute_normal(triangle);
        if (!is_walkable(normal, level.get_tags(triangle), config)) return;
        const double area = std::abs(normal.y) / 2;
        (is_inside ? contents.inner_floor_area : contents.outer_floor_area) += area;
        if (is_inside && !contents.has_main_floor)
            contents.has_main_floor = patches.add_triangle(triangle, area) >= get_min_level_area(config.agent);
    });
    return contents;
}

/// Returns whether a rule or a seed says that the shell is a part of the level.
bool is_shell_requested(const Level& level, const BakeConfig& config, const OuterShell& shell) {
    return std::ranges::any_of(shell.triangles, [&](std::uint32_t index) {
        const Triangle& triangle = level.get_triangle(index);
        const PartTags& tags = level.get_tags(triangle);
        const Vec3 normal = compute_normal(triangle);
        const auto is_on_triangle = [&](const Seed& seed) {
            const float elevation = dot(seed.position - triangle.a, normal) / normal.y;
            return contains_in_plan(triangle, plan(seed.position)) && elevation >= -config.max_step &&
                   elevation <= config.agent.height;
        };
        return tags.is_explicitly_solid ||
               (is_walkable(normal, tags, config) && std::ranges::any_of(level.seeds, is_on_triangle));
    });
}

}  // namespace

OuterShell find_outer_shell(const Level& level, const BakeConfig& config) {
    std::size_t highest_triangle = 0;
    float max_y = -infinity;
    for (std::size_t i = 0; i < level.get_triangle_count(); ++i) {
        const Triangle& triangle = level.get_triangle(i);
        const float y = std::max({triangle.a.y, triangle.b.y, triangle.c.y});
        if (y <= max_y || !is_included(level, triangle) || compute_normal(triangle) == Vec3{}) continue;
        max_y = y;
        highest_triangle = i;
    }
    if (max_y == -infinity) return {};
    const std::vector<Vec3> points = sample_points(level);
    const int outward = classify_facing(level.get_triangle(highest_triangle), points);
    std::vector<bool> in_shell(level.get_triangle_count());
    if (outward == 0 || !grow_hull(level, highest_triangle, outward, points, in_shell)) return {};
    OuterShell shell;
    for (std::uint32_t i = 0; i < in_shell.size(); ++i)
        if (in_shell[i]) shell.triangles.push_back(i);

    // A valley or a slope has faces below the rest of the level, but none above it.
    const ShellShape shape = measure_shell(level, config, shell, outward);
    if (shape.top_area <= 0.9 * shape.bottom_area) return {};
    const ShellContents contents = measure_contents(level, config, in_shell, shape);
    const Agent& agent = config.agent;
    // A canopy does not reach down to the floor, and a closed building has most of the level's floor outside it.
    if (!contents.has_main_floor || shape.bounds.min.y > contents.min_y + agent.height) return {};
    const bool has_floor_outside = contents.outer_floor_area >= get_min_level_area(agent);
    const bool is_tall =
        shape.bounds.max.y - contents.min_y >= std::max<double>(4 * agent.height, std::sqrt(shape.top_area) / 4);
    if (has_floor_outside && !is_tall) return {};

    // Ground that extends to the sides of the shell and hides its bottom is not attached to it as a balcony is.
    const bool ground_spans_shell =
        contents.inner_floor_area >= shape.top_area / 2 && contents.min_y - shape.bounds.min.y > config.max_step;
    const bool is_detached = !contents.touches_floor && (!contents.touches_walls || ground_spans_shell);
    shell.is_sky_box = is_tall && is_detached && !has_floor_outside && !is_shell_requested(level, config, shell);
    return shell;
}

}  // namespace navgraph::baker
