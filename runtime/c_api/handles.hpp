#pragma once

#include <navgraph/navgraph.h>

#include <algorithm>
#include <atomic>
#include <functional>

#include <navgraph/navgraph.hpp>

namespace navgraph::c {

/// The base of all handles. They are reference-counted, because garbage collectors destroy them in any order.
class Handle {
public:
    Handle(const Handle&) = delete;
    Handle& operator=(const Handle&) = delete;

    /// Sets `result` only if this returns `found`. The new handle holds a reference to `parent`.
    template <class HandleType, class Value>
    static navgraph_status create(const Allocator& allocator, Handle* parent, Value value, HandleType*& result) {
        void* memory = allocator.allocate(allocator.user, sizeof(HandleType));
        if (memory == nullptr) return NAVGRAPH_OUT_OF_MEMORY;
        result = new (memory) HandleType(std::move(value));
        Handle& handle = *result;
        handle.allocator_ = allocator;
        handle.size_ = sizeof(HandleType);
        handle.set_reference(parent_slot, parent);
        return NAVGRAPH_FOUND;
    }

    enum Slot : std::uint8_t { parent_slot, filter_slot, obstacles_slot };
    void set_reference(Slot slot, Handle* other);
    void release();

    [[nodiscard]] Handle* get_parent() const { return references_[parent_slot]; }
    [[nodiscard]] const Allocator& get_allocator() const { return allocator_; }
    [[nodiscard]] virtual Status draw(const DebugDraw& /*draw*/) const { return Status::invalid_argument; }

protected:
    Handle() = default;
    virtual ~Handle() = default;

private:
    Allocator allocator_;
    std::size_t size_ = 0;
    std::atomic<std::uint32_t> reference_count_ = 1;
    std::array<Handle*, 3> references_{};
};

template <class Value>
struct ValueHandle : Handle {
    explicit ValueHandle(Value&& initial_value) : value(std::move(initial_value)) {}
    Value value;
};

template <class Value>
struct DrawableHandle : ValueHandle<Value> {
    using ValueHandle<Value>::ValueHandle;
    [[nodiscard]] Status draw(const DebugDraw& draw) const override;
};

}  // namespace navgraph::c

#define NAVGRAPH_HANDLE(name, Base, Value)             \
    struct name : navgraph::c::Base<navgraph::Value> { \
        using Base::Base;                              \
    }
NAVGRAPH_HANDLE(navgraph_graph, DrawableHandle, Graph);
NAVGRAPH_HANDLE(navgraph_nodes, DrawableHandle, NodeGraph);
NAVGRAPH_HANDLE(navgraph_query, DrawableHandle, Query);
NAVGRAPH_HANDLE(navgraph_path, DrawableHandle, Path);
NAVGRAPH_HANDLE(navgraph_range, DrawableHandle, MovementRange);
NAVGRAPH_HANDLE(navgraph_field, DrawableHandle, FlowField);
NAVGRAPH_HANDLE(navgraph_influence, DrawableHandle, InfluenceMap);
NAVGRAPH_HANDLE(navgraph_filter, ValueHandle, Filter);
NAVGRAPH_HANDLE(navgraph_obstacles, ValueHandle, Obstacles);
NAVGRAPH_HANDLE(navgraph_node_query, ValueHandle, NodeQuery);
NAVGRAPH_HANDLE(navgraph_follower, ValueHandle, PathFollower);
#undef NAVGRAPH_HANDLE

namespace navgraph::c {

template <>
Status DrawableHandle<Graph>::draw(const DebugDraw& draw) const;
template <>
Status DrawableHandle<NodeGraph>::draw(const DebugDraw& draw) const;
template <>
Status DrawableHandle<Query>::draw(const DebugDraw& draw) const;
template <>
Status DrawableHandle<Path>::draw(const DebugDraw& draw) const;
template <>
Status DrawableHandle<MovementRange>::draw(const DebugDraw& draw) const;
template <>
Status DrawableHandle<FlowField>::draw(const DebugDraw& draw) const;
template <>
Status DrawableHandle<InfluenceMap>::draw(const DebugDraw& draw) const;

static_assert(static_cast<int>(Status::invalid_argument) == NAVGRAPH_INVALID_ARGUMENT);

/// Invokes `call`, or returns NAVGRAPH_INVALID_ARGUMENT if any of `required` is null.
template <class Call, class... Required>
navgraph_status call_if_not_null(Call call, const Required*... required) {
    return ((required != nullptr) && ...) ? static_cast<navgraph_status>(call())
                                          : navgraph_status{NAVGRAPH_INVALID_ARGUMENT};
}

inline navgraph_status to_c_status(Error error) {
    return error.code == Error::Code::out_of_memory ? NAVGRAPH_OUT_OF_MEMORY : NAVGRAPH_BAD_GRAPH;
}

/// `factory` returns the value, or a Result of it.
template <class HandleType, class Factory>
navgraph_status create_from(Handle* parent, HandleType** output, Factory factory) {
    if (output != nullptr) *output = nullptr;
    if (output == nullptr || parent == nullptr) return NAVGRAPH_INVALID_ARGUMENT;
    Result<decltype(HandleType::value)> result = factory();
    return result ? Handle::create(parent->get_allocator(), parent, *std::move(result), *output)
                  : to_c_status(result.error());
}

template <class Source, class Output, class GetItems, class Convert>
std::uint32_t copy_items(const Source* source, Output* output, std::uint32_t capacity, GetItems get_items,
                         Convert convert) {
    if (source == nullptr) return 0;
    const auto items = std::invoke(get_items, source->value);
    if (output != nullptr)
        std::ranges::transform(items.first(std::min<std::size_t>(items.size(), capacity)), output, convert);
    return static_cast<std::uint32_t>(items.size());
}

/// Sets a query's filter or obstacles, or clears them if `attached` is null.
template <class QueryHandle, class AttachedHandle, class Set>
navgraph_status attach_to_query(QueryHandle* query, Handle::Slot slot, AttachedHandle* attached, Set set) {
    if (query == nullptr) return NAVGRAPH_INVALID_ARGUMENT;
    const Status status = (query->value.*set)(attached != nullptr ? &attached->value : nullptr);
    if (status == Status::found) query->set_reference(slot, attached);
    return static_cast<navgraph_status>(status);
}

inline Vec3 from_c(navgraph_vec3 v) { return {v.x, v.y, v.z}; }
inline Vec2 from_c(navgraph_vec2 v) { return {v.x, v.z}; }
inline std::span<const Vec3> from_c(const navgraph_vec3* points, std::uint32_t count) {
    static_assert(sizeof(Vec3) == sizeof(navgraph_vec3));
    return {reinterpret_cast<const Vec3*>(points), count};
}
inline std::span<const Vec2> from_c(const navgraph_vec2* points, std::uint32_t count) {
    static_assert(sizeof(Vec2) == sizeof(navgraph_vec2));
    return {reinterpret_cast<const Vec2*>(points), count};
}
inline navgraph_vec3 to_c(Vec3 v) { return {v.x, v.y, v.z}; }
inline navgraph_vec2 to_c(Vec2 v) { return {v.x, v.z}; }
inline std::int32_t to_c(Travel kind) { return static_cast<std::int32_t>(kind); }
inline navgraph_point to_c(const SurfacePoint& point) {
    return {to_c(point.position), point.floor, point.area, point.stairs, point.component};
}

/// An out-of-range `number` stays out of range, so that the callee rejects it.
template <class Enum>
Enum to_enum(std::int32_t number) {
    return static_cast<Enum>(std::min(static_cast<std::uint32_t>(number), 255U));
}

SnapOptions to_snap_options(const navgraph_options* options);
PathOptions to_path_options(const navgraph_options* options);

}  // namespace navgraph::c
