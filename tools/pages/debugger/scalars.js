// The parts that a value of some type is made of.

/** @import {MemoryArray, Type} from "./record.js" */
/** @typedef {{path: string, type: Type, offset: number, firstBit?: number, bits?: number}} Part */

/**
 * The members or elements of a part that overlap some bytes.
 * @param {Type[]} types @param {Part} whole @param {number} first @param {number} end
 * @returns {Part[]}
 */
export function partsOf(types, { path, type, offset }, first, end) {
  if (type.kind === "array") {
    const element = types[type.element ?? 0];
    const from = Math.max(first - offset, 0), to = Math.min(end - offset, type.bytes);
    return elementsIn(element, from, to).map((part) => ({
      ...part,
      path: path + part.path,
      offset: offset + part.offset,
    }));
  }
  return (type.members ?? [])
    .map((member) => ({
      ...member,
      path: `${path}.${member.name}`,
      type: types[member.type],
      offset: offset + member.offset,
    }))
    .filter((part) => part.offset < end && part.offset + part.type.bytes > first);
}

/** @param {Type} type @param {number} first @param {number} end @returns {Part[]} */
function elementsIn(type, first, end) {
  const parts = [];
  for (let index = Math.floor(first / type.bytes); index * type.bytes < end; index++) {
    parts.push({ path: `[${index}]`, type, offset: index * type.bytes });
  }
  return parts;
}

/** @param {Type} type */
export function hasParts(type) {
  return type.kind === "array" || type.kind === "record";
}

/**
 * The numbers and pointers that lie wholly in some bytes of a part.
 * @param {Type[]} types @param {Part} part @param {number} first @param {number} end
 * @returns {Part[]}
 */
export function scalarsIn(types, part, first, end) {
  if (hasParts(part.type)) {
    return partsOf(types, part, first, end).flatMap((each) => scalarsIn(types, each, first, end));
  }
  const fits = part.offset >= first && part.offset + part.type.bytes <= end;
  return fits && part.type.kind !== "opaque" ? [part] : [];
}

/** @param {Type[]} types @param {MemoryArray} array @param {number} first @param {number} end */
export function scalarsInArray(types, array, first, end) {
  const type = types[array.element];
  const elements = array.isSingle ? [{ path: "", type, offset: 0 }] : elementsIn(type, first, end);
  return elements.flatMap((element) => scalarsIn(types, element, first, end));
}

/** "[3].x", for what starts at an offset. @param {Type[]} types @param {MemoryArray} array @param {number} offset */
export function pathAt(types, array, offset) {
  const [first] = scalarsInArray(types, array, offset, offset + 8);
  return first?.offset === offset ? first.path : ` at byte ${offset}`;
}
