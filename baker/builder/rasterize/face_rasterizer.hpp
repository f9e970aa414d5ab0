#pragma once

#include "builder/rasterize/faces.hpp"

namespace navgraph::baker {

/// Computes the x interval that a face covers in each scanline, for one face at a time.
class FaceRasterizer {
public:
    explicit FaceRasterizer(const BakeConfig& config)
        : config_(config), min_xs_(config.get_scanline_count() + lane_count), max_xs_(min_xs_) {}

    [[nodiscard]] ScanlineRange get_scanlines(const Face& face) const {
        return {config_, face.outline.z.inflate(get_dilation(face))};
    }

    ScanlineRange rasterize(const Face& face);

    [[nodiscard]] Interval get_interval(int scanline) const { return {min_xs_[scanline], max_xs_[scanline]}; }

    [[nodiscard]] float get_dilation(const Face& face) const {
        return face.kind == FaceKind::floor ? config_.dilation : raster_epsilon;
    }

private:
    /// The number of scanlines processed at once.
    static constexpr int lane_count = 4;

    const BakeConfig& config_;
    std::vector<float> min_xs_, max_xs_;
};

}  // namespace navgraph::baker
