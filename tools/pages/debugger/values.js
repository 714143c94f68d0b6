// Turns the bytes of a number or a pointer into text.
import { pathAt } from "./scalars.js";

/** @import {Head} from "./record.js" */
/** @import {Part} from "./scalars.js" */

/** @param {number} bits */
function halfToNumber(bits) {
  const exponent = bits >> 10 & 31, fraction = bits & 1023, sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? 1024 + fraction : fraction) * 2 ** (Math.max(exponent, 1) - 25);
}

/** A floating-point value is a number, and any other a bigint. @param {Part} scalar @param {Uint8Array} bytes */
export function scalarValue({ type, firstBit = 0, bits = 0 }, bytes) {
  const padded = new Uint8Array(8);
  padded.set(bytes.subarray(0, type.bytes), type.kind === "bfloat" ? 2 : 0);
  const view = new DataView(padded.buffer);
  if (type.kind === "float" && type.bytes === 2) return halfToNumber(view.getUint16(0, true));
  if (type.kind === "float" && type.bytes === 8) return view.getFloat64(0, true);
  if (type.kind === "float" || type.kind === "bfloat") return view.getFloat32(0, true);
  const narrow = type.kind === "signed" ? BigInt.asIntN : BigInt.asUintN;
  return narrow(bits || 8 * type.bytes, view.getBigUint64(0, true) >> BigInt(firstBit));
}

/** The fewest digits that give the same float again. @param {number} value @param {number} bytes */
function exactText(value, bytes) {
  for (let digits = 1; digits < 10 && bytes < 8; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(value);
}

/** Rounded to about this many characters. @param {number} value @param {number} width */
function shortText(value, width) {
  const size = Math.abs(value);
  if (size >= 1e7 || (size > 0 && size < 10 ** (3 - width))) {
    return value.toExponential(1).replace(/\.0e|e\+/g, "e").replace("+", "");
  }
  const whole = String(Math.floor(size)).length + (value < 0 ? 1 : 0);
  const rounded = Number(value.toFixed(Math.max(width - whole - 1, 0)));
  // A point shows that a number which looks whole is not.
  return Number.isInteger(rounded) && rounded !== value ? `${rounded}.` : String(rounded);
}

/** "&tile[3]". @param {Head} head @param {bigint} address @param {number} [target] the type that it points to */
function pointerText(head, address, target) {
  const locals = head.variables.flatMap(({ name, pointer, type, bytes }) =>
    pointer
      ? [{
        name,
        pointer,
        bytes,
        element: type,
        isSingle: true,
        address: 0,
        space: /** @type {const} */ ("global"),
      }]
      : []
  );
  const fits = (/** @type {{element: number}} */ { element }) =>
    Number(head.types[element].name === head.types[target ?? element].name);
  const [nearest] = [...head.arrays, ...locals]
    .map((array) => ({ array, offset: Number(address - BigInt(array.pointer)) }))
    .filter(({ array, offset }) => offset >= 0 && offset <= array.bytes)
    .sort((a, b) => a.offset - b.offset || fits(b.array) - fits(a.array));
  if (!nearest) return address ? `0x${address.toString(16)}` : "nullptr";
  return `&${nearest.array.name}${pathAt(head.types, nearest.array, nearest.offset)}`;
}

/**
 * @param {Head} head
 * @param {Part} scalar
 * @param {Uint8Array} bytes that start at the scalar
 * @param {number} width to round a floating-point value to, or 0 for all its digits
 */
export function scalarText(head, scalar, bytes, width = 0) {
  const value = scalarValue(scalar, bytes), { type } = scalar;
  if (typeof value === "number") {
    if (!Number.isFinite(value)) return String(value).replace("Infinity", "inf");
    if (Object.is(value, -0)) return "-0";
    return width ? shortText(value, width) : exactText(value, type.bytes);
  }
  if (type.kind === "bool") return value ? "true" : "false";
  if (type.kind === "pointer") return pointerText(head, value, type.element);
  return type.enumerators?.[String(value)] ?? String(value);
}
