// Where the field lies on a player's canvas, in points from its top left.

import { clamp } from "./shapes.js";

const FOLLOW_MS = 350;

/** @implements {View} */
export class Camera {
  /** @type {"close" | "whole"} */
  framing = "close";
  /** @type {Point} */
  field = [1, 1];
  width = 0;
  height = 0;
  /** Points to one world unit. */
  across = 1;
  down = 1;
  /** How far right the far edge lies of the near one, which shows the wall's face. */
  slant = 0;
  fieldTop = 0;
  scroll = 0;
  ceiling = 0;
  isLow = false;

  /** @param {number} width @param {number} height @param {Point} field */
  fit(width, height, field) {
    Object.assign(this, { width, height, field });
    const roomy = (height - clamp(height * 0.18, 36, 130) - 8) / field[1];
    const fitting = width / (field[0] + 6);
    this.across = this.framing === "whole" ? fitting : Math.max(fitting, clamp(roomy * 1.2, 10, 17));
    this.down = Math.min(roomy, this.across * 1.5);
    this.slant = this.across * 6;
    const spare = (roomy - this.down) * field[1];
    this.fieldTop = height - 8 - this.down * field[1] - spare / 3;
    this.pan(0);
  }

  get lean() {
    return -this.slant / this.field[1];
  }

  get wholeWidth() {
    return this.field[0] * this.across + this.slant;
  }

  /** @param {number} points */
  pan(points) {
    this.scroll = clamp(this.scroll + points, 0, Math.max(this.wholeWidth - this.width, 0));
  }

  /** Stays still while the point is near the middle: a moving view is hard to tap. @param {Point} point @param {number} elapsedMs */
  follow(point, elapsedMs) {
    const astray = this.toScreen(point)[0] - this.width * 0.42;
    const slack = this.width * 0.08;
    this.pan((astray - clamp(astray, -slack, slack)) * Math.min(elapsedMs / FOLLOW_MS, 1));
  }

  /** @param {Point} point @returns {Point} */
  toScreen([x, y]) {
    const lean = this.slant * (1 - y / this.field[1]);
    return [x * this.across + lean - Math.round(this.scroll), this.fieldTop + y * this.down];
  }

  /** The nearest point of the field. @param {Point} point @returns {Point} */
  toWorld([x, y]) {
    const worldY = clamp((y - this.fieldTop) / this.down, 0, this.field[1]);
    return [clamp((x - this.toScreen([0, worldY])[0]) / this.across, 0, this.field[0]), worldY];
  }
}
