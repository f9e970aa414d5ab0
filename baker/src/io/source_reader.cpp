#include "io/source_reader.hpp"

#include <algorithm>
#include <fstream>

#include <fmt/format.h>
#include <navgraph/formats/hash.hpp>

#include "io/text.hpp"

namespace navgraph::baker {

std::string read_source(const std::filesystem::path& file, std::vector<SourceFile>& sources, std::uint64_t max_bytes) {
    const auto make_error = [&](std::string_view cause) {
        return BakeError(fmt::format("{}: {}", path_text(file), cause));
    };
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(file, error);
    if (status.type() == std::filesystem::file_type::not_found)
        throw make_error("no such file; check the path, including its letter case");
    if (error) throw make_error(error.message());
    if (!is_regular_file(status)) throw make_error("not a regular file; directories, devices and pipes are never read");
    const std::uint64_t size = std::filesystem::file_size(file, error);
    if (error) throw make_error(error.message());
    if (size > max_bytes)
        throw make_error(
            fmt::format("{} MB exceeds the limit of {} MB for this file type; check that it is the right file and has "
                        "no embedded textures",
                        size >> 20, max_bytes >> 20));

    std::string bytes(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
        throw make_error("cannot be read; check its permissions, and that nothing is still writing it");
    reject_lfs_pointer(bytes, file);

    if (!std::ranges::contains(sources, file, &SourceFile::path))
        sources.push_back({file, formats::hash_bytes(std::as_bytes(std::span(bytes))), size});
    return bytes;
}

void reject_lfs_pointer(std::string_view bytes, const std::filesystem::path& file) {
    if (bytes.starts_with("version https://git-lfs"))
        throw BakeError(
            fmt::format("{}: this is a Git LFS pointer, not the file itself; run `git lfs pull`", path_text(file)));
}

std::filesystem::path resolve_file_reference(const std::filesystem::path& directory, std::string_view reference) {
    const std::filesystem::path file = parse_path(reference);
    if (reference.contains("://") || path_text(file).starts_with("//"))
        throw BakeError(
            fmt::format("'{}' is a URL, and only local files are read; put the file in the level's directory",
                        reference.substr(0, 200)));
    if (reference.contains('\0')) throw BakeError("a file name contains a null character");
    return directory / file;
}

}  // namespace navgraph::baker
