// Small pieces of WebAudio from which the sounds are made. They work in an offline context too.

import { seededRandom } from "../models/workshop.js";

const GLIDE_S = 0.02;
const NOISE_S = 3;
const noises = new WeakMap();

/** Connects each node to the next, and returns the last. */
export const chain = (...nodes) => nodes.reduce((from, to) => from.connect(to));
export const gain = (context, level = 0) => new GainNode(context, { gain: level });
export const filter = (context, type, frequency, Q = 0.7, boost = 0) =>
  new BiquadFilterNode(context, { type, frequency, Q, gain: boost });

/** Moves a parameter without a click. */
export function glide(context, parameter, value, seconds = GLIDE_S) {
  parameter.setTargetAtTime(value, context.currentTime, seconds);
}

export function tone(context, options) {
  const oscillator = new OscillatorNode(context, options);
  oscillator.start();
  return oscillator;
}

export function noise(context, playbackRate = 1) {
  if (!noises.has(context)) {
    const [buffer, random] = [
      context.createBuffer(1, NOISE_S * context.sampleRate, context.sampleRate),
      seededRandom(7),
    ];
    buffer.copyToChannel(
      Float32Array.from({ length: buffer.length }, () => 2 * random() - 1),
      0,
    );
    noises.set(context, buffer);
  }
  const source = new AudioBufferSourceNode(context, { buffer: noises.get(context), loop: true, playbackRate });
  source.start(0, NOISE_S * Math.random());
  return source;
}

/** Lets `source` through `nodes` once: at `level` at first, and dying away over `seconds`. */
export function burst(source, nodes, level, seconds, delay = 0) {
  const envelope = gain(source.context);
  const start = source.context.currentTime + delay;
  envelope.gain.setTargetAtTime(level, start, 0.001);
  envelope.gain.setTargetAtTime(0, start + 0.006, seconds / 5);
  chain(source, envelope, ...nodes);
  source.stop(start + 1.5 * seconds);
}
