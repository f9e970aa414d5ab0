#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include <navgraph/node_query.hpp>

#include "session.hpp"

namespace navgraph::viewer {

/// The queries that assign a value to each node near a point.
enum class NodeFieldKind : std::uint8_t { range, flow, influence };

/// Returns the ID of the node that `point` snaps to.
[[nodiscard]] std::string make_node_packet(const LoadedGraph& loaded, Vec3 point);

/// Runs the page's queries on the runtime and returns packets. Thread-safe.
class QueryService {
public:
    [[nodiscard]] std::string find_path(const Snapshot& snapshot, Vec3 from, Vec3 to, bool use_nodes);
    [[nodiscard]] std::string compute_node_field(const Snapshot& snapshot, NodeFieldKind kind, Vec3 position,
                                                 float limit);
    /// Throws BakeError when the level cannot be read.
    [[nodiscard]] std::string explain(const Snapshot& snapshot, Vec3 from, Vec3 to);

private:
    struct QueryState {
        explicit QueryState(std::shared_ptr<const LoadedGraph> graph) : loaded(std::move(graph)) {}

        std::shared_ptr<const LoadedGraph> loaded;
        Query query{loaded->graph};
        NodeQuery node_query{loaded->nodes};
    };
    QueryState& get_query_state(const Snapshot& snapshot);

    std::mutex query_mutex_;
    std::unique_ptr<QueryState> query_state_;

    /// A separate lock, because an explanation may take seconds and path queries must not wait for it.
    std::mutex explainer_mutex_;
    Snapshot explainer_snapshot_;
    std::optional<baker::Explainer> explainer_;
};

}  // namespace navgraph::viewer
