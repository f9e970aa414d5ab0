#include "navmesh/detail_mesh_bins.hpp"

namespace navgraph::detail {
namespace {

using formats::HeightTriangle;
using formats::HeightVertex;

float to_height_metres(std::int32_t height) { return static_cast<float>(height * formats::height_unit); }

/// Returns false if the vertices span more than `max_detail_mesh_extent`.
bool pack_vertices(std::span<const HeightVertex> vertices, DetailMesh& detail_mesh, DetailVertex* packed) {
    HeightVertex& low = detail_mesh.origin = vertices[0];
    HeightVertex high = low;
    for (const auto [x, y, z] : vertices) {
        low = {std::min(low.x, x), std::min(low.y, y), std::min(low.z, z)};
        high = {std::max(high.x, x), std::max(high.y, y), std::max(high.z, z)};
    }
    if (std::max(high.x - low.x, high.z - low.z) > formats::max_detail_mesh_extent) return false;
    while ((high.y - low.y) >> detail_mesh.height_shift > UINT16_MAX) ++detail_mesh.height_shift;
    for (const auto [x, y, z] : vertices)
        *packed++ = {static_cast<std::uint16_t>(x - low.x),
                     static_cast<std::uint16_t>((y - low.y) >> detail_mesh.height_shift),
                     static_cast<std::uint16_t>(z - low.z)};
    detail_mesh.bins_per_unit = {1 / static_cast<float>(high.x - low.x + 1),
                                 1 / static_cast<float>(high.z - low.z + 1)};
    return true;
}

/// Returns false if `first` and `second` share no edge.
bool make_quad(const HeightTriangle& first, const HeightTriangle& second, Quad& quad) {
    constexpr std::array<std::size_t, 5> wrapped_index{0, 1, 2, 0, 1};
    for (std::size_t i = 0; i < 3; ++i) {
        for (std::size_t j = 0; j < 3; ++j) {
            if (first[i] != second[j] || first[wrapped_index[i + 2]] != second[wrapped_index[j + 1]]) continue;
            quad = {first[i], first[wrapped_index[i + 1]], first[wrapped_index[i + 2]], second[wrapped_index[j + 2]]};
            return true;
        }
    }
    return false;
}

/// Writes quads from `quad` onwards, and returns the end of the output.
Quad* pair_triangles(std::span<const HeightTriangle> triangles, Quad* quad) {
    for (std::size_t i = 0; i < triangles.size(); ++i, ++quad) {
        const auto [a, b, c] = triangles[i];
        *quad = {a, b, c, c};
        if (i + 1 < triangles.size() && make_quad(triangles[i], triangles[i + 1], *quad)) ++i;
    }
    return quad;
}

/// Returns the minimum and maximum corners in the XZ plane.
inline std::pair<Vec2, Vec2> compute_quad_bounds(const Quad& quad, const DetailVertex* vertices) {
    const auto compute_axis_range = [&](auto axis) {
        const int a = vertices[quad[0]].*axis, b = vertices[quad[1]].*axis;
        const int c = vertices[quad[2]].*axis, d = vertices[quad[3]].*axis;
        return std::pair(static_cast<float>(std::min(std::min(a, b), std::min(c, d))),
                         static_cast<float>(std::max(std::max(a, b), std::max(c, d))));
    };
    const auto [min_x, max_x] = compute_axis_range(&DetailVertex::x);
    const auto [min_z, max_z] = compute_axis_range(&DetailVertex::z);
    return {{min_x, min_z}, {max_x, max_z}};
}

// On entry `detail_mesh` has one bin. The bin count falls with depth complexity, which bounds memory even if every quad
// covers the whole mesh.
void divide_into_bins(DetailMesh& detail_mesh, std::span<const Quad> quads, const DetailVertex* vertices,
                      float bin_density) {
    float depth_complexity = 0;
    for (const Quad& quad : quads) {
        const auto [low, high] = compute_quad_bounds(quad, vertices);
        depth_complexity +=
            (high.x - low.x) * detail_mesh.bins_per_unit.x * ((high.z - low.z) * detail_mesh.bins_per_unit.z);
    }
    const float bin_count = bin_density * static_cast<float>(quads.size()) / std::max(depth_complexity, 3.0F);
    detail_mesh.bins_per_side = static_cast<std::uint16_t>(std::max(1.0F, std::sqrt(bin_count)));
    detail_mesh.bins_per_unit = detail_mesh.bins_per_unit * static_cast<float>(detail_mesh.bins_per_side);
}

/// Calls `visit(bin)` for the bins from `low` to `high` that `quad` intersects. The test is conservative.
template <class Visitor>
void for_each_intersected_bin(const DetailMesh& detail_mesh, const Quad& quad, const DetailVertex* vertices, Bin low,
                              Bin high, Visitor visit) {
    const auto to_bin_space = [&](std::size_t corner) {
        const Vec3 point = vertices[quad[corner % 4]].to_vec3();
        return Vec2{point.x * detail_mesh.bins_per_unit.x, point.z * detail_mesh.bins_per_unit.z};
    };
    // For each edge, the edge function at the innermost corner of bin (0, 0), with a margin for rounding.
    std::array<Vec2, 4> edge_directions;
    std::array<float, 4> depths{};
    for (std::size_t i = 0; i < 4; ++i) {
        edge_directions[i] = to_bin_space(i + 1) - to_bin_space(i);
        depths[i] = cross(edge_directions[i], Vec2{0.5F, 0.5F} - to_bin_space(i)) +
                    0.52F * (std::abs(edge_directions[i].x) + std::abs(edge_directions[i].z));
    }
    for (Bin bin = low; bin.z <= high.z; ++bin.z) {
        for (bin.x = low.x; bin.x <= high.x; ++bin.x) {
            const auto compute_depth = [&](std::size_t i) {
                return depths[i] + cross(edge_directions[i], {static_cast<float>(bin.x), static_cast<float>(bin.z)});
            };
            const float first = std::min(compute_depth(0), compute_depth(1));
            const float second = std::min(compute_depth(2), compute_depth(3));
            // A concave quad is tested as the union of its two triangles' outer half-planes, and a convex quad against
            // all four edges.
            const bool is_convex = cross(edge_directions[1], edge_directions[2]) >= 0 &&
                                   cross(edge_directions[3], edge_directions[0]) >= 0;
            if ((is_convex ? std::min(first, second) : std::max(first, second)) >= 0)
                visit(get_bin_index(detail_mesh, bin));
        }
    }
}

template <class Visitor>
void for_each_quad_bin(const DetailMesh& detail_mesh, const Quad& quad, const DetailVertex* vertices, Visitor visit) {
    const auto [min_corner, max_corner] = compute_quad_bounds(quad, vertices);
    const Bin low = find_bin(detail_mesh, min_corner);
    const Bin high = find_bin(detail_mesh, max_corner);
    // A small quad intersects nearly every bin of its bounds, and the exact test would dominate the loading time.
    if (high.x - low.x + high.z - low.z > 2)
        return for_each_intersected_bin(detail_mesh, quad, vertices, low, high, visit);
    for (Bin bin = low; bin.z <= high.z; ++bin.z)
        for (bin.x = low.x; bin.x <= high.x; ++bin.x) visit(get_bin_index(detail_mesh, bin));
}

}  // namespace

Result<DetailMeshSet> DetailMeshSet::create(std::span<const formats::DetailMeshRecord> records,
                                            std::span<const HeightVertex> vertices,
                                            std::span<const HeightTriangle> triangles,
                                            const formats::WorldHeader& world, const Allocator& allocator,
                                            TaskScheduler scheduler) noexcept {
    DetailMeshSet meshes(allocator);
    if (const LoadError error = meshes.build_meshes(records, vertices, triangles, world, scheduler)) return *error;
    return meshes;
}

LoadError DetailMeshSet::build_meshes(std::span<const formats::DetailMeshRecord> records,
                                      std::span<const HeightVertex> vertices, std::span<const HeightTriangle> triangles,
                                      const formats::WorldHeader& world, TaskScheduler scheduler) noexcept {
    // Until all triangles are paired, each detail mesh's quads start at the index of its first triangle.
    struct QuadRange {
        std::uint32_t first = 0, count = 0;
    };
    Array<QuadRange> quad_ranges(meshes_.allocator());
    Array<Quad> quads(meshes_.allocator());
    if (!meshes_.resize(records.size()) || !quad_ranges.resize(records.size()) || !vertices_.reserve(vertices.size()) ||
        !quads.reserve(triangles.size()))
        return out_of_memory_error;
    vertices_.resize_uninitialized(vertices.size());
    quads.resize_uninitialized(triangles.size());
    origin_ = world.lattice.origin;
    units_per_metre_ = 1 / world.unit;
    for (std::size_t i = 1; i < records.size(); ++i) {
        meshes_[i].first_vertex = meshes_[i - 1].first_vertex + records[i - 1].vertex_count;
        quad_ranges[i].first = quad_ranges[i - 1].first + records[i - 1].triangle_count;
    }
    // A small level can afford finer bins, and height lookups are a larger part of its query time.
    const float bin_density = std::clamp(8192 / static_cast<float>(triangles.size() + 1), 1.0F, 8.0F);
    scheduler.parallel_for(records.size(), [&](std::size_t i) {
        const formats::DetailMeshRecord& record = records[i];
        DetailMesh& detail_mesh = meshes_[i];
        detail_mesh.low = to_height_metres(record.low);
        detail_mesh.high = to_height_metres(record.high);
        detail_mesh.has_base_plane = record.has_base_plane;
        DetailVertex* const packed = vertices_.data() + detail_mesh.first_vertex;
        if (record.triangle_count == 0 ||
            !pack_vertices(vertices.subspan(detail_mesh.first_vertex, record.vertex_count), detail_mesh, packed))
            return;
        const double max_height = record.high + detail_height_tolerance / formats::height_unit - detail_mesh.origin.y;
        detail_mesh.max_local_height = static_cast<float>(max_height / (1 << detail_mesh.height_shift));
        Quad* const first = &quads[quad_ranges[i].first];
        const std::span mesh_quads(
            first, pair_triangles(triangles.subspan(quad_ranges[i].first, record.triangle_count), first));
        divide_into_bins(detail_mesh, mesh_quads, packed, bin_density);
        quad_ranges[i].count = static_cast<std::uint32_t>(mesh_quads.size());
    });

    std::uint32_t bin_count = 0, quad_count = 0;
    for (std::size_t i = 0; i < records.size(); ++i) {
        if (records[i].triangle_count > 0 && quad_ranges[i].count == 0) return damaged_error;
        DetailMesh& detail_mesh = meshes_[i];
        detail_mesh.first_bin =
            std::exchange(bin_count, bin_count + std::uint32_t{detail_mesh.bins_per_side} * detail_mesh.bins_per_side);
        detail_mesh.first_quad = std::exchange(quad_count, quad_count + quad_ranges[i].count);
    }
    if (!quads_.reserve(quad_count)) return out_of_memory_error;
    quads_.resize_uninitialized(quad_count);
    scheduler.parallel_for(records.size(), [&](std::size_t i) {
        std::copy_n(quads.data() + quad_ranges[i].first, quad_ranges[i].count, quads_.data() + meshes_[i].first_quad);
    });
    quads = Array<Quad>(meshes_.allocator());
    return fill_bins(bin_count, scheduler) ? LoadError{} : out_of_memory_error;
}

bool DetailMeshSet::fill_bins(std::size_t bin_count, TaskScheduler scheduler) noexcept {
    return bins_.build(bin_count, [&](auto add) {
        scheduler.parallel_for(meshes_.size(), [&](std::size_t detail_mesh) {
            std::uint16_t quad_index = 0;
            for (const Quad& quad : get_quads(static_cast<std::uint32_t>(detail_mesh))) {
                for_each_quad_bin(meshes_[detail_mesh], quad, &vertices_[meshes_[detail_mesh].first_vertex],
                                  [&](std::uint32_t bin) { add(bin, quad_index); });
                ++quad_index;
            }
        });
    });
}

Result<DetailMeshSet> DetailMeshSet::add_bsp_nodes(DetailMeshSet meshes, std::span<const std::byte> section,
                                                   const formats::WorldHeader& world) noexcept {
    formats::ByteReader reader(section);
    Array<formats::DetailMeshBspRecord> records(meshes.bsp_nodes_.allocator());
    if (!records.resize(reader.read_count()) || !meshes.bsp_nodes_.resize(records.size())) return out_of_memory_error;
    formats::read_bsp_nodes(reader, static_cast<std::uint32_t>(meshes.meshes_.size()), records);
    if (!reader.is_ok()) return damaged_error;
    for (std::size_t i = 0; i < records.size(); ++i) {
        const formats::DetailMeshBspRecord& record = records[i];
        const HeightRange left = meshes.get_height_range(record.left);
        const HeightRange right = meshes.get_height_range(record.right);
        meshes.bsp_nodes_[i] = {{std::min(left.low, right.low), std::max(left.high, right.high)},
                                world.to_world_position(record.x, record.z),
                                {static_cast<float>(record.direction_x), static_cast<float>(record.direction_z)},
                                {record.right, record.left}};
    }
    return meshes;
}

}  // namespace navgraph::detail
