// The packets that the server sends. Positions are metres in the level's frame, three numbers each in an array.

export type Point = [x: number, y: number, z: number];

export interface Box {
    min: Point;
    max: Point;
}

/** The floor says where a point is drawn when the floors are pulled apart. */
export interface FloorPoint {
    position: Point;
    floor: number;
}

export interface Status {
    graphVersion: string;
    levelVersion: string;
    stale: boolean;
    reasons: string[];
    changes: { box: Box; centre: FloorPoint }[];
}

export interface Floor {
    name: string;
    height: number;
    area: number;
    isolated: boolean;
    vertices: Float32Array;
    /** One for each vertex. */
    attributes: Uint32Array;
    indices: Uint32Array;
    outline: Float32Array;
}

export interface Graph {
    name: string;
    bounds: Box;
    spacing: number;
    agent: { radius: number; height: number };
    nodeCount: number;
    linkCount: number;
    regionCount: number;
    floors: Floor[];
    /** Area, region and stairs index of each polygon attribute record. */
    attributes: Uint32Array;
    areas: { name: string; cost: number }[];
    stairs: { foot: FloorPoint; head: FloorPoint; ramp: boolean }[];
    links: { name: string; kind: string; from: FloorPoint; to: FloorPoint; twoWay: boolean }[];
    warnings: { message: string; location: FloorPoint | null }[];
}

/** Where a new item of a settings list belongs: in an existing list, or with its key in the top-level map. */
export interface InsertionPoint {
    file: string;
    kind: "block_map" | "block_list" | "flow_map" | "flow_list";
    line: number;
    indent: number;
}

export interface Level {
    /** Three points for each triangle. */
    corners: Float32Array;
    partIndices: Uint32Array;
    parts: { name: string; doubleSided: boolean }[];
    /** Pairs of a triangle and a storey whose walkable surface lies on it. Empty for a graph of one storey. */
    groundTriangles: Uint32Array;
    groundFloors: Uint32Array;
    insertionPoints: Record<"links" | "seeds", InsertionPoint>;
    note: string;
}

export interface Nodes {
    /** The radius around the requested point; null when the packet holds all nodes. */
    reach: number | null;
    ids: Uint32Array;
    positions: Float32Array;
    floors: Uint32Array;
    /** Pairs of indices into the arrays above. */
    links: Uint32Array;
}

export interface Path {
    status: string;
    length: number;
    cost: number;
    microseconds: number;
    waypoints: (FloorPoint & { kind: string; linkName: string })[];
}

export interface Why {
    obstacles: { rule: string; location: FloorPoint; message: string; remedy: string }[];
    changes: string[];
}

export interface NodeField {
    status: string;
    microseconds: number;
    /** The node count of the whole result. The arrays may hold only the nearest nodes. */
    count: number;
    positions: Float32Array;
    floors: Uint32Array;
    values: Float32Array;
    /** For a flow field, the x and z of the flow direction. */
    directions: Float32Array;
}

export interface Packets {
    status: Status;
    bake: Status;
    graph: Graph;
    level: Level;
    nodes: Nodes;
    node: { node: number | null };
    path: Path;
    why: Why;
    range: NodeField;
    flow: NodeField;
    influence: NodeField;
}

export function getAttributes(graph: Graph, attributeIndex: number) {
    const stairs = graph.attributes[3 * attributeIndex + 2];
    return {
        area: graph.attributes[3 * attributeIndex],
        region: graph.attributes[3 * attributeIndex + 1],
        stairs: stairs === 0xffffffff ? null : stairs,
    };
}
