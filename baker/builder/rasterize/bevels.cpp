#include <ranges>

#include "builder/rasterize/clearance_filter.hpp"
#include "builder/rasterize/face_rasterizer.hpp"

namespace navgraph::baker {
namespace {

class BevelFinder {
public:
    BevelFinder(const CsrVector<Span>& floors, const ClassifiedFaces& faces, const BakeConfig& config)
        : floors_(floors.items),
          faces_(faces),
          config_(config),
          step_range_{-config.max_step, config.max_step},
          scanline_reach_(static_cast<int>(config.max_bevel_width / quanta_per_scanline) + 1),
          index_(floors, faces.heights, get_span_box) {}

    /// Returns the spans of steep faces that may contain a bevel. Most steep faces rise from a floor and reach no
    /// other.
    CsrVector<Span> find_candidates() {
        std::vector<std::pair<int, Span>> found;
        FaceRasterizer rasterizer(config_);
        for (const Face& face : faces_.get_steep_faces()) {
            const ScanlineRange scanlines = rasterizer.get_scanlines(face);
            const auto [along_scanlines, across_scanlines] = test_bevel_directions(face, scanlines, rasterizer);
            if (!along_scanlines && !across_scanlines) continue;
            for (int scanline = scanlines.first; scanline < scanlines.end; ++scanline) {
                const Span steep{rasterizer.get_interval(scanline),
                                 face.plane.get_scanline_line(static_cast<float>(config_.get_scanline_z(scanline))),
                                 face.plane_id, FaceKind::steep, face.area};
                if (steep.x.length() < min_span_length) continue;
                if ((along_scanlines && has_gap(find_adjacent_floors(steep, scanline), [&](int) { return steep.x; })) ||
                    (across_scanlines && find_cross_scanline_parts(steep, scanline)))
                    found.emplace_back(scanline, steep);
            }
        }
        auto by_scanline = CsrVector<std::pair<int, Span>>::group_by(found, config_.get_scanline_count(),
                                                                     [](const auto& entry) { return entry.first; });
        return {{std::from_range, std::views::values(by_scanline.items)}, std::move(by_scanline.starts)};
    }

    /// Appends the parts of `steep` that can be stepped over.
    void append_bevels(const Span& steep, int scanline, std::vector<Span>& result) {
        if (has_floor_on_both_sides(steep, scanline)) return result.push_back(steep);
        if (!find_cross_scanline_parts(steep, scanline)) return;
        sort_nearly_sorted(std::span(parts_), [](Interval x) { return x.low; });
        float covered_end = -infinity;
        for (const Interval x : parts_) {
            Span part = steep;
            part.x = {std::max(x.low, covered_end), x.high};
            if (part.x.length() < min_span_length) continue;
            result.push_back(part);
            covered_end = x.high;
        }
    }

private:
    struct NearbyFloor {
        Interval x;
        LinearFunction y;
        int scanline_distance;
    };

    [[nodiscard]] std::span<ScanlineAabbIndex::Hit> find_adjacent_floors(const Span& steep, int scanline) const {
        return index_.find_in_order(
            {scanline, scanline + 1},
            {steep.x.inflate(config_.max_bevel_width), steep.y.compute_image(steep.x).inflate(config_.max_step)});
    }

    /// Returns whether two of `floors` leave a gap in their scanline that a bevel at `get_interval(scanline)` could
    /// fill.
    template <class GetInterval>
    [[nodiscard]] bool has_gap(std::span<const ScanlineAabbIndex::Hit> floors, GetInterval get_interval) const {
        for (auto left = floors.begin(); left != floors.end(); ++left) {
            for (auto right = left + 1; right != floors.end() && right->scanline == left->scanline; ++right) {
                const Interval gap{floors_[left->item].x.high, floors_[right->item].x.low};
                if (gap.length() > config_.max_bevel_width) break;
                if ((gap & get_interval(left->scanline)).length() > 0) return true;
            }
        }
        return false;
    }

    /// Returns whether `face` may have floor on both sides within a scanline, and whether it may have floor in both
    /// earlier and later scanlines. If either is true, `rasterizer` holds the face.
    std::pair<bool, bool> test_bevel_directions(const Face& face, ScanlineRange scanlines, FaceRasterizer& rasterizer) {
        const float overshoot = raster_epsilon * (std::abs(face.plane.slope_x) + std::abs(face.plane.slope_z));
        const ScanlineRange search_range(std::max(scanlines.first - scanline_reach_, 0),
                                         std::min(scanlines.end + scanline_reach_, config_.get_scanline_count()));
        const auto floors = index_.find_in_order(search_range, {face.outline.x.inflate(config_.max_bevel_width),
                                                                face.outline.y.inflate(config_.max_step + overshoot)});
        if (floors.size() < 2) return {};
        rasterizer.rasterize(face);
        const auto get_interval = [&](int scanline) {
            return scanline >= scanlines.first && scanline < scanlines.end ? rasterizer.get_interval(scanline)
                                                                           : Interval{};
        };
        Interval earlier, later;
        for (int up = search_range.first, down = search_range.end - 1; up < search_range.end; ++up, --down) {
            face_extents_[up].first = earlier;
            face_extents_[down].second = later;
            earlier.include(get_interval(up));
            later.include(get_interval(down));
        }
        float after = 0, before = 0;
        for (const auto [index, scanline] : floors) {
            after = std::max(after, (floors_[index].x & face_extents_[scanline].first).length());
            before = std::max(before, (floors_[index].x & face_extents_[scanline].second).length());
        }
        return {has_gap(floors, get_interval), std::min(before, after) >= min_span_length};
    }

    [[nodiscard]] bool has_floor_on_both_sides(const Span& steep, int scanline) {
        const Span* left = nullptr;
        const Span* right = nullptr;
        const Interval heights = steep.y.compute_image(steep.x);
        const Interval within_step{heights.high - config_.max_step, heights.low + config_.max_step};
        const auto is_within_step = [&](float y) { return y >= within_step.low && y <= within_step.high; };
        for (const auto& found : find_adjacent_floors(steep, scanline)) {
            const Span& floor = floors_[found.item];
            if (floor.x.low > steep.x.low + config_.max_bevel_width) break;
            if (floor.x.low < steep.x.low) {
                if (floor.x.high < steep.x.high && floor.x.high >= steep.x.high - config_.max_bevel_width &&
                    is_within_step(floor.y(floor.x.high)))
                    left = &floor;
            } else if (right == nullptr && is_within_step(floor.y(floor.x.low))) {
                right = &floor;
            }
        }
        return left != nullptr && right != nullptr && right->x.low - left->x.high <= config_.max_bevel_width &&
               std::abs(right->y(right->x.low) - left->y(left->x.high)) <= config_.max_step;
    }

    /// Fills `parts_` with the intervals where `steep` has floor in the scanlines on both sides. Returns false if there
    /// are none.
    bool find_cross_scanline_parts(const Span& steep, int scanline) {
        const int uphill = faces_.faces[steep.face].plane.slope_z > 0 ? 1 : -1;
        find_floors(steep, scanline, uphill, after_);
        if (after_.empty()) return false;
        find_floors(steep, scanline, -uphill, before_);
        parts_.clear();
        for (const NearbyFloor& before : before_) {
            for (const NearbyFloor& after : after_) {
                const Interval x = before.x & after.x;
                if (before.scanline_distance + after.scanline_distance > scanline_reach_ + 1 || x.empty()) continue;
                if (const Interval part = (after.y - before.y).compute_preimage(x, step_range_); !part.empty())
                    parts_.push_back(part);
            }
        }
        return !parts_.empty();
    }

    void find_floors(const Span& steep, int scanline, int direction, std::vector<NearbyFloor>& found) {
        found.clear();
        const int first = direction > 0 ? scanline + 1 : scanline - scanline_reach_;
        const ScanlineRange scanlines(std::max(first, 0),
                                      std::min(first + scanline_reach_, config_.get_scanline_count()));
        for (const auto [index, other] :
             index_.find(scanlines, {steep.x, steep.y.compute_image(steep.x).inflate(config_.max_step)})) {
            const Span& floor = floors_[index];
            if ((floor.x & steep.x).length() < min_span_length) continue;
            const Interval x = (floor.y - steep.y).compute_preimage(floor.x & steep.x, step_range_);
            if (!x.empty()) found.push_back({x, floor.y, std::abs(other - scanline)});
        }
    }

    std::span<const Span> floors_;
    const ClassifiedFaces& faces_;
    const BakeConfig& config_;
    Interval step_range_;
    int scanline_reach_;
    ScanlineAabbIndex index_;
    /// For each scanline, the x extent of the current face in the earlier scanlines and in the later ones.
    std::vector<std::pair<Interval, Interval>> face_extents_{static_cast<std::size_t>(config_.get_scanline_count())};
    std::vector<NearbyFloor> before_, after_;
    std::vector<Interval> parts_;
};

}  // namespace

void add_bevels(CsrVector<Span>& spans, const ClassifiedFaces& faces, const BakeConfig& config) {
    if (faces.get_steep_faces().empty()) return;
    BevelFinder finder(spans, faces, config);
    CsrVector<Span> steep = finder.find_candidates();
    if (steep.items.empty()) return;
    ClearanceFilter clearance_filter(std::move(steep), faces, config);
    clearance_filter.subtract_ceilings(faces.faces);
    steep = clearance_filter.take_spans();

    CsrVector<Span> merged;
    merged.items.reserve(spans.items.size() + steep.items.size());
    for (int scanline = 0; scanline < config.get_scanline_count(); ++scanline) {
        merged.items.append_range(spans[scanline]);
        for (const Span& span : steep[scanline]) finder.append_bevels(span, scanline, merged.items);
        if (!steep[scanline].empty()) sort_nearly_sorted(merged.get_open_row(), get_span_start);
        merged.end_row();
    }
    spans = std::move(merged);
}

}  // namespace navgraph::baker
