#include "block_arguments.hpp"

#include "text/numbers.hpp"

namespace navgraph::cli {

Option BlockArguments::make_option() {
    return {"--block", "X0,Y0,Z0,X1,Y1,Z1", "An obstacle between two opposite corners; may be repeated", &boxes_};
}

const Obstacles* BlockArguments::create_obstacles(const Graph& graph, const NodeGraph* nodes) {
    if (boxes_.empty()) return nullptr;
    auto created = nodes != nullptr ? Obstacles::create(*nodes) : Obstacles::create(graph);
    if (!created) throw std::bad_alloc();
    obstacles_ = *std::move(created);
    for (const std::string& text : boxes_) {
        const std::vector<float> numbers = parse_numbers(text, 6, "--block");
        const Vec3 corner{numbers[0], numbers[1], numbers[2]};
        ObstacleId id{};
        if (obstacles_->add(including({corner, corner}, {numbers[3], numbers[4], numbers[5]}), id) != Status::found)
            throw std::bad_alloc();
    }
    return &*obstacles_;
}

}  // namespace navgraph::cli
