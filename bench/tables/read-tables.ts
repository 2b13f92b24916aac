import { readFileSync } from "node:fs";

export type Half = "studied" | "kept";

export interface BenchTable {
  title: string;
  rows: { cells: string[]; isHeader: boolean }[];
  /** A question with no answer asks for a cell that is empty, or is not there. */
  questions: { question: string; answer?: string }[];
}

/** Reads one half of the tables, in the notation that README.md describes. */
export function readTables(half: Half): BenchTable[] {
  const blocks = readFileSync(new URL(`${half}.txt`, import.meta.url), "utf8")
    .trim()
    .split("\n\n");

  return blocks.map((block) => {
    const [title = "", ...lines] = block.split("\n");
    const isQuestion = (line: string) => line.startsWith("? ");
    return {
      title: title.slice(2),
      rows: lines
        .filter((line) => !isQuestion(line))
        .map((line) => ({
          cells: line
            .replace(/^!/, "")
            .split("|")
            .map((cell) => cell.trim()),
          isHeader: line.startsWith("!"),
        })),
      questions: lines.filter(isQuestion).map((line) => {
        const [question = "", answer] = line.slice(2).split(" = ");
        return { question, answer: answer === "-" ? undefined : answer };
      }),
    };
  });
}
