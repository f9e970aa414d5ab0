#include <algorithm>
#include <cstdlib>
#include <optional>

#include <fmt/format.h>

#include <navgraph/baker/files.hpp>
#include <navgraph/baker/watcher.hpp>

#include "bake_report.hpp"
#include "graph_file.hpp"
#include "interrupt.hpp"
#include "level_arguments.hpp"
#include "text/console.hpp"

#ifdef NAVGRAPH_VIEWER
#include "viewer/server/viewer.hpp"
#endif

namespace navgraph::cli {
namespace {

namespace fs = std::filesystem;
using baker::BakeError;

class ViewCommand final : public Command {
public:
    Usage get_usage() override {
        return {"view",
                "Show a graph over its level in the browser, until interrupted",
                "A level is baked first.\n\n"
                "Examples:\n"
                "  navgraph view tower.glb --watch\n"
                "  navgraph view tower.navgraph -o tower.html",
                {{"path", "GRAPH|LEVEL", "A .navgraph file, or a level", &path_, true},
                 {"-o,--output", "FILE.html", "Write one self-contained page, without live queries", &output_},
                 {"--agent", "NAME", "Which of a level's agents (default: the first)", &agent_},
                 {"--watch", "", "Bake again whenever the level is saved", &watch_},
                 {"--port", "N", "The port on 127.0.0.1 (default: any free one)", &port_},
                 {"--no-open", "", "Only print the address", &no_open_}}};
    }

#ifndef NAVGRAPH_VIEWER
    ExitCode run() override {
        throw BakeError(
            "this navgraph was built without the viewer; run scripts/setup, then build it with -DNAVGRAPH_VIEWER=ON");
    }
#else
    ExitCode run() override {
        if (port_ > UINT16_MAX) throw BakeError("--port must be at most 65535");
        if (const fs::path extension = fs::path(output_).extension(); !output_.empty() && extension != ".html")
            throw BakeError(fmt::format("-o {}: the name must end in .html", output_));
        const fs::path file =
            baker::level_format(path_) == baker::LevelFormat::unknown ? fs::path(path_) : bake_selected_agent();
        const OpenedGraph opened = open_graph(baker::path_text(file));
        const baker::BakeJob& job = opened.check.job;
        const auto record = baker::read_record(opened.graph.provenance());
        if (!agent_.empty() && (!record || record->origin.agent != agent_))
            throw BakeError(fmt::format("--agent {}: {} is not that agent's graph; give the level to select an agent",
                                        agent_, path_));
        if (!output_.empty()) {
            const std::string page = viewer::make_standalone_page(file, options_);
            baker::replace_file(output_, std::as_bytes(std::span(page)));
            print("wrote " + output_);
            return ExitCode::success;
        }

        std::optional<baker::Watcher> watcher;
        if (watch_ && job.level.empty()) throw BakeError("--watch needs a graph that records its level");
        if (watch_)
            watcher.emplace(baker::LevelRequest{{job.level}, job.output, job.settings}, options_,
                            [](const baker::LevelReport& report) { print_report(report, false); });
        const auto on_ready = [&](const std::string& address) {
            install_interrupt_handler();
            print(address);
            std::fflush(stdout);
            std::fputs("the viewer is at this address; Ctrl+C stops\n", stderr);
            if (!no_open_) open_browser(address);
        };
        viewer::serve(file, options_, port_, on_ready, [&] {
            if (watcher) watcher->poll();
            return !is_interrupted();
        });
        return ExitCode::success;
    }
#endif

private:
    /// Returns the graph's file. Keeps the -c and --set options that an existing graph was baked with.
    [[nodiscard]] fs::path bake_selected_agent() const {
        baker::BakeJob job{path_};
        const std::vector<baker::AgentSettings> agents = baker::resolve_settings(job.level).agents;
        const fs::path existing = job.graph_file(agent_.empty() ? agents[0].name : agent_);
        if (fs::exists(existing)) job.settings = baker::check_graph(existing, options_.importer).job.settings;
        const baker::LevelReport report = baker::bake_level(job, options_);
        const auto selected = std::ranges::find_if(
            report.graphs, [&](const baker::BakedGraph& graph) { return agent_.empty() || graph.agent == agent_; });
        if (selected == report.graphs.end()) throw BakeError(fmt::format("the settings have no agent \"{}\"", agent_));
        for (const baker::Warning& warning : selected->result.warnings) print_warning(warning.message);
        return selected->file;
    }

    /// The viewer generates `address`, so no user input reaches the shell.
    static void open_browser(const std::string& address) {
#if defined(_WIN32)
        const std::string command = "start " + address;
#elif defined(__APPLE__)
        const std::string command = "open " + address;
#else
        const std::string command = "xdg-open " + address + " >/dev/null 2>&1 &";
#endif
        // NOLINTNEXTLINE(bugprone-command-processor)
        if (std::system(command.c_str()) != 0) print_warning("cannot start a browser");
    }

    const baker::LevelOptions options_ = BakeArguments().make_level_options();
    std::string path_, output_, agent_;
    unsigned port_ = 0;
    bool watch_ = false, no_open_ = false;
};

}  // namespace

std::unique_ptr<Command> make_view_command() { return std::make_unique<ViewCommand>(); }

}  // namespace navgraph::cli
