import type { JSX } from "preact";
import { call } from "../server/client.ts";
import { startJob } from "./jobs.ts";

const OPTIONS = [
  { name: "project", label: "Project", hint: "" },
  { name: "collection", label: "Collection", hint: "" },
  { name: "readers", label: "Readers", hint: "Everyone, or: alice, group:finance" },
  { name: "records", label: "Each row is a", hint: "For a register, such as: Invoice" },
];

export function AddForm(): JSX.Element {
  function submit(event: JSX.TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const text = (name: string) => String(form.get(name)).trim() || undefined;
    const list = (name: string) =>
      text(name)
        ?.split(/\s*,\s*/)
        .filter(Boolean);

    const source = text("source");
    if (!source) return;

    const input = {
      sources: [source],
      project: list("project"),
      collection: list("collection"),
      readers: list("readers"),
      records: text("records"),
      recursive: form.has("recursive") || undefined,
    };
    startJob(`Add ${source}`, (options) => call("add", input, options));
    event.currentTarget.reset();
  }

  return (
    <form class="add" onSubmit={submit}>
      <div class="add-line">
        <label class="field">
          <span>A folder on the server, a repository or a site</span>
          <input name="source" placeholder="~/notes" autocomplete="off" spellcheck={false} required />
        </label>
        <button type="submit" class="button primary">
          Add
        </button>
      </div>
      <details class="fold">
        <summary>Options</summary>
        <div class="add-options">
          {OPTIONS.map(({ name, label, hint }) => (
            <label class="field">
              {label}
              <input name={name} placeholder={hint} autocomplete="off" />
            </label>
          ))}
          <label class="choice">
            <input type="checkbox" name="recursive" /> Follow a site’s links
          </label>
        </div>
      </details>
    </form>
  );
}
