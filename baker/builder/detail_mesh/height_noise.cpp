#include "builder/detail_mesh/height_noise.hpp"

#include <cmath>
#include <vector>

#include "builder/common/csr_vector.hpp"
#include "builder/common/interval.hpp"

namespace navgraph::baker {
namespace {

struct WeightedEdge {
    std::uint32_t from = 0, to = 0;
    float weight = 0;
};

/// Sets the weights that give the height, at the centre of `ring`, of the least-squares plane through its vertices.
/// Returns false if the vertices are nearly collinear.
bool set_plane_weights(std::span<WeightedEdge> ring, std::span<const Vec3> points) {
    const float uniform_weight = 1 / static_cast<float>(ring.size());
    const auto get_offset = [&](const WeightedEdge& edge) { return plan(points[edge.to] - points[edge.from]); };
    Vec2 mean;
    for (const WeightedEdge& edge : ring) mean = mean + get_offset(edge) * uniform_weight;
    float xx = 0, xz = 0, zz = 0;
    for (const WeightedEdge& edge : ring) {
        const Vec2 offset = get_offset(edge) - mean;
        xx += offset.x * offset.x;
        xz += offset.x * offset.z;
        zz += offset.z * offset.z;
    }
    const float determinant = xx * zz - xz * xz;
    if (determinant <= 1e-4F * (xx + zz) * (xx + zz)) return false;
    const Vec2 gradient = Vec2{zz * mean.x - xz * mean.z, xx * mean.z - xz * mean.x} * (1 / determinant);
    for (WeightedEdge& edge : ring) edge.weight = uniform_weight - dot(gradient, get_offset(edge) - mean);
    return true;
}

float predict_height(std::span<const WeightedEdge> ring, std::span<const float> heights) {
    float height = 0;
    for (const WeightedEdge& edge : ring) height += edge.weight * heights[edge.to];
    return height;
}

/// Returns the one-ring of each vertex that may move.
CsrVector<WeightedEdge> find_smooth_rings(std::span<const Vec3> points, std::span<const float> heights,
                                          std::span<const unsigned> indices, float max_noise) {
    std::vector<WeightedEdge> edges(indices.size());
    // Around an interior vertex, each neighbour is the end of one outgoing edge and the start of one incoming edge.
    std::vector<std::uint32_t> ring_checksums(points.size());
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const WeightedEdge edge = edges[i] = {indices[i], indices[i % 3 == 2 ? i - 2 : i + 1]};
        ring_checksums[edge.from] += edge.to;
        ring_checksums[edge.to] -= edge.from;
    }
    auto rings =
        CsrVector<WeightedEdge>::group_by(edges, points.size(), [](const WeightedEdge& edge) { return edge.from; });
    CsrVector<WeightedEdge> smooth_rings;
    smooth_rings.items.reserve(edges.size());
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
        const std::span<WeightedEdge> ring = rings[vertex];
        // Noise puts a vertex at most twice its amplitude from its neighbours.
        if (ring_checksums[vertex] != 0 || ring.size() < 3 || !set_plane_weights(ring, points) ||
            std::abs(predict_height(ring, heights) - heights[vertex]) > 2 * max_noise)
            continue;
        smooth_rings.items.append_range(ring);
        smooth_rings.end_row();
    }
    return smooth_rings;
}

/// Laplacian smoothing by Gauss-Seidel iteration.
void smooth_heights(const CsrVector<WeightedEdge>& rings, std::span<float> heights) {
    constexpr int iteration_count = 3;
    for (int iteration = 0; iteration < iteration_count; ++iteration)
        for (std::size_t i = 0; i < rings.size(); ++i) heights[rings[i][0].from] = predict_height(rings[i], heights);
}

}  // namespace

void remove_height_noise(std::span<Vec3> points, std::span<const unsigned> indices, float max_noise) {
    std::vector<float> heights(points.size()), residuals(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) heights[i] = points[i].y;
    const CsrVector<WeightedEdge> rings = find_smooth_rings(points, heights, indices, max_noise);
    smooth_heights(rings, heights);
    // Smoothing also flattens hills. Adding the smoothed residual restores them (Tukey's twicing).
    for (std::size_t i = 0; i < points.size(); ++i) residuals[i] = points[i].y - heights[i];
    smooth_heights(rings, residuals);
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i].y = Interval{points[i].y, points[i].y}.inflate(max_noise).clamp(heights[i] + residuals[i]);
}

}  // namespace navgraph::baker
