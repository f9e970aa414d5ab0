#pragma once

#include <deque>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <tiny_gltf.h>
#include <navgraph/baker/import.hpp>

namespace navgraph::baker {

/// A parsed glTF file and its buffers. No index or size in `model` has been validated.
struct GltfDocument {
    tinygltf::Model model;
    /// Replaces `model.buffers`. Each entry is a view of the file's bytes or of `storage`.
    std::vector<std::string_view> buffers;
    std::deque<std::string> storage;
};

/// `bytes` is the contents of a .gltf or .glb file and must outlive `document`.
void parse_gltf(std::string_view bytes, const std::filesystem::path& directory, std::vector<SourceFile>& sources,
                GltfDocument& document);

[[noreturn]] void throw_malformed_gltf(std::string_view cause);
[[noreturn]] void throw_missing_gltf_item(std::string_view kind, long long index);

/// Returns `items[index]` for an index read from the file. Throws BakeError if it is out of range.
template <class Items>
auto& get_gltf_item(Items& items, long long index, std::string_view kind) {
    if (index < 0 || static_cast<std::size_t>(index) >= items.size()) throw_missing_gltf_item(kind, index);
    return items[static_cast<std::size_t>(index)];
}

/// Returns a null value if `object` has no member `name`.
[[nodiscard]] const tinygltf::Value& get_gltf_member(const tinygltf::Value& object, const char* name);
[[nodiscard]] const tinygltf::Value& get_gltf_extension(const tinygltf::ExtensionMap& extensions, const char* name);
/// Returns -1 unless `value` is a non-negative integer.
[[nodiscard]] long long to_gltf_index(const tinygltf::Value& value);

}  // namespace navgraph::baker
