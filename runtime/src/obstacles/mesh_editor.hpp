#pragma once

#include "graph/obstacle_overlay.hpp"
#include "obstacles/polygon_clipper.hpp"
#include "obstacles/range_allocator.hpp"

namespace navgraph::detail {

/// Adds and removes the polygons of an overlay's mesh, and connects them to their neighbours edge to edge. The work is
/// proportional to the changed fragments, not to the level. A method returns false if allocation fails; call
/// `roll_back` then.
class MeshEditor {
public:
    explicit MeshEditor(ObstacleOverlay& overlay) noexcept : overlay_(overlay) {}

    /// Initializes the overlay's mesh with a copy of the baked one.
    [[nodiscard]] bool copy_baked_mesh() noexcept;

    /// An edit adds and removes fragments and updates the overlay's cells, then calls `connect_fragments`, and then
    /// `commit` or `roll_back`.
    [[nodiscard]] bool add_fragment(std::uint32_t baked_polygon, PolygonFragment fragment,
                                    std::span<const FragmentVertex> vertices, std::uint32_t& polygon) noexcept;
    [[nodiscard]] bool remove_fragment(std::uint32_t polygon) noexcept;
    [[nodiscard]] bool connect_fragments() noexcept;
    void commit() noexcept;
    void roll_back() noexcept;

    [[nodiscard]] bool is_equal(std::uint32_t polygon, const PolygonFragment& fragment,
                                std::span<const FragmentVertex> vertices) const noexcept {
        const PolygonFragment& own = fragments_[polygon];
        return own.line_mask == fragment.line_mask && own.extra_cost == fragment.extra_cost &&
               own.blocker_count == fragment.blocker_count && std::ranges::equal(get_vertices(polygon), vertices);
    }

private:
    enum class EditState : std::uint8_t { none, needs_connection, removed };
    struct SavedPolygon {
        std::uint32_t polygon;
        Polygon record;
        bool is_new;
    };
    struct CandidateSide {
        std::uint32_t line_id, polygon;
        Vec2 from, to;
    };
    /// A part of a fragment's edge that it shares with `polygon`.
    struct SharedSegment {
        float sort_key;
        Vec2 from, to;
        std::uint32_t polygon;
    };

    [[nodiscard]] std::span<const FragmentVertex> get_vertices(std::uint32_t polygon) const noexcept {
        return std::span(vertices_).subspan(fragments_[polygon].vertices.first, fragments_[polygon].vertices.count);
    }
    [[nodiscard]] bool queue_for_connection(std::uint32_t polygon, bool is_new = false) noexcept;
    /// Lists the sides of the other fragments of `baked_polygon` that `polygon` may share.
    [[nodiscard]] bool collect_candidate_sides(std::uint32_t polygon, std::uint32_t baked_polygon) noexcept;
    [[nodiscard]] bool find_shared_segments(std::uint32_t polygon, const FragmentVertex& from, Vec2 to) noexcept;
    [[nodiscard]] bool write_edges(std::uint32_t polygon, bool is_new) noexcept;
    void clear_edit() noexcept;

    ObstacleOverlay& overlay_;
    const NavSurface& surface_ = *overlay_.surface;
    NavMesh& mesh_ = overlay_.mesh;

    /// Indexed by polygon. A fragment has only its own vertices; its polygon also has its neighbours' T-junction
    /// vertices.
    Array<PolygonFragment> fragments_{surface_.allocator};
    Array<EditState> edit_states_{surface_.allocator};
    Array<FragmentVertex> vertices_{surface_.allocator};
    RangeAllocator<Polygon> polygon_pool_{mesh_.polygons};
    RangeAllocator<Edge> edge_pool_{mesh_.edges};
    RangeAllocator<FragmentVertex> vertex_pool_{vertices_};

    // The edit in progress. No existing data is overwritten or released before `commit`.
    Array<SavedPolygon> queued_polygons_{surface_.allocator};
    Array<std::uint32_t> removed_polygons_{surface_.allocator};

    Array<CandidateSide> candidate_sides_{surface_.allocator};
    Array<SharedSegment> shared_segments_{surface_.allocator};
    Array<Edge> new_edges_{surface_.allocator};
};

}  // namespace navgraph::detail
