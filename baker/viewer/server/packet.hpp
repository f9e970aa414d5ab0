#pragma once

#include <span>
#include <string>

#include "text/json.hpp"

namespace navgraph::viewer {

using cli::Json;
using cli::make_json;

/// Every response has this layout: a four-byte JSON length, the JSON text, and the arrays that it references.
/// page/packet.ts reads it, and page/protocol.ts lists the fields.
class Packet {
public:
    /// Appends an array whose items consist of floats, and returns its JSON descriptor.
    template <class Items>
    Json add_floats(const Items& items) {
        return add_array("f32", std::as_bytes(std::span(items)));
    }
    Json add_integers(std::span<const std::uint32_t> items) { return add_array("u32", std::as_bytes(items)); }

    [[nodiscard]] std::string finish(const Json& fields) const {
        std::string text = fields.dump(-1, ' ', false, Json::error_handler_t::replace);
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto size = static_cast<std::uint32_t>(text.size());
        return std::string(reinterpret_cast<const char*>(&size), sizeof size).append(text).append(arrays_);
    }

private:
    Json add_array(const char* type, std::span<const std::byte> bytes) {
        Json descriptor{{"$array", type}, {"offset", arrays_.size()}, {"length", bytes.size() / 4}};
        arrays_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        return descriptor;
    }

    std::string arrays_;
};

}  // namespace navgraph::viewer
