#include "interrupt.hpp"

#include <csignal>

namespace navgraph::cli {
namespace {

volatile std::sig_atomic_t stop_requested = 0;

void request_stop(int signal) {
    stop_requested = 1;
    std::signal(signal, SIG_DFL);
}

}  // namespace

void install_interrupt_handler() {
    std::signal(SIGINT, request_stop);
    std::signal(SIGTERM, request_stop);
}

bool is_interrupted() { return stop_requested != 0; }

}  // namespace navgraph::cli
