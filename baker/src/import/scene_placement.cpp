#include "import/scene_placement.hpp"

#include <cmath>
#include <numbers>
#include <utility>

#include "import/scene_builder.hpp"
#include "io/text.hpp"

namespace navgraph::baker {
namespace {

/// Uses a Taylor series because the standard library's results differ between platforms. Multiples of 90 degrees are
/// exact.
std::pair<double, double> compute_sin_cos(double degrees) {
    degrees = std::fmod(std::fmod(degrees, 360) + 360, 360);
    const int quadrant = static_cast<int>(degrees / 90);
    const double angle = (degrees - 90 * quadrant) * (std::numbers::pi / 180);
    double sine = 0, cosine = 0, term = 1;
    for (int n = 0; n < 24; n += 2) {
        cosine += term;
        term *= angle / (n + 1);
        sine += term;
        term *= -angle / (n + 2);
    }
    for (int i = 0; i < quadrant; ++i) sine = std::exchange(cosine, -sine);
    return {sine, cosine};
}

glm::dmat4 compute_placement_transform(const PlacedFile& placement) {
    const auto [sine, cosine] = compute_sin_cos(placement.rotation);
    return {glm::dvec4(cosine, 0, -sine, 0) * double{placement.scale.x}, glm::dvec4(0, placement.scale.y, 0, 0),
            glm::dvec4(sine, 0, cosine, 0) * double{placement.scale.z},
            glm::dvec4(placement.position.x, placement.position.y, placement.position.z, 1)};
}

}  // namespace

std::array<double, 3> to_local_offset(const std::array<double, 3>& offset, const PlacedFile& placement) {
    const auto [sine, cosine] = compute_sin_cos(placement.rotation);
    return {(cosine * offset[0] - sine * offset[2]) / placement.scale.x, offset[1] / placement.scale.y,
            (sine * offset[0] + cosine * offset[2]) / placement.scale.z};
}

void place_scene(const Scene& source, const PlacedFile& placement, Scene& scene) {
    const glm::dmat4 transform = compute_placement_transform(placement);
    const auto root = static_cast<std::uint32_t>(scene.objects.size());
    const auto first_part = static_cast<std::uint32_t>(scene.parts.size());
    const auto remap_object_index = [&](std::uint32_t object) { return object == no_index ? root : root + 1 + object; };

    scene.objects.push_back({path_text(parse_path(placement.file).stem()), no_index, placement.position});
    for (const SceneObject& object : source.objects)
        scene.objects.push_back({object.name, remap_object_index(object.parent),
                                 transform_point(transform, object.position), object.properties});
    for (const ScenePart& part : source.parts) scene.parts.emplace_back(part).object = remap_object_index(part.object);

    const bool is_mirrored = is_mirroring(transform);
    for (const Triangle& triangle : source.triangles)
        scene.triangles.push_back(
            {transform_point(transform, triangle.a), transform_point(transform, is_mirrored ? triangle.c : triangle.b),
             transform_point(transform, is_mirrored ? triangle.b : triangle.c), first_part + triangle.part});
}

}  // namespace navgraph::baker
