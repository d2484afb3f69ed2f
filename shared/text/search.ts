/** The same for all ways to type a text: whatever its case, its accents, and the shape of its quotes and dashes. */
export function searchKey(text: string): string {
  return text
    .replace(/[‘’‚‛′´`ʼ]/g, "'")
    .replace(/[“”„‟″«»]/g, '"')
    .replace(/[\p{Pd}−]/gu, "-")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase();
}
