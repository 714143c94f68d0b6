// cudalab/pages.py puts a page's data into it, compressed and in base 64.

/** The data: a line of JSON, and whatever bytes follow it. */
export async function readPageData() {
  const text = atob(document.getElementById("data")?.textContent ?? "");
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const end = bytes.indexOf(10);
  const json = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return { json, rest: bytes.slice(end + 1).buffer };
}
