/** From the top down. A folder imports only from the floors below its own. */
const FLOORS = [
  ["cli"],
  ["web"],
  ["http"],
  ["mcp", "adapters"],
  ["operations"],
  ["clew\\.ts", "index\\.ts", "facade", "settings"],
  ["answer", "memory", "discover", "write-back", "mirrors", "workers", "kafka", "federation"],
  ["ingest", "retrieve", "graph"],
  ["sources", "models", "store"],
  ["domain", "text", "algorithms", "display"],
];

const within = (names) => `^src/(${names.join("|")})(/|$)`;

/** The facade's files are one piece, and the pure folders may share their types. Elsewhere, neighbours stay apart. */
const mayImportNeighbours = (floor) => floor.includes("facade") || floor.includes("domain");

module.exports = {
  forbidden: [
    ...FLOORS.flatMap((floor, depth) =>
      floor.map((name) => ({
        name: `${name.replace("\\.ts", "")}-imports-only-from-below`,
        severity: "error",
        from: { path: within([name]) },
        to: {
          path: "^src/",
          pathNot: within([...(mayImportNeighbours(floor) ? floor : [name]), ...FLOORS.slice(depth + 1).flat()]),
        },
      })),
    ),
    {
      name: "every-folder-has-a-floor",
      severity: "error",
      from: { path: "^src/", pathNot: within(FLOORS.flat()) },
      to: {},
    },
    {
      name: "the-web-app-talks-only-to-http",
      severity: "error",
      from: { path: "^src/web/" },
      to: { path: "^src/", pathNot: "^src/(web/|display/|http/api\\.ts$)" },
    },
    {
      name: "no-cycles",
      severity: "error",
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ["type-only"] } },
    },
  ],
  options: { doNotFollow: { path: "node_modules" }, tsPreCompilationDeps: true },
};
