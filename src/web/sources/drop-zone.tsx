import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../parts/icon.tsx";
import { formatBytes } from "../parts/wording.ts";
import { upload } from "../server/client.ts";
import { Problem } from "../server/problem.ts";
import { useViewer } from "../shell/viewer.ts";
import { startJob } from "./jobs.ts";

/** The file input lies unseen over the whole zone, so the browser itself takes a drop, a click or a key. */
export function DropZone(): JSX.Element {
  const { uploadBytes, isOwner } = useViewer().me;
  const [isOver, setOver] = useState(false);

  function send({ currentTarget: input }: JSX.TargetedEvent<HTMLInputElement>): void {
    for (const file of input.files ?? []) {
      startJob(`Upload ${file.name}`, async (options) => {
        if (file.size <= uploadBytes) return upload(file, options);
        const message = `${file.name} is over the limit of ${formatBytes(uploadBytes)}.`;
        throw new Problem({ code: "too-large", message, fix: "Split it." });
      });
    }
    input.value = "";
  }

  return (
    <label class={isOver ? "drop over" : "drop"}>
      <input
        type="file"
        multiple
        onChange={send}
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
      />
      <Icon name="upload" />
      <b>Drop files here, or choose some</b>
      <span class="aside">
        Up to {formatBytes(uploadBytes)} each. Only you {!isOwner && "and the owner "}can read them.
      </span>
    </label>
  );
}
