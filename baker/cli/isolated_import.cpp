#include "isolated_import.hpp"

#ifdef _WIN32

navgraph::baker::ImportedLevel navgraph::cli::import_isolated(const std::filesystem::path& level,
                                                              const baker::Settings& settings) {
    return baker::import_level(level, settings);
}

#else

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <mutex>

#include <fmt/format.h>

#include <navgraph/baker/files.hpp>

#include "level_transfer.hpp"

namespace navgraph::cli {
namespace {

namespace fs = std::filesystem;
using baker::BakeError;
using baker::ImportedLevel;
using baker::Settings;

struct Sender {
    std::FILE* stream;
    void transfer_bytes(void* memory, std::size_t size) const {
        if (size > 0 && std::fwrite(memory, size, 1, stream) != 1) _exit(1);
    }
};

struct Receiver {
    std::FILE* stream;
    void transfer_bytes(void* memory, std::size_t size) const {
        if (size > 0 && std::fread(memory, size, 1, stream) != 1) throw std::runtime_error("the import process exited");
    }
};

std::vector<fs::path> list_model_files(const fs::path& level, const Settings& settings) {
    std::vector<fs::path> files{level};
    for (const baker::PlacedFile& placed_file : settings.files)
        files.push_back(level.parent_path() / baker::text_path(placed_file.file));
    return files;
}

bool needs_isolation(const fs::path& file) {
    const baker::LevelFormat format = baker::level_format(file);
    return format == baker::LevelFormat::fbx || (format == baker::LevelFormat::gltf && baker::uses_draco(file));
}

void lower_limit(int resource, rlim_t value) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0) return;
    limit.rlim_cur = std::min(limit.rlim_cur, value);
    setrlimit(resource, &limit);
}

/// The limits are many times what a valid level of this file size needs.
void set_resource_limits(const std::vector<fs::path>& files) {
    rlim_t megabytes = 0;
    for (const fs::path& file : files) {
        std::error_code error;
        const std::uintmax_t size = fs::file_size(file, error);
        megabytes += error ? 0 : (size >> 20) + 1;
    }
    const rlim_t cpu_seconds = 15 + 2 * megabytes;
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, cpu_seconds);
    alarm(static_cast<unsigned>(10 * cpu_seconds));
    // The address space limit is relative to the parent's mapped size, which only Linux reports.
    if (rlim_t page_count = 0; std::ifstream("/proc/self/statm") >> page_count)
        lower_limit(RLIMIT_AS, page_count * static_cast<rlim_t>(getpagesize()) + ((3072 + 200 * megabytes) << 20));
}

[[noreturn]] void import_and_send(const fs::path& level, const Settings& settings, std::FILE* stream) {
    ImportedLevel imported;
    std::string error;
    try {
        imported = baker::import_level(level, settings);
    } catch (const BakeError& bake_error) {
        error = bake_error.what();
    } catch (...) {
        _exit(1);
    }
    LevelTransfer(Sender{stream})(error, imported);
    _exit(std::fflush(stream) == 0 ? 0 : 1);
}

class ImportProcess {
public:
    ImportProcess(const fs::path& level, const Settings& settings, const std::vector<fs::path>& files) {
        // Another thread's child must not inherit the pipe's write end, or this child's exit would not close it.
        static std::mutex mutex;
        const std::lock_guard lock(mutex);
        std::array<int, 2> pipe_descriptors{};
        if (pipe(pipe_descriptors.data()) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot start the import");
        process_id_ = fork();
        const int fork_errno = errno;
        close(pipe_descriptors[process_id_ == 0 ? 0 : 1]);
        stream_ = process_id_ == 0 ? fdopen(pipe_descriptors[1], "w") : fdopen(pipe_descriptors[0], "r");
        if (process_id_ == 0) {
            set_resource_limits(files);
            import_and_send(level, settings, stream_);
        }
        if (process_id_ > 0) return;
        std::fclose(stream_);
        throw std::system_error(fork_errno, std::generic_category(), "cannot start the import");
    }
    ImportProcess(const ImportProcess&) = delete;
    ImportProcess& operator=(const ImportProcess&) = delete;
    ~ImportProcess() {
        std::fclose(stream_);
        kill(process_id_, SIGKILL);
        waitpid(process_id_, nullptr, 0);
    }

    /// Returns false if the child exited before sending the whole level.
    bool receive(std::string& error, ImportedLevel& imported) {
        try {
            LevelTransfer(Receiver{stream_})(error, imported);
            return true;
        } catch (const std::runtime_error&) {
            return false;
        }
    }

private:
    pid_t process_id_ = 0;
    std::FILE* stream_ = nullptr;
};

}  // namespace

ImportedLevel import_isolated(const fs::path& level, const Settings& settings) {
    const std::vector<fs::path> files = list_model_files(level, settings);
    if (std::ranges::none_of(files, needs_isolation)) return baker::import_level(level, settings);
    ImportedLevel imported;
    std::string error;
    if (!ImportProcess(level, settings, files).receive(error, imported))
        error = fmt::format(
            "{}: the importer crashed, or ran out of time or memory, so {} is probably corrupt; export it again",
            baker::path_text(level), files.size() == 1 ? "the file" : "an FBX or Draco file of this level");
    if (!error.empty()) throw BakeError(error);
    return imported;
}

}  // namespace navgraph::cli

#endif
