#pragma once

#include <cmath>
#include <functional>
#include <optional>
#include <vector>

#include <navgraph/query.hpp>

namespace navgraph::support {

inline constexpr double unreachable_cost = HUGE_VAL;

/// A plan-view point or direction. Double precision makes orientation tests on the mesh's float vertices reliable.
struct PlanPoint {
    double x = 0, z = 0;

    friend bool operator==(PlanPoint, PlanPoint) = default;
    friend PlanPoint operator+(PlanPoint a, PlanPoint b) { return {a.x + b.x, a.z + b.z}; }
    friend PlanPoint operator-(PlanPoint a, PlanPoint b) { return {a.x - b.x, a.z - b.z}; }
    friend PlanPoint operator*(PlanPoint a, double scale) { return {a.x * scale, a.z * scale}; }
    friend double dot(PlanPoint a, PlanPoint b) { return a.x * b.x + a.z * b.z; }
    friend double cross(PlanPoint a, PlanPoint b) { return a.x * b.z - a.z * b.x; }
    friend double length(PlanPoint a) { return std::sqrt(dot(a, a)); }
};

struct OracleLocation {
    PlanPoint point;
    double height = 0;
    std::uint32_t polygon = 0;
};

/// Whether an oracle computes the costs from its source to each point, or from each point to its source.
enum class SearchDirection : std::uint8_t { from_source, to_source };

/// A copy of the passable polygons and open off-mesh links of a query, with its filter and obstacles applied. It reads
/// heights from the query's graph and obstacles, which must not change while it is in use.
class OracleMesh {
public:
    /// A half-edge with its polygon on the left.
    struct Edge {
        PlanPoint from, to;
        /// `no_index` for a wall.
        std::uint32_t neighbour = no_index;
        /// The index in `vertices` of `from`.
        std::uint32_t vertex = 0;
    };
    struct Polygon {
        std::vector<Edge> edges;
        PlanPoint min, max;
        double cost = 1;
        std::optional<double> constant_height;
        std::uint32_t runtime_index = 0;
    };
    struct Vertex {
        OracleLocation location;
        /// True if the vertex is on a wall or between polygons of different costs.
        bool is_on_boundary = false;
    };
    /// A two-way link is stored as two of these.
    struct Link {
        OracleLocation from, to;
        double cost = 0;
    };

    explicit OracleMesh(const Query& query);

    /// Returns the surface point at `position`. Throws if there is none within 1 cm horizontally and 0.5 m vertically.
    [[nodiscard]] OracleLocation locate_point(Vec3 position) const;
    [[nodiscard]] OracleLocation make_location(std::uint32_t polygon, PlanPoint point) const;
    [[nodiscard]] PlanPoint find_nearest_point(std::uint32_t polygon, PlanPoint point) const;
    /// Returns the points inside `polygon` whose coordinates are multiples of `spacing`.
    [[nodiscard]] std::vector<PlanPoint> list_lattice_points(std::uint32_t polygon, double spacing) const;
    /// Returns the 3D distance from `position` to `polygon`, or an upper bound if it is at least `max_distance`. A
    /// polygon that is not flat is sampled at intervals of `max_distance` / 30, but of at least 0.1 m.
    [[nodiscard]] double measure_distance(std::uint32_t polygon, Vec3 position, double max_distance) const;
    /// Returns whether `edge` of `polygon` is a wall or separates different costs.
    [[nodiscard]] bool is_boundary(const Polygon& polygon, const Edge& edge) const {
        return edge.neighbour == no_index || polygons[edge.neighbour].cost != polygon.cost;
    }
    [[nodiscard]] bool has_uniform_cost() const;

    std::vector<Polygon> polygons;
    std::vector<Vertex> vertices;
    std::vector<Link> links;

private:
    void merge_vertices();

    std::function<float(std::uint32_t, Vec2)> get_surface_height_;
};

[[nodiscard]] PlanPoint find_nearest_on_edge(const OracleMesh::Edge& edge, PlanPoint point);

}  // namespace navgraph::support
