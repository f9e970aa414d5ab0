#include <navgraph/freshness.hpp>

#include <algorithm>
#include <cstdio>

#include <navgraph/formats/hash.hpp>
#include <navgraph/formats/provenance.hpp>

namespace navgraph {
namespace {

Freshness make_unknown_freshness() {
    return {Freshness::State::unknown,
            {"the navigation graph does not record its level, so nothing tells whether it is current"}};
}

Freshness make_freshness(bool is_fresh, std::string_view level, const char* cause) {
    if (is_fresh) return {Freshness::State::fresh};
    level.remove_prefix(level.rfind('/') + 1);
    if (level.empty()) level = "the level";
    Freshness stale{Freshness::State::stale};
    std::snprintf(stale.text.data(), stale.text.size(), "the navigation graph %s %.*s; run `navgraph bake`", cause,
                  static_cast<int>(std::min<std::size_t>(level.size(), 200)), level.data());
    return stale;
}

}  // namespace

Freshness check_source(const Graph& graph, std::span<const std::byte> file) noexcept {
    const auto provenance = formats::read_provenance(graph.provenance());
    if (!provenance || provenance->sources.size() == 0) return make_unknown_freshness();
    const std::uint64_t fingerprint = formats::hash_bytes(file);
    bool found = false;
    provenance->sources.for_each([&](const formats::StoredSource& source) {
        found = found || (source.size == file.size() && source.fingerprint == fingerprint);
    });
    return make_freshness(found, provenance->level,
                          "may be stale: the file's bytes differ from those that were baked for");
}

Freshness check_geometry_hash(const Graph& graph, std::uint64_t expected) noexcept {
    const auto provenance = formats::read_provenance(graph.provenance());
    return provenance ? make_freshness(provenance->geometry_hash == expected, provenance->level,
                                       "is stale: it was baked from another version of")
                      : make_unknown_freshness();
}

std::optional<std::uint64_t> geometry_hash(const Graph& graph) noexcept {
    const auto provenance = formats::read_provenance(graph.provenance());
    return provenance ? std::optional(provenance->geometry_hash) : std::nullopt;
}

}  // namespace navgraph
