#pragma once

#include <array>
#include <string_view>

namespace navgraph::baker {

/// The codes that `accepted_warnings` may name. A test compares them with the sources and with the manual.
inline constexpr auto warning_codes = std::to_array<std::string_view>({"deformed_mesh",        "degenerate_triangles",
                                                                       "floor_cut_off",        "floor_faces_down",
                                                                       "floor_too_far",        "invalid_tag",
                                                                       "invalid_vertices",     "link_off_floor",
                                                                       "link_unpaired",        "mask_matches_nothing",
                                                                       "object_ambiguous",     "object_not_found",
                                                                       "rule_matches_nothing", "scale_not_inherited",
                                                                       "seed_off_floor",       "stairs_join_nothing",
                                                                       "stairs_lead_nowhere",  "stairs_without_shape",
                                                                       "undeclared_area",      "unsupported_geometry",
                                                                       "wrong_units",          "zero_scale"});

}  // namespace navgraph::baker
