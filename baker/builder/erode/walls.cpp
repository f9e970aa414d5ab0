#include "builder/erode/erosion.hpp"

namespace navgraph::baker {
namespace {

/// The extent over which a wall stands on or above one floor plane.
struct WallSupport {
    std::uint32_t plane;
    Interval x, z;
    int last_scanline;
};

/// Returns the part of `t_range` in which the linear interpolation from `at_a` to `at_b` is within `values`.
Interval clip_parameter_range(float at_a, float at_b, Interval values, Interval t_range = {0, 1}) {
    return t_range.empty() ? t_range : LinearFunction{at_a, at_b - at_a}.compute_preimage(t_range, values);
}

class WallEroder {
public:
    WallEroder(std::span<const Face> faces, const SpanChains& chains, const BakeConfig& config, Erosion& erosion)
        : faces_(faces), chains_(chains), config_(config), erosion_(erosion) {}

    void subtract(const Wall& wall) {
        const Interval affected_range =
            Interval{0, quanta_per_chunk}.inflate(config_.wall_radius + quanta_per_scanline);
        if (std::max(wall.outline.x.compute_gap(affected_range), wall.outline.z.compute_gap(affected_range)) > 0)
            return;
        find_supports(wall);
        for (const WallSupport& support : supports_) subtract_over_support(wall, support);
    }

private:
    static Interval get_footprint_interval(const Wall& wall, float slope, Interval z) {
        if (wall.vertical) {
            if (slope == infinity) return wall.outline.x;
            const Interval along{wall.from.z, wall.to.z};
            return LinearFunction{wall.from.x, slope}.compute_image(
                {along.clamp(z.low) - along.low, along.clamp(z.high) - along.low});
        }
        const Float4 from_x(wall.outline.xs), from_z(wall.outline.zs);
        const Float4 to_x = from_x.swizzle<1, 2, 3, 0>(), to_z = from_z.swizzle<1, 2, 3, 0>();
        const Float4 low = max(min(from_z, to_z), z.low), high = min(max(from_z, to_z), z.high);
        // An edge parallel to the scanline is covered by the ends of its neighbours.
        const Float4 dx_per_z = (to_x - from_x) / select(compare_equal(from_z, to_z), Float4(infinity), to_z - from_z);
        const Float4 first = from_x + dx_per_z * (low - from_z), last = from_x + dx_per_z * (high - from_z);
        return {select(low <= high, min(first, last), infinity).reduce_min(),
                select(low <= high, max(first, last), -infinity).reduce_max()};
    }

    /// Returns the z range of a crossing wall that the scanline at `z` covers. It includes the wall's end if no other
    /// scanline lies between.
    static Interval get_covered_z_range(float z, Interval wall) {
        if (wall.clamp(z) != z) return Interval{wall.clamp(z), wall.clamp(z)}.inflate(1);
        return {z - wall.low < quanta_per_scanline ? wall.low - 1 : z,
                wall.high - z < quanta_per_scanline ? wall.high + 1 : z};
    }

    // A wall counts only within its support: beyond that, it may be the low riser of a higher floor. A wall that
    // crosses scanlines is tested at the crossings. Any other affects the scanlines on both sides of it.
    void find_supports(const Wall& wall) {
        supports_.clear();
        const Interval floor_heights{wall.outline.y.low - config_.min_headroom, wall.outline.y.high - config_.max_step};
        // The floor on top of a wall is dilated, and removes that much from the floor beside it.
        const float tolerance = config_.dilation + 2;
        const Interval z_range = wall.outline.z.inflate(quanta_per_scanline + config_.dilation);
        const auto nearby_chains =
            chains_.index.find_in_order({config_, z_range}, {wall.outline.x.inflate(tolerance + 1), floor_heights});
        if (nearby_chains.empty()) return;
        const Vec2 along = wall.to - wall.from;
        const float slope = along.z > 0.5F ? along.x / along.z : infinity;
        const bool crosses_scanlines = wall.vertical && along.z > quanta_per_scanline && std::abs(slope) < 3;
        const float reach = crosses_scanlines ? tolerance : quanta_per_scanline + config_.dilation;
        for (const auto [index, scanline] : nearby_chains) {
            const SpanChain& chain = chains_.scanlines.items[index];
            const auto z = static_cast<float>(config_.get_scanline_z(scanline));
            const Interval x = get_footprint_interval(wall, slope, Interval{z, z}.inflate(reach)).inflate(tolerance);
            if (x.compute_gap(chain.x) > 0) continue;
            const Interval covered_z =
                crosses_scanlines ? get_covered_z_range(z, wall.outline.z) : Interval{z, z}.inflate(reach);
            for (const Span& span : chains_.get_spans(chain, x)) {
                const Interval part = span.x & x;
                if (span.kind == FaceKind::floor && floor_heights.intersects(span.y.compute_image(part)))
                    add_support({span.face, crosses_scanlines ? Interval{-infinity, infinity} : part.inflate(tolerance),
                                 covered_z, scanline});
            }
        }
    }

    void add_support(const WallSupport& next) {
        for (std::size_t i = supports_.size(); i-- > 0;) {
            WallSupport* const support = &supports_[i];
            if (support->plane != next.plane || support->last_scanline < next.last_scanline - 1 ||
                !support->x.intersects(next.x))
                continue;
            support->x.include(next.x);
            support->z.include(next.z);
            support->last_scanline = next.last_scanline;
            return;
        }
        supports_.push_back(next);
    }

    void subtract_over_support(const Wall& wall, const WallSupport& support) {
        const Plane& plane = faces_[support.plane].plane;
        std::array<Vec2, 8> points;
        std::size_t count = 0;
        Vec3 from = wall.outline.get_vertex(wall.outline.vertex_count - 1);
        for (std::size_t vertex = 0; vertex < wall.outline.vertex_count; ++vertex) {
            const Vec3 to = wall.outline.get_vertex(vertex);
            const Interval t_range =
                clip_parameter_range(from.y - plane.get_height(plan(from)), to.y - plane.get_height(plan(to)),
                                     {config_.max_step, config_.min_headroom});
            if (!t_range.empty()) {
                points[count++] = plan(from) + plan(to - from) * t_range.low;
                points[count++] = plan(from) + plan(to - from) * t_range.high;
            }
            from = to;
        }
        if (count == 0) return;
        if (wall.vertical) {
            const auto [first, last] = std::ranges::minmax(std::span(points).first(count), {}, [&](Vec2 point) {
                return dot(point - wall.from, wall.to - wall.from);
            });
            return subtract_segment(first, last, wall, support);
        }
        for (std::size_t i = 0, previous = count - 1; i < count; previous = i++)
            if (detail::squared_distance(points[previous], points[i]) > 0.25F)
                subtract_segment(points[previous], points[i], wall, support);
    }

    void subtract_segment(Vec2 a, Vec2 b, const Wall& wall, const WallSupport& support) {
        const Interval t_range = clip_parameter_range(a.x, b.x, support.x, clip_parameter_range(a.z, b.z, support.z));
        if (t_range.empty()) return;
        const auto get_floor_point = [&](float t) {
            const Vec2 point = a + (b - a) * t;
            return at_height(point, faces_[support.plane].plane.get_height(point));
        };
        ErosionCapsule capsule{get_floor_point(t_range.low), get_floor_point(t_range.high), config_.wall_radius};
        // Bricks and trim penetrate the solid that they decorate, so only a long wall votes in the interior test.
        if (distance(wall.from, wall.to) >= config_.to_quanta(config_.agent.height / 3)) {
            capsule.face_side = FaceSide::front;
            capsule.normal = wall.normal;
        }
        erosion_.subtract(capsule);
    }

    std::span<const Face> faces_;
    const SpanChains& chains_;
    const BakeConfig& config_;
    Erosion& erosion_;
    std::vector<WallSupport> supports_;
};

}  // namespace

void subtract_walls(std::span<const Wall> walls, std::span<const Face> faces, const SpanChains& chains,
                    const BakeConfig& config, Erosion& erosion) {
    if (walls.empty()) return;
    WallEroder eroder(faces, chains, config, erosion);
    for (const Wall& wall : walls) eroder.subtract(wall);
}

}  // namespace navgraph::baker
