#pragma once

#include <type_traits>

#include <navgraph/baker/import.hpp>

namespace navgraph::cli {

/// Serializes or deserializes an imported level between two processes of one program. `Channel` has
/// `transfer_bytes(pointer, size)`, which writes or reads that memory and does not return on failure. Structured
/// bindings unpack each struct, so adding a member to one is a compile error here.
template <class Channel>
class LevelTransfer {
public:
    explicit LevelTransfer(Channel channel) : channel_(channel) {}

    template <class... Values>
    void operator()(Values&... values) {
        (transfer(values), ...);
    }

private:
    template <class Value>
    void transfer(Value& value) {
        static_assert(std::is_trivially_copyable_v<Value>);
        channel_.transfer_bytes(&value, sizeof value);
    }
    template <class List>
    void transfer_list(List& list) {
        std::size_t size = list.size();
        transfer(size);
        list.resize(size);
        if constexpr (std::is_trivially_copyable_v<typename List::value_type>)
            channel_.transfer_bytes(list.data(), size * sizeof list[0]);
        else
            for (auto& item : list) transfer(item);
    }
    template <class Item>
    void transfer(std::vector<Item>& list) {
        transfer_list(list);
    }
    void transfer(std::string& text) { transfer_list(text); }
    void transfer(std::pair<std::string, std::string>& pair) { (*this)(pair.first, pair.second); }
    void transfer(baker::Properties& properties) {
        std::vector<std::pair<std::string, std::string>> list(properties.begin(), properties.end());
        transfer(list);
        properties.insert(list.begin(), list.end());
    }
    void transfer(std::filesystem::path& path) {
        std::string text = path.string();
        transfer(text);
        path = text;
    }
    void transfer(baker::ScenePart& part) {
        auto& [object, material, properties, double_sided] = part;
        (*this)(object, material, properties, double_sided);
    }
    void transfer(baker::SceneObject& object) {
        auto& [name, parent, position, properties] = object;
        (*this)(name, parent, position, properties);
    }
    void transfer(baker::Image& image) {
        auto& [width, height, rgba] = image;
        (*this)(width, height, rgba);
    }
    void transfer(baker::Warning& warning) {
        auto& [code, message, position, object] = warning;
        (*this)(code, message, position, object);
    }
    void transfer(baker::SourceFile& source) {
        auto& [path, fingerprint, size] = source;
        (*this)(path, fingerprint, size);
    }
    void transfer(baker::ImportedLevel& level) {
        auto& [scene, sources] = level;
        auto& [triangles, parts, objects, masks, warnings] = scene;
        (*this)(triangles, parts, objects, masks, warnings, sources);
    }

    Channel channel_;
};

}  // namespace navgraph::cli
