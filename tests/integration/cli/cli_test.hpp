#pragma once

#include <gmock/gmock.h>

#include "integration/cli/process.hpp"

namespace navgraph::support {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

inline Arguments make_navgraph_command(Arguments arguments) {
    arguments.insert(arguments.begin(), NAVGRAPH_PROGRAM);
    return arguments;
}

/// Runs the navgraph executable in a project that contains hall.glb.
class CliTest : public testing::Test {
protected:
    CliTest() { project.write("hall.glb", make_hall()); }

    ProcessResult run_navgraph(const Arguments& arguments, int expected_status = 0) {
        ProcessResult result = Process(project, make_navgraph_command(arguments)).wait();
        EXPECT_EQ(result.status, expected_status) << testing::PrintToString(arguments) << result.out << result.err;
        return result;
    }
    /// Expects exit status 2, and returns the standard error output.
    std::string run_expecting_error(const Arguments& arguments) { return run_navgraph(arguments, 2).err; }

    TemporaryProject project;
};

}  // namespace navgraph::support
