import { type Answer, type Claim, citationsOf } from "../../answer/answer.ts";
import type { Exchange } from "../../answer/llm/use-tools.ts";
import type { Clew } from "../../clew.ts";
import type { Citation } from "../../domain/document.ts";
import type { CallOptions } from "../../domain/progress.ts";
import type { Scope } from "../../domain/scope.ts";
import { toolsForChat } from "../../operations/tools/for-chat.ts";
import { renderAnswer, renderWrittenClaim } from "../render/answer.ts";
import { renderSelection } from "../render/graph.ts";
import { type Invocation, print } from "../run.ts";
import { type Screen, screenOf } from "../terminal/screen.ts";
import { safeLine, shorten } from "../terminal/text.ts";

const ROWS = 20;
const LONGEST_REPLY = 400;

/** One conversation in a terminal: what was asked, and what was last shown. */
export class Chat {
  readonly clew: Clew;
  scope: Scope;
  earlier: Exchange[] = [];
  /** The quotes of the last reply, as it numbers them. */
  shown: Citation[] = [];
  /** Shows the next page of the last reply. */
  more: ((call: CallOptions) => Promise<void>) | undefined;
  readonly #usesLlm: boolean;
  readonly #invocation: Invocation;

  constructor(clew: Clew, { llm, ...scope }: Scope & { llm: boolean }, invocation: Invocation) {
    this.clew = clew;
    this.scope = scope;
    this.#usesLlm = llm;
    this.#invocation = invocation;
  }

  /** With `--json`, each reply is its result on one line. */
  show(result: unknown, render: (screen: Screen) => string[]): void {
    print({ ...this.#invocation, isOneLine: true }, result, () => [...render(screenOf(process.stdout)), ""]);
  }

  async ask(question: string, call: CallOptions): Promise<void> {
    const { clew, scope, earlier } = this;
    const aside = (render: (screen: Screen) => string[]) =>
      this.#invocation.json || print(this.#invocation, undefined, () => render(screenOf(process.stdout)));

    let streamed = 0;
    const reply = await clew.converse(question, {
      ...scope,
      ...call,
      earlier,
      llm: this.#usesLlm,
      limit: ROWS,
      tools: toolsForChat(clew, scope, call),
      onTool: (tool, given) =>
        aside((screen) => [screen.dim(shorten(safeLine(`· ${tool} ${JSON.stringify(given)}`), screen.width))]),
      onClaim(claim: Claim) {
        streamed++;
        aside((screen) => renderWrittenClaim(claim, screen));
      },
    });

    if ("status" in reply) this.#showAnswer(question, reply, { streamed });
    else {
      [this.shown, this.more] = [reply.rows.flatMap((row) => row.citations.slice(0, 1)), undefined];
      this.show(reply, (screen) => renderSelection(reply, screen));
    }
    earlier.push(
      "status" in reply
        ? { question: reply.takenAs ?? question, reply: gistOf(reply) }
        : { question, reply: `${reply.count} found.` },
    );
  }

  #showAnswer(question: string, answer: Answer, { offset = 0, streamed = 0 }): void {
    const shownRows = answer.shape === "count" && offset === 0 ? undefined : ROWS;
    const next = offset + Math.min(answer.rows?.length ?? 0, shownRows ?? 0);
    const page = { offset: next, limit: ROWS };

    this.shown = numbered(answer);
    this.more =
      answer.rows && !answer.groups && next < (answer.count ?? 0)
        ? async (call) => {
            const whole = answer.takenAs ?? question;
            const options = { ...this.scope, ...call, ...page, shape: "set", llm: this.#usesLlm } as const;
            this.#showAnswer(whole, await this.clew.ask(whole, options), page);
          }
        : undefined;

    this.show(answer, (screen) =>
      renderAnswer(answer, screen, { offset, limit: shownRows, streamed }).map((line) =>
        line.replace(/--offset \d+ shows more|--shape set lists them/, "/more shows more"),
      ),
    );
  }
}

/** Quotes from one place share a number. */
function numbered(answer: Answer): Citation[] {
  const placeOf = ({ document, page, headings }: Citation) => JSON.stringify([document.id, page, headings]);
  if (answer.shape !== "unit" && answer.shape !== "synthesis") return citationsOf(answer);
  if (answer.status !== "answered") return answer.passages;

  return answer.claims
    .filter(
      ({ via, citations }, at) =>
        at === 0 || via || placeOf(citations[0]!) !== placeOf(answer.claims[at - 1]!.citations[0]!),
    )
    .map(({ citations }) => citations[0]!);
}

/** What a model needs of a reply to follow the conversation. */
function gistOf({ status, answer, claims, rows = [] }: Answer): string {
  if (status !== "answered") return "No answer was found.";
  const names = rows.map(({ entity }) => entity.name).join(", ");
  return [answer, ...claims.map(({ text }) => text), names].filter(Boolean).join(" ").slice(0, LONGEST_REPLY);
}
