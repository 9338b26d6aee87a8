// Keyboard and gamepad. riders/keys.py turns what is held down into a hand's movements.

const SEND_EVERY_MS = 20;
const DEAD_ZONE = 0.1;
// A key cannot be eased on, so it stops short of what would lift a wheel. Shift gives all the throttle.
const KEY_THROTTLE = 0.55;
const KEY_FRONT_BRAKE = 0.5;
const KEY_REAR_BRAKE = 0.2;

export const KEY_HELP = [
  ["W or ↑", "throttle (all of it with Shift)"],
  ["S or ↓", "both brakes (Space: rear only)"],
  ["A, D or ←, →", "lean into a turn"],
  ["M, then Q, E, X", "manual gears: down, up, clutch"],
  ["C, N, Esc", "camera, night, pause"],
];
const KEY_ACTIONS = { Escape: "menu", KeyP: "menu", KeyC: "camera", KeyN: "light", KeyR: "restart" };
// The buttons of the W3C's standard gamepad.
const PAD = {
  a: 0,
  b: 1,
  x: 2,
  y: 3,
  leftBumper: 4,
  rightBumper: 5,
  leftTrigger: 6,
  rightTrigger: 7,
  back: 8,
  start: 9,
  up: 12,
};
const PAD_ACTIONS = { start: "menu", y: "camera", back: "restart" };

export class Input {
  manual = false;
  #link;
  #onAction;
  #keys = new Set();
  #padBefore = {};

  /** @param {(action: "menu" | "camera" | "light" | "restart") => void} onAction */
  constructor(link, onAction) {
    this.#link = link;
    this.#onAction = onAction;
    addEventListener("keydown", (event) => this.#press(event));
    addEventListener("keyup", (event) => this.#keys.delete(event.code) && this.#send());
    addEventListener("blur", () => this.#keys.clear()); // their release would go to another window
    setInterval(() => this.#send(), SEND_EVERY_MS);
  }

  #press(event) {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code in KEY_ACTIONS) this.#onAction(KEY_ACTIONS[event.code]);
    if (event.code === "KeyM") this.manual = !this.manual;
    this.#keys.add(event.code);
    this.#send();
  }

  #readPad() {
    const pad = [...(navigator.getGamepads?.() ?? [])].find((each) => each?.mapping === "standard");
    const now = Object.fromEntries(Object.entries(PAD).map(([name, at]) => [name, pad?.buttons[at]?.value ?? 0]));
    const pressed = (name) => now[name] > 0.5 && !(this.#padBefore[name] > 0.5);
    for (const [name, action] of Object.entries(PAD_ACTIONS)) if (pressed(name)) this.#onAction(action);
    if (pressed("up")) this.manual = !this.manual;
    this.#padBefore = now;
    const stick = pad?.axes[0] ?? 0;
    return { ...now, turn: (-Math.sign(stick) * Math.max(Math.abs(stick) - DEAD_ZONE, 0)) / (1 - DEAD_ZONE) };
  }

  #send() {
    const pad = this.#readPad();
    if (!this.#link.ride?.keys) return;
    const held = (...codes) => Number(codes.some((code) => this.#keys.has(code)));
    const braking = held("KeyS", "ArrowDown");
    this.#link.send("keys", {
      throttle: Math.max(
        pad.rightTrigger,
        held("KeyW", "ArrowUp") * Math.max(KEY_THROTTLE, held("ShiftLeft", "ShiftRight")),
      ),
      front_brake: Math.max(pad.leftTrigger, braking * KEY_FRONT_BRAKE),
      rear_brake: Math.max(pad.b, held("Space"), braking * KEY_REAR_BRAKE),
      clutch: Math.max(pad.x, held("KeyX")),
      turn: held("KeyA", "ArrowLeft") - held("KeyD", "ArrowRight") || pad.turn,
      shift: Math.max(pad.rightBumper, held("KeyE")) - Math.max(pad.leftBumper, held("KeyQ")),
      starter: Boolean(pad.a || held("KeyI")),
      manual: this.manual,
    });
  }
}
