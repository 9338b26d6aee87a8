// The sky with its clouds, stars and far mountains, and the light that it gives.

import * as THREE from "three";
import { UP } from "../axes.js";
import { NOISE } from "./noise.js";

/** Towards the sun, and at night the moon. */
export const SUN = new THREE.Vector3(-0.3, -0.76, 0.58).normalize();
const DAY = {
  zenith: "#2a69c7",
  haze: "#bcd3e6",
  cloud: "#ffffff",
  ridge: "#6f90b3",
  sun: "#fff0d8",
  direct: 2.5,
  sky: "#c4dcff",
  ambient: 1.1,
};
const NIGHT = {
  zenith: "#03060f",
  haze: "#131d31",
  cloud: "#1c263b",
  ridge: "#0a101e",
  sun: "#b4c8ff",
  direct: 0.22,
  sky: "#8fa5dd",
  ambient: 0.22,
};

export const SKY_UNIFORMS = {
  noise: { value: NOISE },
  toSun: { value: SUN },
  night: { value: 0 },
  ...Object.fromEntries(
    ["zenith", "haze", "cloud", "ridge", "sun"].map((name) => [name, { value: new THREE.Color() }]),
  ),
};

/** The water mirrors the same function. */
export const SKY_GLSL = /* glsl */ `
  uniform sampler2D noise;
  uniform vec3 toSun, zenith, haze, cloud, ridge, sun;
  uniform float night;

  vec3 skyColour(vec3 way) {
    float up = max(way.z, 0.0), sunward = max(dot(way, toSun), 0.0);
    vec3 colour = mix(haze, zenith, 1.0 - exp(-4.2 * up));
    colour += sun * (smoothstep(0.9994, 0.9996, sunward) + mix(0.3, 0.05, night) * pow(sunward, 90.0));

    vec3 cell = floor(way * 230.0);
    float lot = fract(sin(dot(cell, vec3(12.99, 78.23, 37.72))) * 437.585);
    colour += night * smoothstep(0.985, 1.0, lot) * (1.0 - smoothstep(0.1, 0.42, length(way * 230.0 - cell - 0.5))) * min(6.0 * up, 1.0);

    float cover = texture2D(noise, 0.11 * way.xy / (up + 0.14)).r;
    colour = mix(colour, cloud * (1.0 - 0.9 * max(cover - 0.66, 0.0)), smoothstep(0.52, 0.7, cover) * smoothstep(0.02, 0.2, up));

    vec2 peaks = textureLod(noise, 0.23 * normalize(way.xy + 1e-6), 0.0).rg;
    float far = 0.2 * peaks.r - 0.015, near = 0.085 * peaks.g;
    colour = mix(colour, mix(haze, ridge, 0.2 + 3.2 * up), 1.0 - smoothstep(far - 0.002, far, up));
    return mix(colour, mix(haze, ridge, min(17.0 * up, 0.75)), 1.0 - smoothstep(near - 0.002, near, up));
  }`;

function dome() {
  const material = new THREE.ShaderMaterial({
    uniforms: SKY_UNIFORMS,
    side: THREE.BackSide,
    depthWrite: false,
    vertexShader: /* glsl */ `
      varying vec3 way;
      void main() {
        way = position;
        gl_Position = (projectionMatrix * modelViewMatrix * vec4(position, 1.0)).xyww;
      }`,
    fragmentShader: /* glsl */ `${SKY_GLSL}
      varying vec3 way;
      void main() {
        gl_FragColor = vec4(skyColour(normalize(way)), 1.0);
        #include <colorspace_fragment>
      }`,
  });
  // drawn last, so that its shader runs only where nothing hides it
  return Object.assign(new THREE.Mesh(new THREE.IcosahedronGeometry(1000, 1), material), {
    renderOrder: 1,
    frustumCulled: false,
  });
}

export class Sky {
  #renderer;
  #scene;
  #dome = dome();
  #sun = new THREE.DirectionalLight();
  #ambient = new THREE.HemisphereLight();
  #reflections = new Map();

  constructor(renderer, scene) {
    this.#renderer = renderer;
    this.#scene = scene;
    this.#sun.position.copy(SUN);
    this.#ambient.position.copy(UP);
    this.#ambient.groundColor.set("#6b6a52");
    scene.fog = new THREE.Fog();
    scene.add(this.#dome, this.#sun, this.#ambient);
  }

  /** The haze hides all beyond `range`. Returns the sky as shiny things reflect it. */
  light(night, range) {
    const look = night ? NIGHT : DAY;
    for (const [name, { value }] of Object.entries(SKY_UNIFORMS)) if (value.isColor) value.set(look[name]);
    SKY_UNIFORMS.night.value = Number(night);
    Object.assign(this.#sun, { color: new THREE.Color(look.sun), intensity: look.direct });
    Object.assign(this.#ambient, { color: new THREE.Color(look.sky), intensity: look.ambient });
    Object.assign(this.#scene.fog, { color: new THREE.Color(look.haze), near: 0.02 * range, far: range });
    if (!this.#reflections.has(night)) this.#reflections.set(night, this.#reflection(night));
    return this.#reflections.get(night);
  }

  #reflection(night) {
    const ground = new THREE.Mesh(
      new THREE.CircleGeometry(900),
      new THREE.MeshBasicMaterial({ color: night ? "#0a0c10" : "#4d5148" }),
    );
    const baker = new THREE.PMREMGenerator(this.#renderer);
    const { texture } = baker.fromScene(new THREE.Scene().add(dome(), ground.translateZ(-5)), 0, 1, 2000, { size: 64 });
    baker.dispose();
    return texture;
  }

  follow(position) {
    this.#dome.position.copy(position);
  }
}
