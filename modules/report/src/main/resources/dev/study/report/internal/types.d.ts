// What the pages are given, by the report file or by the viewer.

interface Markup { tag: string; children: (Markup | string)[]; note?: string }
interface ShownText { label: string; text: string; formatted?: Markup; differences?: Markup }

interface Ruling { criterion: string; verdict: string; score: number | null; detail: string; reason: string; references: string[] }
interface Turn { goal: string; input: ShownText; output: ShownText | null; failure: ShownText | null; judgments: Ruling[] }
interface Step { kind: string; title: string; preview: string; failed: boolean; start: number; duration?: number; tokensIn?: number; tokensOut?: number; reference: string; parts?: ShownText[] }
interface ShownFile { path: string; change: string; bytes: number; blob: string | null; text: string | null }
interface Card { name: string; result: string; trial: string; outcome: string; failure: ShownText | null; turns: Turn[]; steps: Step[]; files: ShownFile[] }
interface Detail { repetition: number; id: string; fields: Record<string, string[]>; cards: Card[] }

interface Cell { counts: Record<string, number>; values: Record<string, number> }
interface View { tags: Record<string, number>; differing: number[]; cells: Cell[] }
interface Row { ordinal: number; id: string; note: string; input: string; outputs: string[]; views: Record<string, View>; failures: Record<string, number> }
interface Rows { rows: Row[]; page: number; total: number }
interface Shape { kind: "verdicts" | "progress" | "changes"; columns: string[]; criteria: string[]; causes: string[]; fields: string[]; repetitions: number; stoppedEarly: boolean; page: number }
interface Held { row: Row; repetitions: Detail[] }

/** Where a grid's rows come from. */
interface Source {
  rows(filter: Query, page: number): Promise<Rows>;
  row(scenario: number): Promise<Row>;
  repetitions(scenario: number): number[];
  detail(scenario: number, repetition: number): Promise<Detail>;
  /** The parts of a step that came without them. Steps count from 1. */
  parts(card: Card, step: number): Promise<ShownText[]>;
}

interface Item { id: string; guide: ShownText[]; turns: ShownText[]; output: ShownText; scale: [number, number] | null }
interface ItemScreen { position: number; total: number; labelled: number; item: Item | null; verdict: string; reason: string }
interface State { stage: string; revision: string; finished: number }
type Query = Record<string, string>;

interface PageData {
  about?: Query;
  grid?: { shape: Shape; held?: Held[]; stopped?: boolean };
  watch?: { route: string; stage: string };
  screen?: ItemScreen;
}
