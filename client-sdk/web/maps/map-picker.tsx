import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { Dialog } from "../ui/dialog.js";
import { useLatest } from "../ui/hooks.js";
import { mapTaker } from "./imports.js";
import { LixOffer } from "./lix-offer.js";
import { MapBrowser } from "./map-browser.js";

interface MapPickerProps {
  readonly title: string;
  onPick(mapId: string): void;
  onClose(): void;
}

export function MapPicker({ title, onPick, onClose }: MapPickerProps): JSX.Element {
  const latest = useLatest(onPick);
  useEffect(() => {
    mapTaker.set((id) => latest.current(id));
    return () => mapTaker.set(undefined);
  }, [latest]);
  return (
    <Dialog title={title} size="wide" onClose={onClose}>
      <MapBrowser onPick={({ id }) => onPick(id)} />
      <LixOffer />
    </Dialog>
  );
}
