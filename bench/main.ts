import { existsSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { join, resolve } from "node:path";
import { answerSpeedSuite } from "./suites/answer-speed.ts";
import { answersSuite } from "./suites/answers.ts";
import { cellsSuite } from "./suites/cells.ts";
import { claimsSuite } from "./suites/claims.ts";
import { outagesSuite, workersSuite } from "./suites/cluster.ts";
import { conversionSuite } from "./suites/conversion.ts";
import { communitiesSuite, missingLinksSuite } from "./suites/discovery.ts";
import { domainsSuite } from "./suites/domains.ts";
import { proseSuite, text2kgSuite } from "./suites/extraction.ts";
import { factsSuite } from "./suites/facts.ts";
import { faultsSuite } from "./suites/faults.ts";
import { federationSuite } from "./suites/federation.ts";
import { identitySuite } from "./suites/identity.ts";
import { firmRejectionSuite, firstRequestSuite, withLlmSuite } from "./suites/llm-answers.ts";
import { millionSuite } from "./suites/million.ts";
import { manualsSuite, realNotesSuite } from "./suites/notes.ts";
import { questionsSuite } from "./suites/questions.ts";
import { halfEmbeddedSuite, recallSuite, rerankSuite, toolkitSuite } from "./suites/recall.ts";
import { conversationsSuite, expertsSuite, recordingSuite } from "./suites/remembering.ts";
import { handshakeSuite, loadSuite } from "./suites/serving.ts";
import { besideCodeSuite, sourcesSuite } from "./suites/sources.ts";
import { addSpeedSuite, embedSpeedSuite, querySpeedSuite } from "./suites/speed.ts";
import { teamSuite } from "./suites/team.ts";
import { graphStageSuite, walkSuite } from "./suites/walk.ts";

const SUITES: Record<string, (data: string) => Promise<void>> = {
  recall: recallSuite,
  rerank: rerankSuite,
  toolkit: toolkitSuite,
  "manuals-studied": manualsSuite("studied"),
  manuals: manualsSuite("kept"),
  "half-embedded": halfEmbeddedSuite,
  answers: answersSuite,
  "claims-studied": claimsSuite("studied"),
  claims: claimsSuite("kept"),
  "answer-speed": answerSpeedSuite,
  questions: questionsSuite,
  domains: domainsSuite,
  "query-speed": querySpeedSuite,
  "add-speed": addSpeedSuite,
  "embed-speed": embedSpeedSuite,
  sources: sourcesSuite,
  "beside-code": besideCodeSuite,
  team: teamSuite,
  million: millionSuite,
  workers: workersSuite,
  outages: outagesSuite,
  federation: federationSuite,
  handshake: handshakeSuite,
  load: loadSuite,
  conversations: conversationsSuite,
  experts: expertsSuite,
  recording: recordingSuite,
  "cells-studied": cellsSuite("studied"),
  cells: cellsSuite("kept"),
  conversion: conversionSuite,
  faults: faultsSuite,
  prose: proseSuite,
  facts: factsSuite,
  text2kg: text2kgSuite,
  identity: identitySuite,
  walk: walkSuite,
  "graph-stage": graphStageSuite,
  communities: communitiesSuite,
  "missing-links": missingLinksSuite,
  "first-request": firstRequestSuite,
  "firm-rejection": firmRejectionSuite,
  "with-llm": withLlmSuite,
  notes: realNotesSuite,
};

const [data, ...asked] = process.argv.slice(2);
if (!data || !existsSync(join(data, "retrieval")) || asked.some((name) => !(name in SUITES))) {
  console.error(`Usage: npm run bench -- DATA_FOLDER [SUITE...]\nSuites: ${Object.keys(SUITES).join(", ")}`);
  console.error(
    "DATA_FOLDER holds retrieval/, notes/, files/, extraction/ and identity/, laid out as docs/benchmarks.md describes.",
  );
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of asked.length > 0 ? asked : Object.keys(SUITES)) await SUITES[name]!(resolve(data));
