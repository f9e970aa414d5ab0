#pragma once

#include "builder/detail_mesh/detail_mesh_builder.hpp"
#include "builder/erode/erosion.hpp"

namespace navgraph::baker {

/// A free interval inside the chunk, excluding the margin, with integer ends.
struct QuantizedSpan {
    std::int32_t z = 0;
    std::uint32_t first_part = 0;
    std::uint32_t votes_index = 0;
    const SpanChain* chain = nullptr;
};

/// The walkable surface of a chunk, as scanline intervals and the trapezoids between them.
struct QuantizedSpans {
    std::vector<QuantizedSpan> spans;
    /// The x interval of each span.
    std::vector<Interval> intervals;
    std::vector<DetailMeshPart> parts;
    /// Between spans, in scanline order.
    std::vector<ScanlineTrapezoid> trapezoids;
    std::vector<InteriorVotes> interior_votes;
};

[[nodiscard]] QuantizedSpans build_quantized_spans(const SpanChains& chains, const Erosion& erosion,
                                                   const BakeConfig& config, DetailMeshBuilder& detail_mesh_builder);

}  // namespace navgraph::baker
