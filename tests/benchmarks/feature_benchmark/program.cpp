// Times the navgraph executable as a user runs it: whole processes, on all cores.
#include <chrono>
#include <thread>

#include <fmt/format.h>
#include <httplib.h>
#include <stb_image_write.h>
#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>

#include <navgraph/formats/hash.hpp>

#include "feature_benchmark.hpp"
#include "integration/cli/process.hpp"
#include "support/formatting.hpp"
#include "support/random.hpp"

namespace navgraph::support {
namespace {

/// Returns the output of `process` once it has `line_count` lines.
std::string wait_for_lines(const Process& process, int line_count) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (std::ranges::count(process.read_output(), '\n') < line_count) {
        if (std::chrono::steady_clock::now() > deadline)
            throw std::runtime_error("timed out waiting for output from navgraph");
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return process.read_output();
}

class ProgramBenchmark {
public:
    ProgramBenchmark(ResultTable& table, const BenchmarkCase& level, std::string program)
        : table_(table),
          level_(level),
          program_(std::move(program)),
          scene_(level.make_scene()),
          seed_position_(level.seed_position) {
        const auto get_seed_distance = [&](const baker::Triangle& triangle) {
            return distance(triangle.a, level.seed_position);
        };
        seed_position_.y = std::ranges::min(scene_.triangles, {}, get_seed_distance).a.y;
        project_.write("navgraph.yaml",
                       fmt::format("nodes_per_tile: {}\nagent: {{radius: {}, height: {}, max_step: {}}}\n",
                                   level.nodes_per_tile, level.agent.radius, level.agent.height, level.agent.max_step));
        save_edited_level();
        run_program({"bake", "level.glb"});
    }

    bool time_all() {
        const std::vector<std::byte> bytes = baker::read_whole_file(project_ / "level.navgraph");
        const Graph graph = *Graph::load(bytes);
        const QueryPoints points(graph, seed_position_ - Vec3{2, 0, 0});
        table_.set_cell("Triangles", std::to_string(scene_.triangles.size()));
        table_.set_cell("Nodes", std::to_string(graph.node_count()));
        if (table_.is_any_row_selected("C++")) time_cpp_api(table_, bytes, points);
        if (table_.is_any_row_selected("C ")) time_c_api(table_, bytes, points);
        time_query_commands(points, graph.node_count());
        time_viewer(points);
        if (level_.times_imports) time_imports(graph.bounds());
        return time_bakes();
    }

private:
    /// Each save slightly moves a table that is too high to step onto.
    void save_edited_level() {
        LevelBuilder prop;
        const Vec3 position = seed_position_ + Vec3{0.01F * static_cast<float>(++save_count_), 0, 0};
        prop.add_box({position.x - 1, position.x + 1}, {position.y - 0.2F, position.y + 0.9F},
                     {position.z - 1, position.z + 1});
        baker::Scene scene = scene_;
        scene.triangles.append_range(prop.get_scene().triangles);
        project_.write("level.glb", scene);
    }

    void run_program(Arguments arguments) {
        arguments.insert(arguments.begin(), program_);
        const ProcessResult result = Process(project_, arguments).wait();
        // Exit status 1 is a negative result, not an error.
        if (result.status != 0 && result.status != 1) throw std::runtime_error(arguments[1] + " failed: " + result.err);
    }
    double time_command(const std::string& row, const Arguments& arguments) {
        return table_.time_runs(row, [&] { run_program(arguments); });
    }
    [[nodiscard]] std::string format_table_top() const { return format_exact_point(seed_position_ + Vec3{0, 0.9F, 0}); }

    void time_query_commands(const QueryPoints& points, std::size_t node_count) {
        const std::string graph = "level.navgraph", from = "--from=" + format_exact_point(points[0]),
                          to = "--to=" + format_exact_point(points[1]);
        time_command("`info`", {"info", graph});
        time_command("`path`", {"path", graph, from, to});
        time_command("`path --nodes`", {"path", graph, from, to, "--nodes"});
        time_command("`range`, 12 m", {"range", graph, from, "--budget=12"});
        time_command("`why`", {"why", graph, from, "--to=" + format_table_top()});
        for (const std::string extension : {".glb", ".png", ".graphml"})
            if (extension != ".graphml" || node_count < 1'000'000)
                time_command("`export` " + extension, {"export", graph, "-o", "export" + extension, "--force"});
    }

    void time_viewer(const QueryPoints& points) {
        if (!table_.is_any_row_selected("`view`")) return;
        time_command("`view` as one file", {"view", "level.navgraph", "-o", "page.html"});
        std::optional<Process> viewer;
        std::string address;
        const auto start_viewer = [&] {
            viewer.emplace(project_, Arguments{program_, "view", "level.navgraph", "--no-open"});
            address = wait_for_lines(*viewer, 1);
        };
        table_.time_runs("`view`, until it listens", start_viewer, [&] { viewer.reset(); });
        if (!viewer) start_viewer();
        httplib::Client client(address.substr(0, address.rfind('/')));
        client.set_read_timeout(60);
        const auto time_requests = [&](const char* row, const Arguments& requests) {
            table_.time_runs(row, [&] {
                for (const std::string& request : requests)
                    if (const auto response = client.Get("/api/" + request); !response || response->status != 200)
                        throw std::runtime_error("the viewer fails on " + request);
            });
        };
        const std::string position = format_exact_point(points[0]),
                          endpoints = "?from=" + position + "&to=" + format_exact_point(points[1]);
        time_requests("`view`, the page's data", {"status", "graph", "level", "nodes?at=" + position});
        time_requests("`view`, a path", {"path" + endpoints});
        time_requests("`view`, a node path", {"path" + endpoints + "&nodes=1"});
        time_requests("`view`, a flow field of 50 m", {"flow?limit=50&at=" + position});
        time_requests("`view`, why, repeated", {"why?from=" + position + "&to=" + format_table_top()});
    }

    void time_imports(const Bounds& bounds) {
        if (!table_.is_any_row_selected("`bake`")) return;
        Assimp::Importer importer;
        const aiScene* const scene = importer.ReadFile(baker::path_text(project_ / "level.glb"), 0);
        for (const auto& [extension, format] : {std::pair(".gltf", "gltf2"), {".fbx", "fbxa"}, {".obj", "obj"}}) {
            const std::string name = std::string("other") + extension;
            if (scene == nullptr ||
                Assimp::Exporter().Export(scene, format, baker::path_text(project_ / name)) != AI_SUCCESS)
                throw std::runtime_error("Assimp cannot write " + name);
            // Assimp writes no unit, and an FBX file is then in centimetres.
            time_command(
                std::string("`bake` of ") + extension,
                {"bake", name, "--force", "--set", name == "other.fbx" ? "import.scale=100" : "import.scale=1"});
        }

        // An image level as wide as the scene, in which one grid cell in ten is missing.
        constexpr int cell_size = 16;
        const int side = static_cast<int>((bounds.max.x - bounds.min.x) / 0.8F) * cell_size;
        std::vector<std::uint32_t> pixels(static_cast<std::size_t>(side) * side);
        Random random(7);
        for (int top = 0; top < side; top += cell_size)
            for (int left = 0; left < side; left += cell_size)
                for (int row = random.next_bool(0.1) ? cell_size : 0; row < cell_size; ++row)
                    std::fill_n(&pixels[(top + row) * side + left], cell_size, 0xFF0000FF);
        stbi_write_png(baker::path_text(project_ / "room.png").c_str(), side, side, 4, pixels.data(), 0);
        time_command("`bake` of a .png of the same width", {"bake", "room.png", "--force"});
    }

    bool time_bakes() {
        const std::vector<double> bake_seconds = table_.time_interleaved(
            std::array{ResultTable::TimedRun{"`bake` of .glb", [&] { run_program({"bake", "level.glb", "--force"}); }},
                       ResultTable::TimedRun{"`bake` after moving a prop", [&] { run_program({"bake", "level.glb"}); },
                                             [&] { save_edited_level(); }}});
        const double clean_seconds = bake_seconds[0], incremental_seconds = bake_seconds[1];
        const double idle_seconds = std::max(time_command("`bake`, up to date", {"bake", "level.glb"}),
                                             time_command("`check`", {"check", "level.glb"}));
        const double start_up_seconds = time_command("Start-up", {"--version"});
        const double hashing_seconds = table_.time_runs("Reading and hashing the level", [&] {
            hash_ = formats::hash_bytes(baker::read_whole_file(project_ / "level.glb"));
        });
        if (table_.is_any_row_selected("`watch`")) {
            const Process watch(project_, {program_, "watch", "level.glb", "--json"});
            int graph_count = 1;
            wait_for_lines(watch, graph_count);
            table_.time_runs(
                "`watch`, from a save to its graph", [&] { wait_for_lines(watch, ++graph_count); },
                [&] {
                    std::this_thread::sleep_for(std::chrono::milliseconds(200));
                    save_edited_level();
                });
        }
        if (!level_.has_targets || !table_.is_row_selected("")) return true;
        if (clean_seconds < 3 * incremental_seconds)
            fmt::print(stderr, "MISSED: a bake after moving a prop is 3x as fast as a clean one\n");
        const double max_idle_seconds = 1.5 * hashing_seconds + start_up_seconds;
        if (idle_seconds > max_idle_seconds)
            fmt::print(stderr,
                       "MISSED: an up-to-date bake takes at most the start-up time plus 1.5x the hashing time\n");
        return clean_seconds >= 3 * incremental_seconds && idle_seconds <= max_idle_seconds;
    }

    ResultTable& table_;
    const BenchmarkCase& level_;
    std::string program_;
    baker::Scene scene_;
    Vec3 seed_position_;
    TemporaryProject project_;
    int save_count_ = 0;
    volatile std::uint64_t hash_ = 0;
};

}  // namespace

bool time_case(ResultTable& table, const BenchmarkCase& level, const std::filesystem::path& program) {
    return ProgramBenchmark(table, level, program).time_all();
}

}  // namespace navgraph::support
