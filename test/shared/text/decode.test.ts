import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../../../shared/text/decode.js";

const TEXT = "title: Café €5\r\n";
const utf16 = (text: string) => Buffer.from(text, "utf16le");

test.each([
  { encoding: "UTF-8", hasByteOrderMark: false, bytes: Buffer.from(TEXT) },
  { encoding: "UTF-8", hasByteOrderMark: true, bytes: Buffer.from(`\ufeff${TEXT}`) },
  { encoding: "UTF-16LE", hasByteOrderMark: true, bytes: utf16(`\ufeff${TEXT}`) },
  { encoding: "UTF-16BE", hasByteOrderMark: true, bytes: utf16(`\ufeff${TEXT}`).swap16() },
  { encoding: "UTF-16LE", hasByteOrderMark: false, bytes: utf16(TEXT) },
  { encoding: "UTF-16BE", hasByteOrderMark: false, bytes: utf16(TEXT).swap16() },
  { encoding: "Windows-1252", hasByteOrderMark: false, bytes: Buffer.from("title: Caf\xe9 \x805\r\n", "latin1") },
])("reads $encoding, with a mark: $hasByteOrderMark", ({ bytes, ...form }) => {
  expect(decodeText(bytes)).toEqual({ text: TEXT, ...form });
});

test("an empty file is empty UTF-8", () => {
  expect(decodeText(new Uint8Array())).toEqual({ text: "", encoding: "UTF-8", hasByteOrderMark: false });
});

test("any bytes give a text that is no longer than they are", () => {
  const fits = (bytes: Uint8Array) => decodeText(bytes).text.length <= bytes.length;
  fc.assert(fc.property(fc.uint8Array(), fits), { seed: 1 });
});
