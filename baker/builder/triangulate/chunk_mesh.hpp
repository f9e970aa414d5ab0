#pragma once

#include "builder/erode/obstacle_vertex_grid.hpp"
#include "builder/triangulate/quantized_spans.hpp"
#include "builder/triangulate/triangulation.hpp"

namespace navgraph::baker {

struct ChunkMesh : Triangulation {
    std::vector<const QuantizedSpan*> vertex_spans;
};

/// The part of a ScanlineTrapezoid that lies on one detail mesh.
struct MeshTrapezoid {
    std::uint32_t lower = 0, upper = 0, detail_mesh = 0;
    /// The left and right x of each base.
    std::array<std::int32_t, 2> bottom{}, top{};
};

[[nodiscard]] std::vector<MeshTrapezoid> split_trapezoids(const QuantizedSpans& quantized);

[[nodiscard]] ChunkMesh triangulate_trapezoids(const QuantizedSpans& quantized,
                                               std::span<const MeshTrapezoid> trapezoids);

/// Removes vertices that barely change the contours. If `obstacle_vertices` is not null, it also cuts every corner that
/// keeps enough clearance from them.
void simplify_contours(ChunkMesh& mesh, const SpanChains& chains, const BakeConfig& config,
                       const ObstacleVertexGrid* obstacle_vertices);

}  // namespace navgraph::baker
