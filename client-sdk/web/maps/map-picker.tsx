import type { ComponentChildren, JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Dialog } from "../ui/dialog.js";
import { useLatest } from "../ui/hooks.js";
import { mapTaker } from "./imports.js";
import { LixOffer } from "./lix-offer.js";
import { MapBrowser } from "./map-browser.js";

interface MapPickerProps {
  readonly title: string;
  readonly footer?: ComponentChildren;
  onPick(mapId: string): void;
  onClose(): void;
}

export function MapPicker({ title, footer, onPick, onClose }: MapPickerProps): JSX.Element {
  const latest = useLatest(onPick);
  useEffect(() => {
    mapTaker.set((id) => latest.current(id));
    return () => mapTaker.set(undefined);
  }, [latest]);
  return (
    <Dialog title={title} size="wide" footer={footer} onClose={onClose}>
      <MapBrowser onPick={({ id }) => onPick(id)} />
      <LixOffer />
    </Dialog>
  );
}
