#include "builder/detail_mesh/detail_mesh_builder.hpp"

#include "builder/common/clipped_triangle.hpp"
#include "builder/detail_mesh/face_polygon.hpp"

namespace navgraph::baker {
namespace {

std::int32_t to_height_units(float y) { return floor_to_int(y / formats::height_unit + 0.5); }

// In metres: how far a face may rise above the base plane without being stored.
constexpr float max_base_plane_error = 0.018F;
constexpr float clip_margin = 4 * quanta_per_scanline;
constexpr Interval max_detail_mesh_range{-3 * quanta_per_chunk, 4 * quanta_per_chunk};
static_assert(max_detail_mesh_range.high - max_detail_mesh_range.low < formats::max_detail_mesh_extent);

void append_triangle_fan(std::span<const Vec3> points, std::vector<Vec3>& vertices) {
    for (std::size_t last = 2; last < points.size(); ++last)
        vertices.insert(vertices.end(), {points[0], points[last - 1], points[last]});
}

/// Appends the triangles of `outline`, clipped to the box `x` by `z`.
void append_clipped_face(const FaceOutline& outline, Interval x, Interval z, std::vector<Vec3>& vertices) {
    const bool is_contained = x.contains(outline.x) && z.contains(outline.z);
    for (std::size_t last = 2; last < outline.vertex_count && !z.empty(); ++last) {
        const Triangle triangle{outline.get_vertex(0), outline.get_vertex(last - 1), outline.get_vertex(last)};
        if (is_contained) {
            vertices.insert(vertices.end(), {triangle.a, triangle.b, triangle.c});
        } else {
            append_triangle_fan(ClippedTriangle(triangle).clip(&Vec3::x, x).clip(&Vec3::z, z).get_vertices(), vertices);
        }
    }
}

}  // namespace

DetailMeshBuilder::DetailMeshBuilder(const SpanChains& chains, std::span<const Face> faces, const BakeConfig& config)
    : chains_(chains),
      faces_(faces),
      config_(config),
      patches_(find_patches(chains, faces, config)),
      region_detail_meshes_(patches_.regions.size(), no_index) {}

std::uint32_t& DetailMeshBuilder::get_detail_mesh_slot(std::uint32_t region, std::int32_t bin) {
    if (!patches_.regions[region].overlaps_itself) return region_detail_meshes_[region];
    return bin_detail_meshes_.try_emplace({region, bin}, no_index).first->second;
}

std::uint32_t DetailMeshBuilder::get_or_add_detail_mesh(std::uint32_t region, std::int32_t bin) {
    std::uint32_t& detail_mesh = get_detail_mesh_slot(region, bin);
    if (detail_mesh == no_index) {
        detail_mesh = static_cast<std::uint32_t>(detail_mesh_regions_.size());
        detail_mesh_regions_.push_back(region);
    }
    return detail_mesh;
}

// A flat face needs only a plane, which is smaller than a new mesh of triangles.
std::uint32_t DetailMeshBuilder::get_or_add_for_face(DetailMeshKey key, const Face& face, const ConvexPolygon& part) {
    const bool is_flat_floor = get_region(key).surface_type == SurfaceType::flat && find_detail_mesh(key) != no_index;
    if (!face.flat || is_flat_floor) {
        const std::uint32_t detail_mesh = get_or_add_detail_mesh(key.region, key.bin);
        // The face's spans may all be in the chunk's margin, where `collect_face_uses` ignores them.
        if (!is_flat_floor || face.outline.y.high >= get_region(key).height + max_base_plane_error)
            uses_.push_back({detail_mesh, face.plane_id, part.compute_x_range(),
                             part.compute_range([&](Vec2 point) { return face.plane.get_height(point); }),
                             part.compute_z_range()});
        return detail_mesh;
    }
    const auto [entry, added] = plane_regions_.try_emplace({face.plane.intercept, face.area},
                                                           static_cast<std::uint32_t>(patches_.regions.size()));
    if (added) {
        patches_.regions.push_back({.area = face.area, .height = face.plane.intercept});
        region_detail_meshes_.push_back(no_index);
    }
    return get_or_add_detail_mesh(entry->second, 0);
}

/// Calls `visit(region, bin, x)`. A region that overlaps itself is cut into height bins that are too low to overlap
/// themselves.
template <class Visitor>
void DetailMeshBuilder::for_each_height_bin(const Span& span, Interval x, Visitor visit) {
    const std::uint32_t region = patches_.patches[get_patch(span)].region;
    if (!patches_.regions[region].overlaps_itself) return visit(region, 0, x);
    const float height = config_.min_headroom - std::min(0.5F, config_.min_headroom / 2);
    // The offset avoids the round heights that floors tend to have.
    const LinearFunction bin_function{span.y.intercept / height + 0.013F, span.y.slope / height};
    const std::int32_t last = floor_to_int(bin_function(x.high));
    for (std::int32_t bin = floor_to_int(bin_function(x.low)); bin != last; bin += bin < last ? 1 : -1) {
        const float end =
            x.clamp((static_cast<float>(bin < last ? bin + 1 : bin) - bin_function.intercept) / bin_function.slope);
        visit(region, bin, Interval{std::exchange(x.low, end), end});
    }
    visit(region, last, x);
}

void DetailMeshBuilder::split_interval(const SpanChain& chain, Interval x, std::vector<DetailMeshPart>& parts) {
    const std::size_t first = parts.size();
    auto covered_end = static_cast<std::int32_t>(x.low);
    const std::span<const Span> spans = chains_.get_spans(chain, x);
    const auto get_unsplit_detail_mesh = [&](const Span& span) {
        return region_detail_meshes_[patches_.patches[get_patch(span)].region];
    };
    for (const Span& span : spans) {
        // Within one detail mesh, only the last span changes the result.
        if (parts.size() > first && &span != &spans.back() &&
            get_unsplit_detail_mesh(span) == parts.back().detail_mesh &&
            get_unsplit_detail_mesh((&span)[1]) == parts.back().detail_mesh)
            continue;
        for_each_height_bin(span, span.x & x, [&](std::uint32_t region, std::int32_t bin, Interval part) {
            const std::uint32_t detail_mesh = get_or_add_detail_mesh(region, bin);
            const auto end = floor_to_int(part.high + 0.5);
            if (parts.size() > first && (parts.back().detail_mesh == detail_mesh || end < covered_end + 3)) {
                covered_end = parts.back().end = std::max(end, covered_end);
            } else if (end > covered_end) {
                parts.push_back({covered_end = end, detail_mesh});
            }
        });
    }
}

CsrVector<DetailMeshRun> DetailMeshBuilder::list_runs() {
    CsrVector<DetailMeshRun> runs;
    runs.starts.reserve(chains_.scanlines.items.size() + 1);
    runs.items.reserve(chains_.scanlines.items.size() * 3 / 2);
    for (const SpanChain& chain : chains_.scanlines.items) {
        DetailMeshKey last_key{no_index, 0};
        const auto extend_runs = [&](std::uint32_t region, std::int32_t bin, Interval x) {
            if (std::exchange(last_key, {region, bin}) != DetailMeshKey{region, bin})
                runs.items.push_back({x, last_key});
            runs.items.back().x.high = x.high;
        };
        if (!chain.below_min_size)
            for (const Span& span : chains_.get_spans(chain)) for_each_height_bin(span, span.x, extend_runs);
        runs.end_row();
    }
    return runs;
}

// Floor outside the free intervals counts too, because polygon contours extend slightly beyond them.
void DetailMeshBuilder::collect_face_uses() {
    std::vector<std::uint32_t> last_plane_uses(faces_.size(), no_index);
    std::vector<std::uint32_t> last_patch_uses(patches_.patches.size(), no_index);
    const Interval chunk_range = Interval{0, quanta_per_chunk}.inflate(quanta_per_scanline);
    for (const SpanChain& chain : chains_.scanlines.items) {
        const auto z = static_cast<float>(config_.get_scanline_z(chain.scanline));
        if (chunk_range.clamp(z) != z) continue;
        for (const Span& span : chains_.get_spans(chain)) {
            // A sloped face can rise above its spans between two scanlines.
            const SurfacePatch& patch = patches_.patches[get_patch(span)];
            const bool is_in_base_plane =
                patch.has_region_height &&
                (span.flat ||
                 faces_[span.face].outline.y.high < patches_.regions[patch.region].height + max_base_plane_error);
            if (is_in_base_plane || !span.x.intersects(chunk_range)) continue;
            std::uint32_t& last = span.flat ? last_patch_uses[get_patch(span)] : last_plane_uses[span.face];
            for_each_height_bin(span, span.x & chunk_range, [&](std::uint32_t region, std::int32_t bin, Interval x) {
                const std::uint32_t detail_mesh = get_detail_mesh_slot(region, bin);
                if (detail_mesh == no_index) return;
                if (last == no_index || uses_[last].detail_mesh != detail_mesh || uses_[last].face != span.face) {
                    last = static_cast<std::uint32_t>(uses_.size());
                    uses_.push_back({detail_mesh, span.face, {}, {}, {}});
                }
                uses_[last].x.include(x);
                uses_[last].y.include(span.y.compute_image(x));
                uses_[last].z.include(z);
            });
        }
    }
}

// A face that fits between two scanlines, such as a threshold or one side of a rib, has no span. It is added to the
// detail meshes beside it, if it rises above their floor and one of their polygons passes over it.
void DetailMeshBuilder::collect_thin_face_uses(ChunkPosition chunk, const WalkableSurface& surface) {
    constexpr float min_rise = 0.012F;
    std::vector<bool> has_span(faces_.size());
    for (const Span& span : chains_.spans) has_span[span.face] = true;
    const auto is_under_polygon = [&](const FaceOutline& outline, std::uint32_t detail_mesh) {
        return std::ranges::any_of(surface.polygons, [&](const SurfacePolygon& polygon) {
            if (polygon.detail_mesh != detail_mesh) return false;
            auto overlap =
                ConvexPolygon::from_edges(std::span(surface.edges).subspan(polygon.first_edge, polygon.edge_count),
                                          {chunk.get_min_x(), chunk.get_min_z()});
            if (!overlap.compute_x_range().intersects(outline.x) || !overlap.compute_z_range().intersects(outline.z))
                return false;
            return !clip_to_face(std::move(overlap), outline).is_degenerate();
        });
    };
    std::vector<std::uint32_t> tested_meshes;
    for (const Face& face : faces_) {
        const FaceOutline& outline = face.outline;
        if (outline.z.length() > 2 * quanta_per_scanline) continue;
        if (const ScanlineRange crossed = rasterizer_.get_scanlines(face);
            has_span[face.plane_id] && (!face.flat || crossed.first < crossed.end))
            continue;
        const Interval floor_heights{outline.y.high - config_.max_step, outline.y.high - min_rise};
        tested_meshes.clear();
        for (const auto [chain, scanline] : chains_.index.find_in_order(
                 {config_, outline.z.inflate(quanta_per_scanline)}, {outline.x, floor_heights})) {
            if (!chains_.scanlines.items[chain].x.intersects(outline.x)) continue;
            for (const Span& span : chains_.get_spans(chains_.scanlines.items[chain], outline.x)) {
                if (!span.y.compute_image(span.x & outline.x).intersects(floor_heights)) continue;
                for_each_height_bin(span, span.x & outline.x, [&](std::uint32_t region, std::int32_t bin, Interval) {
                    const std::uint32_t detail_mesh = get_detail_mesh_slot(region, bin);
                    if (detail_mesh == no_index || std::ranges::contains(tested_meshes, detail_mesh)) return;
                    tested_meshes.push_back(detail_mesh);
                    if (is_under_polygon(outline, detail_mesh))
                        uses_.push_back({detail_mesh, face.plane_id, outline.x, outline.y, outline.z});
                });
            }
        }
    }
}

std::vector<DetailMeshBuilder::FaceUse> DetailMeshBuilder::expand_plane_uses(
    std::span<const FaceUse> plane_uses) const {
    std::vector<FaceUse> parts;
    parts.reserve(plane_uses.size());
    for (const FaceUse& use : plane_uses) {
        for (std::uint32_t face = use.face; face < faces_.size() && faces_[face].plane_id == use.face; ++face) {
            const FaceOutline& outline = faces_[face].outline;
            if (outline.x.intersects(use.x.inflate(quanta_per_scanline)) &&
                outline.z.intersects(use.z.inflate(quanta_per_scanline)))
                parts.push_back({use.detail_mesh, face, use.x, use.y, use.z});
        }
    }
    std::ranges::sort(parts, {}, &FaceUse::face);
    std::size_t count = 0;
    for (const FaceUse& part : parts) {
        if (count == 0 || parts[count - 1].face != part.face) parts[count++] = part;
        parts[count - 1].x.include(part.x);
        parts[count - 1].z.include(part.z);
    }
    parts.resize(count);
    return parts;
}

/// Calls `visit(span, scanline)` for the spans of the same region directly above or below `use`, within `heights`.
template <class Visitor>
void DetailMeshBuilder::for_each_overlapping_span(const FaceUse& use, Interval heights, Visitor visit) {
    const ScanlineRange face_range = rasterizer_.rasterize(faces_[use.face]),
                        use_range(config_, use.z.inflate(clip_margin));
    const ScanlineRange scanlines(std::max(face_range.first, use_range.first), std::min(face_range.end, use_range.end));
    const Interval used = use.x.inflate(clip_margin);
    for (const auto [chain, scanline] : chains_.index.find_in_order(scanlines, {used, heights})) {
        const Interval x = rasterizer_.get_interval(scanline) & used;
        if (x.empty() || !x.intersects(chains_.scanlines.items[chain].x)) continue;
        for (const Span& span : chains_.get_spans(chains_.scanlines.items[chain], x))
            if (patches_.patches[get_patch(span)].region == detail_mesh_regions_[use.detail_mesh] &&
                span.y.compute_image(span.x & x).intersects(heights))
                visit(span, scanline);
    }
}

// Polygons extend slightly past their detail mesh's faces, and must not sample a floor that continues under the stairs
// there. Such a face is clipped to the box in use or, if that still passes under the stairs, to the boxes of a few
// scanlines at a time.
void DetailMeshBuilder::append_flat_face(const FaceUse& use, float top, std::vector<Vec3>& vertices) {
    const FaceOutline& outline = faces_[use.face].outline;
    bool passes_under = false;
    if (const Interval above{outline.y.high + 1.5F * config_.max_step, top}; !above.empty())
        for_each_overlapping_span(use, above, [&](const Span&, int) { passes_under = true; });
    if (passes_under) {
        Interval x, z;
        for_each_overlapping_span(use, use.y, [&](const Span& span, int scanline) {
            if (span.face != faces_[use.face].plane_id) return;
            const auto scanline_z = static_cast<float>(config_.get_scanline_z(scanline));
            const bool is_aligned = scanline_z <= z.high + quanta_per_scanline &&
                                    x.inflate(quanta_per_scanline).contains(span.x) &&
                                    span.x.inflate(quanta_per_scanline).contains(x);
            if (!is_aligned && !z.empty())
                append_clipped_face(outline, std::exchange(x, {}).inflate(quanta_per_scanline),
                                    std::exchange(z, {}).inflate(quanta_per_scanline), vertices);
            x.include(span.x);
            z.include(scanline_z);
        });
        return append_clipped_face(outline, x.inflate(quanta_per_scanline), z.inflate(quanta_per_scanline), vertices);
    }
    append_clipped_face(outline, use.x.inflate(clip_margin), use.z.inflate(clip_margin), vertices);
}

void DetailMeshBuilder::write_detail_meshes(ChunkPosition chunk, WalkableSurface& surface) {
    collect_face_uses();
    collect_thin_face_uses(chunk, surface);
    const auto by_detail_mesh = CsrVector<FaceUse>::group_by(uses_, detail_mesh_regions_.size(),
                                                             [](const FaceUse& use) { return use.detail_mesh; });
    std::vector<Vec3> points;
    std::vector<formats::HeightVertex> vertices;
    for (std::uint32_t index = 0; index < detail_mesh_regions_.size(); ++index) {
        const Region& region = patches_.regions[detail_mesh_regions_[index]];
        const std::span<const FaceUse> uses = by_detail_mesh[index];
        Interval heights;
        for (const FaceUse& use : uses) heights.include(use.y);
        const bool is_flat = region.surface_type == SurfaceType::flat;
        if (is_flat) heights = {region.height, std::max(heights.high, region.height)};
        DetailMeshInfo detail_mesh{.record = {to_height_units(heights.low), to_height_units(heights.high), is_flat},
                                   .surface_type = region.surface_type,
                                   .area = region.area};
        points.clear();
        for (const FaceUse& use : expand_plane_uses(uses)) {
            if (!is_flat && faces_[use.face].flat) {
                append_flat_face(use, heights.high, points);
            } else {
                append_clipped_face(faces_[use.face].outline, max_detail_mesh_range, max_detail_mesh_range, points);
            }
        }
        vertices.clear();
        for (const Vec3 point : points)
            vertices.push_back({chunk.get_min_x() + floor_to_int(point.x + 0.5), to_height_units(point.y),
                                chunk.get_min_z() + floor_to_int(point.z + 0.5)});
        append_detail_mesh(vertices, config_.quantum, detail_mesh, surface);
        surface.detail_meshes.push_back(detail_mesh);
    }
}

}  // namespace navgraph::baker
