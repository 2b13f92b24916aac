import type { Status } from "../../operations/documents/read-status.ts";
import { counted } from "../../text/counted.ts";
import { describeGraphSize } from "../graph/graph-status.ts";
import type { Screen } from "../screen.ts";
import { failureLines, warningLines } from "../sources/failures.ts";
import { sourceLines } from "../sources/source-list.ts";
import { safeLine } from "../text.ts";

export function renderStatus(status: Status, screen: Screen): string[] {
  const settings = status.settings ? [screen.dim(`Settings: ${safeLine(status.settings)}`)] : [];
  if (status.sources.length === 0)
    return ["There are no documents here. Add some with `clew add FOLDER`.", ...settings];

  const isAll = status.embedded === status.units;
  const embedded = status.embedder ? `${isAll ? "all" : status.embedded.toLocaleString("en")} embedded` : "no embedder";
  const others = [
    status.wordsOnly > 0 && `${counted(status.wordsOnly, "passage")}, such as code, searched by words alone`,
    status.pendingMedia > 0 && `${counted(status.pendingMedia, "picture")} pending`,
  ].filter((note) => note !== false);
  const problems =
    status.failures.length > 0
      ? ["", screen.bold(counted(status.failures.length, "problem")), ...failureLines(status.failures, screen)]
      : [];
  const warnings = status.partlyRead
    ? [
        "",
        screen.bold(`${counted(status.partlyRead.length, "file")} read in part`),
        ...warningLines(status.partlyRead, screen),
      ]
    : [];
  return [
    `${screen.bold(counted(status.documents, "document"))}, ${counted(status.units, "passage")}, ${embedded}`,
    ...(others.length > 0 ? [others.join(", ")] : []),
    describeGraphSize(status),
    ...(status.unjudged
      ? [`The prose of ${counted(status.unjudged, "document")} is not judged for facts yet. \`clew sync\` does that.`]
      : []),
    ...settings,
    "",
    ...sourceLines(status.sources, screen),
    ...problems,
    ...warnings,
  ];
}
