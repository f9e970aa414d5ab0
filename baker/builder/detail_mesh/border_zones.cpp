#include "builder/detail_mesh/border_zones.hpp"

namespace navgraph::baker {
namespace {

// In quanta: how far a polygon can extend past its own floor. Triangulation accounts for two scanline spacings, and
// contour simplification for the rest.
constexpr float max_polygon_overhang = 3 * quanta_per_scanline;

class BorderZoneFinder {
public:
    BorderZoneFinder(const SpanChains& chains, const CsrVector<DetailMeshRun>& runs, const BakeConfig& config)
        : chains_(chains), runs_(runs), config_(config) {}

    std::vector<BorderZone> find_zones() {
        auto trapezoid = chains_.trapezoids.begin();
        for (std::uint32_t chain = 0; chain < runs_.size(); ++chain) {
            const std::span<const DetailMeshRun> runs = runs_[chain];
            for (std::size_t i = 1; i < runs.size(); ++i)
                add_contact(chain, chain, {runs[i].x.low, runs[i].x.low}, runs[i - 1].key, runs[i].key);
            for (; trapezoid != chains_.trapezoids.end() && trapezoid->lower == chain; ++trapezoid)
                add_contacts_between_scanlines(*trapezoid);
        }
        for (BorderZone& zone : zones_) {
            zone.x = zone.x.inflate(max_polygon_overhang);
            zone.y = zone.y.inflate(config_.max_step);
            zone.z = zone.z.inflate(max_polygon_overhang);
        }
        return std::move(zones_);
    }

private:
    void add_contacts_between_scanlines(const ScanlineTrapezoid& trapezoid) {
        std::span<const DetailMeshRun> lower = runs_[trapezoid.lower], upper = runs_[trapezoid.upper];
        if (lower.size() == 1 && upper.size() == 1 && lower[0].key == upper[0].key) return;
        while (!lower.empty() && !upper.empty()) {
            if (lower[0].key != upper[0].key)
                if (const Interval x = lower[0].x & upper[0].x & trapezoid.x; x.length() > 0)
                    add_contact(trapezoid.lower, trapezoid.upper, x, lower[0].key, upper[0].key);
            std::span<const DetailMeshRun>& first_to_end = lower[0].x.high < upper[0].x.high ? lower : upper;
            first_to_end = first_to_end.subspan(1);
        }
    }

    void add_contact(std::uint32_t lower, std::uint32_t upper, Interval x, DetailMeshKey a, DetailMeshKey b) {
        BorderZone contact{.x = x, .keys = {std::min(a, b), std::max(a, b)}};
        for (const std::uint32_t index : {lower, upper}) {
            const SpanChain& chain = chains_.scanlines.items[index];
            contact.z.include(static_cast<float>(config_.get_scanline_z(chain.scanline)));
            for (const Span& span : chains_.get_spans(chain, x)) contact.y.include(span.y.compute_image(span.x & x));
        }
        // Contacts arrive in scanline order, so a zone that the previous scanline did not extend is complete.
        if (std::exchange(current_z_, contact.z.low) != contact.z.low)
            std::erase_if(open_zones_,
                          [&](std::uint32_t zone) { return zones_[zone].z.high < current_z_ - quanta_per_scanline; });
        for (const std::uint32_t zone : open_zones_)
            if (zones_[zone].keys == contact.keys && try_merge(zones_[zone], contact)) return;
        open_zones_.push_back(static_cast<std::uint32_t>(zones_.size()));
        zones_.push_back(contact);
    }

    /// A zone stays narrow and low, so that it contains few faces and no other storey.
    bool try_merge(BorderZone& zone, BorderZone contact) const {
        if (zone.x.compute_gap(contact.x) > max_polygon_overhang) return false;
        contact.x.include(zone.x);
        contact.y.include(zone.y);
        contact.z.include(zone.z);
        if (std::min(contact.x.length(), contact.z.length()) > 6 * max_polygon_overhang ||
            contact.y.length() > std::max(zone.y.length(), config_.min_headroom / 3))
            return false;
        zone = contact;
        return true;
    }

    const SpanChains& chains_;
    const CsrVector<DetailMeshRun>& runs_;
    const BakeConfig& config_;
    std::vector<BorderZone> zones_;
    std::vector<std::uint32_t> open_zones_;
    float current_z_ = 0;
};

}  // namespace

std::vector<BorderZone> find_border_zones(const SpanChains& chains, const CsrVector<DetailMeshRun>& runs,
                                          const BakeConfig& config) {
    return BorderZoneFinder(chains, runs, config).find_zones();
}

}  // namespace navgraph::baker
