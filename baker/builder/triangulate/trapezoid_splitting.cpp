#include "builder/triangulate/chunk_mesh.hpp"

namespace navgraph::baker {
namespace {

/// Returns the x at which the border between `part` and the next part meets the upper scanline, or `part->end` if it
/// does not nearby.
std::int32_t find_upper_border(const DetailMeshPart* part, const DetailMeshPart* upper, std::int32_t upper_end) {
    std::int32_t found = part->end;
    auto min_distance = static_cast<std::int32_t>(max_ledge_chord);
    for (; upper->end < upper_end; ++upper) {
        const std::int32_t distance = std::abs(upper->end - part->end);
        if (upper[0].detail_mesh != part[0].detail_mesh || upper[1].detail_mesh != part[1].detail_mesh ||
            distance > min_distance)
            continue;
        min_distance = distance;
        found = upper->end;
    }
    return found;
}

}  // namespace

std::vector<MeshTrapezoid> split_trapezoids(const QuantizedSpans& quantized) {
    std::vector<MeshTrapezoid> result;
    result.reserve(quantized.trapezoids.size() * 3 / 2);
    const auto to_integer_ends = [](Interval x) {
        return std::array{static_cast<std::int32_t>(x.low), static_cast<std::int32_t>(x.high)};
    };
    for (const ScanlineTrapezoid& trapezoid : quantized.trapezoids) {
        // The floor between two scanlines takes the detail meshes of the lower one.
        MeshTrapezoid remainder{trapezoid.lower, trapezoid.upper, 0, to_integer_ends(trapezoid.bottom),
                                to_integer_ends(trapezoid.top)};
        const DetailMeshPart* part = &quantized.parts[quantized.spans[trapezoid.lower].first_part];
        while (part->end <= remainder.bottom[0]) ++part;
        for (; part->end < remainder.bottom[1]; ++part) {
            const std::int32_t upper_border = find_upper_border(
                part, &quantized.parts[quantized.spans[trapezoid.upper].first_part], remainder.top[1]);
            MeshTrapezoid left = remainder;
            left.detail_mesh = part->detail_mesh;
            left.bottom[1] = remainder.bottom[0] = part->end;
            left.top[1] = remainder.top[0] = std::clamp(upper_border, remainder.top[0], remainder.top[1]);
            result.push_back(left);
        }
        remainder.detail_mesh = part->detail_mesh;
        result.push_back(remainder);
    }
    return result;
}

}  // namespace navgraph::baker
