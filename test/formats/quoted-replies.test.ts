import { expect, it } from "vitest";
import { textOfHtml } from "../../src/formats/mail/html-body.ts";
import { peopleWrittenIn } from "../../src/formats/mail/people.ts";
import { splitQuotes } from "../../src/formats/mail/quoted-replies.ts";
import { dayWrittenIn } from "../../src/formats/mail/written-dates.ts";

const flat = (text) => text.replace(/\s+/g, " ").trim();

function partsOf(body, isReply = true) {
  const { own, quotes } = splitQuotes(body, isReply);
  const described = quotes.map(({ from, date = "", text }) =>
    [peopleWrittenIn(from)[0]?.written, dayWrittenIn(date), flat(text)].filter(Boolean).join(" | "),
  );
  return [flat(own), ...described];
}

const DANA = "Dana Wu <dana@example.org>";
const SIGN = `${DANA} | 2024-03-05 | Sign?`;

it.each([
  `On Tue, Mar 5, 2024 at 10:00\u202fAM ${DANA} wrote:`,
  "On Tue, 5 Mar 2024 at 10:00, Dana Wu <\ndana@example.org> wrote:",
  `On 3/5/24 10:00 AM, "Wu, Dana" <dana@example.org> wrote:`,
  `Am Di., 5. März 2024 um 10:00 Uhr schrieb ${DANA}:`,
  `${DANA} schrieb am 05.03.2024 10:00:`,
  `Le mar. 5 mars 2024 à 10:00, ${DANA} a écrit\u00a0:`,
  `El mar, 5 mar 2024 a las 10:00, Dana Wu (<dana@example.org>) escribió:`,
  `Il giorno mar 5 mar 2024 alle ore 10:00 ${DANA} ha scritto:`,
  `Em ter., 5 de mar. de 2024 às 10:00, ${DANA} escreveu:`,
  `Op 5 mrt. 2024 om 10:00 heeft ${DANA} het volgende geschreven:`,
  `Den tis 5 mars 2024 kl 10:00 skrev ${DANA}:`,
  `вт, 5 мар. 2024 г. в 10:00, ${DANA}:`,
  `2024年3月5日(火) 10:00 ${DANA}:`,
  `${DANA} 于2024年3月5日周二 10:00写道：`,
])("reads the sender and the date in %j", (attribution) => {
  expect(partsOf(`Yes.\n\n${attribution}\n> Sign?`)).toEqual(["Yes.", SIGN]);
});

it.each([
  "________________________________\nFrom: Wu, Dana <dana@example.org>\nSent: Tuesday, March 5, 2024 10:00 AM\nTo: Ben\nSubject: Lease\n\nSign?",
  "-----Original Message-----\nFrom: Dana Wu [mailto:dana@example.org]\nSent: 05 March 2024 10:00\nTo: Ben;\n Ana\nSubject: Lease\n\nSign?",
  `*Von:* ${DANA}\n*Gesendet:* Dienstag, 5. März 2024 10:00\n*An:* Ben\n*Betreff:* Lease\n\nSign?`,
  `De : ${DANA}\nEnvoyé : mardi 5 mars 2024 10:00\nÀ : Ben\nObjet : Lease\n\nSign?`,
  `---------- Forwarded message ---------\nFrom: ${DANA}\nDate: Tue, 5 Mar 2024 at 10:00\nSubject: Lease\nTo: <ben@example.org>\n\n\nSign?`,
  `Begin forwarded message:\n\n> From: ${DANA}\n> Subject: Lease\n> Date: 5 March 2024 at 10:00:00 GMT\n> \n> Sign?`,
  `> On 5 Mar 2024, at 10:00, ${DANA} wrote:\n> \n> Sign?`,
])("reads the message in %j", (below) => {
  expect(partsOf(`Yes.\n\n${below}`)).toEqual(["Yes.", SIGN]);
});

const WROTE = "On 5 Mar 2024, at 10:00, Dana Wu &lt;dana@example.org&gt; wrote:";
const FIELDS = [
  ["From", "Dana Wu &lt;dana@example.org&gt;"],
  ["Date", "5 March 2024"],
  ["Subject", "Lease"],
];

it.each([
  `<div class="gmail_quote"><div class="gmail_attr">${WROTE}<br></div><blockquote class="gmail_quote">Sign?</blockquote></div>`,
  `<div><br><blockquote type="cite"><div>${WROTE}</div><br><div>Sign?</div></blockquote></div>`,
  `<div class="yahoo_quoted"><div>${WROTE}</div><div>Sign?</div></div>`,
  `<hr><div id="divRplyFwdMsg">${FIELDS.map(([name, value]) => `<b>${name}:</b> ${value}<br>`).join("")}</div><p>Sign?</p>`,
  `<div>-------- Forwarded Message --------<table>${FIELDS.map(([name, value]) => `<tr><th>${name}: </th><td>${value}</td></tr>`).join("")}</table><br>Sign?</div>`,
])("reads the message in the HTML %j", (below) => {
  expect(partsOf(textOfHtml(`<div>Yes.</div>${below}`, true))).toEqual(["Yes.", SIGN]);
});

it("gives each line of an interleaved and nested reply to its writer", () => {
  const body = "Dana wrote:\n> Ben wrote:\n>> It is ready.\n> Sign?\nYes.\n> When?\nMonday.";
  expect(partsOf(body)).toEqual(["Yes. Monday.", "Dana | Sign? When?", "Ben | It is ready."]);
});

it("gives the end of a rewrapped line back to the quote", () => {
  const long = "The landlord says that the rent for the workshop on the quay will be";
  expect(partsOf(`> ${long}\nninety\n> pounds.\nFine.`)).toEqual(["Fine.", `${long} ninety pounds.`]);
});

it("keeps the writer's own introduction, and all of a message that is no reply", () => {
  expect(partsOf("Here is what he said:\n> Sign?")).toEqual(["Here is what he said:", "Sign?"]);
  expect(partsOf("Run this:\n> make", false)).toEqual(["Run this: > make"]);
});

it("gives no date where the day and the month could be either", () => {
  expect(dayWrittenIn("On 05/03/2024 10:00, Dana wrote")).toBeUndefined();
  expect(dayWrittenIn("On 05/03/2024 10:00, Dana wrote", Date.parse("2024-03-08"))).toBe("2024-03-05");
});

it.each([">", "From: a\n", "a wrote:\n", "-", "a@", " ", "> a\n", "1 ", "-----Original Message-----\n"])(
  "takes linear time over a body of %j",
  (part) => {
    const started = process.cpuUsage();
    splitQuotes(`${part.repeat(200_000 / part.length)}:`, true);
    expect(process.cpuUsage(started).user).toBeLessThan(2e6);
  },
);
