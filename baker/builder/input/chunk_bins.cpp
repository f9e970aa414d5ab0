#include "builder/input/chunk_bins.hpp"

#include <unordered_map>

#include <fmt/format.h>

#include <navgraph/formats/heights_section.hpp>
#include <navgraph/formats/surface_section.hpp>

#include "builder/common/interval.hpp"
#include "builder/common/parallel.hpp"
#include "builder/common/simd_aabb.hpp"
#include "builder/input/offset_advice.hpp"
#include "builder/input/walkability.hpp"

namespace navgraph::baker {
namespace {

constexpr double max_chunk_count = 250'000;

/// Converts world x and z to chunk coordinates.
class ChunkTransform {
public:
    explicit ChunkTransform(const BakeConfig& config)
        : origin_x_(config.origin.x + chunk_x_offset * config.quantum),
          origin_z_(config.origin.z),
          chunks_per_metre_(1 / (config.quantum * quanta_per_chunk)) {}

    [[nodiscard]] double to_chunk_x(float world_coordinate) const {
        return (world_coordinate - origin_x_) * chunks_per_metre_;
    }
    [[nodiscard]] double to_chunk_z(float world_coordinate) const {
        return (world_coordinate - origin_z_) * chunks_per_metre_;
    }
    [[nodiscard]] ChunkPosition get_chunk(Vec2 point, double offset) const {
        return {floor_to_int(to_chunk_z(point.z) + offset), floor_to_int(to_chunk_x(point.x) + offset)};
    }

private:
    double origin_x_, origin_z_, chunks_per_metre_;
};

class TriangleBinner {
public:
    /// `sky_triangles` lists the triangles to skip, in ascending order.
    TriangleBinner(const Level& level, const BakeConfig& config, const ImportSettings& import,
                   std::span<const std::uint32_t> sky_triangles)
        : level_(level),
          config_(config),
          import_(import),
          sky_triangles_(sky_triangles),
          transform_(config),
          margin_((config.get_margin_quanta() + quanta_per_scanline) / quanta_per_chunk) {}

    /// Bins the small triangles in [`first`, `end`) and defers the large ones.
    void add_small_triangles(std::uint32_t first, std::uint32_t end) {
        auto next_sky = std::ranges::lower_bound(sky_triangles_, first);
        for (std::uint32_t index = first; index < end; ++index) {
            if (next_sky != sky_triangles_.end() && *next_sky == index) {
                ++next_sky;
                continue;
            }
            const Triangle& triangle = level_.get_triangle(index);
            if (level_.get_tags(triangle).role == Role::ignored) continue;
            const SimdAabb aabb(triangle);
            if (cached_interior_.contains(aabb)) {
                bins_[cached_bin_].triangles.push_back(index);
                continue;
            }
            const Bounds bounds = aabb.to_bounds();
            const ChunkRange range = get_chunk_range(bounds, margin_);
            check_coordinate_limits(range, bounds, triangle);
            if (range.first == range.last) cache_interior_bounds(get_or_add_bin(range.first), bounds);
            if (range.get_chunk_count() > 4) {
                large_triangles_.push_back(index);
            } else {
                range.for_each([&](ChunkPosition chunk) { add_triangle(index, bounds, get_or_add_bin(chunk)); });
            }
        }
    }

    void merge(const TriangleBinner& other) {
        for (const ChunkTriangleBins::Bin& bin : other.bins_) {
            ChunkTriangleBins::Bin& target = get_or_add_bin(bin.position);
            target.triangles.append_range(bin.triangles);
            target.has_floor |= bin.has_floor;
        }
        large_triangles_.append_range(other.large_triangles_);
    }

    void add_large_triangles() {
        // Floors go first, so that a large wall or roof is added only to chunks that exist.
        std::ranges::stable_partition(large_triangles_,
                                      [&](std::uint32_t index) { return may_be_floor(level_.get_triangle(index)); });
        for (const std::uint32_t index : large_triangles_) add_large_triangle(index);
    }

    void add_volumes() {
        for (std::uint32_t index = 0; index < level_.volumes.size(); ++index) {
            Bounds bounds = empty_bounds;
            for (const Vec2 point : level_.volumes[index].outline) bounds = including(bounds, at_height(point, 0));
            if (level_.volumes[index].outline.size() >= 3)
                for_each_existing_bin(get_chunk_range(bounds, margin_),
                                      [&](ChunkTriangleBins::Bin& bin) { bin.volumes.push_back(index); });
        }
    }

    double large_triangle_floor_area = 0;

    std::vector<ChunkTriangleBins::Bin> take_bins() { return std::move(bins_); }

private:
    [[nodiscard]] ChunkRange get_chunk_range(const Bounds& bounds, double margin) const {
        return {transform_.get_chunk(plan(bounds.min), -margin), transform_.get_chunk(plan(bounds.max), margin)};
    }
    [[nodiscard]] bool may_be_floor(const Triangle& triangle) const {
        const Vec3 normal = compute_normal(triangle);
        const PartTags& tags = level_.get_tags(triangle);
        // Ribbed ground can be walkable although every one of its facets is steep.
        return is_walkable(normal, tags, config_) || is_facet(triangle, normal, tags, config_);
    }
    static std::uint64_t make_key(ChunkPosition chunk) {
        return std::uint64_t{static_cast<std::uint32_t>(chunk.z)} << 32 | static_cast<std::uint32_t>(chunk.x);
    }

    // Fast path: most triangles lie well inside the same chunk as the previous one and need only a containment test.
    void cache_interior_bounds(const ChunkTriangleBins::Bin& bin, const Bounds& triangle_bounds) {
        if (!bin.has_floor) return;
        const auto to_world = [&](std::int32_t x, std::int32_t z, float y) {
            return Vec3{static_cast<float>(config_.origin.x + x * config_.quantum), y,
                        static_cast<float>(config_.origin.z + z * config_.quantum)};
        };
        // Larger than the margin, so that rounding cannot affect the result.
        const std::int32_t inset = (config_.margin_scanline_count + 4) * quanta_per_scanline;
        const auto [z, x] = std::pair(bin.position.get_min_z(), bin.position.get_min_x());
        cached_interior_ = SimdAabb(
            Bounds{to_world(x + inset, z + inset, triangle_bounds.min.y - 100),
                   to_world(x + quanta_per_chunk - inset, z + quanta_per_chunk - inset, triangle_bounds.max.y + 100)});
        cached_bin_ = static_cast<std::uint32_t>(&bin - bins_.data());
    }

    void check_coordinate_limits(const ChunkRange& range, const Bounds& bounds, const Triangle& triangle) const {
        constexpr std::int32_t max_chunk_coordinate = formats::max_fixed_coordinate / 2 / quanta_per_chunk - 2;
        constexpr auto max_height = static_cast<float>(formats::max_fixed_coordinate * formats::height_unit / 2 - 1000);
        if (std::max({-range.first.x, -range.first.z, range.last.x, range.last.z}) <= max_chunk_coordinate &&
            std::max(-bounds.min.y, bounds.max.y) <= max_height)
            return;
        const auto max_distance = static_cast<float>(max_chunk_coordinate * config_.quantum * quanta_per_chunk);
        const std::string advice = format_offset_advice(level_, import_, std::min(max_distance, max_height));
        throw BakeError(
            fmt::format("{} lies near ({:.0f}, {:.0f}, {:.0f}), beyond the limit of {:.0f} km from grid_origin and "
                        "{:.0f} km up or down for this agent; {}",
                        level_.get_tags(triangle).name.empty() ? "a triangle"
                                                               : fmt::format("\"{}\"", level_.get_tags(triangle).name),
                        triangle.a.x, triangle.a.y, triangle.a.z, max_distance / 1000, max_height / 1000,
                        advice.empty() ? "remove or ignore it, or correct import.scale" : advice));
    }

    [[noreturn]] void throw_area_limit_error() const {
        const double chunk_size = config_.quantum * quanta_per_chunk;
        throw BakeError(
            fmt::format("the level's walkable area exceeds the limit of {:.0f} square km for this agent; if the level "
                        "is not in metres set import.scale, or ignore its distant ground",
                        max_chunk_count * chunk_size * chunk_size / 1e6));
    }

    ChunkTriangleBins::Bin& get_or_add_bin(ChunkPosition chunk) {
        // Consecutive triangles share a few chunks, so this direct-mapped cache avoids most hash lookups.
        std::uint32_t& cached_index = recent_bins_[(chunk.z & 3) * 4 + (chunk.x & 3)];
        if (cached_index >= bins_.size() || bins_[cached_index].position != chunk) {
            const auto [entry, is_new] =
                bin_indices_.try_emplace(make_key(chunk), static_cast<std::uint32_t>(bins_.size()));
            if (is_new) bins_.push_back({chunk});
            if (static_cast<double>(bins_.size()) > max_chunk_count) throw_area_limit_error();
            cached_index = entry->second;
        }
        return bins_[cached_index];
    }

    void add_triangle(std::uint32_t index, const Bounds& bounds, ChunkTriangleBins::Bin& bin) {
        bin.triangles.push_back(index);
        bin.has_floor = bin.has_floor ||
                        (get_chunk_range(bounds, 2.0 * quanta_per_scanline / quanta_per_chunk).contains(bin.position) &&
                         may_be_floor(level_.get_triangle(index)));
    }

    template <class Visitor>
    void for_each_existing_bin(const ChunkRange& range, Visitor visit) {
        if (range.get_chunk_count() < static_cast<double>(bins_.size())) {
            return range.for_each([&](ChunkPosition chunk) {
                if (const auto entry = bin_indices_.find(make_key(chunk)); entry != bin_indices_.end())
                    visit(bins_[entry->second]);
            });
        }
        for (ChunkTriangleBins::Bin& bin : bins_)
            if (range.contains(bin.position)) visit(bin);
    }

    /// Returns the chunks in chunk row `row` that `triangle` overlaps.
    [[nodiscard]] ChunkRange get_range_in_row(const Triangle& triangle, std::int32_t row) const {
        double low = HUGE_VAL;
        double high = -HUGE_VAL;
        Vec3 from = triangle.c;
        for (const Vec3 to : {triangle.a, triangle.b, triangle.c}) {
            const double from_z = transform_.to_chunk_z(from.z);
            const double to_z = transform_.to_chunk_z(to.z);
            if (std::max(from_z, to_z) >= row - margin_ && std::min(from_z, to_z) <= row + 1 + margin_) {
                for (const double end : {0.0, 1.0}) {
                    const double z = std::clamp(end == 0 ? from_z : to_z, row - margin_, row + 1 + margin_);
                    const double t = from_z == to_z ? end : (z - from_z) / (to_z - from_z);
                    const double x = transform_.to_chunk_x(from.x) +
                                     (transform_.to_chunk_x(to.x) - transform_.to_chunk_x(from.x)) * t;
                    low = std::min(low, x);
                    high = std::max(high, x);
                }
            }
            from = to;
        }
        return {{row, floor_to_int(low - margin_)}, {row, floor_to_int(high + margin_)}};
    }

    void add_large_triangle(std::uint32_t index) {
        const Triangle& triangle = level_.get_triangle(index);
        const Bounds bounds = SimdAabb(triangle).to_bounds();
        const ChunkRange range = get_chunk_range(bounds, margin_);
        if (!may_be_floor(triangle)) {
            return for_each_existing_bin(range, [&](ChunkTriangleBins::Bin& bin) {
                if (get_range_in_row(triangle, bin.position.z).contains(bin.position)) bin.triangles.push_back(index);
            });
        }
        large_triangle_floor_area += std::abs(compute_normal(triangle).y) / 2;
        for (std::int32_t row = range.first.z; row <= range.last.z; ++row)
            get_range_in_row(triangle, row).for_each([&](ChunkPosition chunk) {
                add_triangle(index, bounds, get_or_add_bin(chunk));
            });
    }

    const Level& level_;
    const BakeConfig& config_;
    const ImportSettings& import_;
    std::span<const std::uint32_t> sky_triangles_;
    ChunkTransform transform_;
    /// In chunks.
    double margin_;
    std::vector<ChunkTriangleBins::Bin> bins_;
    std::vector<std::uint32_t> large_triangles_;
    std::unordered_map<std::uint64_t, std::uint32_t> bin_indices_;
    std::array<std::uint32_t, 16> recent_bins_{};
    /// A triangle within these bounds belongs to `cached_bin_` and to no other bin.
    SimdAabb cached_interior_;
    std::uint32_t cached_bin_ = 0;
};

}  // namespace

ChunkTriangleBins::ChunkTriangleBins(const Level& level, const BakeConfig& config, const ImportSettings& import,
                                     std::span<const std::uint32_t> sky_triangles)
    : config_(config) {
    constexpr std::size_t triangles_per_task = 1 << 13;
    // Each task bins one block of triangles. Merging the blocks in order keeps the bins independent of their number.
    const std::size_t triangle_count = level.get_triangle_count();
    const std::size_t block_count = std::min(1 + triangle_count / triangles_per_task, 4 * get_thread_count() - 3);
    std::vector<TriangleBinner> binners(block_count, TriangleBinner(level, config, import, sky_triangles));
    parallel_for(block_count, [&](std::size_t block) {
        binners[block].add_small_triangles(static_cast<std::uint32_t>(triangle_count * block / block_count),
                                           static_cast<std::uint32_t>(triangle_count * (block + 1) / block_count));
    });
    TriangleBinner& binner = binners[0];
    for (std::size_t block = 1; block < block_count; ++block) binner.merge(binners[block]);
    binner.add_large_triangles();
    binner.add_volumes();
    bins_ = binner.take_bins();
    large_triangle_floor_area_ = binner.large_triangle_floor_area;
    std::erase_if(bins_, [](const Bin& bin) { return !bin.has_floor; });
    std::ranges::sort(bins_, {}, &Bin::position);
}

ChunkPosition ChunkTriangleBins::get_chunk_position(Vec2 point) const {
    return ChunkTransform(config_).get_chunk(point, 0);
}

std::span<const std::uint32_t> ChunkTriangleBins::get_triangles_near(Vec2 point) const {
    const ChunkPosition chunk = get_chunk_position(point);
    const auto bin = std::ranges::lower_bound(bins_, chunk, {}, &Bin::position);
    if (bin == bins_.end() || bin->position != chunk) return {};
    return bin->triangles;
}

}  // namespace navgraph::baker
