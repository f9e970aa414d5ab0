#include <navgraph/graph.hpp>

#include <navgraph/formats/container.hpp>

#include "graph/graph_data.hpp"

namespace navgraph {
namespace {

using namespace detail;

LoadError validate_container(std::span<const std::byte> file) {
    switch (formats::check_container(file)) {
        case formats::ContainerError::none:
            return {};
        case formats::ContainerError::not_a_graph:
            return Error{Error::Code::not_a_graph};
        case formats::ContainerError::newer_version:
            return Error{Error::Code::newer_version};
        case formats::ContainerError::truncated:
            return Error{Error::Code::truncated};
        default:
            return damaged_error;
    }
}

Result<DetailMeshSet> load_detail_meshes(std::span<const std::byte> file, const formats::WorldHeader& world,
                                         const Allocator& allocator) {
    formats::ByteReader reader(formats::find_section(file, formats::tags::heights));
    const formats::HeightCounts counts = formats::read_height_counts(reader);
    Array<formats::DetailMeshRecord> records(allocator);
    Array<formats::HeightVertex> vertices(allocator);
    Array<formats::HeightTriangle> triangles(allocator);
    if (!records.resize(counts.detail_mesh_count) || !vertices.resize(counts.vertex_count) ||
        !triangles.resize(counts.triangle_count))
        return out_of_memory_error;
    formats::read_heights(reader, records, vertices, triangles);
    if (!reader.is_ok()) return damaged_error;
    Result<DetailMeshSet> meshes = DetailMeshSet::create(records, vertices, triangles, world, allocator);
    if (!meshes) return meshes;
    return DetailMeshSet::add_bsp_nodes(*std::move(meshes), formats::find_section(file, formats::tags::seams), world);
}

Result<NavSurface> load_surface(std::span<const std::byte> file, const Allocator& allocator) {
    Result<WorldData> world = load_world(formats::find_section(file, formats::tags::world), allocator);
    if (!world) return world.error();
    Result<DetailMeshSet> detail_meshes = load_detail_meshes(file, *world, allocator);
    if (!detail_meshes) return detail_meshes.error();

    formats::ByteReader reader(formats::find_section(file, formats::tags::surface));
    const formats::SurfaceCounts counts = formats::read_surface_counts(reader);
    if (!reader.is_ok()) return damaged_error;
    Array<PolygonAttributes> attribute_table(allocator);
    Array<formats::PolygonRecord> polygons(allocator);
    Array<formats::EdgeRecord> edges(allocator);
    if (!attribute_table.resize(counts.attribute_count) || !polygons.resize(counts.polygon_count) ||
        !edges.resize(counts.edge_count))
        return out_of_memory_error;
    formats::read_surface(reader, attribute_table, polygons, edges);
    if (!reader.is_ok()) return damaged_error;
    return build_nav_surface(*std::move(world), *std::move(detail_meshes), {attribute_table, polygons, edges},
                             allocator);
}

}  // namespace

Result<Graph> Graph::load(std::span<const std::byte> bytes, const Allocator& allocator) noexcept {
    if (const LoadError error = validate_container(bytes)) return *error;
    const std::span<const std::byte> node_section = formats::find_section(bytes, formats::tags::nodes);
    formats::ByteReader node_reader(node_section);
    const formats::NodeCounts node_counts = formats::read_node_counts(node_reader);
    if (!node_reader.is_ok()) return damaged_error;

    Result<NavSurface> surface = load_surface(bytes, allocator);
    if (!surface) return surface.error();
    Result<SearchData> search_data = build_search_data(*surface);
    if (!search_data) return search_data.error();

    const std::uint64_t checksum = formats::ByteReader(bytes.last(sizeof(std::uint64_t))).read_u64();
    auto data = UniquePtr<GraphData>::create(
        allocator, GraphData{allocator, *std::move(surface), *std::move(search_data), checksum, node_counts});
    if (!data || !data->node_bytes.assign(node_section) ||
        !data->provenance.assign(formats::find_section(bytes, formats::tags::provenance)))
        return out_of_memory_error;
    return Graph(std::move(data));
}

void Graph::forget_nodes() noexcept { data_->node_bytes = Array<std::byte>(data_->allocator); }

const Agent& Graph::agent() const noexcept { return data_->surface.world.agent; }
const Lattice& Graph::lattice() const noexcept { return data_->surface.world.lattice; }
Bounds Graph::bounds() const noexcept { return data_->surface.bounds; }
std::span<const Area> Graph::areas() const noexcept { return data_->surface.world.areas; }
std::span<const Floor> Graph::floors() const noexcept { return data_->surface.world.floors; }
std::span<const Stairs> Graph::stairs() const noexcept { return data_->surface.world.stairs; }
std::span<const OffMeshLink> Graph::off_mesh_links() const noexcept { return data_->surface.world.links; }
std::uint32_t Graph::component_count() const noexcept { return data_->surface.world.component_count; }
std::uint32_t Graph::node_count() const noexcept { return data_->node_counts.node_count; }
std::span<const std::byte> Graph::provenance() const noexcept { return data_->provenance; }
const Allocator& Graph::allocator() const noexcept { return data_->allocator; }

std::uint32_t Graph::link_count() const noexcept {
    return data_->node_counts.get_link_count() + static_cast<std::uint32_t>(data_->surface.world.links.size());
}

}  // namespace navgraph
