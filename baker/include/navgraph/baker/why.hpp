#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <navgraph/baker/bake_level.hpp>
#include <navgraph/query.hpp>

namespace navgraph::baker {

/// The agent limit or designer rule that blocks a path. A solid wall is reported as `narrow`.
enum class Barrier : std::uint8_t { narrow, low, step, slope, gap, one_way, excluded, off_graph };

[[nodiscard]] const char* to_string(Barrier rule);

struct Obstacle {
    Barrier rule = Barrier::narrow;
    Vec3 position;
    /// Gives the position, the objects and the exceeded limit. It contains names from the level, so display it as plain
    /// text.
    std::string message;
    /// A sentence that describes how to remove the obstacle.
    std::string remedy;
    std::vector<std::string> objects;
    /// The measured value and the agent's limit, in metres, or in degrees for a slope. They are 0 if nothing is
    /// measured.
    float measured = 0, limit = 0;
    /// Walkable positions before and after the obstacle. An off-mesh link between them always bypasses it.
    Vec3 from, to;
    /// Agent parameters that passed the obstacle in a rebake of its neighbourhood. It is absent if none did.
    std::optional<Agent> passable_by;
};

struct Explanation {
    /// The result of Query::find_path: `found`, `unreachable` or `off_graph`.
    Status status = Status::found;
    /// The obstacles on the least obstructed route, in order from the start to the goal. It is empty only for `found`.
    std::vector<Obstacle> obstacles;
    /// The settings that pass all obstacles, in --set syntax, such as "agent.max_step=0.42". It is empty if settings
    /// alone are not enough.
    std::vector<std::string> changes;
};

/// The inputs that a graph is baked from.
struct LevelSource {
    Scene scene;
    Settings settings;
};

/// Reads the current contents of the level and settings files recorded in `graph`, which was loaded from `file`. Throws
/// BakeError if the graph records no level, or if the files are missing or fail to load.
[[nodiscard]] LevelSource load_source(const Graph& graph, const std::filesystem::path& file,
                                      const Importer& importer = import_level);

/// Explains why there is no path between two points. The first result other than `found` can take as long as several
/// bakes, and later queries reuse that work. It is not thread-safe.
class Explainer {
public:
    /// `graph` must outlive the explainer. Throws BakeError if a setting is out of range.
    Explainer(const Graph& graph, LevelSource source);
    ~Explainer();
    Explainer(Explainer&&) noexcept;
    Explainer& operator=(Explainer&&) noexcept;

    /// Throws BakeError if a point is not finite or the level no longer bakes.
    [[nodiscard]] Explanation explain(Vec3 start, Vec3 goal, const SnapOptions& snap = {});

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace navgraph::baker
