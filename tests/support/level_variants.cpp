#include "support/level_variants.hpp"

#include <cstdlib>
#include <string>

#include "support/random.hpp"
#include "support/sweep.hpp"

namespace navgraph::support {
namespace {

std::vector<LevelVariant> make_level_variants() {
    Random random(1);
    std::vector<LevelVariant> result;
    for (const double degrees : {0.0, 27.0, 0.4, 1.5, 4.0, 11.0, 45.0, 63.4, 90.0, 134.0, 180.7, 251.0, 357.5})
        for (const std::uint32_t density : {5, 1, 2, 16}) {
            // Close enough to the origin that the level often straddles the axes, which are chunk borders.
            Vec3 offset{random.next_float(-14, 8), random.next_float(-20, 20), random.next_float(-14, 8)};
            if (result.size() % 11 == 10) offset = offset + Vec3{4000, 0, -3000};
            result.push_back(
                {{.degrees = degrees, .offset = result.empty() ? Vec3{} : offset}, density, result.size()});
        }
    return result;
}

}  // namespace

std::vector<LevelVariant> select_level_variants(VariantCoverage coverage) {
    std::vector<LevelVariant> variants = make_level_variants();
    if (const char* index = std::getenv("NAVGRAPH_VARIANT")) return {variants.at(std::stoul(index))};
    if (coverage == VariantCoverage::large_level) {
        if (is_sweep_reduced()) return {variants[4]};
        return {variants.begin() + 3, variants.begin() + 7};
    }
    // The identity, a distant offset, two oblique rotations, and every density.
    if (is_sweep_reduced()) return {variants[0], variants[10], variants[5], variants[27]};
    return variants;
}

}  // namespace navgraph::support
