import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Icon } from "../parts/icon.tsx";
import { Pending, Waiting } from "../parts/waiting.tsx";
import { call, readFile } from "../server/client.ts";
import type { Excerpt } from "../server/types.ts";
import { useLoad } from "../server/use-load.ts";
import { parameter, replaceParameters } from "../state/route.ts";
import { MarkedText } from "./marked-text.tsx";
import { PdfPage } from "./pdf-page.tsx";

/** Shows one page at a time, starting at the span's. A PDF's page can be drawn. A slide, chapter or cell is text. */
export function PagedView({ span, pages }: { span: Excerpt; pages: number }): JSX.Element {
  const { id, dividedInto } = span.document;
  const noun = dividedInto ?? "page";
  const page = Math.min(pages, Math.max(1, Number.parseInt(parameter("sheet"), 10) || (span.page ?? 1)));
  const [form, setForm] = useState<"page" | "large" | "text">("page");
  const [hasFailed, setFailed] = useState(false);

  const text = useLoad([id, page], (signal) => call("read", { document: id, page }, { signal }));
  const pdf = useLoad(id, async (signal) => {
    if (dividedInto) return undefined;
    const [{ openPdf }, file] = await Promise.all([import("./pdf.ts"), readFile(id, signal)]);
    return openPdf(await file.arrayBuffer(), signal);
  });

  const isDrawable = !dividedInto && !pdf.problem && !hasFailed;
  const choice = (chosen: typeof form, label: string) => (
    <button type="button" aria-pressed={form === chosen} onClick={() => setForm(chosen)}>
      {label}
    </button>
  );
  const turner = (to: number, label: string, icon: "left" | "right") => (
    <button
      type="button"
      class="tool"
      aria-label={label}
      disabled={to < 1 || to > pages}
      onClick={() => replaceParameters({ sheet: to })}
    >
      <Icon name={icon} />
    </button>
  );

  function body(excerpt: Excerpt): JSX.Element {
    if (!isDrawable || form === "text") return <MarkedText excerpt={excerpt} span={span} />;
    if (!pdf.result) return <Waiting label="Opening the PDF…" />;
    return (
      <PdfPage
        pdf={pdf.result}
        page={page}
        excerpt={excerpt}
        span={span}
        zoom={form === "large" ? 2 : 1}
        onFailure={() => setFailed(true)}
      />
    );
  }

  return (
    <>
      <div class="page-tools">
        {turner(page - 1, `Previous ${noun}`, "left")}
        <span role="status">
          {noun[0]!.toUpperCase() + noun.slice(1)} {page} of {pages}
        </span>
        {turner(page + 1, `Next ${noun}`, "right")}
        {isDrawable && (
          <span class="switch">
            {choice("page", "Page")}
            {choice("large", "Large")}
            {choice("text", "Text")}
          </span>
        )}
      </div>
      {!isDrawable && !dividedInto && (
        <p class="aside">The file cannot be shown, so this is the page’s text as it was read.</p>
      )}
      {text.result ? body(text.result) : <Pending load={text} />}
    </>
  );
}
