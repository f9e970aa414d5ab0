#include "pathfinding/surface_profile.hpp"

namespace navgraph::detail {

bool compute_profile_steps(const DetailMeshSet& detail_meshes, Array<std::uint8_t>& steps) noexcept {
    constexpr float max_stride = 3, max_error = 0.015F;
    if (!steps.resize(detail_meshes.get_meshes().size())) return false;
    for (std::uint32_t index = 0; index < steps.size(); ++index) {
        float stride = max_stride;
        HeightRange tread_heights{infinity, -infinity};
        const auto add_tread = [&](float y) {
            tread_heights = {std::min(tread_heights.low, y), std::max(tread_heights.high, y)};
        };
        if (detail_meshes.get_meshes()[index].has_base_plane) add_tread(detail_meshes.get_meshes()[index].low);
        bool has_slope = false;
        detail_meshes.for_each_triangle(index, [&](Vec3 a, Vec3 b, Vec3 c) {
            if (a.y == b.y && a.y == c.y) return add_tread(a.y);
            has_slope = true;
            const Vec3 normal = cross(b - a, c - a);
            const float doubled_area = std::abs(normal.y), excess = length(normal) - doubled_area;
            // A chord across a crease loses about a third of the excess length, times its length over the triangle's.
            if (excess > max_error * doubled_area)
                stride = std::min(stride, 3 * max_error * std::sqrt(doubled_area) * doubled_area / excess);
        });
        // Risers are not stored.
        if (!has_slope && !is_level(tread_heights)) stride = 0;
        steps[index] = static_cast<std::uint8_t>(std::max(1.0F, stride / profile_stride));
    }
    return true;
}

bool trace_spans(const NavMeshView& view, const NavLocation& from, const NavLocation& to, Array<PolygonSpan>& spans,
                 bool& is_visible) noexcept {
    const NavMesh& mesh = *view.mesh;
    bool ok = true;
    float t = 0;
    const auto record_span = [&](std::uint32_t polygon, std::uint32_t edge) {
        t = std::max(t, compute_crossing_fraction(mesh.edges[edge].from, mesh.get_edge_end(polygon, edge),
                                                  plan(from.position), plan(to.position)));
        return ok = spans.push({view.get_baked_polygon(polygon), t});
    };
    is_visible =
        raycast_mesh(mesh, from.polygon, plan(from.position), plan(to.position), to.polygon, record_span).polygon ==
        to.polygon;
    return ok && spans.push({view.get_baked_polygon(to.polygon), 1});
}

NavLocation SurfaceProfile::get_location(float t) noexcept {
    while (span_index_ > 0 && t < spans_[span_index_ - 1].end) --span_index_;
    while (span_index_ + 1 < spans_.size() && t > spans_[span_index_].end) ++span_index_;
    const std::uint32_t polygon = spans_[span_index_].polygon;
    if (t <= 0 || t >= 1) return {t <= 0 ? from_ : to_, polygon};
    return {view_.project_to_surface(polygon, plan(from_) + plan(to_ - from_) * t), polygon};
}

float SurfaceProfile::compute_walked_length(std::span<const std::uint8_t> steps) noexcept {
    const int count = std::max(1, floor_to_int(std::min(length_ / profile_stride + 0.5F, 1e8F)));
    const float stride = length_ / static_cast<float>(count);
    float walked_length = 0, height = from_.y;
    for (int index = 0, step = 1; index < count;) {
        index += step;
        const NavLocation sample = get_location(static_cast<float>(index) / static_cast<float>(count));
        walked_length += length(Vec2{stride * static_cast<float>(step), sample.position.y - height});
        height = sample.position.y;
        // The step ends at the last sample of the polygon at the latest.
        const int last_index = floor_to_int(spans_[span_index_].end * static_cast<float>(count));
        step = std::max(1, std::min(last_index, count) - index);
        if (step == 1 || is_level(view_.get_height_range(sample.polygon))) continue;
        const auto find_detail_mesh = [&](int sample_index) {
            const float t = static_cast<float>(sample_index) / static_cast<float>(count);
            return view_.surface->detail_meshes.resolve_detail_mesh(view_.get_attributes(sample.polygon).detail_mesh,
                                                                    plan(from_) + plan(to_ - from_) * t);
        };
        const std::uint32_t detail_mesh = find_detail_mesh(index);
        step = steps.empty() ? 1 : std::min<int>(step, steps[detail_mesh]);
        // The step is valid only within its detail mesh, and the next one may hold a ridge.
        while (step > 1 && find_detail_mesh(index + step) != detail_mesh) step /= 2;
    }
    return walked_length;
}

// Extends each piece of the polyline while some slope keeps it near all its samples (the swinging door algorithm).
bool SurfaceProfile::find_creases(float tolerance, Array<Vec3>& points) noexcept {
    // The other half of the tolerance is for the surface between samples.
    const float max_error = tolerance / 2;
    Vec3 previous = from_;
    float previous_t = 0, anchor_t = 0, anchor_height = from_.y, min_slope = -infinity, max_slope = infinity;
    const auto add_sample = [&](float t) {
        if (t <= previous_t) return true;
        const Vec3 sample = get_location(t).position;
        if (const float slope = (sample.y - anchor_height) / (t - anchor_t); slope < min_slope || slope > max_slope) {
            if (!points.push(previous)) return false;
            anchor_t = previous_t;
            anchor_height = previous.y;
            min_slope = -infinity;
            max_slope = infinity;
        }
        min_slope = std::max(min_slope, (sample.y - anchor_height - max_error) / (t - anchor_t));
        max_slope = std::min(max_slope, (sample.y - anchor_height + max_error) / (t - anchor_t));
        previous = sample;
        previous_t = t;
        return true;
    };

    points.clear();
    const int count = count_intervals(std::clamp(max_error, 0.01F, 0.25F));
    for (int index = 1; index <= count; ++index) {
        const float t = static_cast<float>(index) / static_cast<float>(count);
        const float rise = get_location(t).position.y - previous.y;
        // Bisection finds a riser or a steep part between two samples.
        if (std::abs(rise) > max_error && length_ > 0) {
            float low = previous_t, high = t;
            for (int iteration = 0; iteration < 9; ++iteration) {
                const float middle = (low + high) / 2;
                ((get_location(middle).position.y - previous.y) / rise < 0.5F ? low : high) = middle;
            }
            // Equal margins centre the polyline's steep piece on the riser.
            const float margin = std::min({0.01F / length_, low - previous_t, 1 - high});
            if (!add_sample(low - margin) || !add_sample(high + margin)) return false;
        }
        if (!add_sample(t)) return false;
    }
    return true;
}

}  // namespace navgraph::detail
