#include <navgraph/baker/import.hpp>

#include <map>
#include <tuple>

#include <fmt/format.h>
#include <navgraph/baker/settings_file.hpp>

#include "import/importers.hpp"
#include "import/scene_builder.hpp"
#include "import/scene_placement.hpp"
#include "io/source_reader.hpp"
#include "io/text.hpp"

namespace navgraph::baker {
namespace {

namespace fs = std::filesystem;

/// Passes the contents of `file` to `parse`, and converts any exception to a BakeError that names the file.
template <class Parse>
auto parse_file(const fs::path& file, std::vector<SourceFile>& sources, Parse parse) {
    const std::string bytes = read_source(file, sources);
    try {
        if (bytes.empty()) throw BakeError("the file is empty; export it again");
        return parse(bytes);
    } catch (const std::bad_alloc&) {
        throw BakeError(
            fmt::format("{}: out of memory; the file is corrupt or too large for this machine", path_text(file)));
    } catch (const std::exception& error) {
        throw BakeError(fmt::format("{}: {}", path_text(file), error.what()));
    }
}

Scene read_model(const fs::path& file, const ImportSettings& settings, std::vector<SourceFile>& sources) {
    return parse_file(file, sources, [&](std::string_view bytes) {
        const LevelFormat format = level_format(file);
        if (format == LevelFormat::gltf) return import_gltf(bytes, file.parent_path(), settings, sources);
        if (format == LevelFormat::fbx) return import_fbx(bytes, settings);
        if (format == LevelFormat::obj) return import_obj(bytes, settings);
        throw BakeError("unsupported model format; export it as .glb, .gltf, .fbx or .obj");
    });
}

void add_placed_files(const fs::path& directory, const Settings& settings, ImportedLevel& level) {
    // A modular kit places the same few files hundreds of times, so each is imported once.
    std::map<std::tuple<std::string, float, UpAxis, std::array<double, 3>>, Scene> scene_cache;
    std::vector<const Scene*> placed_scenes;
    std::uint64_t triangle_count = level.scene.triangles.size(), object_count = level.scene.objects.size();
    for (const PlacedFile& placed : settings.files) {
        ImportSettings import = placed.import.value_or(settings.import);
        import.offset = to_local_offset(import.offset, placed);
        const auto [entry, is_new] = scene_cache.try_emplace({placed.file, import.scale, import.up, import.offset});
        Scene& placed_scene = entry->second;
        if (is_new) {
            placed_scene = read_model(resolve_file_reference(directory, placed.file), import, level.sources);
            for (const Warning& warning : placed_scene.warnings)
                level.scene.warnings.push_back(
                    {warning.code, placed.file + ": " + warning.message, placed.position, warning.object});
        }
        placed_scenes.push_back(&placed_scene);
        triangle_count += placed_scene.triangles.size();
        object_count += placed_scene.objects.size() + 1;
    }
    check_scene_size(triangle_count, object_count);
    level.scene.triangles.reserve(triangle_count);
    for (std::size_t i = 0; i < placed_scenes.size(); ++i)
        place_scene(*placed_scenes[i], settings.files[i], level.scene);
}

}  // namespace

ImportedLevel import_file(const fs::path& file, const ImportSettings& settings) {
    validate({.import = settings});
    ImportedLevel level;
    level.scene = read_model(file, settings, level.sources);
    return level;
}

ImportedLevel import_level(const fs::path& level, const Settings& settings) {
    validate(settings);
    ImportedLevel result;
    const LevelFormat format = level_format(level);
    if (format == LevelFormat::png)
        result.scene = parse_file(level, result.sources, [&](std::string_view bytes) {
            return convert_image_to_scene(decode_png(bytes), settings);
        });
    else if (format != LevelFormat::assembly)
        result.scene = read_model(level, settings.import, result.sources);
    else if (settings.files.empty())
        throw BakeError(fmt::format("{}: it lists no `files`; list the level's parts there, or bake the level itself",
                                    path_text(level)));

    add_placed_files(level.parent_path(), settings, result);
    for (const MaskSetting& mask : settings.masks)
        result.scene.masks.push_back(
            parse_file(resolve_file_reference(level.parent_path(), mask.file), result.sources, decode_png));
    return result;
}

LevelFormat level_format(const fs::path& level) {
    const std::string name = to_lower(path_text(level.filename()));
    if (name.ends_with(".glb") || name.ends_with(".gltf")) return LevelFormat::gltf;
    if (name.ends_with(".fbx")) return LevelFormat::fbx;
    if (name.ends_with(".obj")) return LevelFormat::obj;
    if (name.ends_with(".png")) return LevelFormat::png;
    if (name.ends_with(".nav.yaml") || name.ends_with(".nav.yml")) return LevelFormat::assembly;
    return LevelFormat::unknown;
}

fs::path level_stem(const fs::path& level) {
    fs::path stem = fs::path(level).replace_extension();
    return level_format(level) == LevelFormat::assembly ? stem.replace_extension() : stem;
}

}  // namespace navgraph::baker
