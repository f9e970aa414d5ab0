#include <navgraph/baker/export.hpp>

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include <navgraph/baker/files.hpp>

#include "graph_file.hpp"
#include "text/json.hpp"

namespace navgraph::cli {
namespace {

namespace fs = std::filesystem;
using baker::BakeError;
using baker::path_text;

class ExportCommand final : public Command {
public:
    Usage get_usage() override {
        return {"export",
                "Write a graph as a model, as floor plans or as GraphML",
                "With several floors, FILE.png shows them all, and FILE.floorN.png is the plan of floor N.\n"
                "A plan is a template for a mask: the settings that place it are printed.\n\n"
                "Examples:\n"
                "  navgraph export tower.navgraph -o tower_nav.glb\n"
                "  navgraph export tower.navgraph -o mud.png --floor 1\n"
                "  navgraph export tower.navgraph -o tower.graphml",
                {make_graph_option(file_),
                 {"-o,--output", "FILE", "Its extension selects the format: .glb, .png or .graphml", &output_, true},
                 {"--floor", "N", "For .png: only this floor, by number or name", &floor_},
                 {"--pixels-per-node", "N", "For .png (default: 16, or fewer in a large level)", &pixels_per_node_},
                 {"--force", "", "Replace a model or an image that is not an untouched export", &force_}}};
    }

    ExitCode run() override {
        const fs::path output = output_;
        std::string extension = path_text(output.extension());
        std::ranges::transform(extension, extension.begin(),
                               [](unsigned char character) { return std::tolower(character); });
        if (extension != ".glb" && extension != ".png" && extension != ".graphml")
            throw BakeError(fmt::format("-o {}: the name must end in .glb, .png or .graphml", output_));
        if (extension != ".png" && (!floor_.empty() || pixels_per_node_ != 0))
            throw BakeError("--floor and --pixels-per-node apply to .png only");

        const OpenedGraph opened = open_graph(file_);
        if (extension == ".png") {
            write_plans(opened, output);
        } else if (extension == ".glb") {
            check_overwrite(output, baker::is_own_export);
            write_file(output, baker::export_glb(opened.graph));
        } else {
            const std::string text = baker::export_graphml(opened.graph);
            write_file(output, std::as_bytes(std::span(text)));
        }
        return ExitCode::success;
    }

private:
    /// A likely output name is that of the level itself, or of a plan that the user has painted.
    void check_overwrite(const fs::path& file, bool (*is_unmodified_export)(const fs::path&)) const {
        if (!force_ && fs::is_regular_file(file) && fs::file_size(file) > 0 && !is_unmodified_export(file))
            throw BakeError(
                fmt::format("{} exists and is not an untouched export; choose another name, or replace it with --force",
                            path_text(file)));
    }

    /// `prefix` makes the message a comment, so that all the output of a .png export is valid YAML.
    static void write_file(const fs::path& file, std::span<const std::byte> bytes, std::string_view prefix = {}) {
        baker::replace_file(file, bytes);
        print(fmt::format("{}wrote {}", prefix, path_text(file)));
    }

    [[nodiscard]] std::vector<std::pair<std::uint32_t, fs::path>> list_plan_files(const Graph& graph,
                                                                                  const fs::path& output) const {
        const std::span<const Floor> floors = graph.floors();
        std::vector<std::pair<std::uint32_t, fs::path>> files;
        for (std::uint32_t floor = 0; floor < floors.size(); ++floor) {
            if (floor_.empty() ? floors.size() == 1 : floor_ == std::to_string(floor) || floor_ == floors[floor].name)
                return {{floor, output}};
            files.emplace_back(floor, fs::path(output).replace_extension(fmt::format(".floor{}.png", floor)));
        }
        if (floor_.empty()) return files;
        throw BakeError(
            fmt::format("--floor {}: the graph has {}, numbered from 0", floor_, format_count(floors.size(), "floor")));
    }

    void write_plans(const OpenedGraph& opened, const fs::path& output) const {
        const Graph& graph = opened.graph;
        const baker::PlanFrame frame = baker::plan_frame(graph, pixels_per_node_);
        const auto files = list_plan_files(graph, output);
        const auto is_unmodified_plan = [](const fs::path& file) {
            return baker::is_untouched_plan(baker::read_whole_file(file));
        };
        check_overwrite(output, is_unmodified_plan);
        for (const auto& [floor, file] : files) check_overwrite(file, is_unmodified_plan);

        if (files.size() > 1) write_file(output, baker::export_overview(graph), "# ");
        const fs::path& level = opened.check.job.level;
        const fs::path level_directory = fs::absolute(level.empty() ? fs::path(file_) : level).parent_path();
        std::vector<std::string> masks;
        for (const auto& [floor, file] : files) {
            const baker::FloorPlan plan = baker::export_plan(graph, floor, frame);
            write_file(file, plan.png, "# ");
            masks.push_back(fmt::format(
                "  - {{file: {}, min: [{}, {}], max: [{}, {}], bottom: {}, top: {}, colors: {{blocked: red}}}}",
                Json(path_text(fs::proximate(file, level_directory)))
                    .dump(-1, ' ', false, Json::error_handler_t::replace),
                frame.min.x, frame.min.z, frame.max.x, frame.max.z, format_number(plan.bottom),
                format_number(plan.top)));
        }
        print("# To paint on a plan, add its line to the level's NAME.nav.yaml:");
        print("masks:");
        for (const std::string& mask : masks) print(mask);
    }

    std::string file_, output_, floor_;
    unsigned pixels_per_node_ = 0;
    bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> make_export_command() { return std::make_unique<ExportCommand>(); }

}  // namespace navgraph::cli
