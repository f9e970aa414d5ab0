#include "golden/queries.hpp"

#include <tuple>

#include <navgraph/formats/hash.hpp>
#include <navgraph/navgraph.hpp>

#include "support/random.hpp"

namespace navgraph::support {
namespace {

/// Collects query results. Added values belong to the most recently begun query.
class ResultRecorder {
public:
    template <class... Values>
    void begin_query(const char* query_name, CompatibilityLevel compatibility, const Values&... values) {
        results.push_back({query_name, compatibility});
        add_values(values...);
    }
    template <class... Values>
    void add_values(const Values&... values) {
        (add_value(values), ...);
    }

    std::vector<QueryResult> results;

private:
    template <class Number>
    void add_value(const Number& number) {
        results.back().values.push_back(static_cast<double>(number));
    }
    template <class Item>
    void add_value(std::span<const Item> items) {
        for (const Item& item : items) add_value(item);
    }
    void add_value(std::string_view text) { add_values(formats::hash_bytes(std::as_bytes(std::span(text))) % 1000); }
    void add_value(Vec2 v) { add_values(v.x, v.z); }
    void add_value(Vec3 v) { add_values(v.x, v.y, v.z); }
    void add_value(const SurfacePoint& p) { add_values(p.position, p.floor, p.area, p.stairs + 1, p.component); }
    void add_value(const Waypoint& w) { add_values(w.position, w.kind, w.floor, w.connection + 1); }
    void add_value(const Path& path) { add_values(path.cost(), path.length(), path.waypoints()); }
    void add_value(const RangeNode& n) { add_values(n.node, n.cost, n.previous); }
    void add_value(const OutlineEdge& e) { add_values(e.from, e.to, e.node); }
};

void record_graph_properties(const Graph& graph, ResultRecorder& recorder) {
    const Agent& agent = graph.agent();
    const Lattice& lattice = graph.lattice();
    recorder.begin_query("agent", CompatibilityLevel::same, agent.radius, agent.height, agent.max_step, agent.max_slope,
                         agent.jump_distance, agent.drop_height);
    recorder.begin_query("lattice", CompatibilityLevel::same, lattice.origin, lattice.tile_size,
                         lattice.nodes_per_tile);
    recorder.begin_query("bounds", CompatibilityLevel::same, graph.bounds().min, graph.bounds().max);
    recorder.begin_query("counts", CompatibilityLevel::same, graph.component_count(), graph.node_count(),
                         graph.link_count());
    for (const Area& area : graph.areas()) recorder.begin_query("area", CompatibilityLevel::same, area.name, area.cost);
    for (const Floor& floor : graph.floors())
        recorder.begin_query("floor", CompatibilityLevel::same, floor.name, floor.height, floor.area);
    for (const Stairs& s : graph.stairs())
        recorder.begin_query("stairs", CompatibilityLevel::same, s.lower_floor, s.upper_floor, s.foot, s.head,
                             s.direction, s.width, s.ramp);
    for (const OffMeshLink& link : graph.off_mesh_links())
        recorder.begin_query("link", CompatibilityLevel::same, link.name, link.from, link.to, link.cost, link.kind,
                             link.two_way);
    const std::uint64_t hash = geometry_hash(graph).value_or(0);
    recorder.begin_query("provenance", CompatibilityLevel::same, hash % 1000, check_geometry_hash(graph, hash).state,
                         check_source(graph, {}).state);
}

/// Counts the debug shapes and sums their vertices.
struct DrawChecksum {
    DebugDraw make_debug_draw() {
        return {[](void* user, Vec3 from, Vec3 to, Color) { static_cast<DrawChecksum*>(user)->add_shape(from + to); },
                [](void* user, const std::array<Vec3, 4>& quad, Color) {
                    static_cast<DrawChecksum*>(user)->add_shape(quad[2]);
                },
                this};
    }
    void add_shape(Vec3 point) {
        ++shape_count;
        sum = sum + point;
    }
    std::size_t shape_count = 0;
    Vec3 sum;
};

class NavMeshQueryRunner {
public:
    NavMeshQueryRunner(const Graph& graph, ResultRecorder& recorder) : query(graph), recorder_(recorder) {}

    void run_queries(Vec3 a, Vec3 b, bool is_unmodified) {
        run_point_queries(a, b, is_unmodified ? CompatibilityLevel::same : CompatibilityLevel::none);
        run_path_queries(a, b, is_unmodified ? CompatibilityLevel::cost_not_higher : CompatibilityLevel::none);
        run_follower(a, b);
    }

    Query query;
    Path path;

private:
    void run_point_queries(Vec3 a, Vec3 b, CompatibilityLevel compatibility) {
        SurfacePoint point;
        float height = 0;
        RayHit hit;
        recorder_.begin_query("snap", compatibility, query.snap(a + Vec3{0, 0.1F, 0}, point));
        recorder_.add_values(point);
        recorder_.begin_query("reachable", compatibility, query.is_reachable(a, b));
        recorder_.begin_query("height", CompatibilityLevel::none, query.height_at(a, height));
        recorder_.add_values(height);
        for (const SnapMode mode : {SnapMode::nearest, SnapMode::below, SnapMode::same_storey, SnapMode::reachable}) {
            recorder_.begin_query("snap_aside", CompatibilityLevel::none,
                                  query.snap(b + Vec3{0.7F, 0.5F, -0.6F}, point, {.mode = mode, .from = a}));
            recorder_.add_values(point);
        }
        recorder_.begin_query("raycast", CompatibilityLevel::none, query.raycast(a, b, hit));
        recorder_.add_values(hit.end, hit.point, hit.fraction, hit.normal);
        recorder_.begin_query("move", CompatibilityLevel::none, query.move_along(a, plan(b - a), point));
        recorder_.add_values(point);
        recorder_.begin_query("random", CompatibilityLevel::none, query.random_point(seed_, point));
        recorder_.add_values(point);
        recorder_.begin_query("random_reachable", CompatibilityLevel::none,
                              query.random_reachable_point(a, seed_, point));
        recorder_.add_values(point);
    }

    void run_path_queries(Vec3 a, Vec3 b, CompatibilityLevel compatibility) {
        recorder_.begin_query("path_cost", compatibility, query.find_path(a, b, path));
        recorder_.add_values(path.cost());
        recorder_.begin_query("path", CompatibilityLevel::none, path);
        Status status = query.find_path(b, a, path, {.allow_partial = true, .max_steps = 5});
        while (status == Status::out_of_budget) status = query.resume_path(path, 50);
        recorder_.begin_query("sliced_path", CompatibilityLevel::none, status, path);
        std::uint32_t goal = 0;
        recorder_.begin_query("nearest", CompatibilityLevel::none,
                              query.find_nearest(a, std::array{b, (a + b) * 0.5F}, path, goal));
        recorder_.add_values(goal, path);
    }

    void run_follower(Vec3 a, Vec3 b) {
        PathFollower follower;
        FollowStep step{.position = a};
        recorder_.begin_query("follow", CompatibilityLevel::none, follower.set_target(b));
        for (int frame = 0; frame < 8 && !step.arrived; ++frame) {
            recorder_.add_values(follower.step(query, step.position, 3, 0.5F, step));
            recorder_.add_values(step.position, step.direction, step.kind, follower.events().size());
        }
    }

    ResultRecorder& recorder_;
    std::uint64_t seed_ = 1;
};

class NodeQueryRunner {
public:
    NodeQueryRunner(const NodeGraph& nodes, InfluenceMap influence_map, ResultRecorder& recorder)
        : query(nodes), nodes_(nodes), influence_map_(std::move(influence_map)), recorder_(recorder) {}

    /// Records sums over all nodes and node links instead of each value.
    void record_node_checksums() {
        std::array<double, 3> position{};
        double attribute_sum = 0, length_sum = 0, cost_sum = 0;
        for (NodeId id = 0; id < nodes_.nodes().size(); ++id) {
            const Node& node = nodes_.nodes()[id];
            position = {position[0] + node.position.x, position[1] + node.position.y, position[2] + node.position.z};
            attribute_sum +=
                node.floor + node.area + (node.stairs + 1) + nodes_.nodes_in_square(node.column, node.row).size();
            for (const NodeLink& link : nodes_.links(id)) {
                length_sum += link.length;
                cost_sum += link.cost;
                attribute_sum += link.bent ? 1 : 0;
            }
        }
        recorder_.begin_query("nodes", CompatibilityLevel::same, position[0], position[1], position[2], attribute_sum,
                              length_sum, cost_sum);
    }

    void run_queries(Vec3 a, Vec3 b, bool is_unmodified) {
        const CompatibilityLevel compatibility = is_unmodified ? CompatibilityLevel::same : CompatibilityLevel::none;
        NodeId node = 0;
        recorder_.begin_query("node_at", compatibility, query.node_at(a, node));
        recorder_.add_values(node);
        recorder_.begin_query("node_path_cost", compatibility, query.find_path(a, b, path_));
        recorder_.add_values(path_.cost());
        recorder_.begin_query("node_path", CompatibilityLevel::none, path_, query.path_nodes());
        run_field_queries(a, b, compatibility);
        run_range_and_influence_queries(a, b);
        for (const StepCost step_cost : {StepCost::ground, StepCost::square, StepCost::distance}) {
            const NodeOptions options{.four_neighbours = step_cost == StepCost::square,
                                      .step_cost = step_cost,
                                      .influence = &influence_map_,
                                      .max_steps = 9};
            Status status = query.find_path(b, a, path_, options);
            while (status == Status::out_of_budget) status = query.resume_path(path_, 200);
            float cost = 0;
            recorder_.begin_query("sliced_node_path", CompatibilityLevel::none, status, path_,
                                  query.link_cost(node, 0, cost, options));
            recorder_.add_values(cost);
        }
    }

    void update_field() {
        recorder_.begin_query("updated_field", CompatibilityLevel::none, query.update_field(field_));
        recorder_.add_values(field_.costs());
    }

    void draw(const DebugDraw& draw) {
        draw_nodes(nodes_, draw);
        draw_links(nodes_, draw);
        draw_range(nodes_, range_, draw);
        draw_field(nodes_, field_, draw);
        draw_influence(nodes_, influence_map_, 1, draw);
    }

    NodeQuery query;

private:
    void run_field_queries(Vec3 a, Vec3 b, CompatibilityLevel compatibility) {
        recorder_.begin_query("field_costs", compatibility, query.build_field(std::array{b}, field_));
        double reached_count = 0, sum = 0;
        for (const float cost : field_.costs()) {
            reached_count += cost < banned ? 1 : 0;
            sum += cost < banned ? cost : 0;
        }
        recorder_.add_values(reached_count, sum);
        FlowSample sample;
        recorder_.begin_query("field", CompatibilityLevel::none, query.sample_field(field_, a, sample));
        recorder_.add_values(field_.costs(), field_.next(), sample.direction, sample.target, sample.cost, sample.kind);
    }

    void run_range_and_influence_queries(Vec3 a, Vec3 b) {
        recorder_.begin_query("range", CompatibilityLevel::none, query.find_range(a, 6, range_));
        recorder_.add_values(range_.nodes(), range_.outline());
        recorder_.begin_query("influence", CompatibilityLevel::none, influence_map_.decay(0.3F, 2));
        recorder_.add_values(query.add_influence({b, 2, 8, Falloff::quadratic}, influence_map_));
        NodeId best = 0;
        recorder_.add_values(std::as_const(influence_map_).values(), influence_map_.highest_in(range_, best));
        recorder_.add_values(range_.path_to(best, path_));
        recorder_.add_values(path_);
    }

    const NodeGraph& nodes_;
    InfluenceMap influence_map_;
    ResultRecorder& recorder_;
    Path path_;
    MovementRange range_;
    FlowField field_;
};

class QuerySuite {
public:
    explicit QuerySuite(const Graph& graph) : graph_(graph) {
        record_graph_properties(graph, recorder);
        if (!nodes_) return;
        if (auto influence_map = InfluenceMap::create(*nodes_))
            node_runner_.emplace(*nodes_, *std::move(influence_map), recorder).record_node_checksums();
    }

    void run_unmodified_round() { run_queries(pick_random_point(), true); }

    void apply_filter() {
        if (!filter_) return;
        filter_->set_area_cost(0, 1.5F);
        filter_->set_area_cost(2, banned);
        filter_->set_travel_factor(Travel::stairs, 3);
        filter_->set_link_cost(0, 0.5F);
        navmesh_runner_.query.set_filter(&*filter_);
        if (node_runner_) node_runner_->query.set_filter(&*filter_);
    }

    /// Each round leaves one obstacle in the world.
    void run_obstacle_round() {
        if (!obstacles_) return;
        navmesh_runner_.query.set_obstacles(&*obstacles_);
        if (node_runner_) node_runner_->query.set_obstacles(&*obstacles_);
        const Vec3 start = pick_random_point();
        const Vec3 obstacle_position = start + Vec3{1.3F, 0, 0.4F};
        std::array<ObstacleId, 3> ids{};
        recorder.begin_query("obstacles", CompatibilityLevel::none,
                             obstacles_->add(Cylinder{obstacle_position, 0.3F, 1}, ids[0]));
        recorder.add_values(obstacles_->add(Box{obstacle_position, {2, 1, 1}, {3, 1}}, ids[1], 2));
        recorder.add_values(obstacles_->add(Box{pick_random_point(), {0.4F, 1, 0.1F}, {1, 2}}, ids[2]));
        run_queries(start, false);
        recorder.add_values(obstacles_->remove(ids[0]));
        recorder.add_values(obstacles_->remove(ids[1]));
        if (node_runner_) node_runner_->update_field();
    }

    void record_debug_draw() {
        DrawChecksum checksum;
        draw_surface(navmesh_runner_.query, checksum.make_debug_draw());
        draw_connections(graph_, checksum.make_debug_draw());
        draw_path(navmesh_runner_.path.waypoints(), checksum.make_debug_draw());
        if (node_runner_) node_runner_->draw(checksum.make_debug_draw());
        recorder.begin_query("drawing", CompatibilityLevel::none, checksum.shape_count, checksum.sum);
    }

    ResultRecorder recorder;

private:
    Vec3 pick_random_point() {
        if (nodes_ && !nodes_->nodes().empty())
            return nodes_->nodes()[random_.next_index(nodes_->nodes().size())].position;
        SurfacePoint point;
        std::uint64_t seed = random_.next_index(1000);
        std::ignore = navmesh_runner_.query.random_point(seed, point);
        return point.position;
    }

    void run_queries(Vec3 start, bool is_unmodified) {
        const Vec3 goal = pick_random_point();
        navmesh_runner_.run_queries(start, goal, is_unmodified);
        if (node_runner_) node_runner_->run_queries(start, goal, is_unmodified);
    }

    const Graph& graph_;
    Random random_{1};
    Result<NodeGraph> nodes_ = NodeGraph::load(graph_);
    Result<Filter> filter_ = Filter::create(graph_);
    Result<Obstacles> obstacles_ = nodes_ ? Obstacles::create(*nodes_) : Obstacles::create(graph_);
    NavMeshQueryRunner navmesh_runner_{graph_, recorder};
    std::optional<NodeQueryRunner> node_runner_;
};

}  // namespace

std::vector<QueryResult> run_all_queries(const Graph& graph, int round_count) {
    QuerySuite suite(graph);
    for (int round = 0; round < round_count; ++round) suite.run_unmodified_round();
    for (int round = 0; round < round_count; ++round) {
        if (round == round_count / 2) suite.apply_filter();
        suite.run_obstacle_round();
    }
    suite.record_debug_draw();
    return std::move(suite.recorder.results);
}

}  // namespace navgraph::support
