#pragma once

#include "builder/remesh/old_polygons.hpp"

namespace navgraph::baker {

/// Extends the BSP tree of a final polygon, so that it selects the detail meshes of the overhangs in it.
class OverhangBspBuilder {
public:
    OverhangBspBuilder(const WalkableSurface& surface, DetailMeshBspBuilder& bsp_builder)
        : surface_(surface), bsp_builder_(bsp_builder) {}

    [[nodiscard]] std::span<const Overhang> get_overhangs(std::uint32_t old_polygon) const;

    /// Returns the root for `outline`, which overlaps `old_polygons`. Outside the overhangs it selects as `root` does.
    [[nodiscard]] std::uint32_t extend_tree(std::uint32_t root, std::span<const formats::EdgeRecord> outline,
                                            std::span<const std::uint32_t> old_polygons);

private:
    struct OverhangPart {
        ConvexPolygon outline;
        /// It replaces `old_detail_mesh` with `detail_mesh`.
        std::uint32_t detail_mesh = 0, old_detail_mesh = 0;
    };

    [[nodiscard]] static std::vector<OverhangPart> clip_parts(std::span<const OverhangPart> parts, PlanLine line,
                                                              float margin);
    /// Returns a copy of the tree at `root`, in which the leaves under `parts` are subdivided.
    [[nodiscard]] std::uint32_t copy_subtree(const ConvexPolygon& cell, std::vector<OverhangPart> parts,
                                             std::uint32_t root);
    [[nodiscard]] std::uint32_t subdivide_leaf(const ConvexPolygon& cell, std::span<const OverhangPart> parts,
                                               std::uint32_t detail_mesh);
    /// Descends from `root` while one side of a node contains `cell`.
    [[nodiscard]] std::uint32_t find_subtree(const ConvexPolygon& cell, std::uint32_t root) const;
    [[nodiscard]] PlanLine get_line(const formats::DetailMeshBspRecord& node) const;

    const WalkableSurface& surface_;
    DetailMeshBspBuilder& bsp_builder_;
    /// The origin of all cells and parts.
    formats::EdgeRecord origin_;
};

}  // namespace navgraph::baker
