#pragma once

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <string>
#include <utility>
#include <vector>

#include "integration/pipeline/temporary_project.hpp"

namespace navgraph::support {

using Arguments = std::vector<std::string>;

struct ProcessResult {
    /// The exit status, or the negated number of the signal that terminated the process.
    int status = 0;
    std::string out, err;
};

/// A child process that runs in a project's directory, with that project's own cache.
class Process {
public:
    Process(const TemporaryProject& project, const Arguments& arguments)
        : log_prefix_(project.get_scratch_directory() / std::to_string(++process_count)) {
        setenv("NAVGRAPH_CACHE", (project.get_scratch_directory() / "cache").c_str(), 1);
        std::vector<char*> argv;
        argv.reserve(arguments.size() + 1);
        for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
        argv.push_back(nullptr);
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, (log_prefix_ + ".out").c_str(), O_WRONLY | O_CREAT,
                                         0600);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (log_prefix_ + ".err").c_str(), O_WRONLY | O_CREAT,
                                         0600);
        posix_spawn_file_actions_addchdir_np(&actions, project.get_root().c_str());
        const int error = posix_spawnp(&pid_, argv[0], &actions, nullptr, argv.data(), environ);
        posix_spawn_file_actions_destroy(&actions);
        if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
    }
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process() {
        if (pid_ > 0) stop(SIGKILL);
    }

    ProcessResult wait() {
        int status = 0;
        waitpid(std::exchange(pid_, 0), &status, 0);
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), read_output(),
                read_text_file(log_prefix_ + ".err")};
    }
    ProcessResult stop(int signal) {
        kill(pid_, signal);
        return wait();
    }
    /// Returns the standard output written so far.
    [[nodiscard]] std::string read_output() const { return read_text_file(log_prefix_ + ".out"); }

private:
    static std::string read_text_file(const std::string& file) {
        std::ifstream stream(file);
        return {std::istreambuf_iterator<char>(stream), {}};
    }

    static inline int process_count = 0;
    std::string log_prefix_;
    pid_t pid_ = 0;
};

}  // namespace navgraph::support
