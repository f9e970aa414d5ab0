#include "pipeline/level_digest.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <utility>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "builder/common/parallel.hpp"

namespace navgraph::baker {
namespace {

/// Adding 0 converts -0, which exporters write arbitrarily, to 0.
std::uint64_t to_canonical_bits(float value) { return std::bit_cast<std::uint32_t>(value + 0.0F); }

std::uint64_t hash_pair(std::uint64_t first, std::uint64_t second) {
    const std::array words{first, second};
    return XXH3_64bits(words.data(), sizeof words);
}

std::uint64_t hash_point(Vec3 point) {
    return hash_pair(to_canonical_bits(point.x) | to_canonical_bits(point.y) << 32, to_canonical_bits(point.z));
}

std::uint64_t hash_text(const std::string& text) { return XXH3_64bits(text.data(), text.size()); }

/// Applies only XXH3's mixing step, which suffices because a full XXH3 finalizes the triangle's hash.
std::uint64_t mix_vertex(const float* vertex) {
    std::uint64_t xy = 0;
    std::memcpy(&xy, vertex, sizeof xy);
    return XXH3_mul128_fold64(xy ^ XXH_PRIME64_1, std::bit_cast<std::uint32_t>(vertex[2]) ^ XXH_PRIME64_2);
}

/// The hash is invariant under rotation of the vertices, but not under reversal of the winding.
inline std::uint64_t hash_triangle(const float* vertices, std::uint64_t tags) {
    const std::uint64_t a = mix_vertex(vertices), b = mix_vertex(vertices + 3), c = mix_vertex(vertices + 6);
    const auto hash_edge = [](std::uint64_t from, std::uint64_t to) { return from * std::rotl(to, 32); };
    return hash_pair(a + b + c + tags, hash_edge(a, b) + hash_edge(b, c) + hash_edge(c, a));
}

/// Rounds down, with an error of up to 1/8 m. The comparisons map NaN to a valid bin.
std::int32_t to_bin(float position) {
    constexpr std::int32_t max_bin = 1 << 20;
    const float lower_clamped = position > -max_bin ? position : -max_bin;
    return static_cast<std::int32_t>((lower_clamped < max_bin ? lower_clamped : max_bin) + max_bin) - max_bin;
}

void add_hash(AxisChecksums& axis, std::int32_t bin, std::uint64_t hash) {
    axis.sums[bin & (AxisChecksums::capacity - 1)] += static_cast<std::uint8_t>(hash);
}

void expand_bin_range(AxisChecksums& axis, std::int32_t first, std::int32_t last) {
    axis.first = std::min(axis.first, first);
    axis.last = std::max(axis.last, last);
}

void add_hash(LevelDigest& digest, Vec3 position, std::uint64_t hash) {
    digest.hash += hash;
    const std::array bins{to_bin(position.x), to_bin(position.y), to_bin(position.z)};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        add_hash(digest.axes[axis], bins[axis], hash);
        expand_bin_range(digest.axes[axis], bins[axis], bins[axis]);
    }
}

/// Hashes the name because an area's index can depend on the order of the objects.
std::uint64_t hash_area(const Level& level, std::uint8_t area) { return hash_text(level.areas[area].name); }

/// The hash of an ignored part is 0.
std::vector<std::uint64_t> hash_tags(const Level& level) {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(level.parts.size());
    for (const PartTags& part : level.parts) {
        const std::uint64_t flags = static_cast<std::uint64_t>(part.role) << 1 | (part.double_sided ? 1 : 0) |
                                    (part.is_explicitly_solid ? 1U << 16 : 0);
        hashes.push_back(part.role == Role::ignored ? 0 : hash_pair(hash_area(level, part.area), flags) | 1);
    }
    return hashes;
}

class TriangleHasher {
public:
    explicit TriangleHasher(std::span<const std::uint64_t> tags) : tags_(tags) {}

    void add_triangles(std::span<const Triangle> triangles) {
        std::size_t count = 0;
        for (const Triangle& triangle : triangles) {
            batch_tags_[count] = tags_[triangle.part < tags_.size() ? triangle.part : 0];
            if (batch_tags_[count] == 0) continue;
            std::memcpy(&vertices_[count * stride], &triangle, 9 * sizeof(float));
            if (++count == batch_size) add_batch(std::exchange(count, 0));
        }
        add_batch(count);
    }
    void merge_digest(const TriangleHasher& other) {
        digest.hash += other.digest.hash;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            const AxisChecksums& other_axis = other.digest.axes[axis];
            for (std::int32_t i = 0; i < AxisChecksums::capacity; ++i)
                add_hash(digest.axes[axis], i, other_axis.sums[i]);
            expand_bin_range(digest.axes[axis], other_axis.first, other_axis.last);
        }
    }

    LevelDigest digest;

private:
    static constexpr std::size_t batch_size = 128, stride = 12;

    /// Separate four-lane loops, with the fourth lane unused, let compilers vectorize everything except the hashing.
    void add_batch(std::size_t count) {
        for (std::size_t i = 0; i < count * stride; ++i) vertices_[i] += 0.0F;
        for (std::size_t i = 0; i < count; ++i)
            for (std::size_t lane = 0; lane < 4; ++lane) {
                const float a = vertices_[i * stride + lane], b = vertices_[i * stride + 3 + lane],
                            c = vertices_[i * stride + 6 + lane];
                bins_[i][lane] = to_bin((std::min(std::min(a, b), c) + std::max(std::max(a, b), c)) * 0.5F);
            }
        Int4 first{INT32_MAX, INT32_MAX, INT32_MAX}, last{INT32_MIN, INT32_MIN, INT32_MIN};
        for (std::size_t i = 0; i < count; ++i)
            for (std::size_t lane = 0; lane < 4; ++lane) {
                first[lane] = std::min(first[lane], bins_[i][lane]);
                last[lane] = std::max(last[lane], bins_[i][lane]);
            }
        for (std::size_t axis = 0; axis < 3; ++axis) expand_bin_range(digest.axes[axis], first[axis], last[axis]);
        std::uint64_t sum = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint64_t hash = hash_triangle(&vertices_[i * stride], batch_tags_[i]);
            sum += hash;
            for (std::size_t axis = 0; axis < 3; ++axis) add_hash(digest.axes[axis], bins_[i][axis], hash);
        }
        digest.hash += sum;
    }

    using Int4 = std::array<std::int32_t, 4>;
    std::span<const std::uint64_t> tags_;
    std::array<float, batch_size * stride> vertices_{};
    std::array<std::uint64_t, batch_size> batch_tags_{};
    std::array<Int4, batch_size> bins_{};
};

void hash_markers(LevelDigest& digest, const Level& level) {
    for (const LinkRequest& link : level.links) {
        const std::array words{hash_text(link.name), hash_point(link.from), hash_point(link.to),
                               to_canonical_bits(link.cost.value_or(-1)), std::uint64_t{link.two_way}};
        add_hash(digest, link.from, XXH3_64bits(words.data(), sizeof words));
    }
    for (const Seed& seed : level.seeds) add_hash(digest, seed.position, hash_point(seed.position));
}

/// The hash is chained because the order of volumes matters. They may be vertically unbounded, so the axis checksums
/// exclude them.
void hash_volumes(LevelDigest& digest, const Level& level) {
    std::uint64_t chain = 0;
    for (const Volume& volume : level.volumes) {
        chain = hash_pair(chain, volume.blocked ? 1 : hash_area(level, volume.area));
        chain = hash_pair(chain, to_canonical_bits(volume.bottom) | to_canonical_bits(volume.top) << 32);
        for (const Vec2 vertex : volume.outline)
            chain = hash_pair(chain, to_canonical_bits(vertex.x) | to_canonical_bits(vertex.z) << 32);
    }
    digest.hash += chain;
}

}  // namespace

LevelDigest compute_level_digest(const Level& level) {
    constexpr std::size_t triangles_per_task = 1 << 14;
    const std::vector<std::uint64_t> tags = hash_tags(level);
    TriangleHasher hasher(tags);
    std::mutex mutex;
    for (const std::span<const Triangle> list : {level.imported, std::span(level.added)}) {
        if (list.size() <= triangles_per_task) {
            hasher.add_triangles(list);
            continue;
        }
        // A digest is large, so each thread takes one slice and merges once.
        const std::size_t slice_count = std::min(get_thread_count(), list.size() / triangles_per_task + 1);
        parallel_for_unbatched(slice_count, [&](std::size_t slice) {
            const std::size_t first = list.size() * slice / slice_count, end = list.size() * (slice + 1) / slice_count;
            TriangleHasher slice_hasher(tags);
            slice_hasher.add_triangles(list.subspan(first, end - first));
            const std::lock_guard lock(mutex);
            hasher.merge_digest(slice_hasher);
        });
    }
    hash_markers(hasher.digest, level);
    hash_volumes(hasher.digest, level);
    return hasher.digest;
}

}  // namespace navgraph::baker
