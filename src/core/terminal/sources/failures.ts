import type { Failure } from "../../model/source.ts";
import type { Screen } from "../screen.ts";
import { placeOf, safeLine, wrap } from "../text.ts";

export const failureLines = (failures: readonly Failure[], screen: Screen): string[] =>
  linesOf(failures, screen.red("✗"), screen);

export const warningLines = (warnings: readonly Failure[], screen: Screen): string[] =>
  linesOf(warnings, screen.yellow("!"), screen);

function linesOf(failures: readonly Failure[], mark: string, screen: Screen): string[] {
  return failures.flatMap(({ uri, message }) => [
    `${mark} ${placeOf(uri)}`,
    ...wrap(safeLine(message), screen.width - 2).map((line) => `  ${line}`),
  ]);
}
