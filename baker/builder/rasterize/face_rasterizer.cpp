#include "builder/rasterize/face_rasterizer.hpp"

#include "core/vector_loop.hpp"

namespace navgraph::baker {

// Most faces cross few scanlines, so all four edges are processed alike: a branch for each would be mispredicted.
ScanlineRange FaceRasterizer::rasterize(const Face& face) {
    const float dilation = get_dilation(face);
    const ScanlineRange scanlines = get_scanlines(face);
    const Interval x =
        face.outline.x.inflate(dilation) & Interval{0, quanta_per_chunk}.inflate(config_.get_margin_quanta());
    const Float4 from_x(face.outline.xs), from_z(face.outline.zs);
    const Float4 dx = from_x.swizzle<1, 2, 3, 0>() - from_x, dz = from_z.swizzle<1, 2, 3, 0>() - from_z;
    // The bounds already account for edges parallel to x or z.
    const Float4::Mask is_oblique = min(abs(dx), abs(dz)) > raster_epsilon;
    if (is_oblique.get_bits() == 0) {
        for (int scanline = scanlines.first; scanline < scanlines.end; scanline += lane_count) {
            Float4(x.low).store(&min_xs_[scanline]);
            Float4(x.high).store(&max_xs_[scanline]);
        }
        return scanlines;
    }
    const Float4::Floats to_x = from_x.swizzle<1, 2, 3, 0>().to_floats(),
                         to_z = from_z.swizzle<1, 2, 3, 0>().to_floats();
    const Float4::Floats lengths = (dilation * sqrt(dx * dx + dz * dz)).to_floats(),
                         weights = select(is_oblique, Float4(1), 0).to_floats();
    const double first_z = config_.get_scanline_z(scanlines.first);
    Float4::Floats first_xs, dx_per_scanline;
    NAVGRAPH_VECTOR_LOOP
    for (std::size_t i = 0; i < 4; ++i) {
        const double start_x = face.outline.xs[i], start_z = face.outline.zs[i];
        const double inverse_dz = weights[i] / (to_z[i] - start_z + 1e-30);
        const double slope = (to_x[i] - start_x) * inverse_dz;
        first_xs[i] = static_cast<float>(start_x + slope * (first_z - start_z) + lengths[i] * inverse_dz);
        dx_per_scanline[i] = static_cast<float>(slope * quanta_per_scanline);
    }
    const Float4::Floats first_lefts = select(is_oblique & (dz < 0), Float4(first_xs), -infinity).to_floats();
    const Float4::Floats first_rights = select(is_oblique & (dz > 0), Float4(first_xs), infinity).to_floats();
    float* const min_xs = min_xs_.data();
    float* const max_xs = max_xs_.data();
    Float4 scanline_offsets(0, 1, 2, 3);
    for (int scanline = scanlines.first; scanline < scanlines.end;
         scanline += lane_count, scanline_offsets = scanline_offsets + lane_count) {
        Float4 left = x.low, right = x.high;
        for (std::size_t i = 0; i < 4; ++i) {
            left = max(left, first_lefts[i] + dx_per_scanline[i] * scanline_offsets);
            right = min(right, first_rights[i] + dx_per_scanline[i] * scanline_offsets);
        }
        left.store(min_xs + scanline);
        right.store(max_xs + scanline);
    }
    return scanlines;
}

}  // namespace navgraph::baker
