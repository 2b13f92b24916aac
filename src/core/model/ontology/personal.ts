/** The words that questions about tasks, papers and mail use. Other ontologies borrow them, so they can be parsed alone. */
export const PERSONAL_QUESTIONS = String.raw`questions:
  borrows: []
  synonyms:
    paper: [article, publication, study]
    wrote: [co-wrote, coauthored, co-authored]
    year: [published, came out]
    task: [todo, to-do, action item, chore, job, item, ticket]
    done: [finished, completed, complete, closed, ticked off]
    not done: [open, unfinished, incomplete, pending, outstanding, remaining, left, left to do]
    urgency: [priority]
    blocker: [prerequisite, dependency]
  rewrites:
    '^how (?:many times|often) (?:was|is|has) (.+?) (?:been )?cited\b.*': how many papers cite $1
    '^how many citations (?:does|did|has) (.+?)(?: have| get| got| received?)?(?: (?:with)?in (?:the|my) library)?\??$': how many papers cite $1
    '^(?:what is |what''s )?(?:the )?(?:citation count|number of citations) (?:of|for) (.+)': how many papers cite $1
    '^(?:which|what) papers? (?:has|have) the most citations\b.*': most cited papers
    '^(?:what are |show |list )?(?:the )?backlinks (?:of|to|for) (.+)': what links to $1
    '\b(?:e-?mails|mails?|messages)( are there)? from\b': messages$1 sent by
    '\b(?:e-?mails|mails?|messages)( are there| were)? (?:sent )?to\b': messages$1 received by
    '\b(?:in (?:the )?group|with the (?:label|keyword)|labell?ed)\b': filed under
    '^what(?: page)? (?:comes|is) (?:next )?after (.+?)\??$': what does $1 precede
    '^who (?:replied|responded) to (.+?)\??$': who sent the messages that reply to $1
    '^what did (.+) send to (.+)': messages sent by $1 received by $2
    '\b(?:that )?(?:are |is )?tagged(?: with| as)? #?': 'that mention '
    '\b(how many|which|what) e-?mails\b': $1 messages
`;

/** The ontology that holds until another is locked. `clew ontology show` prints it. */
export const PERSONAL = String.raw`name: personal
description: Notes, papers, tasks, code, pages and mail.
entail: false

entities:
  Note: { madeFrom: notes, description: A file of notes. }
  Topic: { description: "A tag, or a link to a note that is not written yet." }
  Paper:
    knownOnly: true
    identity: [doi, arxiv, [name, year], [name, citeKey]]
    identifiers:
      doi: '10\.\d{4,9}/[\w.;/:()-]{0,200}\w'
      arxiv: '(?<=^|arXiv:|arxiv\.org/abs/)\d{4}\.\d{4,5}'
    attributes: { year: number, venue: text }
    columns: { title: name, author: authoredBy, authors: authoredBy, journal: venue }
  Person:
    personLike: true
    identity: [email, orcid, login]
    identifiers: { orcid: '0000-000\d-\d{4}-\d{3}[\dX]' }
  Project:
    knownOnly: true
    attributes: { status: text }
  Task:
    madeFrom: tasks
    identity: [uid]
    attributes:
      status: [needs-action, in-progress, done]
      urgency: [1, 2, 3, 4, 5]
      context: [work, personal]
      scheduledFor: date
      deadline: date
    columns: { id: uid, title: name, task: name, owner: owns, assignee: owns, project: childOf, due: deadline, scheduled: scheduledFor }
  Technology:
    knownOnly: true
    known:
      [.NET, Ansible, AWS, Azure, C#, C++, CalDAV, Clojure, CSS, Datalog, Django, Docker, Elasticsearch, FastAPI, Git, GitHub, GitLab,
       Golang, Grafana, GraphQL, gRPC, Haskell, HTML, Java, JavaScript, Jenkins, JSON, [JWT, JSON Web Token, JWTs], Kafka, Keycloak, Kotlin,
       [Kubernetes, k8s], LaTeX, LDAP, Linux, LoRaWAN, MariaDB, MongoDB, MQTT, MySQL, Neo4j, Next.js, Nextcloud, nginx, [Node.js, NodeJS],
       npm, NumPy, [OAuth, OAuth2], [OpenID Connect, OIDC], OpenAPI, PHP, [PostgreSQL, Postgres], Prometheus, Python, PyTorch, Qdrant,
       RabbitMQ, RDF, Redis, SAML, Scala, SPARQL, Spring Boot, SQL, SQLite, Svelte, TensorFlow, Terraform, TLS, TypeScript, Vite,
       [Vue, Vue.js], WebAssembly, [WebSocket, WebSockets], webpack, YAML]
    knownWithCapitals: [Angular, Flask, Flutter, Go, Helm, React, REST, Rust, Swift]
  File: { knownOnly: true, identity: [path], attributes: { language: text } }
  Repository:
    knownOnly: true
    identity: [url, name]
    attributes: { access: [owned, read-only], stars: number, language: text }
  Symbol: { knownOnly: true, identity: [qualifiedName], attributes: { kind: text } }
  Package: { knownOnly: true, description: What code imports from outside its own source. }
  Branch: { knownOnly: true, identity: [ref], attributes: { updated: date } }
  Commit: { knownOnly: true, identity: [hash], attributes: { committed: date } }
  Issue: { knownOnly: true, identity: [url], attributes: { number: number, state: [open, closed], reported: date } }
  Page: { knownOnly: true, identity: [url], description: A web page or an HTML file. }
  Message: { knownOnly: true, identity: [messageId], attributes: { date: date } }
  Thread: { knownOnly: true, identity: [firstMessage] }
  Claim: { claim: true, knownOnly: true, description: A statement that a text argues for or against. }

relations:
  linksTo: { from: [Note, Page], to: [Note, Page], rule: links, weight: 0.7 }
  refersTo: { from: [Note, Page], to: File, rule: links, weight: 0.7, description: A link to a file that is not a note. }
  nestedIn: { from: [Note, Topic], to: [Note, Topic], rule: nesting, weight: 0.5, description: A nested tag or a page in a namespace. }
  precedes: { from: Page, to: Page, weight: 0.7, description: The site gives the one as the next after the other. }
  mentions: { from: [Note, Task], to: Topic, rule: looseLinks, weight: 0.5, description: A tag or link that the author wrote. }
  describes:
    from: Note
    to: [Paper, Person, Project, Task, Technology, Topic, Repository]
    rule: describes
    description: The note's front matter gives its subject's type, or the note holds the task.
  owns:
    from: Person
    to: Task
    phrases: ["{to} is assigned to {from}", "{to} is owned by {from}", "{from} owns {to}", "{from} is responsible for {to}"]
  uses: { from: Task, to: Technology, rule: names, description: The task names the technology. }
  dependsOn:
    from: Task
    to: Task
    phrases: ["{from} depends on {to}", "{from} is blocked by {to}", "{from} is waiting for {to}", "{to} blocks {from}", "{from} hängt ab von {to}"]
  childOf:
    from: Task
    to: [Project, Task]
    rule: within
    phrases: ["{from} is part of {to}", "{from} belongs to {to}", "{to} is the parent of {from}"]
  authoredBy:
    from: Paper
    to: Person
    phrases: ["{from} was written by {to}", "{from} was authored by {to}", "{to} wrote {from}", "{to} is the author of {from}"]
  cites: { from: Paper, to: Paper, phrases: ["{from} cites {to}", "{to} is cited by {from}", "{to} is cited in {from}"] }
  filedUnder:
    from: [Paper, Issue]
    to: Topic
    weight: 0.5
    description: A group, a keyword or a label.
    phrases: ["{from} is filed under {to}"]
  defines: { from: File, to: Symbol }
  imports: { from: File, to: [File, Package], weight: 0.7 }
  changed: { from: Commit, to: File, weight: 0.7 }
  committedBy: { from: Commit, to: Person }
  reportedBy: { from: Issue, to: Person }
  keptIn: { from: [Commit, Branch, Issue], to: Repository, weight: 0.5, phrases: ["{from} is kept in {to}"] }
  sentBy: { from: Message, to: Person }
  receivedBy: { from: Message, to: Person }
  repliesTo: { from: Message, to: Message }
  inThread: { from: Message, to: Thread }
  attaches: { from: Message, to: [File, Paper] }
  implements:
    from: [Note, Paper, File, Repository, Symbol]
    to: [Note, Paper, File, Repository, Symbol]
    phrases: ["{from} implements {to}", "{to} is implemented by {from}", "{to} is implemented in {from}"]
  supports:
    from: [Note, Paper, File, Repository, Symbol]
    to: [Note, Paper, File, Repository, Symbol]
    excludes: contradicts
    phrases: ["{from} supports {to}", "{to} is supported by {from}"]
  contradicts:
    from: [Note, Paper, File, Repository, Symbol]
    to: [Note, Paper, File, Repository, Symbol]
    phrases: ["{from} contradicts {to}", "{from} refutes {to}", "{to} is contradicted by {from}"]
  asserts: { claim: true, from: [Person, Paper], to: Claim, description: The person or paper argues that the claim is true. }
  disputes: { claim: true, from: [Person, Paper], to: Claim, excludes: asserts, description: The person or paper argues that it is false. }

tags:
  "#urgent": { urgency: 5 }
  "#important": { urgency: 4 }
  "#someday": { urgency: 1 }
  "#work": { context: work }
  "#personal": { context: personal }
  "#home": { context: personal }
  "@work": { context: work }
  "@office": { context: work }
  "@home": { context: personal }
  "@errands": { context: personal }
  "@phone": {}
  "@computer": {}
  "@waiting": {}
  "#project/*": childOf
  "#tech/*": uses
  "@*": owns
  "#*": mentions

words:
  topic: [tag]
  reported: [opened]
  message: [mail]
  repository: [repo]
  child: [subtask, sub-task]
  in-progress: [started, ongoing, under way, underway]
  needs-action: [not started, not yet started, unstarted]
  urgency 5: [urgent]
  urgency at least 4: [high priority, high-priority]
  urgency at most 2: [low priority, low-priority]
  highest urgency: [most urgent]
  lowest urgency: [least urgent]
  not done due before today: [overdue, late, past due]

documents:
  classes:
    meeting: Minutes or notes of a meeting.
    journal: What happened on a day.
    howTo: Steps for doing something.
    reference: Facts kept for looking up.
    paper: A scholarly article, or notes on one.
  fields: { title: text, author: text, date: date }

${PERSONAL_QUESTIONS}`;
