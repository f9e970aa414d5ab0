#include <atomic>
#include <thread>

#include <fmt/format.h>
#include <httplib.h>

#include "page.hpp"
#include "query_service.hpp"
#include "scene_packets.hpp"
#include "text/numbers.hpp"
#include "viewer.hpp"

namespace navgraph::viewer {
namespace {

using baker::BakeError;
using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr std::size_t max_window_node_count = 60'000;

/// Another site's page can also reach loopback: under its own name (DNS rebinding), which shows in Host, or under ours,
/// which shows in Origin or Sec-Fetch-Site. It may link to the page, but may not call the API.
bool is_same_origin(const Request& request, int port) {
    const std::string host = request.get_header_value("Host"), site = request.get_header_value("Sec-Fetch-Site");
    const auto is_host = [&](const char* name) {
        return host == fmt::format("{}:{}", name, port) || (port == 80 && host == name);
    };
    if (!is_host(loopback) && !is_host("localhost")) return false;
    if (request.has_header("Origin") || request.method != "GET")
        return request.get_header_value("Origin") == "http://" + host;
    return site.empty() || site == "same-origin" || site == "none" || request.path == "/";
}

/// A content provider bypasses compression, which would take far longer than sending the body over loopback.
void send_body(Response& response, std::string body, const char* type) {
    const auto shared_body = std::make_shared<std::string>(std::move(body));
    response.set_content_provider(
        shared_body->size(), type, [shared_body](std::size_t offset, std::size_t size, httplib::DataSink& sink) {
            return offset < shared_body->size() &&
                   sink.write(shared_body->data() + offset, std::min(size, shared_body->size() - offset));
        });
}

Vec3 get_point_parameter(const Request& request, const char* name) {
    return cli::parse_point(request.get_param_value(name), name);
}

float get_number_parameter(const Request& request, const char* name) {
    const float value = cli::parse_numbers(request.get_param_value(name), 1, name)[0];
    if (value < 0 || value > 1e9F) throw BakeError(fmt::format("{} is out of range", name));
    return value;
}

void add_routes(httplib::Server& server, Session& session, QueryService& query_service) {
    using RouteHandler = std::function<std::string(const Request&, const Snapshot&)>;
    const auto make_handler = [&session](const RouteHandler& handle_route) {
        return [&session, handle_route](const Request& request, Response& response) {
            try {
                send_body(response, handle_route(request, *session.get_snapshot()), "application/octet-stream");
            } catch (const std::exception& error) {
                response.status = dynamic_cast<const BakeError*>(&error) != nullptr ? 400 : 500;
                response.set_content(error.what(), "text/plain; charset=utf-8");
            }
        };
    };
    const auto add_get_route = [&](const std::string& name, const RouteHandler& handle_route) {
        server.Get("/api/" + name, make_handler(handle_route));
    };

    server.Get("/", [](const Request&, Response& response) {
        send_body(response, std::string(get_page_html()), "text/html; charset=utf-8");
    });
    add_get_route("status", [](const Request&, const Snapshot& snapshot) { return make_status_packet(snapshot); });
    add_get_route("graph", [](const Request&, const Snapshot& snapshot) { return make_graph_packet(snapshot); });
    add_get_route("level", [](const Request&, const Snapshot& snapshot) { return make_level_packet(snapshot); });
    add_get_route("nodes", [](const Request& request, const Snapshot& snapshot) {
        const auto floor =
            request.has_param("floor") ? static_cast<std::uint32_t>(get_number_parameter(request, "floor")) : no_index;
        return make_nodes_packet(*snapshot.graph,
                                 {plan(get_point_parameter(request, "at")), floor, max_window_node_count});
    });
    add_get_route("node", [](const Request& request, const Snapshot& snapshot) {
        return make_node_packet(*snapshot.graph, get_point_parameter(request, "at"));
    });
    add_get_route("path", [&query_service](const Request& request, const Snapshot& snapshot) {
        return query_service.find_path(snapshot, get_point_parameter(request, "from"),
                                       get_point_parameter(request, "to"), request.has_param("nodes"));
    });
    add_get_route("why", [&query_service](const Request& request, const Snapshot& snapshot) {
        return query_service.explain(snapshot, get_point_parameter(request, "from"),
                                     get_point_parameter(request, "to"));
    });
    for (const auto& [name, kind] : {std::pair("range", NodeFieldKind::range),
                                     {"flow", NodeFieldKind::flow},
                                     {"influence", NodeFieldKind::influence}})
        add_get_route(name, [&query_service, field_kind = kind](const Request& request, const Snapshot& snapshot) {
            return query_service.compute_node_field(snapshot, field_kind, get_point_parameter(request, "at"),
                                                    get_number_parameter(request, "limit"));
        });
    server.Post("/api/bake", make_handler([&session](const Request&, const Snapshot&) {
                    session.bake();
                    return make_status_packet(*session.get_snapshot());
                }));
}

/// Listens until it is destroyed.
class Listener {
public:
    explicit Listener(httplib::Server& server) : server_(server) {
        // The server ignores `stop` until it is running.
        while (!server.is_running() && !has_stopped_) std::this_thread::yield();
    }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;
    ~Listener() {
        server_.stop();
        thread_.join();
    }

private:
    httplib::Server& server_;
    std::atomic<bool> has_stopped_ = false;
    std::thread thread_{[this] {
        server_.listen_after_bind();
        has_stopped_ = true;
    }};
};

}  // namespace

void serve(const std::filesystem::path& file, const baker::LevelOptions& options, unsigned port,
           const std::function<void(const std::string&)>& on_ready, const std::function<bool()>& should_continue) {
    Session session(file, options);
    QueryService query_service;
    httplib::Server server;
    // The library's default lets a second viewer share the port, and answer half of the requests.
    server.set_socket_options([]([[maybe_unused]] socket_t socket) {
#ifndef _WIN32
        const int enabled = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &enabled, sizeof enabled);
#endif
    });
    server.set_tcp_nodelay(true);
    // No request has a body. Recent versions of cpp-httplib take a limit of 0 as no limit.
    server.set_payload_max_length(1);
    // An open connection holds one of a few threads, and would delay stopping. A refused request's body is never read,
    // and must not be taken for the next request.
    server.set_keep_alive_max_count(1);
    server.set_keep_alive_timeout(1);
    server.set_default_headers({{"Cache-Control", "no-store"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"X-Frame-Options", "DENY"},
                                {"Cross-Origin-Resource-Policy", "same-origin"}});
    const int bound_port = port == 0 ? server.bind_to_any_port(loopback) : static_cast<int>(port);
    if (port == 0 ? bound_port < 0 : !server.bind_to_port(loopback, bound_port))
        throw BakeError(fmt::format("cannot listen on port {}; without --port, a free one is taken", port));
    server.set_pre_routing_handler([bound_port](const Request& request, Response& response) {
        if (is_same_origin(request, bound_port)) return httplib::Server::HandlerResponse::Unhandled;
        response.status = 403;
        response.set_content("The viewer answers only its own page.", "text/plain");
        return httplib::Server::HandlerResponse::Handled;
    });
    add_routes(server, session, query_service);

    const Listener listener(server);
    on_ready(fmt::format("http://{}:{}/", loopback, bound_port));
    while (should_continue()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        session.poll();
    }
}

}  // namespace navgraph::viewer
