#include <thread>

#include <navgraph/baker/files.hpp>
#include <navgraph/baker/watcher.hpp>

#include "bake_report.hpp"
#include "interrupt.hpp"
#include "level_arguments.hpp"

namespace navgraph::cli {
namespace {

class WatchCommand final : public Command {
public:
    Usage get_usage() override {
        std::vector<Option> options = level_arguments_.make_options("Levels, or directories of them");
        bake_arguments_.add_options(options);
        options.push_back(make_json_option(json_));
        return {"watch", "Bake levels again whenever they are saved, until interrupted",
                "Example:\n"
                "  navgraph watch levels",
                options};
    }

    ExitCode run() override {
        const baker::LevelRequest request = level_arguments_.make_request();
        for (const std::filesystem::path& path : request.paths)
            if (!std::filesystem::exists(path))
                throw baker::BakeError(baker::path_text(path) + ": there is no such file or directory");
        install_interrupt_handler();
        baker::Watcher watcher(request, bake_arguments_.make_level_options(),
                               [&](const baker::LevelReport& report) { print_report(report, json_); });
        watcher.poll();
        std::fputs("watching for changes; Ctrl+C stops\n", stderr);
        while (!is_interrupted()) {
            std::this_thread::sleep_for(baker::Watcher::interval);
            watcher.poll();
        }
        return ExitCode::success;
    }

private:
    LevelArguments level_arguments_;
    BakeArguments bake_arguments_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_watch_command() { return std::make_unique<WatchCommand>(); }

}  // namespace navgraph::cli
