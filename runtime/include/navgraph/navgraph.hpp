#pragma once

// Includes the whole runtime API. A game links only the parts that it calls.
#include <navgraph/debug_draw.hpp>
#include <navgraph/filter.hpp>
#include <navgraph/flow_field.hpp>
#include <navgraph/freshness.hpp>
#include <navgraph/graph.hpp>
#include <navgraph/influence_map.hpp>
#include <navgraph/movement_range.hpp>
#include <navgraph/node_graph.hpp>
#include <navgraph/node_query.hpp>
#include <navgraph/obstacles.hpp>
#include <navgraph/path.hpp>
#include <navgraph/path_follower.hpp>
#include <navgraph/query.hpp>
