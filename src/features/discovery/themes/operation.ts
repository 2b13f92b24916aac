import { defineOperation } from "../../../core/runtime/operation.ts";
import { checkGroupId, groupFields } from "../fields.ts";
import type { Discovery } from "../hypothesis.ts";
import { renderDiscovery } from "../terminal.ts";

export const discoverThemes = defineOperation({
  name: "discover themes",
  summary: "Find what the documents are about, by their words and links",
  access: "read",
  input: () => groupFields("theme"),
  examples: ["", "--within 2", "--members --json"],
  async run(
    caller,
    { within, method = "leiden", members = false, prose, limit, seed, ...scope },
    call,
  ): Promise<Discovery> {
    checkGroupId("theme", within);

    const options = { ...scope, ...call };
    const { findThemes } = await import("./find-themes.ts");
    const found = await caller.read(options, (transaction, { signal, onProgress }) =>
      findThemes(transaction, { method, within, limit, withMembers: members }, { seed, signal, onProgress }),
    );

    const quoted = found.hypotheses.flatMap(({ citations = [] }) => citations);
    caller.recordFinds("graph", "discover themes", [...quoted, ...found.edges.flatMap((edge) => edge.evidence)]);
    return prose ? (await import("./answer.ts")).addProse(caller, found, options) : found;
  },
  render: renderDiscovery,
  command: { isDefault: true },
});
