import type { Citation } from "./document.ts";

export interface Message {
  /** Its place in its conversation, from 1. That of a forgotten message is never used again. */
  number: number;
  /** An `assistant` is Clew, or any other model. */
  role: "user" | "assistant";
  speaker: string;
  text: string;
  /** An ISO time. */
  at: string;
  /** Only Clew's own replies have this: the quotes that they gave. */
  citations?: Citation[];
}

export type NewMessage = Omit<Message, "number" | "at"> & { at?: string };

export interface ConversationHead {
  id: string;
  /** Its title, or else its first words. */
  name: string;
  /** `remembered` holds what one person asked Clew to remember. */
  kind: "chat" | "imported" | "remembered";
  /** An ISO time. */
  startedAt: string;
}

export interface Conversation extends ConversationHead {
  messages: Message[];
}

/** What a source holds of the buffer: a range of one conversation, or all that were imported under one name. */
export type BufferRange = { conversation: string; first?: number; last?: number } | { origin: string };

export const CONVERSATIONS = { kind: "conversations", uri: "clew:conversations" };

/** What the owner is called as a speaker. */
export const OWNER = "Me";

/** Opens the line in which a reply says what a follow-up was taken for. The logs have the question in those words. */
export const TAKEN_AS = "Taken as: ";
