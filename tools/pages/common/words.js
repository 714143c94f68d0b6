// Numbers and names, as a page writes them.

/** @param {number} value */
export function grouped(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 1 });
}

/** "1 step", "1,024 steps". @param {number} count @param {string} noun */
export function counted(count, noun, plural = `${noun}s`) {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}
