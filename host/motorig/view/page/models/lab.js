// The platform camera's scene: the vehicle on six legs, in the pose that the platform reports.

import { Color, DirectionalLight, Fog, HemisphereLight, Scene, Vector3 } from "three";
import { UP, place, poseMatrix } from "../axes.js";
import { CHROME, METAL, Model, PAINT, stretch } from "./workshop.js";

const WALL = "#2b333f";
const LEG_HEIGHT = 0.7; // m; the legs are for show, and are not those of the bench's own platform

/** Three pairs of joints round a circle. */
const joints = (radius, halfGap) =>
  [0, 1, 2].flatMap((pair) =>
    [-1, 1].map((side) => new Vector3(radius, 0, 0).applyAxisAngle(UP, (2 * Math.PI * pair) / 3 + side * halfGap)),
  );
const FEET = joints(0.95, 0.13);
const TOPS = joints(0.6, 0.88);

export class Lab {
  scene = Object.assign(new Scene(), { background: new Color(WALL), fog: new Fog(WALL, 5, 13) });
  #deck = new Model()
    .coat("#555c66", METAL)
    .rod([0, 0, -0.06], [0, 0, -0.03], 0.68, 0.68, 24)
    .box([2.2, 0.4, 0.03], [0.25, 0, -0.015])
    .mesh();
  #base = new Model()
    .coat("#3b424c", METAL)
    .rod([0, 0, -0.06], [0, 0, 0], 1.1, 1.1, 32)
    .coat("#59626e")
    .box([40, 40, 0.02], [0, 0, -0.07])
    .mesh();
  #legs = FEET.map(() =>
    new Model()
      .coat("#f2542d", PAINT)
      .rod([0, 0, 0], [0, 0.58, 0], 0.045)
      .coat("#dde2e8", CHROME)
      .rod([0, 0.5, 0], [0, 1, 0], 0.022)
      .mesh(),
  );
  #origin = [0, 0, 0];

  constructor() {
    const [ambient, key] = [new HemisphereLight("#ffffff", "#666a70", 1.6), new DirectionalLight("#ffffff", 2.2)];
    ambient.position.copy(UP);
    key.position.set(2, -3, 4);
    this.scene.add(ambient, key, this.#base, this.#deck, ...this.#legs);
  }

  /** Puts the vehicle's eye where the bench says that the rider's head is. */
  seat(eye, headPosition) {
    this.#origin = headPosition.map((each, axis) => each - eye[axis]);
    this.#base.position.z = this.#origin[2] - LEG_HEIGHT;
  }

  /** Returns where the vehicle then is. */
  move(platform) {
    const deck = poseMatrix(platform).multiply(poseMatrix([0, 0, this.#origin[2]]));
    place(this.#deck, deck);
    this.#legs.forEach((leg, at) =>
      stretch(leg, FEET[at].clone().add(this.#base.position), TOPS[at].clone().setZ(-0.06).applyMatrix4(deck)),
    );
    return poseMatrix(platform).multiply(poseMatrix(this.#origin));
  }
}
