// All that a vehicle sounds like besides its engine: wind, tyres, brakes, gravel, gears and a crash.

import { MathUtils } from "three";
import { burst, chain, filter, gain, glide, noise, tone } from "./nodes.js";

const SQUEAL_SLIP = [0.12, 0.3]; // where it starts, and where it is loudest

class Wheel {
  #context;
  #levels;
  #brakeNote;

  constructor(context, output, pitch) {
    this.#context = context;
    this.#levels = { rolling: gain(context), gravel: gain(context), squeal: gain(context), brake: gain(context) };
    for (const level of Object.values(this.#levels)) level.connect(output);
    chain(noise(context), filter(context, "bandpass", 650 * pitch, 0.9), this.#levels.rolling);

    const stones = gain(context);
    noise(context, 0.004).connect(stones.gain);
    chain(noise(context), filter(context, "lowpass", 2400 * pitch), stones, this.#levels.gravel);

    const rubber = tone(context, { type: "sawtooth", frequency: 880 * pitch });
    chain(noise(context, 0.003), gain(context, 130)).connect(rubber.detune);
    chain(rubber, filter(context, "bandpass", 1300 * pitch, 2), this.#levels.squeal);

    this.#brakeNote = filter(context, "bandpass", 3000, 9);
    this.#brakeNote.detune.value = 1200 * Math.log2(pitch);
    chain(noise(context), this.#brakeNote, this.#levels.brake);
  }

  roll({ speed, onRoad, slip, brake }) {
    const moving = MathUtils.smoothstep(speed, 0.3, 8);
    const levels = {
      rolling: onRoad * 0.12 * Math.min(speed / 40, 1),
      gravel: (1 - onRoad) * 0.8 * moving,
      squeal: onRoad * 0.4 * moving * MathUtils.smoothstep(slip, ...SQUEAL_SLIP),
      brake: 0.8 * brake * moving,
    };
    for (const [name, level] of Object.entries(levels)) glide(this.#context, this.#levels[name].gain, level, 0.04);
    glide(this.#context, this.#brakeNote.frequency, 2000 + 900 * brake + 25 * speed);
  }
}

export class Effects {
  #context;
  #outputs;
  #winds;

  /** @param {Record<string, AudioNode>} outputs one for each place on the vehicle */
  constructor(context, outputs) {
    this.#context = context;
    this.#outputs = outputs;
    this.front = new Wheel(context, outputs.front, 1.1);
    this.rear = new Wheel(context, outputs.rear, 0.85);
    this.#winds = [outputs.leftEar, outputs.rightEar].map((ear) => {
      const [helmet, buffeting, level] = [filter(context, "lowpass", 200), gain(context, 1), gain(context)];
      chain(noise(context, 0.0003), gain(context, 0.35)).connect(buffeting.gain);
      chain(noise(context), helmet, buffeting, level, ear);
      return { helmet, level };
    });
  }

  wind(speed) {
    for (const { helmet, level } of this.#winds) {
      glide(this.#context, helmet.frequency, 200 + 18 * speed, 0.1);
      glide(this.#context, level.gain, Math.min((speed / 55) ** 2, 1.2), 0.1);
    }
  }

  gearClick(up) {
    const context = this.#context;
    burst(noise(context), [filter(context, "bandpass", up ? 2600 : 1900, 3), this.#outputs.block], 1.3, 0.04);
    burst(tone(context, { frequency: up ? 150 : 115 }), [this.#outputs.block], 0.45, 0.09, 0.02);
  }

  crash(speed) {
    const [context, { front }] = [this.#context, this.#outputs];
    const force = 0.35 + 0.65 * Math.min(speed / 20, 1);
    burst(tone(context, { frequency: 58 }), [front], force, 0.5);
    burst(noise(context), [filter(context, "lowpass", 1500), front], 1.5 * force, 0.7);
    burst(noise(context), [filter(context, "bandpass", 3200, 2), front], 0.5 * force, 1.8, 0.1);
    for (let piece = 0; piece < 7; piece++) {
      const ringing = tone(context, { type: "triangle", frequency: 500 + 2300 * Math.random() });
      burst(ringing, [front], (0.25 * force) / (1 + piece / 2), 0.2, 0.11 * piece + 0.08 * Math.random());
    }
  }
}
