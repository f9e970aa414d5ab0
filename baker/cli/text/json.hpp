#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <navgraph/baker/diagnostics.hpp>

#include "console.hpp"

namespace navgraph::cli {

/// Keeps keys in order, and prints a float as 0.4 where a double would make it 0.4000000059604645.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t, float>;

/// Prints `value` as one ASCII line, replacing invalid UTF-8.
inline void print_json(const Json& value) { print(value.dump(-1, ' ', true, Json::error_handler_t::replace)); }

inline Json make_json(Vec3 point) { return {point.x, point.y, point.z}; }
inline Json make_json(const Bounds& box) { return {{"min", make_json(box.min)}, {"max", make_json(box.max)}}; }

inline Json make_json(const baker::Warning& warning) {
    return {{"code", warning.code},
            {"message", warning.message},
            {"position", warning.position ? make_json(*warning.position) : Json()}};
}

template <class Item>
Json make_json(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) list.push_back(make_json(item));
    return list;
}

inline Json make_json(const baker::Pruned& pruned) {
    Json largest = Json::array();
    for (const baker::PrunedRegion& region : pruned.largest)
        largest.push_back({{"position", make_json(region.position)}, {"area", region.area}});
    return {{"count", pruned.count}, {"area", pruned.area}, {"largest", largest}};
}

inline Json make_json(const baker::Dropped& dropped) {
    Json largest = Json::array();
    for (const baker::DroppedItem& item : dropped.largest)
        largest.push_back({{"kind", item.kind == baker::DroppedItem::Kind::sky_box ? "sky_box" : "enclosed_floor"},
                           {"object", item.object},
                           {"position", make_json(item.position)},
                           {"area", item.area}});
    return {{"count", dropped.count}, {"largest", largest}};
}

/// Hashes are strings because many JSON readers round numbers to 53 bits.
inline std::string format_hash(std::uint64_t hash) { return fmt::format("{:016x}", hash); }

}  // namespace navgraph::cli
