#include "support/triangle_index.hpp"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

namespace navgraph::support {
namespace {

RTCDevice get_embree_device() {
    // A thread limit on the device would apply to every TBB user in the process, including the baker.
    static RTCDevice device = rtcNewDevice(nullptr);
    return device;
}

struct OverlapQuery {
    std::span<const baker::Triangle> triangles;
    Bounds box;
    std::vector<const baker::Triangle*>* found;
};

bool collect_if_overlapping(RTCPointQueryFunctionArguments* arguments) {
    const auto& [triangles, box, found] = *static_cast<OverlapQuery*>(arguments->userPtr);
    const baker::Triangle& triangle = triangles[arguments->primID];
    const Bounds triangle_bounds = including(including({triangle.a, triangle.a}, triangle.b), triangle.c);
    if (triangle_bounds.max.y >= box.min.y && triangle_bounds.min.y <= box.max.y &&
        triangle_bounds.max.x >= box.min.x && triangle_bounds.min.x <= box.max.x &&
        triangle_bounds.max.z >= box.min.z && triangle_bounds.min.z <= box.max.z)
        found->push_back(&triangle);
    return false;
}

}  // namespace

TriangleIndex::TriangleIndex(std::span<const baker::Triangle> triangles)
    : triangles_(triangles.begin(), triangles.end()), scene_(rtcNewScene(get_embree_device())) {
    RTCGeometry geometry = rtcNewGeometry(get_embree_device(), RTC_GEOMETRY_TYPE_TRIANGLE);
    auto* vertices = static_cast<Vec3*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                                                sizeof(Vec3), 3 * triangles.size()));
    auto* indices = static_cast<unsigned*>(rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                                   3 * sizeof(unsigned), triangles.size()));
    unsigned vertex_count = 0;
    for (const baker::Triangle& triangle : triangles)
        for (const Vec3 corner : {triangle.a, triangle.b, triangle.c}) {
            vertices[vertex_count] = corner;
            indices[vertex_count] = vertex_count;
            ++vertex_count;
        }
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_, geometry);
    rtcReleaseGeometry(geometry);
    rtcSetSceneFlags(scene_, RTC_SCENE_FLAG_ROBUST);
    rtcCommitScene(scene_);
}

TriangleIndex::~TriangleIndex() { rtcReleaseScene(scene_); }

std::optional<TriangleIndex::Hit> TriangleIndex::cast_ray(Vec3 origin, Vec3 direction, float max_distance) const {
    RTCRayHit query{.ray = {.org_x = origin.x,
                            .org_y = origin.y,
                            .org_z = origin.z,
                            .dir_x = direction.x,
                            .dir_y = direction.y,
                            .dir_z = direction.z,
                            .tfar = max_distance,
                            .mask = ~0U},
                    .hit = {.geomID = RTC_INVALID_GEOMETRY_ID}};
#if RTC_VERSION_MAJOR >= 4
    rtcIntersect1(scene_, &query);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcIntersect1(scene_, &context, &query);
#endif
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
    return Hit{query.ray.tfar, &triangles_[query.hit.primID]};
}

void TriangleIndex::find_overlapping(const Bounds& box, std::vector<const baker::Triangle*>& found) const {
    found.clear();
    const Vec3 centre = (box.min + box.max) * 0.5F;
    RTCPointQuery query{.x = centre.x, .y = centre.y, .z = centre.z, .radius = distance(centre, box.max)};
    RTCPointQueryContext context;
    rtcInitPointQueryContext(&context);
    OverlapQuery overlap_query{triangles_, box, &found};
    rtcPointQuery(scene_, &query, &context, collect_if_overlapping, &overlap_query);
}

}  // namespace navgraph::support
