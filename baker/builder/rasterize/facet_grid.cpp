#include "builder/rasterize/facet_grid.hpp"

namespace navgraph::baker {

void FacetLayer::merge(const FacetLayer& other) {
    heights.include(other.heights);
    moments.add(other.moments);
    facet_count += other.facet_count;
    if (other.area > area) part = other.part;
    area = std::max(area, other.area);
    has_sloped_facet |= other.has_sloped_facet;
    has_steep_facet |= other.has_steep_facet;
}

FacetGrid::FacetGrid(int cells_per_side, float max_gap)
    : cells_per_side_(cells_per_side),
      max_gap_(max_gap),
      first_layers_(static_cast<std::size_t>(cells_per_side) * cells_per_side, no_index) {}

void FacetGrid::add(const FacetLayer& piece) {
    std::uint32_t* link = &first_layers_[piece.row * cells_per_side_ + piece.column];
    FacetLayer* target = nullptr;
    while (*link != no_index) {
        FacetLayer& layer = layers_[*link];
        const bool overlaps = layer.heights.compute_gap(piece.heights) <= max_gap_;
        if (overlaps && target != nullptr) {
            // The piece connects two layers.
            target->merge(layer);
            layer.heights = {};
            *link = layer.next;
            continue;
        }
        if (overlaps) target = &layer;
        link = &layer.next;
    }
    if (target != nullptr) return target->merge(piece);
    *link = static_cast<std::uint32_t>(layers_.size());
    layers_.push_back(piece);
}

std::uint32_t FacetGrid::find_layer(int column, int row, Interval heights) const {
    if (std::min(column, row) < 0 || std::max(column, row) >= cells_per_side_) return no_index;
    std::uint32_t nearest = no_index;
    float min_gap = max_gap_;
    for (std::uint32_t i = first_layers_[row * cells_per_side_ + column]; i != no_index; i = layers_[i].next) {
        if (const float gap = layers_[i].heights.compute_gap(heights); gap <= min_gap) {
            min_gap = gap;
            nearest = i;
        }
    }
    return nearest;
}

}  // namespace navgraph::baker
