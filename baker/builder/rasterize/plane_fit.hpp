#pragma once

#include <cmath>
#include <optional>
#include <span>

#include <navgraph/formats/vec.hpp>

namespace navgraph::baker {

/// The plane y = `intercept` + `slope_x` * x + `slope_z` * z.
struct FittedPlane {
    double intercept = 0, slope_x = 0, slope_z = 0;
    /// The mean squared height of the fitted surface above the plane.
    double variance = 0;

    [[nodiscard]] float get_height(Vec2 point) const {
        return static_cast<float>(intercept + slope_x * point.x + slope_z * point.z);
    }
};

/// The integrals of x, y, z and their products over the plan area of a surface. They are additive, and determine the
/// least-squares plane regardless of how the surface is triangulated.
struct SurfaceMoments {
    double area = 0, x = 0, y = 0, z = 0, xx = 0, xy = 0, xz = 0, yy = 0, yz = 0, zz = 0;

    /// `vertices` must form a planar convex polygon, of either winding.
    void add_polygon(std::span<const Vec3> vertices) {
        for (std::size_t i = 2; i < vertices.size(); ++i) {
            const Vec3 a = vertices[0], b = vertices[i - 1], c = vertices[i];
            const double triangle_area = std::abs(cross(plan(b - a), plan(c - a))) / 2.0;
            const auto sum = [&](float Vec3::* u) { return double{a.*u} + b.*u + c.*u; };
            const auto integrate = [&](float Vec3::* u, float Vec3::* v) {
                return triangle_area / 12 *
                       (double{a.*u} * a.*v + double{b.*u} * b.*v + double{c.*u} * c.*v + sum(u) * sum(v));
            };
            constexpr auto px = &Vec3::x, py = &Vec3::y, pz = &Vec3::z;
            const double weight = triangle_area / 3;
            add({triangle_area, weight * sum(px), weight * sum(py), weight * sum(pz), integrate(px, px),
                 integrate(px, py), integrate(px, pz), integrate(py, py), integrate(py, pz), integrate(pz, pz)});
        }
    }

    void add(const SurfaceMoments& other) {
        *this = {area + other.area, x + other.x,   y + other.y,   z + other.z,   xx + other.xx,
                 xy + other.xy,     xz + other.xz, yy + other.yy, yz + other.yz, zz + other.zz};
    }

    /// Returns nullopt if the surface has no extent in some plan direction.
    [[nodiscard]] std::optional<FittedPlane> fit_plane() const {
        if (area <= 0) return std::nullopt;
        const double mean_x = x / area, mean_y = y / area, mean_z = z / area;
        const double cov_xx = xx / area - mean_x * mean_x, cov_xz = xz / area - mean_x * mean_z,
                     cov_zz = zz / area - mean_z * mean_z;
        const double cov_xy = xy / area - mean_x * mean_y, cov_yz = yz / area - mean_y * mean_z;
        const double determinant = cov_xx * cov_zz - cov_xz * cov_xz;
        if (determinant < 1e-9) return std::nullopt;
        const double slope_x = (cov_xy * cov_zz - cov_yz * cov_xz) / determinant;
        const double slope_z = (cov_yz * cov_xx - cov_xy * cov_xz) / determinant;
        return FittedPlane{mean_y - slope_x * mean_x - slope_z * mean_z, slope_x, slope_z,
                           yy / area - mean_y * mean_y - slope_x * cov_xy - slope_z * cov_yz};
    }
};

}  // namespace navgraph::baker
