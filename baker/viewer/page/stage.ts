import {
    type Box3,
    DirectionalLight,
    HemisphereLight,
    PerspectiveCamera,
    Raycaster,
    Scene,
    Vector2,
    Vector3,
    WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { CSS2DRenderer } from "three/addons/renderers/CSS2DRenderer.js";

/** The camera and the canvas. It draws only when something has changed. */
export class Stage {
    readonly scene = new Scene();
    readonly renderer = new WebGLRenderer({ antialias: true, alpha: true });
    /** Called before each frame. */
    onDraw = () => {};
    private readonly camera = new PerspectiveCamera(35);
    private readonly labels = new CSS2DRenderer();
    private readonly controls: OrbitControls;
    private cameraAnimation: ((now: number) => void) | null = null;
    private pending = false;
    private extent = 100;

    constructor(private readonly host: HTMLElement) {
        this.renderer.localClippingEnabled = true;
        this.labels.domElement.className = "labels";
        host.prepend(this.renderer.domElement, this.labels.domElement);
        const sun = new DirectionalLight(0xffffff, 1.3);
        sun.position.set(-0.35, 1, 0.7);
        this.scene.add(sun, new HemisphereLight(0xffffff, 0x39404f, 1.9));

        this.camera.position.set(-0.55, 0.72, 1);
        this.controls = new OrbitControls(this.camera, this.renderer.domElement);
        this.controls.zoomToCursor = true;
        this.controls.minDistance = 1;
        this.controls.addEventListener("change", () => this.redraw());
        this.controls.addEventListener("start", () => {
            this.cameraAnimation = null;
        });
        this.resize();
        new ResizeObserver(() => this.resize()).observe(host);
    }

    get target(): Vector3 {
        return this.controls.target;
    }

    /** Measured at the camera target. */
    get pixelsPerMetre(): number {
        return this.host.clientHeight / (2 * this.slope * this.controls.getDistance());
    }

    redraw() {
        if (!this.pending) requestAnimationFrame((now) => this.draw(now));
        this.pending = true;
    }

    createRay(event: MouseEvent): Raycaster {
        const { left, top, width, height } = this.host.getBoundingClientRect();
        const ray = new Raycaster();
        ray.setFromCamera(
            new Vector2((2 * (event.clientX - left)) / width - 1, 1 - (2 * (event.clientY - top)) / height),
            this.camera,
        );
        return ray;
    }

    /** Fits `box` into the view. */
    frame(box: Box3, { fromAbove = false, immediate = false } = {}) {
        const back = fromAbove ? new Vector3(0, 1, 1e-4) : this.back;
        const right = new Vector3(back.z, 0, -back.x).normalize();
        const up = back.clone().cross(right);
        const centre = box.getCenter(new Vector3());
        let distance = 5;
        for (const x of [box.min.x, box.max.x])
            for (const y of [box.min.y, box.max.y])
                for (const z of [box.min.z, box.max.z]) {
                    const corner = new Vector3(x, y, z).sub(centre);
                    const reach = Math.max(Math.abs(corner.dot(right)) / this.camera.aspect, Math.abs(corner.dot(up)));
                    distance = Math.max(distance, corner.dot(back) + (1.12 * reach) / this.slope);
                }
        this.extent = Math.max(this.extent, box.getSize(new Vector3()).length());
        this.fly(centre, back.multiplyScalar(distance), immediate);
    }

    /** Moves the target along the line of sight. Zooming then ends that far away, and not under a hill. */
    focusAt(distance: number) {
        this.target.copy(this.back.multiplyScalar(-distance).add(this.camera.position));
    }

    flyTo(point: Vector3) {
        this.fly(point, this.back.multiplyScalar(18), false);
    }

    private get slope() {
        return Math.tan((this.camera.fov * Math.PI) / 360);
    }

    private get back() {
        return this.camera.position.clone().sub(this.target).normalize();
    }

    private fly(target: Vector3, offset: Vector3, immediate: boolean) {
        const from = { target: this.target.clone(), eye: this.camera.position.clone(), time: performance.now() };
        const eye = target.clone().add(offset);
        const instant = immediate || matchMedia("(prefers-reduced-motion)").matches;
        this.cameraAnimation = (now) => {
            const done = instant ? 1 : Math.min(1, Math.max(0, now - from.time) / 450);
            const eased = done * done * (3 - 2 * done);
            this.target.lerpVectors(from.target, target, eased);
            this.camera.position.lerpVectors(from.eye, eye, eased);
            this.controls.update();
            this.camera.updateMatrixWorld();
            if (done === 1) this.cameraAnimation = null;
        };
        this.cameraAnimation(from.time);
        this.redraw();
    }

    private resize() {
        const [width, height] = [this.host.clientWidth, Math.max(1, this.host.clientHeight)];
        this.renderer.setPixelRatio(devicePixelRatio);
        this.renderer.setSize(width, height);
        this.labels.setSize(width, height);
        this.camera.aspect = width / height;
        this.redraw();
    }

    private draw(now: number) {
        this.cameraAnimation?.(now);
        this.pending = false;
        // Following the zoom keeps a few centimetres apart in the depth buffer, in a room or over a whole county.
        this.camera.near = this.controls.getDistance() / 40;
        this.camera.far = 2 * (this.controls.getDistance() + this.extent);
        this.camera.updateProjectionMatrix();
        this.onDraw();
        this.renderer.render(this.scene, this.camera);
        this.labels.render(this.scene, this.camera);
        this.hideOverlappingTags();
        if (this.cameraAnimation) this.redraw();
    }

    /** Greedy label placement: a tag is hidden while it overlaps an earlier visible one. */
    private hideOverlappingTags() {
        const tags = [...this.labels.domElement.querySelectorAll<HTMLElement>(".tag")];
        const boxes = tags.map((tag) => tag.getBoundingClientRect());
        const occupied: DOMRect[] = [];
        for (const [index, a] of boxes.entries()) {
            const overlaps = occupied.some(
                (b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom,
            );
            tags[index].style.visibility = overlaps ? "hidden" : "";
            if (!overlaps) occupied.push(a);
        }
    }
}
