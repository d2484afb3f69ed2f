import { FolderOpen } from "lucide-preact";
import type { JSX } from "preact";
import { chosenFiles } from "./given-files.js";
import { importFiles } from "./imports.js";

const ACCEPTED = { map: ".txt,.yaml,.yml,.png", replay: ".txt,.json,.png" } as const;

/** For those who would rather not drag. */
export function OpenFile({ what }: { what: keyof typeof ACCEPTED }): JSX.Element {
  const open = (input: HTMLInputElement): void => {
    const files = chosenFiles(input.files);
    // Otherwise choosing the same file again would be no change.
    input.value = "";
    if (files.length > 0) void importFiles(Promise.resolve(files), what);
  };
  return (
    <label class="button small open-file">
      <FolderOpen /> Open a {what} file
      <input
        type="file"
        class="visually-hidden"
        accept={ACCEPTED[what]}
        multiple
        onChange={({ currentTarget }) => open(currentTarget)}
      />
    </label>
  );
}
