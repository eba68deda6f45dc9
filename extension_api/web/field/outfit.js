// Which cells make up a walker's body, as overlay/art/styles.py chooses them.

const USUAL_HAIRCUT = "short";
const STAND_IN_HAT = "cap";

/** @typedef {{skin: string, hair: string, haircut: string, dye: string, hat: string}} Style */
/** A cell, the colour to multiply it by, and its place from the feet. @typedef {{cell: string, dye: string, at: Point}} Layer */

/** From a plate's row, which has none for a hero who chose nothing. @param {string[]} [row] @returns {Style} */
export function styleOf([skin = "", hair = "", haircut = "", dye = "", hat = ""] = []) {
  return { skin, hair, haircut, dye, hat };
}

/**
 * From back to front. The first is the body, and the second its cloth.
 * @param {AtlasIndex} index @param {string} sprite @param {boolean} stepping
 * @param {{complexion: number, dye: string, style?: Style}} wearer
 * @returns {Layer[]}
 */
export function layersOf(index, sprite, stepping, { complexion, dye: chatDye, style = styleOf() }) {
  const { complexions, eye } = index.sprites[sprite];
  const [frame, dye] = [stepping ? `${sprite}.step` : sprite, style.dye || chatDye];
  /** @param {string} cell @param {string} dye @param {Point} at @returns {Layer} */
  const layer = (cell, dye = "", at = [0, 0]) => ({ cell, dye, at });
  if (!eye || !style.hat) {
    return [
      layer(complexions ? `${frame}.${complexion % complexions}` : frame),
      layer(`${frame}.cloth`, dye),
      ...(eye && style.skin ? [layer(`${sprite}.skin`, style.skin)] : []),
      ...(eye && style.hair ? [layer(`${sprite}.hair`, style.hair)] : []),
    ];
  }
  const [skin, hair] = index.born_with[complexion % index.born_with.length];
  const hat = style.hat === "none" ? "" : `hat.${style.hat}` in index.cells ? style.hat : STAND_IN_HAT;
  const haircut = `${sprite}.hair.${style.haircut}` in index.cells ? style.haircut : USUAL_HAIRCUT;
  const under = hat && !index.open_hats.includes(hat) ? ".hatted" : "";
  return [
    layer(`${frame}.bare`),
    layer(`${frame}.bare.cloth`, dye),
    layer(`${sprite}.skin.bare`, style.skin || skin),
    layer(`${sprite}.hair.${haircut}${under}`, style.hair || hair),
    layer(`hat.${hat}`, "", eye),
    layer(`hat.${hat}.cloth`, dye, eye),
  ].filter(({ cell }) => cell in index.cells);
}
