// Motion cancellation. A headset reports its place in the room, and the platform's share of that must not show.

import { MathUtils, Vector3 } from "three";
import { FROM_CAMERA, poseMatrix } from "./axes.js";

export class Seat {
  /** Where the head rests, from the platform's centre of rotation. */
  #rest;
  /** The platform at neutral, in the room. */
  #base = poseMatrix([0, 0, 0]);
  #calibrated = false;

  /** @param {{head_position: number[], pivot: ?number[], pivot_yaw_deg: number}} bench */
  constructor({ head_position, pivot, pivot_yaw_deg }) {
    this.#rest = new Vector3(...head_position);
    if (pivot) {
      this.#base = poseMatrix([...pivot, 0, 0, MathUtils.degToRad(pivot_yaw_deg)]);
      this.#calibrated = true;
    }
  }

  /**
   * The rider sits upright and looks ahead. A calibrated pivot stays, and any other is taken from the head.
   * @param {Matrix4} head as WebXR gives it
   * @param {number[]} platform its pose
   */
  recentre(head, platform) {
    if (this.#calibrated) {
      this.#rest.add(this.offset(head, platform));
      return;
    }
    const inRoom = FROM_CAMERA.clone().multiply(head);
    const facing = new Vector3(0, 0, -1).transformDirection(inRoom);
    const yaw = Math.atan2(facing.y, facing.x) - platform[5];
    const fromPivot = this.#rest.clone().applyMatrix4(poseMatrix([0, 0, 0, 0, 0, yaw]).multiply(poseMatrix(platform)));
    this.#base = poseMatrix([...new Vector3().setFromMatrixPosition(inRoom).sub(fromPivot), 0, 0, yaw]);
  }

  /** Takes WebXR's space to axes that move with the platform and start where the head rests. */
  fromRoom(platform) {
    return this.#base
      .clone()
      .multiply(poseMatrix(platform))
      .multiply(poseMatrix([...this.#rest]))
      .invert()
      .multiply(FROM_CAMERA);
  }

  /** How far the rider has moved their own head. */
  offset(head, platform) {
    return new Vector3().setFromMatrixPosition(head).applyMatrix4(this.fromRoom(platform));
  }
}
