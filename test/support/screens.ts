import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect } from "vitest";

const finger = { hasTouch: true, isMobile: true };

/** Options of a browser context: the smallest screens that the page is laid out for. */
export const PHONES = {
  upright: { ...finger, viewport: { width: 360, height: 640 } },
  sideways: { ...finger, viewport: { width: 667, height: 300 } },
};

/**
 * Nothing overlaps, is cut off, has its words broken up or makes the page scroll sideways. For a finger, every control is 44 pixels each way and
 * no text speaks of keys. What is meant to lie over the rest says so with `data-overlay`.
 */
export async function expectTidy(page: Page) {
  expect(await layoutFaults(page)).toEqual([]);
}

/** Axe finds nothing, by WCAG and by its own best practices. */
export async function expectAccessible(page: Page) {
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ resultTypes: ['violations'], preload: false })",
  );
  const told = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
  expect.soft(told).toEqual([]);
}

export function layoutFaults(page: Page) {
  return page.evaluate(async () => {
    const CONTROLS = "button, a[href], input, select, summary";
    const KEY_WORDS = /\b(Ctrl|Esc|Escape|Backspace|[Kk]eyboard|(arrow|[Tt]he) keys?|Keys|Enter to|[Rr]ight.click)\b/;
    const SLACK = 1.5;
    type Box = { left: number; top: number; right: number; bottom: number };

    await document.fonts.ready;
    const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    const hasFinger = matchMedia("(pointer: coarse)").matches;
    const faults = new Set<string>();
    const shows = (element: Element) =>
      element.checkVisibility({ visibilityProperty: true }) && !element.closest(".visually-hidden, option");
    const common = (a: Box, b: Box) => ({
      left: Math.max(a.left, b.left),
      top: Math.max(a.top, b.top),
      right: Math.min(a.right, b.right),
      bottom: Math.min(a.bottom, b.bottom),
    });
    const leavesSides = (box: Box, frame: Box) => box.left < frame.left - SLACK || box.right > frame.right + SLACK;
    const leavesEnds = (box: Box, frame: Box) => box.top < frame.top - SLACK || box.bottom > frame.bottom + SLACK;

    /** The part of a box that shows. The rest must be in reach by scrolling, or behind an ellipsis. */
    function piece(element: Element, name: string, whole: Box, isControl: boolean) {
      const screen = { left: 0, top: 0, right: document.documentElement.clientWidth, bottom: innerHeight };
      let [box, scrollsAcross, scrollsDown] = [whole, false, false];
      let layer: Element | undefined;
      let isFixed = false;
      for (let outer = element; outer !== document.body && !isFixed; outer = outer.parentElement!) {
        const { overflowX, overflowY, textOverflow, position } = getComputedStyle(outer);
        isFixed = position === "fixed";
        if (isFixed || position === "sticky" || outer.hasAttribute("data-overlay")) layer ??= outer;
        if (overflowX === "visible" || (isControl && outer === element)) continue;
        scrollsAcross ||= (/auto|scroll/.test(overflowX) && outer !== root) || textOverflow === "ellipsis";
        scrollsDown ||= /auto|scroll/.test(overflowY) || outer.role === "log";
        const frame = outer.getBoundingClientRect();
        const isCut = (!scrollsAcross && leavesSides(box, frame)) || (!scrollsDown && leavesEnds(box, frame));
        if (isCut) faults.add(`${name} is cut off`);
        box = common(box, frame);
      }
      const isInView = box.right > box.left && box.bottom > box.top;
      const isOff = leavesSides(box, screen) || (isFixed && leavesEnds(box, screen));
      if (isInView && isOff) faults.add(`${name} is off the screen`);
      return { element, name, box, layer, isControl };
    }

    const pieces: ReturnType<typeof piece>[] = [];
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node = texts.nextNode(); node; node = texts.nextNode()) {
      const [text, element] = [node.textContent!.trim(), node.parentElement!];
      if (text === "" || !shows(element)) continue;
      const name = `"${text.slice(0, 40)}"`;
      if (hasFinger && (element.closest("kbd") || KEY_WORDS.test(text))) faults.add(`${name} speaks of keys`);
      const range = new Range();
      range.selectNode(node);
      const lines = [...range.getClientRects()];
      const lineCount = new Set(lines.map(({ top }) => Math.round(top))).size;
      if (lineCount > text.match(/[^\s/-]{1,8}|[/-]/g)!.length) faults.add(`${name} is squeezed`);
      for (const { left, right, top, bottom, height } of lines) {
        // A line's box is taller than its letters.
        pieces.push(piece(element, name, { left, right, top: top + height / 5, bottom: bottom - height / 5 }, false));
      }
    }
    for (const control of root.querySelectorAll(CONTROLS)) {
      const isPartOfLabel = control.matches("[type=checkbox], [type=radio], [type=file]");
      const element = (isPartOfLabel && control.closest("label")) || control;
      if (!shows(element) || getComputedStyle(element).display === "inline" || element.matches("p .link")) continue;
      const name = `the control "${(control.ariaLabel ?? element.textContent!).trim().slice(0, 40)}"`;
      const box = element.getBoundingClientRect();
      pieces.push(piece(element, name, box, true));
      if (!hasFinger) continue;
      const { width, height } = box;
      if (Math.min(width, height) < 43.5) faults.add(`${name} is only ${Math.round(width)} × ${Math.round(height)}`);
      if (KEY_WORDS.test(control.getAttribute("placeholder") ?? "")) faults.add(`${name} speaks of keys`);
    }

    for (const [index, a] of pieces.entries()) {
      for (const b of pieces.slice(index + 1)) {
        const { left, top, right, bottom } = common(a.box, b.box);
        if (right - left <= SLACK || bottom - top <= SLACK || a.layer !== b.layer) continue;
        const isInside = b.isControl && (b.element.contains(a.element) || a.element.contains(b.element));
        // Text behind an ellipsis has two boxes.
        if (!isInside && a.element !== b.element) faults.add(`${a.name} overlaps ${b.name}`);
      }
    }
    const { scrollWidth, clientWidth } = document.documentElement;
    if (scrollWidth > clientWidth) faults.add(`the page is ${scrollWidth} pixels wide`);
    return [...faults];
  });
}
