#include <navgraph/obstacles.hpp>

#include <navgraph/formats/hash.hpp>
#include <navgraph/node_query.hpp>

#include "obstacles/link_editor.hpp"
#include "obstacles/part_builder.hpp"

namespace navgraph {
namespace detail {

struct ObstacleData {
    ObstacleData(const GraphData& graph, const NodeData* nodes) noexcept : overlay(graph, nodes) {}

    ObstacleOverlay overlay;
    ObstacleStore store{overlay.surface->allocator};
    /// The slot of the obstacle that each id's lower half refers to, or `no_index`. Moving an obstacle changes its
    /// slot.
    struct Handle {
        std::uint32_t free_list_link = 0, slot = no_index;
    };
    Array<Handle> handles{overlay.surface->allocator};
    RangeAllocator<Handle> handle_pool{handles};
    std::uint32_t last_serial = 0;

    PartBuilder part_builder{*overlay.surface};
    CellEditor cell_editor{overlay, store};
    LinkEditor link_editor{overlay, store, cell_editor};
};

}  // namespace detail

namespace {

using namespace detail;

/// Stores `footprint` and its parts in a new slot. Returns `no_index` if allocation fails.
std::uint32_t create_slot(ObstacleData& data, const Footprint& footprint, std::uint32_t serial) {
    IndexRange slot, parts;
    if (!data.store.slot_pool.allocate(1, slot)) return no_index;
    if (!data.part_builder.build_parts(footprint, slot.first) ||
        !data.store.part_pool.allocate_copy(data.part_builder.get_parts(), parts)) {
        data.store.slot_pool.release(slot);
        return no_index;
    }
    data.store.slots[slot.first] = {parts, serial, footprint};
    return slot.first;
}

void release_slot(ObstacleStore& store, std::uint32_t slot) {
    if (slot == no_index) return;
    store.part_pool.release(store.slots[slot].parts);
    store.slot_pool.release({slot, 1});
}

void record_change(ObstacleOverlay& overlay, const Footprint& footprint, bool is_addition) {
    overlay.obstacle_count += is_addition ? 1 : -1;
    if (footprint.cost < infinity) overlay.finite_cost_count += is_addition ? 1 : -1;
    const std::array<std::uint64_t, 5> history{overlay.change_log.get_revision(),
                                               formats::hash_bytes(std::as_bytes(footprint.get_sides())),
                                               formats::hash_bytes(std::as_bytes(std::span(&footprint.bounds, 1))),
                                               std::bit_cast<std::uint32_t>(footprint.cost), overlay.obstacle_count};
    overlay.change_log.record_change(formats::hash_bytes(std::as_bytes(std::span(history))), footprint.bounds,
                                     is_addition, !is_addition);
}

/// Replaces the obstacle of `handle`, which may have none, with `footprint`, which may be null.
Status replace_obstacle(ObstacleData& data, std::uint32_t handle, const Footprint* footprint, std::uint32_t serial) {
    const std::uint32_t removed = data.handles[handle].slot;
    const std::uint32_t added = footprint != nullptr ? create_slot(data, *footprint, serial) : no_index;
    if (footprint != nullptr && added == no_index) return Status::out_of_memory;
    const auto get_parts = [&](std::uint32_t slot) {
        return slot == no_index ? IndexRange{} : data.store.slots[slot].parts;
    };
    const auto compute_link_costs = [&](std::uint32_t slot) {
        return get_parts(slot).count == 0 ||
               data.link_editor.compute_extra_costs(data.store.slots[slot].footprint.bounds);
    };
    if (!data.cell_editor.replace_parts(get_parts(removed), get_parts(added)) || !compute_link_costs(removed) ||
        !compute_link_costs(added)) {
        data.cell_editor.roll_back();
        data.link_editor.roll_back();
        release_slot(data.store, added);
        return Status::out_of_memory;
    }
    data.cell_editor.commit();
    data.link_editor.commit();
    if (removed != no_index) record_change(data.overlay, data.store.slots[removed].footprint, false);
    if (footprint != nullptr) record_change(data.overlay, *footprint, true);
    release_slot(data.store, removed);
    data.handles[handle].slot = added;
    return Status::found;
}

/// Returns null for a stale id.
const ObstacleStore::Slot* find_slot(const ObstacleData& data, ObstacleId id) {
    const auto handle = static_cast<std::uint32_t>(id);
    if (handle >= data.handles.size() || data.handles[handle].slot == no_index) return nullptr;
    const ObstacleStore::Slot& slot = data.store.slots[data.handles[handle].slot];
    return slot.serial == static_cast<std::uint64_t>(id) >> 32 ? &slot : nullptr;
}

template <class Shape>
Status add_shape(ObstacleData& data, const Shape& shape, float cost, ObstacleId& id) {
    id = ObstacleId::none;
    const std::optional<Footprint> outline = Footprint::from_shape(shape, data.overlay.surface->world.agent);
    if (!outline || !is_valid_cost(cost)) return Status::invalid_argument;
    IndexRange handle;
    if (!data.handle_pool.allocate(1, handle)) return Status::out_of_memory;
    const Footprint footprint = outline->with_cost(cost);
    const Status status = replace_obstacle(data, handle.first, &footprint, data.last_serial + 1);
    if (status == Status::found) {
        id = ObstacleId{std::uint64_t{++data.last_serial} << 32 | handle.first};
    } else {
        data.handle_pool.release(handle);
    }
    return status;
}

template <class Shape>
Status move_shape(ObstacleData& data, ObstacleId id, const Shape& shape) {
    const ObstacleStore::Slot* slot = find_slot(data, id);
    const std::optional<Footprint> outline = Footprint::from_shape(shape, data.overlay.surface->world.agent);
    if (slot == nullptr || !outline) return Status::invalid_argument;
    const Footprint footprint = outline->with_cost(slot->footprint.cost);
    return replace_obstacle(data, static_cast<std::uint32_t>(id), &footprint, slot->serial);
}

}  // namespace

Result<Obstacles> Obstacles::create(const GraphData& graph, const NodeData* nodes) noexcept {
    auto data = UniquePtr<ObstacleData>::create(graph.allocator, graph, nodes);
    if (!data || !data->cell_editor.copy_baked_mesh()) return out_of_memory_error;
    if (nodes != nullptr && !data->overlay.link_extra_costs.resize(nodes->links.get_items().size()))
        return out_of_memory_error;
    return Obstacles(std::move(data));
}

Result<Obstacles> Obstacles::create(const Graph& graph) noexcept { return create(graph.data(), nullptr); }
Result<Obstacles> Obstacles::create(const NodeGraph& nodes) noexcept {
    return create(*nodes.data().graph, &nodes.data());
}

Status Obstacles::add(const Bounds& box, ObstacleId& id, float cost) noexcept {
    return add_shape(*data_, box, cost, id);
}
Status Obstacles::add(const Box& box, ObstacleId& id, float cost) noexcept { return add_shape(*data_, box, cost, id); }
Status Obstacles::add(const Cylinder& cylinder, ObstacleId& id, float cost) noexcept {
    return add_shape(*data_, cylinder, cost, id);
}
Status Obstacles::add(const Prism& prism, ObstacleId& id, float cost) noexcept {
    return add_shape(*data_, prism, cost, id);
}

Status Obstacles::move(ObstacleId id, const Bounds& box) noexcept { return move_shape(*data_, id, box); }
Status Obstacles::move(ObstacleId id, const Box& box) noexcept { return move_shape(*data_, id, box); }
Status Obstacles::move(ObstacleId id, const Cylinder& cylinder) noexcept { return move_shape(*data_, id, cylinder); }
Status Obstacles::move(ObstacleId id, const Prism& prism) noexcept { return move_shape(*data_, id, prism); }

Status Obstacles::remove(ObstacleId id) noexcept {
    if (find_slot(*data_, id) == nullptr) return Status::invalid_argument;
    const auto handle = static_cast<std::uint32_t>(id);
    const Status status = replace_obstacle(*data_, handle, nullptr, 0);
    if (status == Status::found) data_->handle_pool.release({handle, 1});
    return status;
}

std::uint32_t Obstacles::count() const noexcept { return data_->overlay.obstacle_count; }
const ObstacleOverlay& Obstacles::overlay() const noexcept { return data_->overlay; }

Status QueryContext::set_obstacles(const Obstacles* source) noexcept {
    if (source != nullptr && source->overlay().graph != graph) return Status::invalid_argument;
    obstacles = source != nullptr ? &source->overlay() : nullptr;
    return Status::found;
}

Status NodeQuery::set_obstacles(const Obstacles* obstacles) noexcept {
    if (obstacles != nullptr && obstacles->overlay().nodes != nodes_) return Status::invalid_argument;
    return context_.set_obstacles(obstacles);
}

}  // namespace navgraph
