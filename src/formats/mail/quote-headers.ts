// Recognises what mail programs write above a quoted message: a line such as "On 5 March, Dana wrote:", or a block of
// header fields.

/** What is written about a quoted message, word for word. */
export interface QuoteHeader {
  from?: string;
  to?: string;
  cc?: string;
  subject?: string;
  date?: string;
}

export const MAX_HEADER_LINE_LENGTH = 4000;
const MAX_ATTRIBUTION_LENGTH = 300;

const LABELS: Record<keyof QuoteHeader | "other", string> = {
  from: "from|von|de|da|van|från|fra|od|от|lähettäjä|kimden|发件人|寄件者|差出人|보낸 사람",
  date: "sent|date|gesendet|datum|envoyé|enviado|enviado el|enviada em|fecha|inviato|data|verzonden|skickat|sendt|dato|wysłano|odesláno|отправлено|дата|lähetetty|tarih|发送时间|日期|寄件日期|送信日時|日付|보낸 날짜|날짜",
  to: "to|an|à|a|pour|para|aan|till|til|do|komu|кому|vastaanottaja|kime|收件人|收件者|宛先|받는 사람",
  cc: "cc|kopie|kopie (cc)|copie à|kopia|kopi|kopio|dw|копия|抄送|副本|참조",
  subject:
    "subject|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|předmět|тема|aihe|konu|主题|主旨|件名|제목",
  other: "bcc|reply-to|antwort an|répondre à|importance|wichtigkeit|attachments|anlagen|organization|organisation",
};

const FIELDS = new Map(
  Object.entries(LABELS).flatMap(([field, labels]) =>
    labels.split("|").map((label) => [label, field as keyof typeof LABELS]),
  ),
);

const ORIGINAL =
  "original message|ursprüngliche nachricht|original-nachricht|message d['’]origine|message original|mensaje original|mensagem original|messaggio originale|oorspronkelijk bericht|ursprungligt meddelande|oprindelig meddelelse|opprinnelig melding|исходное сообщение|原始邮件|元のメッセージ";
const FORWARDED =
  "forwarded message|weitergeleitete nachricht|message transféré|mensaje reenviado|mensagem encaminhada|messaggio inoltrato|doorgestuurd bericht|vidarebefordrat meddelande|videresendt (?:meddelelse|melding|mail)|пересылаемое сообщение|转发的?邮件|転送メッセージ";
const BEGIN_FORWARDED =
  "begin forwarded message|anfang der weitergeleiteten nachricht|début du message (?:réexpédié|transféré)|inicio del mensaje reenviado|início da mensagem (?:reencaminhada|encaminhada)|inizio messaggio inoltrato|begin doorgestuurd bericht";

const FORWARD_MARK = new RegExp(
  `^(?:-{2,40} ?(?:${FORWARDED})(?: from .{1,200}?)? ?-{2,40}|(?:${BEGIN_FORWARDED}) ?:)$`,
  "i",
);
const ORIGINAL_MARK = new RegExp(`^-{2,40} ?(?:${ORIGINAL}) ?-{2,40}$`, "i");

const WROTE =
  /(?<!\p{L})(?:wrote|writes|said|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|het volgende geschreven|skrev|kirjoitti|napisał(?:\(a\)|a)?|pisze|napsal(?:\(a\)|a)?|пишет|писал(?:\(а\)|а)?|написал(?:\(а\)|а)?|şunu yazdı)(?!\p{L})|写道|寫道|님이 작성|のメール/iu;
const ADDRESS = /[^\s<>()[\]:;,"]{1,64}@[^\s<>()[\]:;,"]{1,100}/;
const BRACKETED_ADDRESS = new RegExp(`[<([ ]{0,3}(?:mailto:)?${ADDRESS.source}[>)\\] ]{0,3}`, "g");
const UP_TO_LAST_NUMBER = /^.*\d(?: ?(?:[AaPp]\.? ?[Mm]\.?|Uhr|UTC|GMT|CES?T|г\.)(?!\p{L}))?/u;

/** Whether a line says that a forwarded message follows. */
export const isForwardMark = (line: string): boolean => FORWARD_MARK.test(line);

/** Whether a line says that another message follows, as `-----Original Message-----` does. */
export const isMessageMark = (line: string): boolean => ORIGINAL_MARK.test(line) || isForwardMark(line);

/** Reads a line such as `From: Dana`, `*Von:* Dana`, or the same as a table's row. */
export function headerFieldIn(line: string): { field: keyof typeof LABELS; value: string } | undefined {
  const [, label = "", value = ""] = /^(?:\| )?\*{0,2}([^:：*]{1,16})[:：]\*{0,2}(?: ?\|)?(.*)$/.exec(line) ?? [];
  const field = FIELDS.get(label.trim().toLowerCase());
  return field && { field, value: value.replace(/\|$/, "").trim() };
}

/** Reads a line such as "On 5 Mar 2024, Dana Wu <dana@example.org> wrote:". */
export function attributionIn(line: string): QuoteHeader | undefined {
  if (line.length > MAX_ATTRIBUTION_LENGTH || !/[:：]$/.test(line)) return undefined;

  const address = ADDRESS.exec(line)?.[0];
  const words = line.slice(0, -1).replace(BRACKETED_ADDRESS, " ");
  const hasDate = /\d[:.]\d\d|\d{4}|\d\/\d/.test(words);
  if (!WROTE.test(words) && !(address && hasDate)) return undefined;

  const name = nameIn(words);
  // Without an address or a date, only a bare name tells an attribution from a sentence such as "Here is what he said:".
  if (!address && !hasDate && !/^(?:\p{Lu}\S* ?){1,4}$/u.test(name)) return undefined;

  const sender = /^(?:you|i|he|she|they|we)$/i.test(name) ? "" : name;
  return { from: address ? `"${sender}" <${address}>` : sender, date: words };
}

/** The name follows the date in most languages. Some programs start with it, or write no date. */
function nameIn(words: string): string {
  const tidy = (text: string) =>
    text
      .replace(/^On \p{L}+,|\bheeft\b|użytkownik|odesílatel|följande|于$/gu, "")
      .replace(/["“”]/g, "")
      .replace(/^[\s,，、.)]+|[\s,，]+$/g, "");

  const afterDate = tidy(words.replace(UP_TO_LAST_NUMBER, "").replace(WROTE, ""));
  if (/\p{L}/u.test(afterDate)) return afterDate;

  const [first = ""] = words.split(new RegExp(`${WROTE.source}|于`, WROTE.flags));
  return /\d/.test(first) ? "" : tidy(first);
}

/** Whether an attribution has an address or a time of day, so that a program wrote it, and not a person. */
export const isMachineWritten = (line: string): boolean =>
  /\d:\d\d/.test(line) && (ADDRESS.test(line) || /\d{4}/.test(line));

/** Whether a line opens as an attribution does, so that the next line may be the rest of it. */
export const opensAttribution = (line: string): boolean =>
  /^(?:On|Am|Le|El|Il|Op|Den|Em|W dniu|Dne|\p{L}{2,4}\.?,) .{0,30}\d|^\d{4}[-/年]/u.test(line) && !/[.!?:]$/.test(line);
