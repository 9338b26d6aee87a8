// An in-line four. One wave holds a whole cycle of two turns, in which each cylinder fires once.

import { chain, filter, gain, glide, noise, tone } from "./nodes.js";

const HARMONICS = 96;
// No two cylinders or pipes are quite alike, and the difference is the growl below the firing note.
const CYLINDERS = [
  { at: 0, strength: 1 },
  { at: 0.253, strength: 0.86 },
  { at: 0.502, strength: 0.78 },
  { at: 0.749, strength: 0.95 },
];
const LOUDEST_RPM = 12000;

/** Four pulses, each a step that dies away. `sharpness` is the harmonic above which they fall off. */
function exhaustWave(context, sharpness) {
  const [real, imag] = [new Float32Array(HARMONICS), new Float32Array(HARMONICS)];
  for (let harmonic = 1; harmonic < HARMONICS; harmonic++) {
    for (const { at, strength } of CYLINDERS) {
      const size = strength / Math.hypot(1, harmonic / sharpness);
      const phase = 2 * Math.PI * harmonic * at + Math.atan(harmonic / sharpness);
      real[harmonic] += size * Math.cos(phase);
      imag[harmonic] += size * Math.sin(phase);
    }
  }
  return new PeriodicWave(context, { real, imag });
}

export class Engine {
  #context;
  #waves;
  #coasting;
  #pulling;
  #muffler;
  #intake;
  #starter;
  #starterMotor;

  /** `exhaust` and `block` are where its two kinds of sound come out. */
  constructor(context, exhaust, block) {
    this.#context = context;
    this.#waves = [2, 5].map((sharpness) =>
      tone(context, { periodicWave: exhaustWave(context, sharpness), frequency: 0 }),
    );
    [this.#coasting, this.#pulling, this.#intake, this.#starter] = [0, 0, 0, 0].map(() => gain(context));
    this.#muffler = filter(context, "lowpass", 600);
    const rasp = new WaveShaperNode(context, {
      curve: Float32Array.from({ length: 257 }, (_, at) => Math.tanh((at - 128) / 70)),
      oversample: "2x",
    });
    chain(this.#waves[0], this.#coasting, rasp);
    chain(this.#waves[1], this.#pulling, rasp);
    const pipe = [
      filter(context, "peaking", 160, 1.2, 5),
      filter(context, "peaking", 520, 2, 3),
      filter(context, "highpass", 28),
    ];
    chain(rasp, this.#muffler, ...pipe, gain(context, 0.55), exhaust);

    // no two burns are alike either
    const unevenness = chain(noise(context, 0.002), gain(context, 14));
    for (const wave of this.#waves) unevenness.connect(wave.detune);

    const gulps = gain(context, 0.4);
    this.#waves[0].connect(gulps.gain);
    chain(noise(context), filter(context, "bandpass", 1100, 0.8), gulps, this.#intake, block);

    this.#starterMotor = tone(context, { type: "sawtooth", frequency: 170 });
    chain(tone(context, { frequency: 11 }), gain(context, 260)).connect(this.#starterMotor.detune); // each compression slows it
    chain(this.#starterMotor, filter(context, "bandpass", 900, 1.2), this.#starter, block);
  }

  /** `load` and `starter` are from 0 to 1. */
  run(rpm, load, starter) {
    const set = (parameter, value) => glide(this.#context, parameter, value);
    const [turning, revs] = [Math.min(rpm / 900, 1), Math.min(rpm / LOUDEST_RPM, 1)];
    for (const wave of this.#waves) set(wave.frequency, rpm / 120);
    set(this.#coasting.gain, turning * (1 - load) * (0.3 + 0.2 * revs));
    set(this.#pulling.gain, turning * load * (0.6 + 0.6 * revs));
    set(this.#muffler.frequency, 550 + 1700 * revs + 2600 * load);
    set(this.#intake.gain, turning * (0.05 + 0.4 * load) * (0.3 + revs));
    set(this.#starter.gain, 0.4 * starter);
  }
}
