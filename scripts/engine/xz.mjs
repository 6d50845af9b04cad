// Compresses with xz. This 7-Zip is WebAssembly, so the build needs no native tool.
import SevenZip from "7z-wasm";

/** The page's decoder knows only CRC-32. Code has no alignment, so a byte's position says nothing about it. */
const FLAGS = ["-txz", "-mx=9", "-mmt=off", "-mcrc=4", "-m0=LZMA2:d=8m:pb=0:lc=4:fb=273:mc=200"];

/** @param {Uint8Array} bytes */
export async function xz(bytes) {
  const program = await SevenZip({ print() {} });
  program.FS.writeFile("input", bytes);
  program.callMain(["a", ...FLAGS, "input.xz", "input"]);
  return program.FS.readFile("input.xz");
}
