/** The stated limits. Each is well above real use; past one, a call is refused or its reply is marked as cut. */
export const LIMITS = {
  /** Characters in one `type_text` or `set_value`. */
  text: 100_000,
  sessions: 256,
  /** Nodes visited in one read. */
  nodes: 50_000,
  depth: 200,
  elements: 250,
  elementsInFull: 5_000,
  labelCharacters: 500,
  valueCharacters: 2_000,
  valueCharactersInFull: 100_000,
  /** A field that holds more cannot be read back. */
  readBackCharacters: 1_000_000,
  /** The bytes of a reply's rows, as text. */
  treeBytes: 200_000,
  treeBytesInFull: 4_000_000,
  imageEdge: 1568,
  imagePixels: 1_150_000,
  snapshotsPerSession: 32,
  capturesPerSession: 64,
} as const;

export const TIMES = {
  /** A call's deadline, before allowances for long text, drags and `timeout_ms`. */
  callMs: 10_000,
  perCharacterMs: 30,
  /** How long an effect may take to show. */
  effectMs: 400,
  /** How long tidying up after input may outlast the call's deadline. */
  cleanupMs: 1_000,
  /** An app that takes longer than this to answer before any input is sent counts as hung. */
  answerMs: 3_000,
  activateMs: 1_500,
  readMs: 1_000,
  firstReadMs: 2_000,
  searchMs: 5_000,
  captureLifeMs: 60_000,
  sessionIdleMs: 300_000,
  /** Node fires a longer timer at once. */
  longestTimerMs: 2 ** 31 - 1,
} as const;
