// The rider: gloves on the bar, arms that reach for them, and a body that bends from the hips to follow the head.

import { Group, Quaternion, Vector3 } from "three";
import { CHROME, LEATHER, Model, PAINT, stretch } from "./workshop.js";

const SUIT = "#23262d";
const TRIM = "#e9ebee";
const HIPS = new Vector3(0.27, 0, 0.88);
const SHOULDER = [0.47, 0.19, 1.25];
const WRIST = new Vector3(-0.06, 0, 0.018); // from the grip
const ARM_BONE = 0.28; // m, each of the two
const FORWARD = new Vector3(1, 0, 0);

function legs() {
  return new Model()
    .bothSides((side, model) => {
      const [hip, knee, ankle] = [
        [0.27, side * 0.1, 0.88],
        [0.66, side * 0.235, 0.76],
        [0.4, side * 0.225, 0.44],
      ];
      model.coat(SUIT, LEATHER).ball([0.125, 0.1, 0.1], hip).rod(hip, knee, 0.09, 0.064).rod(knee, ankle, 0.06, 0.046);
      model.coat(TRIM, LEATHER).ball([0.068, 0.066, 0.068], knee);
      model.coat("#101113", LEATHER).ball([0.135, 0.048, 0.052], [0.45, side * 0.23, 0.4, 0, 0.25, 0]);
    })
    .mesh();
}

function torso() {
  const upright = [HIPS.x, 0, HIPS.z, 0, -1.1, 0];
  const model = new Model().coat(SUIT, LEATHER);
  model.loft(
    [
      [-0.04, 0, 0.15, 0.1],
      [0.12, 0, 0.15, 0.105],
      [0.3, 0, 0.185, 0.115],
      [0.41, 0, 0.19, 0.09],
      [0.47, 0, 0.07, 0.05],
    ],
    upright,
  );
  model.coat("#c4161c", LEATHER).loft(
    [
      [0.05, 0.085, 0.03, 0.02],
      [0.24, 0.095, 0.07, 0.035],
      [0.38, 0.08, 0.085, 0.045],
      [0.44, 0.05, 0.04, 0.02],
    ],
    upright,
  );
  return model
    .coat(TRIM, LEATHER)
    .bothSides((side) => model.ball([0.07, 0.068, 0.064], [SHOULDER[0], side * SHOULDER[1], SHOULDER[2]]))
    .mesh();
}

function helmet([x, , z]) {
  const model = new Model().coat(TRIM, PAINT).ball([0.145, 0.122, 0.135], [x + 0.05, 0, z], 18);
  model.coat("#c4161c", PAINT).ball([0.147, 0.05, 0.138], [x + 0.05, 0, z], 18);
  return model
    .coat("#1a2230", CHROME)
    .ball([0.11, 0.112, 0.058], [x + 0.1, 0, z + 0.005], 16)
    .mesh();
}

const bone = (radius, endRadius) =>
  new Model()
    .coat(SUIT, LEATHER)
    .rod([0, 0, 0], [0, 1, 0], radius, endRadius, 12)
    .ball([radius, radius / ARM_BONE, radius])
    .mesh();

export class Rider {
  group = new Group();
  #eye;
  #spine = new Group();
  #body = new Group();
  #arms = [1, -1].map(() => [bone(0.056, 0.047), bone(0.047, 0.034)]);

  /** They belong to the steering, so that they never leave the bar. */
  static gloves([x, y, z]) {
    return new Model()
      .bothSides((side, model) => {
        const at = (ahead, out, up) => [x + ahead - 0.28 * out, side * (y + out), z + up];
        model.coat("#15161a", LEATHER).ball([0.052, 0.046, 0.024], at(-0.014, 0, 0.016));
        model.rod(at(-0.02, -0.03, 0.008), at(-0.008, -0.06, -0.012), 0.014, 0.011);
        for (const out of [-0.03, -0.01, 0.01, 0.03]) {
          model
            .coat("#15161a", LEATHER)
            .tube([at(0.012, out, 0.024), at(0.032, out, 0.01), at(0.024, out, -0.018)], 0.0105);
          model.coat("#c4161c", LEATHER).ball([0.012, 0.009, 0.007], at(0.012, out, 0.032), 8);
        }
      })
      .mesh();
  }

  constructor(eye) {
    this.#eye = new Vector3(...eye);
    this.#spine.position.copy(HIPS);
    this.#body.position.copy(HIPS).negate();
    this.#body.add(torso(), helmet(eye));
    this.group.add(legs(), this.#spine.add(this.#body), ...this.#arms.flat());
  }

  /**
   * @param {Vector3[]} grips the left and the right
   * @param {?Vector3} headOffset from a headset; without one, the body takes the model's `lean`
   */
  update(grips, headOffset, lean, fromInside) {
    const resting = this.#eye.clone().sub(HIPS);
    const bend = headOffset
      ? new Quaternion().setFromUnitVectors(resting.clone().normalize(), resting.add(headOffset).normalize())
      : new Quaternion().setFromAxisAngle(FORWARD, fromInside ? 0 : lean);
    this.#spine.quaternion.copy(bend);
    const [chest, head] = this.#body.children;
    head.visible = !fromInside;
    chest.position.x = fromInside ? -0.1 : 0; // or the eye would look down into the collar

    this.#arms.forEach(([upper, lower], arm) => {
      const side = arm ? -1 : 1;
      const shoulder = new Vector3(SHOULDER[0], side * SHOULDER[1], SHOULDER[2])
        .add(chest.position)
        .sub(HIPS)
        .applyQuaternion(bend)
        .add(HIPS);
      const wrist = grips[arm].clone().add(WRIST);
      const reach = wrist.clone().sub(shoulder);
      const slack = Math.sqrt(Math.max(ARM_BONE ** 2 - reach.lengthSq() / 4, 0));
      const outAndDown = new Vector3(0, side, -0.9).projectOnPlane(reach).setLength(slack);
      const elbow = shoulder.clone().addScaledVector(reach, 0.5).add(outAndDown);
      stretch(upper, shoulder, elbow);
      stretch(lower, elbow, wrist.addScaledVector(reach.normalize(), 0.025));
    });
  }
}
