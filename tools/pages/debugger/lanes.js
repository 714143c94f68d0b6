// Sets of a warp's lanes, with a bit for each.

export const WARP_SIZE = 32;
export const ALL_LANES = Array.from({ length: WARP_SIZE }, (_, lane) => lane);

/** @param {number} mask @param {number} lane */
export function hasLane(mask, lane) {
  return (mask >>> lane & 1) === 1;
}

/** @param {number} mask */
export function lanesIn(mask) {
  return ALL_LANES.filter((lane) => hasLane(mask, lane));
}

/** "lanes 0–15, 20". @param {number} mask */
export function describeLanes(mask) {
  const lanes = lanesIn(mask);
  const runs = lanes.filter((lane) => !lanes.includes(lane - 1)).map((first) => {
    let last = first;
    while (lanes.includes(last + 1)) last++;
    return first === last ? first : `${first}–${last}`;
  });
  return `${lanes.length === 1 ? "lane" : "lanes"} ${runs.join(", ")}`;
}

/** The index that comes `rank`th, with x changing fastest. @param {number[]} shape @param {number} rank */
export function coordinates([x, y], rank) {
  return [rank % x, Math.floor(rank / x) % y, Math.floor(rank / x / y)];
}

/** As the emulator's reports write it: "5" or "(1,2)". @param {number[]} shape @param {number} rank */
export function describeIndex(shape, rank) {
  const used = coordinates(shape, rank).slice(0, dimensions(shape));
  return used.length === 1 ? String(rank) : `(${used})`;
}

/** @param {number[]} shape */
export function dimensions(shape) {
  return shape[2] > 1 ? 3 : shape[1] > 1 ? 2 : 1;
}
