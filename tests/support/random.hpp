#pragma once

#include <cstddef>
#include <cstdint>
#include <random>

namespace navgraph::support {

/// Generates the same sequence with every standard library, which the standard distributions do not.
class Random {
public:
    explicit Random(std::uint32_t seed) : engine_(seed) {}

    double next_fraction() { return static_cast<double>(engine_()) / 4294967296.0; }
    float next_float(float min, float max) { return static_cast<float>(min + (max - min) * next_fraction()); }
    std::size_t next_index(std::size_t count) {
        return static_cast<std::size_t>(next_fraction() * static_cast<double>(count));
    }
    bool next_bool(double probability) { return next_fraction() < probability; }

private:
    std::mt19937 engine_;
};

}  // namespace navgraph::support
