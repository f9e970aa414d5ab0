// navgraph from C# through P/Invoke: a path up the sample tower, an obstacle, and a unit that walks there.
//   mcs Sample.cs && LD_LIBRARY_PATH=<directory of libnavgraph_c.so> mono Sample.exe tower.navgraph
using System;
using System.IO;
using System.Runtime.InteropServices;

enum Status { Found, Partial, Unreachable, OffGraph, OutOfBudget, OutOfMemory, InvalidArgument, BadGraph }
enum Travel { Walk, Stairs, Jump, Drop, Link }

[StructLayout(LayoutKind.Sequential)]
struct Vec3 {
    public float X, Y, Z;
    public Vec3(float x, float y, float z) { X = x; Y = y; Z = z; }
}

[StructLayout(LayoutKind.Sequential)]
struct Waypoint { public Vec3 Position; public Travel Kind; public uint Floor, Connection; }

[StructLayout(LayoutKind.Sequential)]
struct Step { public Vec3 Position; public float DirectionX, DirectionZ; public Travel Kind; public uint Connection; public int Arrived, Replanned; }

// One class serves every kind of handle, and the collector may free them in any order.
sealed class Handle : SafeHandle {
    public Handle() : base(IntPtr.Zero, true) {}
    public override bool IsInvalid { get { return handle == IntPtr.Zero; } }
    protected override bool ReleaseHandle() { Native.navgraph_destroy(handle); return true; }
}

static class Native {
    const string Library = "navgraph_c";
    [DllImport(Library)] public static extern void navgraph_destroy(IntPtr handle);
    [DllImport(Library)] public static extern Status navgraph_graph_load(byte[] bytes, UIntPtr size, IntPtr allocator, out Handle graph, out IntPtr message);
    [DllImport(Library)] public static extern Status navgraph_query_create(Handle graph, out Handle query);
    [DllImport(Library)] public static extern Status navgraph_path_create(Handle graph, out Handle path);
    [DllImport(Library)] public static extern Status navgraph_find_path(Handle query, Vec3 start, Vec3 goal, IntPtr options, Handle path);
    [DllImport(Library)] public static extern uint navgraph_path_waypoints(Handle path, [Out] Waypoint[] waypoints, uint capacity);
    [DllImport(Library)] public static extern Status navgraph_obstacles_create(Handle graph, IntPtr nodes, out Handle obstacles);
    [DllImport(Library)] public static extern Status navgraph_obstacles_add_cylinder(Handle obstacles, Vec3 bottom, float radius, float height, float cost, out ulong id);
    [DllImport(Library)] public static extern Status navgraph_obstacles_remove(Handle obstacles, ulong id);
    [DllImport(Library)] public static extern Status navgraph_query_set_obstacles(Handle query, Handle obstacles);
    [DllImport(Library)] public static extern Status navgraph_follower_create(Handle graph, IntPtr options, out Handle follower);
    [DllImport(Library)] public static extern Status navgraph_follower_set_target(Handle follower, Vec3 target);
    [DllImport(Library)] public static extern Status navgraph_follower_step(Handle follower, Handle query, Vec3 position, float speed, float seconds, out Step step);
}

static class Sample {
    static void Check(Status status) {
        if (status != Status.Found) throw new InvalidOperationException("navgraph: " + status);
    }

    static int Main(string[] arguments) {
        byte[] bytes = File.ReadAllBytes(arguments.Length > 0 ? arguments[0] : "tower.navgraph");
        Handle graph, query, path, obstacles, follower;
        IntPtr message;
        if (Native.navgraph_graph_load(bytes, (UIntPtr)bytes.Length, IntPtr.Zero, out graph, out message) != Status.Found) {
            Console.Error.WriteLine(Marshal.PtrToStringAnsi(message));
            return 2;
        }
        Check(Native.navgraph_query_create(graph, out query));
        Check(Native.navgraph_path_create(graph, out path));

        Vec3 porch = new Vec3(-2, 0, 14), lookout = new Vec3(26, 10.8f, 10);
        Check(Native.navgraph_find_path(query, porch, lookout, IntPtr.Zero, path));
        var waypoints = new Waypoint[Native.navgraph_path_waypoints(path, null, 0)];
        Native.navgraph_path_waypoints(path, waypoints, (uint)waypoints.Length);
        Console.WriteLine("from floor {0} to floor {1}", waypoints[0].Floor, waypoints[waypoints.Length - 1].Floor);

        ulong id;
        Check(Native.navgraph_obstacles_create(graph, IntPtr.Zero, out obstacles));
        Check(Native.navgraph_query_set_obstacles(query, obstacles));
        Check(Native.navgraph_obstacles_add_cylinder(obstacles, lookout, 2, 2, float.PositiveInfinity, out id));
        Check(Native.navgraph_find_path(query, porch, lookout, IntPtr.Zero, path));
        waypoints = new Waypoint[Native.navgraph_path_waypoints(path, null, 0)];
        Native.navgraph_path_waypoints(path, waypoints, (uint)waypoints.Length);
        Vec3 end = waypoints[waypoints.Length - 1].Position;
        double dx = end.X - lookout.X, dz = end.Z - lookout.Z;
        Console.WriteLine("covered: the path ends {0} m from the goal", Math.Round(Math.Sqrt(dx * dx + dz * dz)));
        Check(Native.navgraph_obstacles_remove(obstacles, id));

        Check(Native.navgraph_follower_create(graph, IntPtr.Zero, out follower));
        Check(Native.navgraph_follower_set_target(follower, lookout));
        var step = new Step { Position = porch };
        while (step.Arrived == 0) Check(Native.navgraph_follower_step(follower, query, step.Position, 3, 1 / 60f, out step));
        Console.WriteLine("arrived {0} m up", Math.Round(step.Position.Y));
        return 0;
    }
}
