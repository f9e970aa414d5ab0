#pragma once

#include <optional>
#include <span>
#include <vector>

#include <navgraph/baker/scene.hpp>

struct RTCSceneTy;

namespace navgraph::support {

/// Raycasts and box queries over a copy of some triangles, using Embree. It is thread-safe.
class TriangleIndex {
public:
    struct Hit {
        float distance = 0;
        const baker::Triangle* triangle = nullptr;
    };

    explicit TriangleIndex(std::span<const baker::Triangle> triangles);
    TriangleIndex(const TriangleIndex&) = delete;
    TriangleIndex& operator=(const TriangleIndex&) = delete;
    ~TriangleIndex();

    /// Returns the first triangle hit, from either side.
    [[nodiscard]] std::optional<Hit> cast_ray(Vec3 origin, Vec3 direction, float max_distance) const;
    /// Replaces `found` with the triangles whose bounds intersect `box`.
    void find_overlapping(const Bounds& box, std::vector<const baker::Triangle*>& found) const;

    [[nodiscard]] std::span<const baker::Triangle> get_triangles() const { return triangles_; }

private:
    std::vector<baker::Triangle> triangles_;
    RTCSceneTy* scene_;
};

}  // namespace navgraph::support
