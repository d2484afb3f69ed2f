import { useStore } from "@nanostores/preact";
import { Menu, Volume2, VolumeX } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { preferences } from "../stage/preferences.js";
import { Dialog } from "../ui/dialog.js";
import { BarButton } from "./bar-button.js";
import { isNarrow } from "./device.js";

/** The buttons at the end of the bar. On a small screen they are a menu, which a choice closes. */
export function Tools({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const chosen = useStore(preferences);
  const isMuted = chosen.isOn("muted");
  if (!useStore(isNarrow)) return <div class="tools">{children}</div>;
  return (
    <>
      <BarButton iconOnly label="Menu" icon={<Menu />} onUse={() => setOpen(true)} />
      {isOpen && (
        <Dialog title={title} onClose={() => setOpen(false)}>
          {/* biome-ignore lint/a11y: the clicks come from its buttons, by keys too */}
          <div class="tools-menu" onClick={({ target }) => setOpen(!(target as Element).closest("button, a"))}>
            <BarButton
              label={isMuted ? "Sound on" : "Sound off"}
              icon={isMuted ? <Volume2 /> : <VolumeX />}
              onUse={() => chosen.toggle("muted")}
            />
            {children}
          </div>
        </Dialog>
      )}
    </>
  );
}
