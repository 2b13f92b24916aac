import { Parser } from "htmlparser2";

export type Attributes = Record<string, string | undefined>;

/** What to do at each tag, which is named without its prefix, and at each piece of text. */
export interface XmlVisitor {
  open?(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

const CHUNK_BYTES = 1 << 18;

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/**
 * Streams an XML part through a visitor, since a tree of a long sheet would take gigabytes. A part that is absent is
 * passed over, and one that is cut off throws.
 */
export function scanXml(bytes: Uint8Array | undefined, visitor: XmlVisitor): void {
  if (!bytes) return;
  let depth = 0;

  const parser = new Parser(
    {
      onopentag(name, attributes) {
        depth++;
        visitor.open?.(localName(name), attributes);
      },
      ontext: (text) => visitor.text?.(text),
      onclosetag(name) {
        depth--;
        visitor.close?.(localName(name));
      },
    },
    { xmlMode: true },
  );

  const decoder = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8");
  for (let at = 0; at < bytes.length; at += CHUNK_BYTES)
    parser.write(decoder.decode(bytes.subarray(at, at + CHUNK_BYTES), { stream: true }));
  if (depth > 0) throw new Error("its XML ends early");
}

/** The attributes without their prefixes. Where two then share a name, the first is kept. */
export function withoutPrefixes(attributes: Attributes): Attributes {
  const local: Attributes = {};
  for (const name in attributes) local[localName(name)] ??= attributes[name];
  return local;
}

export const isTrue = (value: string | undefined): boolean => value === "1" || value === "true";
