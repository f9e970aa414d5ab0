#pragma once

#include <map>

#include "builder/detail_mesh/surface_patches.hpp"
#include "builder/rasterize/face_rasterizer.hpp"

namespace navgraph::baker {

/// The part of an interval that lies on one detail mesh. It starts where the previous part ends.
struct DetailMeshPart {
    std::int32_t end = 0;
    std::uint32_t detail_mesh = 0;
};

/// Identifies floor that shares a detail mesh, whether or not one has been assigned to it.
struct DetailMeshKey {
    std::uint32_t region = 0;
    /// The height bin, if the region overlaps itself.
    std::int32_t bin = 0;
    friend auto operator<=>(const DetailMeshKey&, const DetailMeshKey&) = default;
};

/// A maximal interval of a span chain that has one key.
struct DetailMeshRun {
    Interval x;
    DetailMeshKey key;
};

/// Assigns detail meshes to the walkable floor, and collects the faces that define their heights.
class DetailMeshBuilder {
public:
    DetailMeshBuilder(const SpanChains& chains, std::span<const Face> faces, const BakeConfig& config);

    /// Appends the parts of the interval `x` of `chain`. The ends of `x` must be integers.
    void split_interval(const SpanChain& chain, Interval x, std::vector<DetailMeshPart>& parts);

    /// Returns false if all floor has one key.
    [[nodiscard]] bool has_borders() const {
        return patches_.regions.size() > 1 || std::ranges::any_of(patches_.regions, &Region::overlaps_itself);
    }
    /// Returns the runs of each chain, from left to right.
    [[nodiscard]] CsrVector<DetailMeshRun> list_runs();
    [[nodiscard]] const Region& get_region(DetailMeshKey key) const { return patches_.regions[key.region]; }
    [[nodiscard]] std::size_t get_count() const { return detail_mesh_regions_.size(); }
    /// Returns `no_index` if none has been assigned.
    [[nodiscard]] std::uint32_t find_detail_mesh(DetailMeshKey key) {
        return get_detail_mesh_slot(key.region, key.bin);
    }
    /// Returns a detail mesh that has the heights of `face`, which belongs to `key`, within `part`.
    [[nodiscard]] std::uint32_t get_or_add_for_face(DetailMeshKey key, const Face& face, const ConvexPolygon& part);

    /// Fills the detail meshes, vertices and triangles of `surface`.
    void write_detail_meshes(ChunkPosition chunk, WalkableSurface& surface);

private:
    /// The box that a detail mesh needs of `face`, or of all faces that have `face` as their `plane_id`.
    struct FaceUse {
        std::uint32_t detail_mesh = 0, face = 0;
        Interval x, y, z;
    };

    /// The slot is `no_index` until a detail mesh is assigned.
    std::uint32_t& get_detail_mesh_slot(std::uint32_t region, std::int32_t bin);
    std::uint32_t get_or_add_detail_mesh(std::uint32_t region, std::int32_t bin);
    template <class Visitor>
    void for_each_height_bin(const Span& span, Interval x, Visitor visit);
    void collect_face_uses();
    void collect_thin_face_uses(ChunkPosition chunk, const WalkableSurface& surface);
    [[nodiscard]] std::uint32_t get_patch(const Span& span) const {
        return patches_.span_patches[&span - chains_.spans.data()];
    }
    /// Returns one use for each face of a detail mesh.
    [[nodiscard]] std::vector<FaceUse> expand_plane_uses(std::span<const FaceUse> plane_uses) const;
    template <class Visitor>
    void for_each_overlapping_span(const FaceUse& use, Interval heights, Visitor visit);
    /// Appends the vertices of the face's triangles. `top` is the detail mesh's maximum height.
    void append_flat_face(const FaceUse& use, float top, std::vector<Vec3>& vertices);

    const SpanChains& chains_;
    std::span<const Face> faces_;
    const BakeConfig& config_;
    SurfacePatches patches_;
    FaceRasterizer rasterizer_{config_};
    std::vector<std::uint32_t> detail_mesh_regions_, region_detail_meshes_;
    std::map<std::pair<std::uint32_t, std::int32_t>, std::uint32_t> bin_detail_meshes_;
    /// The regions without spans that `get_or_add_for_face` added, by height and area.
    std::map<std::pair<float, std::uint8_t>, std::uint32_t> plane_regions_;
    std::vector<FaceUse> uses_;
};

/// Welds the vertices of one detail mesh's triangles, simplifies the mesh if it is dense, and appends it to `surface`.
void append_detail_mesh(std::span<const formats::HeightVertex> unwelded, double quantum, DetailMeshInfo& detail_mesh,
                        WalkableSurface& surface);

}  // namespace navgraph::baker
