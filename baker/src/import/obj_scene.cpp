// Wavefront OBJ. Assimp's reader loses object names and rejects valid files. tinyobjloader reads a malformed number as
// 0 and does not join continued lines.
#include <algorithm>
#include <charconv>
#include <map>

#include <fmt/format.h>

#include "import/ear_clipping.hpp"
#include "import/importers.hpp"
#include "io/source_reader.hpp"
#include "io/text.hpp"

namespace navgraph::baker {
namespace {

bool is_obj_space(char character) {
    return character == ' ' || character == '\t' || character == '\f' || character == '\v';
}

/// Removes the first whitespace-separated token from `text` and returns it. A comment ends the tokens.
std::string_view pop_token(std::string_view& text) {
    const auto begin = std::ranges::find_if_not(text, is_obj_space);
    const std::string_view token(begin, std::find_if(begin, text.end(), [](char character) {
                                     return is_obj_space(character) || character == '#';
                                 }));
    text = {token.end(), text.end()};
    return token;
}

class ObjImporter {
public:
    explicit ObjImporter(const ImportSettings& settings) : to_world_(compute_import_transform(settings)) {}

    Scene import_scene(std::string_view text) {
        std::string statement;
        while (!text.empty()) {
            ++line_number_;
            std::string_view line(text.begin(), std::ranges::find_if(text, [](char character) {
                                      return character == '\n' || character == '\r';
                                  }));
            text.remove_prefix(line.size());
            text.remove_prefix(text.starts_with("\r\n") ? 2 : text.empty() ? 0 : 1);
            line = trim_whitespace(line);
            if (line.starts_with('#')) continue;
            if (line.ends_with('\\') && !text.empty()) {
                statement.append(line).back() = ' ';
                continue;
            }
            read_statement(statement.empty() ? line : statement.append(line));
            statement.clear();
        }
        if (positions_.empty()) throw BakeError("not valid OBJ: it has no vertices; export it again");

        std::uint64_t triangle_count = 0;
        for (const FaceList& faces : part_faces_) triangle_count += faces.indices.size() - 2 * faces.sizes.size();
        builder_.reserve_triangles(triangle_count);
        for (std::uint32_t part = 0; part < part_faces_.size(); ++part) add_faces(part_faces_[part], part);
        return builder_.finish();
    }

private:
    struct FaceList {
        std::vector<std::uint32_t> indices, sizes;
    };

    [[noreturn]] void throw_syntax_error(std::string_view token, std::string_view expected) const {
        throw BakeError(fmt::format("not valid OBJ: line {} has '{}' instead of {}; export it again", line_number_,
                                    token.substr(0, 40), expected));
    }

    void read_statement(std::string_view arguments) {
        const std::string_view keyword = pop_token(arguments);
        if (keyword == "v") return read_vertex(arguments);
        if (keyword == "f") return read_face(arguments);
        std::string* const name = keyword == "o"        ? &object_name_
                                  : keyword == "g"      ? &group_name_
                                  : keyword == "usemtl" ? &material_
                                                        : nullptr;
        if (name == nullptr) return;
        *name = trim_whitespace(arguments);
        // A group ends with its object, unless it was declared just before the object.
        if (keyword == "o" && !is_group_empty_) group_name_.clear();
        is_group_empty_ |= keyword == "g";
        part_ = no_index;
    }

    [[nodiscard]] double read_coordinate(std::string_view token) const {
        // Some exporters write the decimal comma of their locale. OBJ has no other use for a comma.
        std::string normalized;
        if (token.contains(',')) {
            std::ranges::replace(normalized.assign(token), ',', '.');
            token = normalized;
        }
        if (token.starts_with('+')) token.remove_prefix(1);
        double value = 0;
        const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
        if (error != std::errc{} || end != token.data() + token.size()) throw_syntax_error(token, "a coordinate");
        return value;
    }

    void read_vertex(std::string_view arguments) {
        glm::dvec4 position(1);
        for (int axis = 0; axis < 3; ++axis) position[axis] = read_coordinate(pop_token(arguments));
        // One more number is a homogeneous coordinate. Three or four more are a colour.
        if (const std::string_view fourth = pop_token(arguments); !fourth.empty() && pop_token(arguments).empty())
            if (const double w = read_coordinate(fourth); w != 0)
                position = {position.x / w, position.y / w, position.z / w, 1};
        position = to_world_ * position;
        positions_.push_back(
            {static_cast<float>(position.x), static_cast<float>(position.y), static_cast<float>(position.z)});
    }

    void read_face(std::string_view arguments) {
        if (part_ == no_index) part_ = find_or_add_part();
        is_group_empty_ = false;
        FaceList& faces = part_faces_[part_];
        std::uint32_t size = 0;
        for (std::string_view token; !(token = pop_token(arguments)).empty(); ++size) {
            const char* const last = token.data() + token.size();
            std::int32_t number = 0;
            const char* const end = std::from_chars(token.data(), last, number).ptr;
            // A negative number is relative to the last vertex read.
            const std::int64_t index = number < 0 ? std::ssize(positions_) + number : number - 1;
            if (index < 0 || (end != last && *end != '/')) throw_syntax_error(token, "a vertex index");
            faces.indices.push_back(static_cast<std::uint32_t>(index));
        }
        if (size >= 3)
            faces.sizes.push_back(size);
        else
            faces.indices.resize(faces.indices.size() - size);
    }

    std::uint32_t find_or_add_object(const std::string& name, std::uint32_t parent) {
        const auto [entry, is_new] = objects_.try_emplace({name, parent});
        if (is_new) entry->second = builder_.add_object(name, parent, to_world_, {});
        return entry->second;
    }

    /// A group is a child of its object, so that the tags of both names apply.
    std::uint32_t find_or_add_part() {
        std::uint32_t object = object_name_.empty() ? no_index : find_or_add_object(object_name_, no_index);
        if (object == no_index || (!group_name_.empty() && group_name_ != object_name_))
            object = find_or_add_object(group_name_, object);
        const auto [entry, is_new] = parts_.try_emplace({material_, object});
        if (is_new) {
            entry->second = builder_.add_part({object, material_});
            part_faces_.emplace_back();
        }
        return entry->second;
    }

    void add_faces(const FaceList& faces, std::uint32_t part) {
        IndexedMesh mesh;
        mesh.positions.reserve(faces.indices.size());
        std::vector<std::uint32_t> polygon;
        for (const std::uint32_t size : faces.sizes) {
            polygon.resize(size);
            for (std::uint32_t& vertex : polygon) {
                vertex = static_cast<std::uint32_t>(mesh.positions.size());
                if (faces.indices[vertex] >= positions_.size())
                    throw BakeError("a face has a vertex index that is out of range; export it again");
                mesh.positions.push_back(positions_[faces.indices[vertex]]);
            }
            triangulate_face(polygon, mesh);
        }
        builder_.add_triangles(mesh, glm::dmat4(1), part);
    }

    glm::dmat4 to_world_;
    SceneBuilder builder_;
    /// In world space.
    std::vector<Vec3> positions_;
    std::vector<FaceList> part_faces_;
    /// Keyed by name and parent, and by material and object. A repeated name continues the earlier object.
    std::map<std::pair<std::string, std::uint32_t>, std::uint32_t> objects_, parts_;
    std::string object_name_, group_name_, material_;
    bool is_group_empty_ = false;
    std::uint32_t part_ = no_index;
    std::size_t line_number_ = 0;
};

}  // namespace

Scene import_obj(std::string_view bytes, const ImportSettings& settings) {
    return ObjImporter(settings).import_scene(strip_bom(bytes));
}

}  // namespace navgraph::baker
