#include <csignal>
#include <cstdio>

#include <CLI/CLI.hpp>

#include "command.hpp"
#include "prepare_heap.hpp"
#include "text/console.hpp"

namespace navgraph::cli {
namespace {

void add_option(CLI::App& parser, const Option& option) {
    const auto add_target = [&]<class Value>(Value* target) {
        if constexpr (std::is_same_v<Value, bool>)
            return parser.add_flag(option.names, *target, option.help);
        else
            return parser.add_option(option.names, *target, option.help)->type_name(option.value_name);
    };
    CLI::Option* added = std::visit(add_target, option.target)->required(option.required);
    // Otherwise a repeatable option would consume the positional arguments after it.
    if (added->nonpositional()) added->allow_extra_args(false);
}

ExitCode run(int argc, char** argv) {
    const std::array commands{
        make_bake_command(),  make_check_command(), make_watch_command(), make_info_command(),   make_path_command(),
        make_range_command(), make_why_command(),   make_view_command(),  make_export_command(),
    };

    CLI::App app("Bakes navigation graphs for levels with any number of floors.", "navgraph");
    app.set_version_flag("--version", "navgraph " NAVGRAPH_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->column_width(34);
    app.footer(
        "Start with `navgraph bake LEVEL`. `navgraph COMMAND --help` lists a command's options.\n"
        "Positions are metres, Y up. Exit status: 0 done, 1 a negative result, 2 bad input or usage.");
    std::vector<const CLI::App*> parsers;
    for (const auto& command : commands) {
        const Usage usage = command->get_usage();
        CLI::App* parser = app.add_subcommand(usage.name, usage.summary)->footer(usage.examples);
        for (const Option& option : usage.options) add_option(*parser, option);
        parsers.push_back(parser);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitCode::success : ExitCode::bad_input;
    }
    for (std::size_t i = 0; i < commands.size(); ++i)
        if (parsers[i]->parsed()) return commands[i]->run();
    std::fputs(app.help().c_str(), stderr);
    return ExitCode::bad_input;
}

}  // namespace
}  // namespace navgraph::cli

int main(int argc, char** argv) {
    using navgraph::cli::ExitCode;
    using navgraph::cli::print_error;
    navgraph::cli::prepare_heap();
#ifdef SIGXFSZ
    // A write past a quota should fail with a message, like one to a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    try {
        const ExitCode status = navgraph::cli::run(argc, argv);
        if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return static_cast<int>(status);
        print_error("cannot write to standard output");
    } catch (const std::bad_alloc&) {
        print_error("there is not enough memory");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return static_cast<int>(ExitCode::bad_input);
}
