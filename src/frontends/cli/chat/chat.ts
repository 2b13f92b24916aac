import type { Clew } from "../../../clew.ts";
import { describeCount } from "../../../core/display/exactness.ts";
import { type Answer, type Claim, citationsOf } from "../../../core/model/answer.ts";
import type { EarlierTurn } from "../../../core/model/chat.ts";
import type { Citation } from "../../../core/model/document.ts";
import type { CallOptions } from "../../../core/model/progress.ts";
import type { Scope } from "../../../core/model/scope.ts";
import { renderAnswer, renderWrittenClaim } from "../../../core/terminal/answer/answer.ts";
import { numberedCitations } from "../../../core/terminal/answer/quotes.ts";
import { renderSelection } from "../../../core/terminal/graph/selection.ts";
import { type Screen, screenOf } from "../../../core/terminal/screen.ts";
import { safeLine, shorten } from "../../../core/terminal/text.ts";
import { onlyTells } from "../../../core/text/english/sentence-mood.ts";
import { fragmentOf } from "../../../core/text/question-fragments.ts";
import { chatAddMessage, chatAddReply, chatAnswer, chatId } from "../../../features/memory/index.ts";
import { createScopedTools } from "../../tools/scoped-tools.ts";
import type { Invocation } from "../invocation.ts";
import { print } from "../print.ts";
import { suggestLlm } from "../suggest-llm.ts";
import { previewLeads } from "../terminal/preview-leads.ts";
import { showSteps } from "../terminal/show-steps.ts";

const ROWS_PER_PAGE = 20;
const MAX_REPLY_LENGTH = 400;

/** One conversation in a terminal: what was asked, and what was last shown. */
export class Chat {
  readonly clew: Clew;
  scope: Scope;
  /** The id under which the conversation's messages are stored. */
  id: string;
  earlier: EarlierTurn[] = [];
  /** The input history that the arrow keys recall, latest first. */
  readonly lines: string[] = [];
  answerId: string | undefined;
  /** The action that `/yes` would run. */
  offered: (() => Promise<void>) | undefined;
  #nextOffer: Chat["offered"];
  /** The last reply's quotes, in the order of their numbers, for `/open`. */
  shown: Citation[] = [];
  /** Shows the next page of the last reply. */
  more: ((call: CallOptions) => Promise<void>) | undefined;
  #hasSuggestedLlm = false;
  readonly #usesLlm: boolean;
  readonly #invocation: Invocation;

  constructor(clew: Clew, id: string, { llm, ...scope }: Scope & { llm: boolean }, invocation: Invocation) {
    this.clew = clew;
    this.id = id;
    this.scope = scope;
    this.#usesLlm = llm;
    this.#invocation = invocation;
  }

  async restart({ forgetsLines = false } = {}): Promise<void> {
    [this.id, this.earlier, this.answerId] = [await this.clew.run(chatId, {}), [], undefined];
    if (forgetsLines) this.lines.length = 0;
  }

  /** Offers an action that `/yes` runs, but only if `/yes` is the very next line. */
  offer(action: Chat["offered"]): void {
    this.#nextOffer = action;
  }

  beginLine(): void {
    [this.offered, this.#nextOffer] = [this.#nextOffer, undefined];
  }

  /** With `--json`, each reply is its result on one line. */
  show(result: unknown, render: (screen: Screen) => string[]): void {
    print({ ...this.#invocation, isOneLine: true }, result, () => [
      ...render({ ...screenOf(process.stdout), more: "/more" }),
      "",
    ]);
  }

  /** Handles a line that is not a slash command. A message and its reply are each stored before they are shown. */
  async say(text: string, call: CallOptions): Promise<void> {
    const number = await this.clew.run(chatAddMessage, { chat: this.id, text });
    if (!onlyTells(text) || fragmentOf(text) !== undefined) return this.#ask(text, call);
    this.show({ status: "noted", id: `${this.id}:${number}` }, (screen) => [
      screen.dim('Noted. /source "NAME" saves the conversation so far, so that it can be quoted.'),
    ]);
  }

  async #ask(question: string, call: CallOptions): Promise<void> {
    const { clew, scope, earlier } = this;
    const aside = (render: (screen: Screen) => string[]) =>
      this.#invocation.json || print(this.#invocation, undefined, () => render(screenOf(process.stdout)));

    const { onLeads } = previewLeads(this.#invocation);
    let streamed = 0;
    const input = {
      ...scope,
      question,
      earlier,
      llm: this.#usesLlm,
      limit: ROWS_PER_PAGE,
      tools: createScopedTools(clew, scope, call),
      onTool: (tool: string, given: unknown) =>
        aside((screen) => [screen.dim(shorten(safeLine(`· ${tool} ${JSON.stringify(given)}`), screen.width))]),
    };
    const reply = await clew.run(chatAnswer, input, {
      ...call,
      ...showSteps(this.#invocation),
      // If the question is stopped, its leads stay on the screen, and can be opened.
      onLeads:
        onLeads &&
        ((leads) => {
          [this.shown, this.more, this.answerId] = [leads, undefined, undefined];
          onLeads(leads);
        }),
      onClaim(claim: Claim) {
        streamed++;
        aside((screen) => renderWrittenClaim(claim, screen));
      },
    });

    const answer = "status" in reply ? reply : undefined;
    const text = await clew.run(chatAddReply, {
      chat: this.id,
      reply: "status" in reply ? reply : `${describeCount(reply)}.`,
    });
    // Earlier questions go to every server of a federation, and a completed follow-up may hold names from just one.
    const asked = answer?.servers ? question : (answer?.takenAs ?? question);
    earlier.push({ question: asked, reply: text.slice(0, MAX_REPLY_LENGTH) });
    this.answerId = answer?.answerId;

    if ("status" in reply) this.#showAnswer(question, reply, { streamed });
    else {
      [this.shown, this.more] = [reply.rows.flatMap((row) => row.citations.slice(0, 1)), undefined];
      this.show(reply, (screen) => renderSelection(reply, screen));
    }
    if (answer && this.#usesLlm) this.#hasSuggestedLlm ||= await suggestLlm(clew, answer, this.#invocation);
  }

  #showAnswer(question: string, answer: Answer, { offset = 0, streamed = 0 }): void {
    const shownRows = answer.shape === "count" && offset === 0 ? undefined : ROWS_PER_PAGE;
    const next = offset + Math.min(answer.rows?.length ?? 0, shownRows ?? 0);
    const page = { offset: next, limit: ROWS_PER_PAGE };

    const isNumbered = answer.status === "refused" || answer.shape === "unit" || answer.shape === "synthesis";
    this.shown = isNumbered ? numberedCitations(answer) : citationsOf(answer);
    this.more =
      answer.rows && !answer.groups && next < (answer.count ?? 0)
        ? async (call) => {
            const whole = answer.takenAs ?? question;
            const options = { ...this.scope, ...call, ...page, shape: "set", llm: this.#usesLlm } as const;
            this.#showAnswer(whole, await this.clew.ask(whole, options), page);
          }
        : undefined;

    this.show(answer, (screen) => renderAnswer(answer, screen, { offset, limit: shownRows, streamed }));
  }
}
