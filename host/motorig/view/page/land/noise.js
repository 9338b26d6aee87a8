// The one texture of the land: four channels of noise that repeat without a seam, each finer than the last.

import { DataTexture, LinearFilter, LinearMipmapLinearFilter, MathUtils, RepeatWrapping } from "three";
import { seededRandom } from "../models/workshop.js";

const SIZE = 256;
const OCTAVES = [
  [4, 8, 16, 32, 64],
  [8, 16, 32, 64],
  [32, 64, 128],
  [128, 256],
];

function addOctave(sums, cells, weight, random) {
  const knots = Float32Array.from({ length: cells * cells }, () => random() - 0.5);
  const knot = (column, row) => knots[(row % cells) * cells + (column % cells)];
  for (let at = 0; at < sums.length; at++) {
    const [x, y] = [((at % SIZE) * cells) / SIZE, (Math.floor(at / SIZE) * cells) / SIZE];
    const [column, row, u, v] = [
      Math.floor(x),
      Math.floor(y),
      MathUtils.smoothstep(x % 1, 0, 1),
      MathUtils.smoothstep(y % 1, 0, 1),
    ];
    const along = (line) => MathUtils.lerp(knot(column, line), knot(column + 1, line), u);
    sums[at] += weight * MathUtils.lerp(along(row), along(row + 1), v);
  }
}

function makeNoise() {
  const [pixels, random] = [new Uint8ClampedArray(4 * SIZE * SIZE), seededRandom(20170)];
  OCTAVES.forEach((octaves, channel) => {
    const sums = new Float32Array(SIZE * SIZE);
    octaves.forEach((cells, octave) => addOctave(sums, cells, 0.7 * 0.58 ** octave, random));
    sums.forEach((sum, at) => (pixels[4 * at + channel] = 255 * (0.5 + sum)));
  });
  const sampling = {
    magFilter: LinearFilter,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: true,
    anisotropy: 8,
  };
  const tiling = { wrapS: RepeatWrapping, wrapT: RepeatWrapping };
  return Object.assign(new DataTexture(new Uint8Array(pixels.buffer), SIZE, SIZE), sampling, tiling, {
    needsUpdate: true,
  });
}

export const NOISE = makeNoise();
