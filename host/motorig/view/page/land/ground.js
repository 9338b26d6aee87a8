// Terrain and road as triangles, from the same nodes and stations as world/terrain.c and world/road.c.

import { Box2, BufferGeometry, Float32BufferAttribute, MathUtils, Mesh, Vector2, Vector3 } from "three";

export const TILE_CELLS = 32;
const STRETCH_STATIONS = 256;
const KERB_CURVATURE = 1 / 130; // 1/m
const POST_EVERY = 24; // stations
const DECK = 0.7; // m; the thickness of a bridge

export function unpack(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Float32Array(bytes.buffer);
}

/** A mesh of vertices in rows. They are kept relative to the first, as single precision is coarse far from the start. */
function sheet(columns, rows, vertexAt, material) {
  const origin = new Vector3(...vertexAt(0, 0).position);
  const [positions, normals, lanes, triangles] = [[], [], [], []];
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      const { position, normal, lane } = vertexAt(column, row);
      positions.push(position[0] - origin.x, position[1] - origin.y, position[2] - origin.z);
      normals.push(...normal);
      lanes.push(...lane);
      const [at, above] = [row * columns + column, (row + 1) * columns + column];
      if (row < rows - 1 && column < columns - 1) triangles.push(at, at + 1, above + 1, at, above + 1, above);
    }
  }
  const geometry = new BufferGeometry().setIndex(triangles);
  geometry.setAttribute("position", new Float32BufferAttribute(positions, 3));
  geometry.setAttribute("normal", new Float32BufferAttribute(normals, 3));
  geometry.setAttribute("lane", new Float32BufferAttribute(lanes, 4));
  const mesh = Object.assign(new Mesh(geometry, material), { name: "ground" });
  mesh.position.copy(origin);
  return mesh;
}

export class Terrain {
  constructor({ heights, ...grid }) {
    Object.assign(this, grid, { heights: unpack(heights) });
  }

  node(column, row) {
    return this.heights[
      MathUtils.clamp(row, 0, this.rows - 1) * this.columns + MathUtils.clamp(column, 0, this.columns - 1)
    ];
  }

  nearestNode(x, y) {
    return [Math.round((x - this.x) / this.cell), Math.round((y - this.y) / this.cell)];
  }

  heightAt(x, y) {
    const [east, north] = [(x - this.x) / this.cell, (y - this.y) / this.cell];
    const [column, row] = [Math.floor(east), Math.floor(north)];
    const [u, v] = [east - column, north - row];
    const [first, opposite] = [this.node(column, row), this.node(column + 1, row + 1)];
    const third = u > v ? this.node(column + 1, row) : this.node(column, row + 1);
    return first + (third - first) * Math.max(u, v) + (opposite - third) * Math.min(u, v);
  }

  normal(column, row) {
    const fall = (east, north) => this.node(column - east, row - north) - this.node(column + east, row + north);
    return new Vector3(fall(1, 0), fall(0, 1), 2 * this.cell).normalize();
  }

  /** The tiles that touch a square about a point, each as a piece for Land. */
  *piecesNear({ x, y }, reach) {
    const size = TILE_CELLS * this.cell;
    const span = (at) => [Math.floor((at - reach) / size), Math.floor((at + reach) / size)];
    const [[west, east], [south, north]] = [span(x - this.x), span(y - this.y)];
    for (let across = west; across <= east; across++) {
      for (let up = south; up <= north; up++) {
        const corner = new Vector2(this.x + across * size, this.y + up * size);
        const bounds = new Box2(corner, corner.clone().addScalar(size));
        yield { key: `${across} ${up}`, bounds, build: (material) => this.#tile(across, up, material) };
      }
    }
  }

  #tile(across, up, material) {
    const lane = this.paved ? [0, -100, 100, 0] : [100, -100, 0, 0];
    const vertexAt = (east, north) => {
      const [column, row] = [across * TILE_CELLS + east, up * TILE_CELLS + north];
      const position = [this.x + column * this.cell, this.y + row * this.cell, this.node(column, row)];
      return { position, normal: this.normal(column, row), lane };
    };
    return sheet(TILE_CELLS + 1, TILE_CELLS + 1, vertexAt, material);
  }
}

export class Road {
  /** Stretches of it, each as a piece for Land. */
  pieces = [];
  #terrain;

  constructor({ stations, ...about }, terrain) {
    Object.assign(this, about);
    for (const [name, packed] of Object.entries(stations)) this[name] = unpack(packed);
    this.#terrain = terrain;
    const last = this.x.length - (this.closed ? 0 : 1);
    for (let first = 0; first < last; first += STRETCH_STATIONS) {
      const count = Math.min(STRETCH_STATIONS, last - first) + 1;
      const bounds = new Box2();
      for (let at = first; at < first + count - 1; at++) bounds.expandByPoint(new Vector2(this.x[at], this.y[at]));
      const build = (material) => sheet(count, 4, (along, across) => this.#vertex(first + along, across), material);
      this.pieces.push({ key: first, bounds, build });
    }
  }

  /** A point this far beyond the left (1) or right (-1) edge of the paving. */
  #beside(at, side, outside) {
    const [width, verge, foot] =
      side > 0
        ? [this.left, this.verge_left, this.verge_left_foot]
        : [this.right, this.verge_right, this.verge_right_foot];
    const edge = this.z[at] + side * width[at] * this.cross_slope[at];
    const beyond = Math.min(outside, verge[at]);
    const offset = side * (width[at] + beyond);
    const z = verge[at] > 0 ? MathUtils.lerp(edge, foot[at], beyond / verge[at]) : edge - (outside ? DECK : 0);
    return {
      offset,
      position: [this.x[at] - offset * Math.sin(this.heading[at]), this.y[at] + offset * Math.cos(this.heading[at]), z],
    };
  }

  /** `across` counts from the right verge's foot to the left one's. */
  #vertex(station, across) {
    const at = station % this.x.length;
    const isFoot = across === 0 || across === 3;
    const { offset, position } = this.#beside(at, across < 2 ? -1 : 1, isFoot ? Infinity : 0);
    const [tilt, heading] = [this.cross_slope[at], this.heading[at]];
    const normal = isFoot
      ? this.#terrain.normal(...this.#terrain.nearestNode(...position))
      : new Vector3(tilt * Math.sin(heading), -tilt * Math.cos(heading), 1).normalize();
    const [middle, halfWidth] = [(this.left[at] - this.right[at]) / 2, (this.left[at] + this.right[at]) / 2];
    const kerb = Number(Math.abs(this.curvature[at]) > KERB_CURVATURE);
    return { position, normal, lane: [offset - middle, (station - this.start) * this.spacing, halfWidth, kerb] };
  }

  /** Marker posts, as rows like an obstacle's. They bend, so the physics leaves them out. */
  posts() {
    const rows = [];
    for (let at = POST_EVERY / 2; at < this.x.length; at += POST_EVERY) {
      for (const [side, verge] of [
        [1, this.verge_left],
        [-1, this.verge_right],
      ]) {
        if (verge[at] > 3) rows.push(...this.#beside(at, side, 1.6).position, 0.06, 0.8, 0);
      }
    }
    return Float32Array.from(rows);
  }
}
